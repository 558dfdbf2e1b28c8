"""CLAUDE.md, AGENTS.md and their kin."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePath

from memlint.model.listing import Listing
from memlint.model.pages import Page, Role
from memlint.model.project import Project
from memlint.model.references import References
from memlint.model.store import Store
from memlint.parse.data.schema import Violation, frontmatter_violations
from memlint.parse.document import Document, Span, is_markdown, view
from memlint.parse.markdown import exported_section
from memlint.patterns import regex
from memlint.rules.agreement.copies import load_together
from memlint.rules.integrity.structured import schema_violations
from memlint.systems import INSTRUCTION_FILES, SYSTEMS
from memlint.tree import paths

CODEX_NAMES = ("AGENTS.override.md", "AGENTS.md")
_IN_TOOL_FOLDER = regex(
    r"/(?:\.claude/rules/|\.cursor/rules/|\.clinerules/|\.github/instructions/|\.github/copilot-instructions\.md$)"
)
_READERS = (
    (".claude/", "claude"),
    ("CLAUDE", "claude"),
    ("GEMINI", "gemini"),
    (".cursor", "cursor"),
    (".cline", "cline"),
    (".github/", "copilot"),
)
_rule_violations = frontmatter_violations("claude-rule")


def home_of(listing: Listing, path: str) -> str | None:
    """The folder whose work an instruction file steers, or None for any other file."""
    if found := _IN_TOOL_FOLDER.search(listing.context + path):
        return path[: max(found.start() - len(listing.context), 0)]
    if paths.basename(path) not in INSTRUCTION_FILES:
        return None
    folder = paths.parent(path)
    return paths.parent(folder) if paths.basename(folder) == ".claude" else folder


def has_imports(name: str) -> bool:
    file = paths.basename(name)
    return file == "GEMINI.md" or (file.startswith("CLAUDE") and file.endswith(".md"))


def import_roots(project: Project) -> Iterator[str]:
    listing = project.listing
    for name, path in listing.files.items():
        if has_imports(name) and not project.is_excluded(name):
            is_found = paths.basename(name) in INSTRUCTION_FILES and listing.may_start(paths.parent(name))
            yield from [path] if is_found or name in project.root.named else []


def gather(project: Project) -> Iterator[str]:
    listing = project.listing
    for name, path in listing.files.items():
        if is_markdown(name) and (home := home_of(listing, name)) is not None and listing.may_start(home):
            yield path
    yield from project.imports.by_file


def root_at(folder: PurePath, steps: tuple[str, ...]) -> PurePath | None:
    """The user's own rules describe no project around them."""
    if steps[:2] != (".claude", "rules"):
        return None
    return folder / ".claude" if str(folder) == os.path.expanduser("~") else folder


class InstructionsReferences(References):
    has_wikilinks = False  # These files often describe them, though.


class InstructionsStore(Store):
    layout = "instructions"
    references_type = InstructionsReferences

    def role(self, name: str) -> Role:
        """Every instruction file is live, even in a folder called `archive`."""
        return Role.LIVE

    def generated_spans(self, page: Page) -> list[Span]:
        return _exported(page.document)

    @cached_property
    def claude_rules(self) -> dict[str, str | None]:
        """Each file of a `.claude/rules/`, with the folder that its globs start from if that is inside the root."""
        listing = self.project.listing
        return {
            path: home_of(listing, name) if ".claude/rules/" in name else None
            for name, path in listing.files.items()
            if path in self.pages and "/.claude/rules/" in listing.context + name
        }

    def codex_files(self) -> dict[str, Page]:
        """The one file that Codex takes from each folder."""
        listing = self.project.listing
        return {
            folder: self.pages[path]
            for name in reversed(CODEX_NAMES)
            for folder in listing.folders_with(name)
            if (path := listing.files[paths.join(folder, name)]) in self.pages
        }

    @cached_property
    def scopes(self) -> dict[str, set[tuple[str, str]]]:
        """For each file, the agents that read it and the folders in which they do."""
        listing = self.project.listing
        scopes: dict[str, set[tuple[str, str]]] = {path: set() for path in self.members}
        for name, path in listing.files.items():
            if path in scopes and (home := home_of(listing, name)) is not None:
                inside = paths.below(name, home)
                reader = next((reader for prefix, reader in _READERS if inside.startswith(prefix)), "codex")
                is_overridden = inside == CODEX_NAMES[1] and listing.has(home, CODEX_NAMES[0])
                for loaded in (path, *self.project.imports.reached_from(path)) if has_imports(name) else (path,):
                    scopes.setdefault(loaded, set()).add(("none" if is_overridden else reader, home))
        return scopes


@schema_violations.register
def _rule_schema(store: InstructionsStore, page: Page) -> Iterable[Violation]:
    """There is one for the frontmatter in `.claude/rules/`."""
    return _rule_violations(page.document) if page.path in store.claude_rules else ()


@load_together.register
def _load_together(store: InstructionsStore, path: str, other: str) -> bool:
    return path == other or any(
        reader == other_reader and (paths.is_within(home, other_home) or paths.is_within(other_home, home))
        for reader, home in store.scopes[path]
        for other_reader, other_home in store.scopes[other]
    )


@view
def _exported(document: Document) -> list[Span]:
    sections = (exported_section(document, system.section) for system in SYSTEMS.values() if system.section)
    return sorted(filter(None, sections))
