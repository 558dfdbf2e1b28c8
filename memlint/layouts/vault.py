"""An Obsidian vault in the manner of Memento OS."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Self

from memlint.layouts.instructions import FILE_NAMES
from memlint.layouts.listing import NO_STORE_FOLDERS, Listing
from memlint.layouts.references import linked_files
from memlint.layouts.store import ARCHIVE_FOLDERS, Page, Role, Store
from memlint.layouts.vault_artifacts import artifact_rows, artifact_tables
from memlint.parse.cells import split_cells
from memlint.parse.document import is_markdown
from memlint.parse.frontmatter import body_start
from memlint.parse.markdown import enclosing, heading_above, links, starting_in, tables, unmarked
from memlint.parse.mentions import mentions
from memlint.parse.schema import Violation, frontmatter_violations
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place

if TYPE_CHECKING:
    from memlint.layouts.project import Project

CONTEXT, PROJECTS, INBOX = "_context.md", "Projects", "_inbox"
EVICTED = "Evicted artifacts.md"
PLACEHOLDER_HUB = "MOC — relevant hub"
_BESIDE_A_LONE_CONTEXT = regex(r"(?i)_context\.md|next\.md|(?:decisions|sessions|notes|research|experiments)/.*")
_PROPERTY_LINK = regex(r"\[\[([^\[\]|#\n]++)")
_note_violations = frontmatter_violations("vault-note")


class VaultStore(Store):
    layout = "vault"
    is_about_its_repository = False
    shares_folder_with_code = False

    @classmethod
    def find(cls, project: "Project", listing: Listing) -> Iterable[Self]:
        contexts = sorted(listing.folders_with(CONTEXT))
        with_context = {paths.parent(folder) for folder in contexts}
        roots = [
            paths.parent(folder)
            for folder in listing.folders_called(PROJECTS)
            if folder and (folder in with_context or listing.has(paths.parent(folder), INBOX))
        ]
        yield from (cls(project, root) for root in roots)
        for folder in contexts:
            if not any(paths.is_within(folder, root) for root in roots):
                document = project.document(listing.files[paths.join(folder, CONTEXT)])
                if document and artifact_tables(document):
                    lone = cls(project, folder)
                    lone.shares_folder_with_code = not folder and listing.tree.git is not None
                    roots += [] if lone.shares_folder_with_code else [folder]
                    yield lone

    def claims(self, name: str) -> bool:
        *folders, file = name.split("/")
        if self.shares_folder_with_code and not _BESIDE_A_LONE_CONTEXT.fullmatch(name):
            return False
        is_hidden = any(folder.startswith(".") for folder in folders)
        is_tooling = bool(folders) and folders[0].lower().lstrip("_") in NO_STORE_FOLDERS
        return file.lower().endswith(".md") and file not in FILE_NAMES and not (is_hidden or is_tooling)

    @property
    def counts_when_empty(self) -> bool:
        return any(not self.project.is_excluded(paths.join(folder, CONTEXT)) for folder in self.projects.values())

    def role(self, name: str) -> Role:
        if paths.basename(name) == EVICTED:
            return Role.ARCHIVE
        return Role.LIVE if name.startswith(f"{INBOX}/") else super().role(name)

    def is_affected_by(self, path: str) -> bool:
        return paths.is_within(path, self.root)

    def describes_own_tree(self, page: Page, offset: int) -> bool:
        heading = heading_above(page.document, offset)
        return not (page.name.startswith("_meta/") or (heading and "repo knowledge map" in heading.text.lower()))

    def holds_entries_in_code(self, page: Page, offset: int) -> bool:
        return paths.basename(page.name) == CONTEXT and enclosing(artifact_rows(page.document), offset) is not None

    def schema_violations(self, page: Page) -> Iterable[Violation]:
        return _note_violations(page.document)

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        return UNKNOWN if name == PLACEHOLDER_HUB else super().resolve_wikilink(page, name)

    def resolve_loose_link(self, page: Page, target: str) -> Place | None:
        """Obsidian resolves a Markdown link as it does a wiki-link."""
        place = self.resolve_wikilink(page, target)
        return place if place.is_found else None

    def _notes_called(self, index: dict[str, list[str]], name: str) -> list[str]:
        return [path for path in super()._notes_called(index, name) if paths.is_within(path, self.root)]

    @cached_property
    def projects(self) -> dict[str, str]:
        """Each project's folder, by name."""
        holder = self.path_of(PROJECTS)
        folders = {
            paths.basename(path): path for path in self.project.tree.folders if path and paths.parent(path) == holder
        }
        return {
            name: folders[name]
            for name in sorted(folders)
            if not name.startswith(".") and name.lower() not in ARCHIVE_FOLDERS
        }

    @cached_property
    def contexts(self) -> list[Page]:
        return [page for page in self.live if paths.basename(page.name) == CONTEXT]

    @cached_property
    def inbox(self) -> list[Page]:
        return [page for page in self.live if page.name.startswith(f"{INBOX}/") and page.name != f"{INBOX}/README.md"]

    @property
    def other_inbox_files(self) -> list[str]:
        folder = self.path_of(INBOX)
        found = (
            path
            for path in self.project.tree.files
            if paths.is_within(path, folder) and "/." not in path[len(folder) :]
        )
        return sorted(path for path in found if not is_markdown(path) and path != folder)

    def subfolder(self, folder: str, name: str) -> str:
        """In the letter case that it already has."""
        return self.project.tree.look_up(paths.join(folder, name)).path or paths.join(folder, name)

    def links_out(self, page: Page) -> bool:
        wikilinks = (link for link in links(page.document) if link.kind == "wiki" and link.target != PLACEHOLDER_HUB)
        return any(wikilinks) or bool(self._linked_from(page) & self.members.keys())

    @cached_property
    def linked_to(self) -> set[str]:
        linked = {path for page in self.markdown for path in self._linked_from(page)}
        return linked | {path for page in self.contexts for path in self._named_in_tables(page)}

    def _named_in_tables(self, context: Page) -> Iterator[str]:
        """An artifact's row and the Document Index name a note by its path or its bare name."""
        document = context.document
        rows = [*artifact_rows(document), *(row.span for table in tables(document) for row in table.rows)]
        names = {mention.path for row in rows for mention in starting_in(mentions(document), row)}
        names |= {unmarked(document[cell]) for row in rows for cell in split_cells(document.text, row)}
        return (place.path for name in names if name and (place := self.resolve_wikilink(context, name)).is_found)

    def _linked_from(self, page: Page) -> set[str]:
        """Obsidian counts links in the frontmatter too."""
        names = _PROPERTY_LINK.findall(page.document.text, 0, body_start(page.document))
        in_properties = {self.resolve_wikilink(page, name).path for name in names}
        return (in_properties | {reference.path for reference in linked_files(self, page)}) - {page.path}
