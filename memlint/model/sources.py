"""The names in a tree's source code."""

import hashlib
import os
from collections.abc import Collection
from functools import cached_property

from memlint.errors import UnreadableError
from memlint.parse.code.declarations import can_declare, is_code, names_at_stake, words_in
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

    def holders(self, names: Collection[str], *, all_of: str = "") -> dict[str, list[str]]:
        """The files of code that have each name as a word, if only in a comment.

        If these are `all_of` the names that the memory in some folder has, the answer is cached by blob.
        """
        if (new := set(names) - self._holders.keys()) and not self.is_frozen:
            self._holders |= self._scan(sorted(names if all_of else new), all_of)
        return {name: self._holders[name] for name in names if name in self._holders}

    def _scan(self, names: list[str], all_of: str) -> dict[str, list[str]]:
        key = f"holders {self._log.repository} {name_key(all_of or self._tree.root)}"
        known = self._log.cache.get(key) or {"names": [], "blobs": {}}
        keys = {name_key(name): number for number, name in enumerate(names)}
        renumbered = {old: keys[key] for old, key in enumerate(known["names"]) if key in keys}
        known_blobs: dict[str, list[int]] = known["blobs"] if len(renumbered) == len(names) else {}
        numbers = {name.encode(): number for number, name in enumerate(names)}
        holders: list[list[str]] = [[] for _ in names]
        blobs: dict[str, list[int]] = {}
        for path, blob in sorted(version for version in self._tree.versions.items() if is_code(version[0])):
            if blob[:16] in known_blobs:
                held = blobs[blob[:16]] = [renumbered[old] for old in known_blobs[blob[:16]] if old in renumbered]
            else:
                content = self.read(path)
                held = [numbers[word] for word in words_in(content) & numbers.keys()]
                if all_of and self._is_blob(content, blob):
                    blobs[blob[:16]] = held
            for number in held:
                holders[number].append(path)
        if all_of and blobs != known_blobs:
            self._log.cache.put(key, {"names": list(keys), "blobs": blobs})
        return dict(zip(names, holders, strict=True))

    def _is_blob(self, content: bytes, blob: str) -> bool:
        """Whether a file is what git said. It may have been saved since, and must not be cached under the old ID."""
        object_id = self._log.git.object_id
        return blob == object_id("blob", content) or blob == object_id("blob", content.replace(b"\r\n", b"\n"))

    def dropped_since(self, commit: Tree) -> dict[str, list[str]]:
        """Each name whose declaration was removed or given another value since a commit, with the files that had it."""
        if commit not in self._dropped:
            found = self._dropped[commit] = {}
            for path, blob in commit.files.items():
                if self._tree.versions.get(path) != blob and can_declare(path):
                    for name in names_at_stake(path, self._log.blob(blob) or b"", self.read(path)):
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


def name_key(name: str) -> str:
    """Stands for a name in the cache, which holds no text of a note that may have a secret."""
    return hashlib.blake2b(os.fsencode(name), digest_size=6).hexdigest()
