"""The files of a store."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from memlint.errors import UnreadableError
from memlint.model.checkout import Checkout
from memlint.model.codebase import Codebase
from memlint.parse.code_names import words_of_code
from memlint.parse.document import Document
from memlint.parse.suppressions import suppressions
from memlint.patterns import regex
from memlint.tree import paths

ARCHIVE_FOLDERS = frozenset({"archive", "archives", "archived", "_archive", "glacier"})
JOURNAL_FOLDERS = frozenset({"logs", "sessions", "journal", "journals", "daily"})
_ARCHIVE_FILE = regex(r"(?:^|[-_.])archive(?:[-_](?:20\d\d[\w-]*+|\d[\d_-]*+))?\.md$")
"""`tracker-archive.md` or `archive-2026.md`. A note such as `archive-format.md` is about archives."""
_FOR_PEOPLE = frozenset({"CHANGELOG", "CODE_OF_CONDUCT", "CONTRIBUTING", "LICENSE", "SECURITY"})


def is_for_people(name: str) -> bool:
    """Whether a file is one of a repository's usual documents. In lower case, `security.md` is a topic."""
    return paths.stem(name).lower() == "readme" or paths.stem(name) in _FOR_PEOPLE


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


class Pages:
    """The files of a store, as the tree that it lives in has them."""

    index_name: ClassVar[str] = ""

    def __init__(self, project: Checkout, root: str) -> None:
        self.project = project
        self.tree = project.tree
        self.root = root
        self.members: dict[str, str] = {}
        """The name of each file in the store, by path."""

    @property
    def codebase(self) -> Codebase:
        """The tree that the notes describe."""
        return self.project.codebase

    @cached_property
    def views(self) -> dict[object, Any]:
        """What is worked out once for several rules."""
        return {}

    def role(self, name: str) -> Role:
        *folders, file = name.lower().split("/")
        if not ARCHIVE_FOLDERS.isdisjoint(folders) or _ARCHIVE_FILE.search(file):
            return Role.ARCHIVE
        is_dated = file[:4].isdigit() and file[4:5] == file[7:8] == "-" and file[5:7].isdigit()
        return Role.JOURNAL if is_dated or not JOURNAL_FOLDERS.isdisjoint(folders) else Role.LIVE

    def path_of(self, name: str) -> str:
        path = paths.join(self.root, name)
        place = self.tree.look_up(path)
        return place.path if place.is_found else path

    def lacks(self, name: str) -> bool:
        """Whether a file is missing, which one that git ignores never is."""
        return self.tree.locate(paths.join(self.root, name)).is_missing

    @cached_property
    def name(self) -> str:
        return self.project.listing.folder_name(self.root)

    @cached_property
    def anchor(self) -> str:
        """The file that carries a finding about the folder, or about a file that is missing."""
        if self.index_name and (index := self.path_of(self.index_name)) in self.members:
            return index
        return min(self.members or self.tree.files, default=self.root or ".")

    @cached_property
    def _loaded(self) -> dict[str, Document | UnreadableError]:
        return self.project.documents.load(sorted(self.members))

    @cached_property
    def pages(self) -> dict[str, Page]:
        """The readable files, sorted by path."""
        return {page.path: page for page in self._readable(self._loaded)}

    def _readable(self, loaded: Mapping[str, Document | UnreadableError]) -> list[Page]:
        documents = ((path, one) for path, one in sorted(loaded.items()) if isinstance(one, Document))
        return [Page(path, self.members[path], self.role(self.members[path]), one) for path, one in documents]

    @cached_property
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
    def tokens(self) -> int:
        return sum(page.document.tokens for page in self.pages.values())

    @cached_property
    def names(self) -> set[str]:
        """The names of code in the live notes."""
        return {name for page in self.live for name in words_of_code(page.document)}

    @cached_property
    def has_suppressions(self) -> bool:
        return any(suppressions(page.document) for page in self.markdown)
