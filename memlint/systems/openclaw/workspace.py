"""An OpenClaw workspace: HOT files at its root, WARM ones in `memory/` and `projects/`, and a COLD archive."""

import re
from datetime import date
from functools import cached_property
from typing import NamedTuple

from memlint.model.pages import Page, Role
from memlint.model.store import Store
from memlint.parse.dates import make_date, parse_date
from memlint.parse.document import Document, Span, view
from memlint.patterns import regex
from memlint.systems.openclaw.jobs import STATE
from memlint.tree import paths

MEMORY, ARCHIVE = "MEMORY.md", "memory/archive"
PACKAGE_MANIFESTS = frozenset(
    {"package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "Gemfile", "composer.json", "pom.xml"}
)
_NEVER_READ = frozenset({"skills", "node_modules"})
_MANAGED = ("DREAMS.md", "memory/heartbeat-state.json", "memory/.dreams/", "memory/dreaming/", "memory/imports/")
_DAILY_NOTE = regex(
    r"memory/(?:archive/)?(?P<date>(?P<year>(?:19|20)\d\d)(?:([-_. ])\d\d?\3\d\d?|\d{4})"
    r"|\d\d?([-_.])\d\d?\4(?:\d\d){1,2})(?P<rest>(?!\d)[^/]*\.md)"
)
_DATED = regex(r"(?<!\d)20\d\d(?:[-_](?:[01]\d|W\d\d)|[01]\d[0-3]\d)(?!\d)")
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


class Workspace(Store):
    layout = "openclaw"
    index_name = MEMORY
    is_about_its_repository = False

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
        found = (path for name in PACKAGE_MANIFESTS for path in self.tree.by_basename.get(name, ()))
        return {paths.parent(paths.below(path, self.root)) for path in found if paths.is_within(path, self.root)}

    def role(self, name: str) -> Role:
        if name.startswith(_MANAGED) or paths.basename(name) == STATE:
            return Role.GENERATED
        role = super().role(name)
        return Role.JOURNAL if role is Role.LIVE and (read_note_name(name) or _DATED.search(name)) else role

    def generated_spans(self, page: Page) -> list[Span]:
        return _dreams(page.document)

    @cached_property
    def workspaces(self) -> list["Workspace"]:
        return [store for store in self.project.stores if isinstance(store, Workspace)]

    @cached_property
    def warm(self) -> dict[str, Page]:
        """The live ones, by path."""
        return {page.path: page for page in self.live if page.name.startswith(("memory/", "projects/"))}

    @cached_property
    def daily_notes(self) -> list[tuple[date, Page]]:
        """Oldest first, the archived ones included."""
        named = ((read_note_name(page.name), page) for page in self.markdown)
        return sorted(((name.day, page) for name, page in named if name and name.day), key=lambda note: note[0])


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
