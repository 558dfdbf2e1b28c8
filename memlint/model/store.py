"""What a memory system says about its files. Each system has a subclass."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from memlint.model.codebase import Codebase
from memlint.model.pages import Page, Pages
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

    @property
    def key(self) -> tuple[str, str]:
        """Equal for the same store in two trees."""
        return self.layout, self.root

    @property
    def codebase(self) -> Codebase:
        """The tree that the notes describe."""
        return self.project.codebase

    @cached_property
    def references(self) -> References:
        return self.references_type(self)

    def claims(self, name: str) -> bool:
        return is_markdown(name)

    def members_outside(self) -> Iterable[str]:
        return ()

    def covers(self, path: str) -> bool:
        """Whether a file is one of this store's concerns, so that naming it on the command line checks the store."""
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
