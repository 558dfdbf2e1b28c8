"""Who may open a file by its name. Before a move, any doubt about a reader counts as a reader.

A job or a script has the path as its own machine does, or puts it together, so this searches text and resolves little.
"""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from memlint.model.pages import Page, Role
from memlint.model.references import Reference
from memlint.parse.attachments import html_links
from memlint.parse.document import masked
from memlint.parse.drawings import drawings
from memlint.parse.markdown import comments, enclosing
from memlint.parse.quoting import quote
from memlint.parse.shell import shell_paths
from memlint.parse.units import is_quoted
from memlint.patterns import regex
from memlint.systems.openclaw.schedule import Schedule
from memlint.systems.openclaw.workspace import Workspace
from memlint.tree import paths

_PROGRAM = regex(
    r"(?i)\.(?:sh|bash|zsh|ps1|bat|py|[cm]?[jt]s|rb|pl|go|rs|lua|ya?ml|toml|ini|conf|cron|service|plist|lobster)$"
    r"|(?:^|/)(?:crontab|makefile|justfile|dockerfile|openclaw\.json)$|(?:^|/)(?:bin|scripts|hooks)/[^./]++$"
    r"|(?:^|/)skills/.*\.(?:md|json)$"
)
_NAME_END = regex(r"(?:[a-z0-9_.-]{1,80}|[^\x00-\x7f]{1,2})\.md\Z")
_BELOW_MEMORY = regex(r"memory(?:[/\\]|[\"'], ?[\"']|[\"'] ?/ ?[\"'])([\w-]++)")
_GLOB = regex(r"memory/[\w./-]*+[*?][\w./*?-]*+")
_ANY_NOTE = regex(r"memory/(?:20\d?\d?)?[-*?/]++(?:\.md)?")
_JOB = "a cron job"


class _Naming(NamedTuple):
    source: str
    target: str
    """The file that it leads to, if a move would respell it."""
    is_certain: bool
    """False where it may also mean another file of that name."""


def _names_in(text: str) -> Iterator[tuple[int, str]]:
    """Where each Markdown file's name ends, and as much of it as can be told from the words before it."""
    for found in re.finditer(r"\.[mM][dD](?![A-Za-z])", text):
        if name := _NAME_END.search(paths.folded(text[max(found.start() - 80, 0) : found.end()])):
            yield found.start(), name[0].lstrip("_.-")


def _spaced_words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", paths.folded(text)), ""])


def _first_below_memory(page: Page) -> str:
    """The subfolder of `memory/` that holds a file, or else the file without its extension."""
    top, _, rest = paths.folded(page.name).partition("/")
    return rest.partition("/")[0].removesuffix(".md") if top == "memory" else ""


class Readers:
    def __init__(self, store: Workspace, schedule: Schedule) -> None:
        self._store, self._schedule = store, schedule

    def why_pinned(self, page: Page) -> str:
        """Who would lose the file if it moved, or the empty string."""
        if self._schedule.files and self._store.project.document(self._schedule.files[0]) is None:
            return "the cron jobs cannot be read, and may name it"
        # A job that reads all of `memory/*.md` wants what is current.
        if any(fnmatchcase(page.name, glob) for glob in self._job_globs if not _ANY_NOTE.fullmatch(glob)):
            return "a cron job names it"
        for naming in self._namings_of(page):
            if naming.source == _JOB:
                return "a cron job names it"
            if not (naming.is_certain or naming.target == page.path):
                return f"{quote(naming.source)} may read it by a name that would not follow"
        return ""

    def may_be_read(self, page: Page) -> bool:
        """Whether a job may read the file, a live file or a program has its name, or a program that of its folder."""
        return (
            self.may_be_read_by_a_job(page)
            or any(naming.target == page.path or not naming.is_certain for naming in self._namings_of(page))
            or _first_below_memory(page) in self._below_memory
        )

    def may_be_read_by_a_job(self, page: Page) -> bool:
        """Whether a prompt has the words of the file's name, its folder, or a pattern that fits it."""
        return (
            _spaced_words(paths.stem(page.name)) in self._job_words
            or _first_below_memory(page) in _BELOW_MEMORY.findall(paths.folded(self._jobs))
            or any(fnmatchcase(page.name, glob) for glob in self._job_globs)
        )

    def _namings_of(self, page: Page) -> list[_Naming]:
        keys = [key for _, key in _names_in(paths.basename(page.name))][-1:]
        return [naming for key in keys for naming in self._namings.get(key, ()) if naming.source != page.path]

    @cached_property
    def _jobs(self) -> str:
        """The prompts of every agent's jobs, disabled ones too. If they do not parse, their whole file."""
        schedule = self._schedule
        document = self._store.project.document(schedule.files[0]) if schedule.files else None
        return (
            document.text if document and not schedule.is_readable else "\n".join(j.prompt for j in schedule.every_job)
        )

    @cached_property
    def _job_words(self) -> str:
        return _spaced_words(self._jobs)

    @cached_property
    def _job_globs(self) -> set[str]:
        return {glob.rstrip(".") for glob in _GLOB.findall(self._jobs)}

    @cached_property
    def _programs(self) -> dict[str, str]:
        """The text of scripts, skills and settings anywhere in the tree, and the targets of symlinks."""
        tree = self._store.tree
        wanted = sorted(
            path
            for path in tree.files_within("")
            if _PROGRAM.search(path) and "node_modules/" not in path and path not in self._store.members
        )
        tree.read_ahead(wanted)
        contents = ((path, tree.read_or_empty(path)) for path in wanted)
        texts = {path: os.fsdecode(content) for path, content in contents if b".md" in content or b"memory" in content}
        return texts | {link: tree.link_target(link) for link in sorted(tree.symlinks)}

    @cached_property
    def _below_memory(self) -> set[str]:
        return {paths.folded(name) for text in self._programs.values() for name in _BELOW_MEMORY.findall(text)}

    @cached_property
    def _namings(self) -> dict[str, list[_Naming]]:
        found: dict[str, list[_Naming]] = {}
        for source, text in ((_JOB, self._jobs), *self._programs.items()):
            for key in {key for _, key in _names_in(text)}:
                found.setdefault(key, []).append(_Naming(source, "", is_certain=False))
        for store, page in self._live_pages():
            for key, naming in dict.fromkeys(_namings_in(store, page)):
                found.setdefault(key, []).append(naming)
        return found

    def _live_pages(self) -> list[tuple[Workspace, Page]]:
        """Those of every workspace, since an agent and its sub-agents read each other's files."""
        stores = self._store.workspaces
        pages = {page.path: (store, page) for store in stores for page in store.surroundings.bystanders}
        pages = {path: pair for path, pair in pages.items() if pair[1].document.is_markdown}
        pages |= {page.path: (store, page) for store in stores for page in store.surroundings.data_files}
        pages |= {page.path: (store, page) for store in stores for page in store.markdown}
        return [(store, page) for store, page in pages.values() if page.role is Role.LIVE]


def _namings_in(store: Workspace, page: Page) -> Iterator[tuple[str, _Naming]]:
    """A drawn tree and a comment open no file.

    The prose of a file that nothing leads to may be a guide or a report of how things were. A new spelling could make
    it false, and the old one would be dead, so the file that it names stays.
    """
    document = page.document
    if ".md" not in document.text:
        return
    in_commands = ((mention, store.references.resolve_path(page, mention.path)) for mention in shell_paths(document))
    in_html = ((link, store.references.resolve_link(page, link)) for link in html_links(document))
    followed = sorted(
        [
            *store.references.files(page),
            *(Reference(*mention.span, place.path) for mention, place in in_commands if place.is_found),
            *(Reference(*link.span, place.path) for link, place in in_html if place.is_found),
        ]
    )
    links = {reference.start for reference in store.references.linked_files(page)}
    idle = [*comments(document), *(drawing.block for drawing in drawings(document))]
    may_be_a_report = bool(followed) and store.is_unread(page)
    for offset, key in _names_in(masked(document.text, idle)):
        reference = enclosing(followed, offset)
        if reference is None or (reference.start not in links and (may_be_a_report or is_quoted(document, offset))):
            yield key, _Naming(page.path, "", is_certain=False)
        else:
            has_folder = "/" in document.text[reference.start : reference.end]
            yield key, _Naming(page.path, reference.path, has_folder or reference.start in links)
