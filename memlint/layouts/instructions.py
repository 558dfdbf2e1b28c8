"""CLAUDE.md, AGENTS.md and their kin."""

from collections.abc import Iterable
from functools import cached_property

from memlint.layouts.listing import Listing
from memlint.layouts.nemp_files import nemp_section
from memlint.layouts.store import Page, Role, Store
from memlint.parse.document import Span
from memlint.parse.schema import Violation, frontmatter_violations
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place

CODEX_NAMES = ("AGENTS.override.md", "AGENTS.md")
FILE_NAMES = frozenset(
    {*CODEX_NAMES, "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".cursorrules", ".clinerules"},
)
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
    if paths.basename(path) not in FILE_NAMES:
        return None
    folder = paths.parent(path)
    return paths.parent(folder) if paths.basename(folder) == ".claude" else folder


def has_imports(name: str) -> bool:
    file = paths.basename(name)
    return file == "GEMINI.md" or (file.startswith("CLAUDE") and file.endswith(".md"))


class InstructionsStore(Store):
    layout = "instructions"

    def role(self, name: str) -> Role:
        """Whatever its folder is called, an agent is told to follow it."""
        return Role.LIVE

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        """These files have no wiki-links, though they often describe them."""
        return UNKNOWN

    def generated_spans(self, page: Page) -> list[Span]:
        section = nemp_section(page.document)
        return [section.span] if section else []

    def schema_violations(self, page: Page) -> Iterable[Violation]:
        return _rule_violations(page.document) if page.path in self.claude_rules else ()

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
                for loaded in (path, *self.project.imported_by(path)) if has_imports(name) else (path,):
                    scopes.setdefault(loaded, set()).add(("none" if is_overridden else reader, home))
        return scopes

    def load_together(self, path: str, other: str) -> bool:
        return path == other or any(
            reader == other_reader and (paths.is_within(home, other_home) or paths.is_within(other_home, home))
            for reader, home in self.scopes[path]
            for other_reader, other_home in self.scopes[other]
        )
