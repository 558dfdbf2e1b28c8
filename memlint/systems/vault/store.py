"""An Obsidian vault in the manner of Memento OS."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from memlint.claims.verdicts import describes_codebase
from memlint.model.listing import NO_STORE_FOLDERS
from memlint.model.pages import ARCHIVE_FOLDERS, Page, Role
from memlint.model.references import References
from memlint.model.store import Store
from memlint.parse.cells import split_cells
from memlint.parse.document import is_markdown
from memlint.parse.frontmatter import body_start, property_links
from memlint.parse.markdown import Link, enclosing, heading_above, links, starting_in, tables, unmarked
from memlint.parse.plain_paths import mentions
from memlint.parse.schemas import Violation, frontmatter_violations
from memlint.patterns import regex
from memlint.rules.agreement.expiry import holds_entries_in_code
from memlint.rules.integrity.structured import Reader, frontmatter_reader, schema_violations
from memlint.systems import INSTRUCTION_FILES
from memlint.systems.vault.syntax import artifact_rows
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place

CONTEXT, PROJECTS, INBOX = "_context.md", "Projects", "_inbox"
EVICTED = "Evicted artifacts.md"
PLACEHOLDER_HUB = "MOC — relevant hub"
_BESIDE_A_LONE_CONTEXT = regex(r"(?i)_context\.md|next\.md|(?:decisions|sessions|notes|research|experiments)/.*")
_PROPERTY_LINK = regex(r"\[\[([^\[\]|#\n]++)")
_note_violations = frontmatter_violations("vault-note", names_case=False)


class VaultReferences(References):
    links_as_in_a_wiki = True

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        return UNKNOWN if name == PLACEHOLDER_HUB else super().resolve_wikilink(page, name)

    def more_links(self, page: Page) -> Sequence[Link]:
        return [Link(*row) for row in property_links(page.document)]

    def _notes_called(self, index: dict[str, list[str]], name: str) -> list[str]:
        return [path for path in super()._notes_called(index, name) if paths.is_within(path, self.store.root)]


class VaultStore(Store):
    layout = "vault"
    references_type = VaultReferences
    is_about_its_repository = False
    shares_folder_with_code = False

    def claims(self, name: str) -> bool:
        *folders, file = name.split("/")
        if self.shares_folder_with_code and not _BESIDE_A_LONE_CONTEXT.fullmatch(name):
            return False
        is_hidden = any(folder.startswith(".") for folder in folders)
        is_tooling = bool(folders) and folders[0].lower().lstrip("_") in NO_STORE_FOLDERS
        return file.lower().endswith(".md") and file not in INSTRUCTION_FILES and not (is_hidden or is_tooling)

    @cached_property
    def counts_when_empty(self) -> bool:  # type: ignore[override]
        return any(not self.project.is_excluded(paths.join(folder, CONTEXT)) for folder in self.projects.values())

    def role(self, name: str) -> Role:
        if paths.basename(name) == EVICTED:
            return Role.ARCHIVE
        return Role.LIVE if name.startswith(f"{INBOX}/") else super().role(name)

    def covers(self, path: str) -> bool:
        return paths.is_within(path, self.root)

    @cached_property
    def projects(self) -> dict[str, str]:
        """Each project's folder, by name."""
        holder = self.path_of(PROJECTS)
        folders = {paths.basename(path): path for path in self.tree.folders if path and paths.parent(path) == holder}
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
        found = (path for path in self.tree.files_within(folder) if "/." not in path[len(folder) :])
        return sorted(path for path in found if not is_markdown(path) and path != folder)

    def subfolder(self, folder: str, name: str) -> str:
        """The path of a project's subfolder, in the letter case that it already has."""
        return self.tree.look_up(paths.join(folder, name)).path or paths.join(folder, name)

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
        return (
            place.path for name in names if name and (place := self.references.resolve_wikilink(context, name)).is_found
        )

    def _linked_from(self, page: Page) -> set[str]:
        """Obsidian counts links in the frontmatter too."""
        names = _PROPERTY_LINK.findall(page.document.text, 0, body_start(page.document))
        in_properties = {self.references.resolve_wikilink(page, name).path for name in names}
        return (in_properties | {reference.path for reference in self.references.linked_files(page)}) - {page.path}


@describes_codebase.register
def _is_about_the_vault(store: VaultStore, page: Page, offset: int) -> bool:
    heading = heading_above(page.document, offset)
    return not (page.name.startswith("_meta/") or (heading and "repo knowledge map" in heading.text.lower()))


@holds_entries_in_code.register
def _is_artifact_row(store: VaultStore, page: Page, offset: int) -> bool:
    return paths.basename(page.name) == CONTEXT and enclosing(artifact_rows(page.document), offset) is not None


@frontmatter_reader.register
def _reads_properties(store: VaultStore, page: Page) -> Reader:
    return Reader("Obsidian")


@schema_violations.register
def _note_schema(store: VaultStore, page: Page) -> Iterable[Violation]:
    """A vault has one for the frontmatter of its notes."""
    return _note_violations(page.document)
