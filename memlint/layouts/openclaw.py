"""An OpenClaw workspace: HOT files at its root, WARM ones in `memory/` and `projects/`, and a COLD archive."""

import os
import re
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple, Self

from memlint.errors import UnreadableError
from memlint.layouts.cron import JOBS, STATE, Job, read_jobs
from memlint.layouts.listing import Listing
from memlint.layouts.openclaw_graph import Graph
from memlint.layouts.store import Page, Role, Store
from memlint.parse.data import Node
from memlint.parse.dates import make_date, parse_date
from memlint.parse.document import Document, Span, view
from memlint.parse.json_data import relaxed_json
from memlint.parse.library import parse
from memlint.parse.schema import Violation, violations
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place
from memlint.tree.cron_database import is_database, jobs_as_json
from memlint.tree.disk import read_file

if TYPE_CHECKING:
    from memlint.layouts.project import Project

MEMORY, ARCHIVE = "MEMORY.md", "memory/archive"
START_UP_FILES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", MEMORY)
"""In the order in which they spend the budget."""
PACKAGE_MANIFESTS = frozenset(
    {"package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "Gemfile", "composer.json", "pom.xml"}
)
MAX_CURATED_BYTES = 50_000
_NEVER_READ = frozenset({"skills", "node_modules"})
_MANAGED = ("DREAMS.md", "memory/heartbeat-state.json", "memory/.dreams/", "memory/dreaming/", "memory/imports/")
_DAILY_NOTE = regex(
    r"memory/(?:archive/)?(?P<date>(?P<year>(?:19|20)\d\d)(?:([-_. ])\d\d?\3\d\d?|\d{4})|\d\d?([-_.])\d\d?\4\d{4})"
    r"(?P<rest>(?!\d)[^/]*\.md)"
)
_DATED = regex(r"(?<!\d)20\d\d(?:[-_](?:[01]\d|W\d\d)|[01]\d[0-3]\d)(?!\d)")
_WORKSPACE_PATH = regex(r"/\.(?:openclaw|clawdbot|moltbot)(?:-[\w-]+)?/(workspace(?:-[\w-]+)?)/(.*)")
_REPLY_DIRECTIVE = regex(r"reply_to|audio_as_voice$|/?tts\b|[a-z_]+:")
_DREAMING = regex(r"<!-- openclaw:dreaming:\w++:(start|end) -->")
_DREAM_HEADING = regex(r"^## [^\n]*+\n\s*+\Z", re.MULTILINE)


class NoteName(NamedTuple):
    day: date | None
    """None where day and month are in doubt."""
    proper: str | None
    """The name in `memory/` with the date spelled as OpenClaw spells it."""


def read_note_name(name: str) -> NoteName | None:
    found = _DAILY_NOTE.fullmatch(name)
    if found is None:
        return None
    written = found["date"]
    if written.isdigit():
        day = make_date(int(written[:4]), int(written[4:6]), int(written[6:]))
        if day is None:
            return None
    else:
        day = parse_date(re.sub(r"\D", "-", written))
    return NoteName(day, f"memory/{day}{found['rest']}" if day else None)


class OpenClawStore(Store):
    layout = "openclaw"
    index_name = MEMORY
    is_about_its_repository = False

    @classmethod
    def find(cls, project: "Project", listing: Listing) -> Iterable[Self]:
        return [
            cls(project, folder)
            for folder in sorted(listing.folders_with("SOUL.md"))
            if any(listing.has(folder, name) for name in ("AGENTS.md", MEMORY, "memory"))
        ]

    def claims(self, name: str) -> bool:
        top, slash, _ = name.partition("/")
        if not slash:
            return name.lower().endswith(".md")
        suffixes = {"memory": (".md", ".json"), "projects": (".md",)}.get(top, ())
        return name.lower().endswith(suffixes) and not self.is_software(name)

    def is_software(self, name: str) -> bool:
        return any(f in self._packages or paths.basename(f) in _NEVER_READ for f in paths.ancestors(name) if f)

    @cached_property
    def _packages(self) -> set[str]:
        found = (path for name in PACKAGE_MANIFESTS for path in self.project.tree.by_basename.get(name, ()))
        return {paths.parent(paths.below(path, self.root)) for path in found if paths.is_within(path, self.root)}

    def role(self, name: str) -> Role:
        if name.startswith(_MANAGED) or paths.basename(name) == STATE:
            return Role.GENERATED
        role = super().role(name)
        return Role.JOURNAL if role is Role.LIVE and (read_note_name(name) or _DATED.search(name)) else role

    def is_affected_by(self, path: str) -> bool:
        return paths.is_within(path, self.root) or path in self._cron_files

    def comes_and_goes(self, written: str) -> bool:
        return paths.basename(written) in ("BOOTSTRAP.md", "heartbeat-state.json")

    def generated_spans(self, page: Page) -> list[Span]:
        return _dreams(page.document)

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        return UNKNOWN if _REPLY_DIRECTIVE.match(name) else super().resolve_wikilink(page, name)

    def map_absolute(self, path: str) -> str | None:
        own = f"{self.project.listing.context}{self.root}".rstrip("/")
        if path.startswith(f"{own}/"):  # A workspace may be anywhere.
            return None if paths.leaves_root(mapped := paths.join(self.root, path[len(own) + 1 :])) else mapped
        found = _WORKSPACE_PATH.search(path)
        if found is None:
            return None
        named = [store for store in self._workspaces if store.name == found[1]]
        unnamed = [
            store for store in self._workspaces if found[1] == "workspace" and not store.name.startswith(found[1])
        ]
        inside = next((paths.join(store.root, found[2]) for store in (*named, *unnamed)), None)
        return None if inside is None or paths.leaves_root(inside) else inside

    @cached_property
    def _workspaces(self) -> list["OpenClawStore"]:
        return [store for store in self.project.stores if isinstance(store, OpenClawStore)]

    @cached_property
    def graph(self) -> Graph:
        return Graph(self)

    @cached_property
    def warm(self) -> dict[str, Page]:
        """The live ones, by path."""
        return {page.path: page for page in self.live if page.name.startswith(("memory/", "projects/"))}

    @cached_property
    def daily_notes(self) -> list[tuple[date, Page]]:
        """Oldest first, the archived ones included."""
        named = ((read_note_name(page.name), page) for page in self.markdown)
        return sorted(((name.day, page) for name, page in named if name and name.day), key=lambda note: note[0])

    @cached_property
    def bystanders(self) -> list[Page]:
        """The workspace's other Markdown and JSON, which only supplies references."""
        return self._read_bystanders(list(self._bystander_names))

    @cached_property
    def _bystander_names(self) -> dict[str, str]:
        project = self.project
        names = {
            path: paths.below(path, self.root)
            for path in sorted(project.tree.files)
            if path.lower().endswith((".md", ".json")) and paths.is_within(path, self.root) and path not in self.members
        }
        return {path: name for path, name in names.items() if not (self.is_software(name) or project.is_excluded(path))}

    def _read_bystanders(self, wanted: list[str]) -> list[Page]:
        names, loaded = self._bystander_names, self.project.load(wanted).items()
        return [
            Page(path, names[path], self.role(names[path]), doc) for path, doc in loaded if isinstance(doc, Document)
        ]

    @cached_property
    def data_files(self) -> list[Page]:
        own = [page for page in self.pages.values() if page.path not in self._cron_files]
        return [page for page in (*own, *self._unclaimed(".json")) if page.role is Role.LIVE and _is_curated(page)]

    @cached_property
    def indexes(self) -> list[Page]:
        return [page for page in self._unclaimed("readme.md") if page.role is Role.LIVE]

    def _unclaimed(self, ending: str) -> list[Page]:
        """Of the bystanders, those that belong to no store and to no tool's hidden folder."""
        found = (path for path in self._bystander_names if path.lower().endswith(ending))
        names = self._bystander_names
        return self._read_bystanders(
            [p for p in found if p not in self.project.store_of and "/." not in f"/{names[p]}"]
        )

    # Cron jobs

    def members_outside(self, listing: Listing) -> Iterable[str]:
        return self._cron_files

    @cached_property
    def _cron_files(self) -> list[str]:
        """The jobs, and their state if it has a file of its own."""
        if location := self.project.setting.cron_file:
            return self._named_cron_files(location)
        files = self.project.listing.files
        above = [self.root, paths.parent(self.root)]
        for folder in (paths.join(base, name) for base in above for name in ("cron", ".openclaw/cron")):
            if f"{folder}/{JOBS}" in files:
                return [files[path] for name in (JOBS, STATE) if (path := f"{folder}/{name}") in files]
        return []

    def _named_cron_files(self, location: str) -> list[str]:
        found = []
        for file in filter(os.path.isfile, dict.fromkeys((location, os.path.join(os.path.dirname(location), STATE)))):
            path = PurePath(
                os.path.relpath(os.path.realpath(file), os.path.realpath(self.project.tree.root))
            ).as_posix()
            try:
                loaded = parse(JOBS, jobs_as_json(file) if is_database(file) else read_file(file))
            except UnreadableError as error:
                loaded = error
            self.project.add_outside_file(path, loaded)
            found.append(path)
        return found

    @property
    def has_cron_source(self) -> bool:
        return bool(self._cron_files)

    @property
    def has_readable_jobs(self) -> bool:
        return self._cron_data(0) is not None

    @cached_property
    def _jobs_have_positions(self) -> bool:
        location = self.project.setting.cron_file
        return not (location and is_database(location))

    def _cron_data(self, number: int) -> Node | None:
        document = self.project.document(self._cron_files[number]) if number < len(self._cron_files) else None
        return relaxed_json(document).root if document else None

    @cached_property
    def jobs(self) -> list[Job]:
        """Those of this workspace's agent. The store that holds the file also answers for agents that have none."""
        if not self._cron_files:
            return []
        path = self._cron_files[0]
        every = read_jobs(path, self._cron_data(0), self._cron_data(1), has_positions=self._jobs_have_positions)
        return [job for job in every if (self._workspace_of(job) or self.project.store_of.get(path)) is self]

    def _workspace_of(self, job: Job) -> "OpenClawStore | None":
        return next((store for store in self._workspaces if store.name in (job.agent, f"workspace-{job.agent}")), None)

    def runs_here(self, job: Job) -> bool:
        """False for the job of an agent whose workspace is not in the tree."""
        if job.agent in ("", "main") or self._workspace_of(job) is self:
            return True
        return len(self._workspaces) == 1 and all(other.agent == job.agent for other in self.jobs)

    def json_error(self, page: Page) -> tuple[str, int] | None:
        if page.path not in self._cron_files:
            return super().json_error(page)
        error = relaxed_json(page.document).error
        return (error.problem, error.offset) if error else None

    def schema_violations(self, page: Page) -> Iterable[Violation]:
        root = self._cron_data(0) if self._cron_files[:1] == [page.path] else None
        found = violations("openclaw-cron", root) if root else []
        return found if self._jobs_have_positions else [violation._replace(start=0, end=0) for violation in found]


def _is_curated(page: Page) -> bool:
    """Larger JSON is a program's output, and tells what was there when the program ran."""
    return not page.document.is_markdown and len(page.document.content) <= MAX_CURATED_BYTES


@view
def _dreams(document: Document) -> list[Span]:
    """Each block that dreaming wrote, with the heading right above it."""
    spans, start = [], None
    for marker in _DREAMING.finditer(document.text):
        if marker[1] == "start":
            heading = _DREAM_HEADING.search(document.text, max(marker.start() - 100, 0), marker.start())
            start = heading.start() if heading else marker.start()
        elif start is not None:
            spans.append(Span(start, marker.end()))
            start = None
    return spans
