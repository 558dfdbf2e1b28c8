"""The tree that notes describe."""

from collections.abc import Sequence
from typing import Any

from memlint.model.sources import Sources
from memlint.tree.base import Tree
from memlint.tree.history import History
from memlint.tree.log import Log


class Codebase:
    def __init__(self, tree: Tree, log: Log | None, bases: Sequence[Tree], tips: Sequence[str]) -> None:
        """`bases` are the commits that it is compared with, and `tips` those from which its history is read."""
        self.tree = tree
        self.history = History(tree, log, bases, tips)
        self.sources = Sources(tree, log, self.history) if log else None
        self.views: dict[object, Any] = {}
        """What is worked out once, and holds through edits of the notes."""
