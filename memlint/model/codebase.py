"""The tree that notes describe."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

from memlint.errors import UnreadableError
from memlint.model.sources import Sources
from memlint.parse.code.declarations import names_at_stake
from memlint.parse.data.manifests import Manifest, read_manifest, runner_of
from memlint.tree import paths
from memlint.tree.base import Tree
from memlint.tree.blame import Blame, BlameByTime, GitBlame
from memlint.tree.history import History, Log


class Codebase:
    def __init__(self, tree: Tree, log: Log | None, bases: Sequence[Tree] = (), *, is_base: bool = False) -> None:
        """`bases` are the commits that it is compared with. Of one that `is_base`, only the older faults matter."""
        self.tree = tree
        self.history = History(tree, log, bases, follow_renames=not is_base)
        self.blame = GitBlame(tree, log, bases) if log and not is_base else Blame()
        self.sources = Sources(tree, log) if log and not is_base else None
        self._log, self._bases = log, bases
        self._manifests: dict[str, dict[str, Manifest | None]] = {}

    @cached_property
    def names_at_stake(self) -> set[str] | None:
        """The declared names that a change removed or gave another value. None if any name may be stale.

        That is so outside a comparison, and in one over several commits, of which an early one may have added the name.
        """
        if not (self._bases and self._log and self.sources):
            return None
        parents = self._log.parents(self.tree.commit) if self.tree.commit else self._log.git.parents
        if any(base.commit not in parents for base in self._bases):
            return None
        edits = (edit for base in self._bases for edit in self.sources.edits_since(base.commit or ""))
        return {name for edit in edits for name in names_at_stake(*edit)}

    def described_from(self, notes: Tree) -> "Codebase":
        """The same code, for notes that lie outside it."""
        view = copy(self)
        tip = self._log and self.sources and self._log.tip_of(self.tree)
        view.blame = BlameByTime(notes, self._log, tip, self._bases) if self._log and isinstance(tip, str) else Blame()
        return view

    def at(self, commit: str) -> "Codebase":
        assert self._log
        return Codebase(self._log.tree(commit), None) if self._log.files_at(commit) else self

    def had(self, commit: str, path: str) -> bool:
        return self._log is not None and path in self._log.files_at(commit)

    def manifests(self, runner: str) -> dict[str, Manifest | None]:
        """A task runner's manifests by path, with None for one that cannot be read."""
        if runner not in self._manifests:
            found = (path for path in self.tree.files if runner_of(paths.basename(path)) == runner)
            self._manifests[runner] = {path: self._manifest(runner, path) for path in found}
        return self._manifests[runner]

    def _manifest(self, runner: str, path: str) -> Manifest | None:
        place = self.tree.look_up(path)
        try:
            text = self.tree.read(place.path).decode("utf-8-sig", "replace") if place.path in self.tree.files else None
        except UnreadableError:
            return None
        return None if text is None else read_manifest(runner, text.replace("\r\n", "\n"))
