"""What every memory system has in common."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from memlint.errors import UnreadableError
from memlint.layouts.listing import Listing
from memlint.parse.document import Document, Span, is_markdown
from memlint.parse.json_data import json_error
from memlint.parse.markdown import Link, enclosing
from memlint.parse.mentions import Mention, has_extension
from memlint.parse.schema import Violation
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place, Presence

if TYPE_CHECKING:
    from memlint.layouts.project import Project

ARCHIVE_FOLDERS = frozenset({"archive", "archives", "archived", "_archive", "glacier"})
JOURNAL_FOLDERS = frozenset({"logs", "sessions", "journal", "journals", "daily"})


class Role(StrEnum):
    LIVE = "live"
    JOURNAL = "journal"
    ARCHIVE = "archive"
    GENERATED = "generated"


class Page(NamedTuple):
    """A file of a store that could be read."""

    path: str
    name: str
    """The path inside the store."""
    role: Role
    document: Document


class Store:
    layout: ClassVar[str]
    index_name: ClassVar[str] = ""
    is_about_its_repository: ClassVar[bool] = True
    """False where notes cover many projects, of which the tree may hold a few."""

    def __init__(self, project: "Project", root: str) -> None:
        self.project = project
        self.root = root
        self.members: dict[str, str] = {}
        """The name of each file in the store, by path."""
        # What `references.py` has worked out.
        self.found_targets: dict[tuple[str, str, str], Place] = {}
        self.resolved_paths: dict[tuple[str, str], Place] = {}
        self.resolved_links: dict[str, list[tuple[Link, Place]]] = {}
        self.missing_paths: dict[str, list[Mention]] = {}

    @classmethod
    def find(cls, project: "Project", listing: Listing) -> Iterable[Self]:
        return ()

    @classmethod
    def at(cls, project: "Project", listing: Listing, folder: str) -> Self:
        """The store in a folder that the user says has this layout."""
        return cls(project, folder)

    def claims(self, name: str) -> bool:
        return is_markdown(name)

    def members_outside(self, listing: Listing) -> Iterable[str]:
        return ()

    @property
    def counts_when_empty(self) -> bool:
        return False

    def role(self, name: str) -> Role:
        *folders, file = name.lower().split("/")
        if not ARCHIVE_FOLDERS.isdisjoint(folders):
            return Role.ARCHIVE
        is_dated = file[:4].isdigit() and file[4:5] == file[7:8] == "-" and file[5:7].isdigit()
        return Role.JOURNAL if is_dated or not JOURNAL_FOLDERS.isdisjoint(folders) else Role.LIVE

    def path_of(self, name: str) -> str:
        path = paths.join(self.root, name)
        place = self.project.tree.look_up(path)
        return place.path if place.is_found else path

    def lacks(self, name: str) -> bool:
        """Whether a file is missing, which one that git ignores never is."""
        return self.project.tree.locate(paths.join(self.root, name)).is_missing

    def is_affected_by(self, path: str) -> bool:
        """Whether this store's rules read a file for more than its name and headings."""
        return path in self.members

    @cached_property
    def name(self) -> str:
        return self.project.listing.folder_name(self.root)

    @cached_property
    def anchor(self) -> str:
        """The file that carries a finding about the folder, or about a file that is missing."""
        if self.index_name and (index := self.path_of(self.index_name)) in self.members:
            return index
        return min(self.members or self.project.tree.files, default=self.root or ".")

    @cached_property
    def _loaded(self) -> dict[str, Document | UnreadableError]:
        return self.project.load(sorted(self.members))

    @cached_property
    def pages(self) -> dict[str, Page]:
        """By path, in order."""
        return {
            path: Page(path, self.members[path], self.role(self.members[path]), loaded)
            for path, loaded in sorted(self._loaded.items())
            if isinstance(loaded, Document)
        }

    @property
    def unreadable(self) -> dict[str, UnreadableError]:
        return {path: loaded for path, loaded in self._loaded.items() if isinstance(loaded, UnreadableError)}

    def page(self, name: str) -> Page | None:
        return self.pages.get(self.path_of(name))

    @cached_property
    def markdown(self) -> list[Page]:
        return [page for page in self.pages.values() if page.document.is_markdown]

    @cached_property
    def current(self) -> list[Page]:
        """The Markdown that people and agents still edit: live files and journals."""
        return [page for page in self.markdown if page.role in (Role.LIVE, Role.JOURNAL)]

    @cached_property
    def live(self) -> list[Page]:
        return [page for page in self.markdown if page.role is Role.LIVE]

    @cached_property
    def bystanders(self) -> list[Page]:
        """Files that are not judged, but whose references count."""
        return []

    @cached_property
    def data_files(self) -> list[Page]:
        """Live JSON whose values may be paths."""
        return []

    @cached_property
    def indexes(self) -> list[Page]:
        """Files that are not memory, but whose links and tables lead an agent to it."""
        return []

    @property
    def tokens(self) -> int:
        return sum(page.document.tokens for page in self.pages.values())

    def load_together(self, path: str, other: str) -> bool:
        """Whether an agent can have both files before it at once."""
        return True

    def generated_spans(self, page: Page) -> list[Span]:
        """Text that a tool writes into a file which is otherwise edited."""
        return []

    def regenerable(self, path: str) -> list[Span]:
        """The parts of a file that have exactly their generator's form, in order. A fix may replace no other text."""
        return []

    def is_generated_at(self, page: Page, offset: int) -> bool:
        return enclosing(self.generated_spans(page), offset) is not None

    def describes_own_tree(self, page: Page, offset: int) -> bool:
        """False where paths are copied from elsewhere, or speak of another repository."""
        return not self.is_generated_at(page, offset)

    def comes_and_goes(self, written: str) -> bool:
        """Whether a path names a file that the memory system itself creates and removes."""
        return False

    def json_error(self, page: Page) -> tuple[str, int] | None:
        """The problem and its offset."""
        return json_error(page.document) if page.path.endswith(".json") else None

    def holds_entries_in_code(self, page: Page, offset: int) -> bool:
        """Whether a code span here is an entry rather than a sample."""
        return False

    def schema_violations(self, page: Page) -> Iterable[Violation]:
        return ()

    def map_absolute(self, path: str) -> str | None:
        """The place in the tree that an absolute or `~/` path stands for."""
        return None

    def resolve_loose_link(self, page: Page, target: str) -> Place | None:
        """Where a Markdown link leads that is not relative to its file, in a system that allows that."""
        return None

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        """By file name in any case, anywhere in the tree, or by the tail of a path."""
        if name.startswith(("./", "../")):
            return self._locate_note(paths.join(paths.parent(page.path), name))
        if found := self._notes_called(self.project.files_by_folded_name, name):
            nearest = min(found, key=lambda path: (paths.parent(path) != paths.parent(page.path), len(path), path))
            return Place(Presence.FOUND, nearest)
        return self._locate_note(paths.join(self.root, name.lstrip("/")))

    def former_wikilink_targets(self, page: Page, name: str) -> list[str]:
        """The files, now gone, that the link would lead to."""
        return self._notes_called(self.project.removed_by_folded_name, name)

    def wikilink_name(self, path: str, old_name: str) -> str:
        """How a link that was written as `old_name` names another file."""
        is_ambiguous = len(self.project.files_by_folded_name.get(paths.folded(paths.basename(path)), ())) > 1
        name = paths.basename(path)
        if "/" in old_name or is_ambiguous:
            name = paths.below(path, self.root) if paths.is_within(path, self.root) else path
        return name if old_name.endswith(".md") else name.removesuffix(".md")

    def _notes_called(self, index: dict[str, list[str]], name: str) -> list[str]:
        tails = [f"/{paths.folded(name.lstrip('/'))}{suffix}" for suffix in (".md", "")]
        return [
            path
            for tail in tails
            for path in index.get(paths.basename(tail), ())
            if paths.folded(f"/{path}").endswith(tail)
        ]

    def _locate_note(self, path: str) -> Place:
        tree = self.project.tree
        if paths.leaves_root(path):
            return UNKNOWN
        as_written = tree.look_up(path)
        return (
            as_written
            if as_written.is_found and has_extension(path)
            else tree.locate(path if has_extension(path) else f"{path}.md")
        )
