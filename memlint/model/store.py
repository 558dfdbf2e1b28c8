"""What a memory system says about its files. Each system has a subclass."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import ClassVar, Self

from memlint.errors import UnreadableError
from memlint.model.codebase import Codebase
from memlint.model.pages import Page, Pages, Role
from memlint.model.references import References
from memlint.parse.document import Span, is_markdown
from memlint.parse.markdown import enclosing


class Surroundings:
    """Files that are not memory, and bear on it. Most systems have none."""

    bystanders: Sequence[Page] = ()
    """Not judged, but their references count."""
    data_files: Sequence[Page] = ()
    """Live JSON whose values may be paths."""
    indexes: Sequence[Page] = ()
    """Their links and tables lead an agent to the memory."""


class Store(Pages):
    layout: ClassVar[str]
    references_type: ClassVar[type[References]] = References
    is_about_its_repository: ClassVar[bool] = True
    """False where notes cover many projects, of which the tree may hold a few."""
    counts_when_empty = False
    surroundings = Surroundings()
    focus: frozenset[str] | None = None
    """Set in a `narrowed` store."""

    @property
    def codebase(self) -> Codebase:
        """The tree that the notes describe."""
        return self.project.codebase

    @cached_property
    def references(self) -> References:
        return self.references_type(self)

    def narrowed(self, focus: Iterable[str]) -> Self:
        """The same store, in which only these notes are judged. References still resolve in all of it."""
        part = copy(self)
        part.focus, part.references = frozenset(focus), self.references
        loaded = self.project.documents.load(part.focus)
        part.unreadable = {path: error for path, error in loaded.items() if isinstance(error, UnreadableError)}
        part.current = [page for page in self._readable(loaded) if page.role in (Role.LIVE, Role.JOURNAL)]
        part.live = [page for page in part.current if page.role is Role.LIVE]
        return part

    def claims(self, name: str) -> bool:
        return is_markdown(name)

    def members_outside(self) -> Iterable[str]:
        return ()

    def is_affected_by(self, path: str) -> bool:
        """Whether this store's rules read a file for more than its name and headings."""
        return path in self.members

    def gives_examples(self, page: Page) -> bool:
        """Whether a page may be written for any project, so that only history proves one of its names stale."""
        return False

    def generated_spans(self, page: Page) -> list[Span]:
        """Text that a tool writes into a file which is otherwise edited."""
        return []

    def is_generated_at(self, page: Page, offset: int) -> bool:
        return enclosing(self.generated_spans(page), offset) is not None

    def regenerable(self, path: str) -> list[Span]:
        """The parts of a file that have exactly their generator's form, in order. A fix may replace no other text."""
        return []
