"""One tree under check, before its memory is found."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from memlint.config import Config
from memlint.model.codebase import Codebase
from memlint.model.listing import Listing
from memlint.model.request import Request, Root
from memlint.parse.document import Document
from memlint.parse.library import Documents
from memlint.tree import paths
from memlint.tree.ages import Ages
from memlint.tree.base import Tree
from memlint.tree.history import History


@dataclass(eq=False)
class Checkout:
    """A tree with its config, its parsed documents and its history."""

    tree: Tree
    root: Root
    request: Request
    config: Config
    documents: Documents
    codebase: Codebase
    """The tree that the notes describe. Unless they are in the user's home, it is `tree`."""
    ages: Ages | None
    """None at a commit, which time alone must not block."""
    suffixes: tuple[str, ...]
    """Of the files that can be memory."""

    @cached_property
    def views(self) -> dict[object, Any]:
        """What is worked out once for the rules of all stores."""
        return {}

    @cached_property
    def gaps(self) -> set[str]:
        """What the rules could not check, as sentences for the user."""
        return set()

    @property
    def today(self) -> date:
        self.tree.seen.day = self.request.today
        return self.request.today

    @cached_property
    def history(self) -> History:
        """That of the tree in which the notes live, for their links."""
        return self.codebase.history if self.codebase.tree is self.tree else History(self.tree, None)

    def days_since(self, day: date) -> int:
        return (self.today - day).days

    def document(self, path: str) -> Document | None:
        return self.documents.get(path)

    def shown(self, path: str) -> str:
        """The path as output gives it."""
        return paths.join(self.root.prefix, path) if self.root.prefix else path

    @cached_property
    def listing(self) -> Listing:
        return Listing(
            self.tree,
            [*self.root.named, *(path for path, _ in self.config.stores)],
            self.suffixes,
            self.root.stands_for,
        )

    def is_excluded(self, path: str) -> bool:
        """Whether the config excludes a path. Naming a path overrides the patterns that exclude all of it."""
        exclude = self.config.exclude
        if not exclude.match(path):
            return False
        around = (named for named in self.root.named if named and paths.is_within(path, named))
        return not any(named == path or exclude.match(f"{named}/*") for named in around)
