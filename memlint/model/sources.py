"""The names in a tree's source code."""

from collections.abc import Collection
from functools import cached_property

from memlint.errors import UnreadableError
from memlint.model.word_search import WordSearch
from memlint.parse.code.declarations import can_declare, is_code, names_at_stake, removed_lines, words_in
from memlint.tree.base import Tree
from memlint.tree.history import History
from memlint.tree.log import Log


class Sources:
    def __init__(self, tree: Tree, log: Log, history: History) -> None:
        self._tree, self._log, self._history = tree, log, history
        self._holders: dict[str, list[str]] = {}
        self._dropped: dict[Tree, dict[str, list[str]]] = {}
        self.is_frozen = False
        """Set by an editor, which cannot afford a pass over the code for each name that is being typed."""

    @cached_property
    def is_complete(self) -> bool:
        """False where a part of the code cannot be read, so that no name can be called gone."""
        return not (any(map(can_declare, self._tree.outside_cone)) and self._log.git.is_partial)

    def read(self, path: str) -> bytes:
        try:
            return self._tree.peek(path) if path in self._tree.files else b""
        except UnreadableError:
            return b""

    def holders(self, names: Collection[str]) -> dict[str, list[str]]:
        """The files of code that have each name as a word, if only in a comment."""
        if (new := set(names) - self._holders.keys()) and not self.is_frozen:
            self._holders |= self._search.holders(new)
        return {name: self._holders[name] for name in names if name in self._holders}

    def has_word(self, name: str, likely: str) -> bool:
        """Whether any file of code has a name. If the `likely` one does, the others are not searched."""
        if is_code(likely) and name.encode() in words_in(self.read(likely)):
            return True
        return bool(self.holders([name]).get(name))

    @cached_property
    def _search(self) -> WordSearch:
        return WordSearch(self._tree, self._log, self.read, is_saved=not self._history.is_one_step)

    def dropped_since(self, commit: Tree) -> dict[str, list[str]]:
        """Each name whose declaration was removed or given another value since a commit, with the files that had it."""
        if commit not in self._dropped:
            found = self._dropped[commit] = {}
            for path, blob in commit.files.items():
                if self._tree.versions.get(path) != blob and can_declare(path):
                    new = self.read(path)
                    for name in names_at_stake(path, removed_lines(self._log.blob(blob) or b"", new), new):
                        found.setdefault(name, []).append(path)
        return self._dropped[commit]

    @cached_property
    def names_at_stake(self) -> set[str] | None:
        """The names that a change may have made stale. None if that is all of them.

        That is so outside a comparison, and in one over several commits, of which an early one may have added the name.
        """
        if not self._history.is_one_step:
            return None
        return {name for base in self._history.bases for name in self.dropped_since(base)}
