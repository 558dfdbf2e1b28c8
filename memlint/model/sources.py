"""The names in a tree's source code, now and at earlier commits."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from memlint.errors import UnreadableError
from memlint.parse.code.declarations import agent_tool, can_declare, declarations, is_code, words_in
from memlint.tree import paths
from memlint.tree.base import MAX_FILE_BYTES, Tree
from memlint.tree.history import UNCOMMITTED, Log

MAX_MOVES = 10
MAX_UNCOMMITTED = 500
MIN_RENAMED_LINES = 2
MAX_COMPARED_LINES = 50


class Site(NamedTuple):
    """A declaration of some name."""

    path: str
    line: int
    value: str | None


class Edit(NamedTuple):
    path: str
    old: bytes
    new: bytes


class Uncommitted(NamedTuple):
    path: str
    digest: str
    words: set[bytes]
    """Those that it has, and those that it had in the last commit."""


class Removal(NamedTuple):
    commit: str
    successor: str | None


class Sources:
    def __init__(self, tree: Tree, log: Log) -> None:
        self._tree, self._log = tree, log
        self._holders: dict[str, list[str]] = {}
        self._unread: set[str] = set()
        self._words: dict[str, set[bytes]] = {}

    @cached_property
    def _versions(self) -> dict[str, str]:
        return {path: blob for path, blob in self._tree.versions.items() if is_code(path)}

    @cached_property
    def is_complete(self) -> bool:
        """False where a part of the code cannot be read, so that no name can be called gone."""
        return not (any(map(can_declare, self._tree.outside_cone)) and self._log.git.is_partial)

    def read(self, path: str) -> bytes:
        try:
            return self._tree.peek(path) if path in self._tree.files else b""
        except UnreadableError:
            self._unread.add(path)
            return b""

    def _blob(self, blob: str) -> bytes:
        try:
            return self._log.git.read_blob(blob, MAX_FILE_BYTES) if blob.strip("0") else b""
        except UnreadableError:
            self._log.failures += 1
            return b""

    def holders(self, names: Collection[str], *, all_of: str = "") -> dict[str, list[str]]:
        """The files of code that have each name as a word, if only in a comment.

        If these are `all_of` the names that the memory in some folder has, the answer is cached by blob.
        """
        if new := set(names) - self._holders.keys():
            self._holders |= self._scan(sorted(names if all_of else new), all_of)
        return {name: self._holders[name] for name in names}

    def _scan(self, names: list[str], all_of: str) -> dict[str, list[str]]:
        key = f"holders {self._log.repository} {_digest(all_of or self._tree.root)}"
        known = self._log.cache.get(key) or {"names": [], "blobs": {}}
        digests = {_digest(name): number for number, name in enumerate(names)}
        renumbered = {old: digests[digest] for old, digest in enumerate(known["names"]) if digest in digests}
        known_blobs: dict[str, list[int]] = known["blobs"] if len(renumbered) == len(names) else {}
        numbers = {name.encode(): number for number, name in enumerate(names)}
        holders: list[list[str]] = [[] for _ in names]
        blobs: dict[str, list[int]] = {}
        for path, blob in sorted(self._versions.items()):
            if blob[:16] in known_blobs:
                held = [renumbered[old] for old in known_blobs[blob[:16]] if old in renumbered]
            else:
                held = [numbers[word] for word in words_in(self.read(path)) & numbers.keys()]
            if blob and path not in self._unread:
                blobs[blob[:16]] = held
            for number in held:
                holders[number].append(path)
        if all_of and blobs != known_blobs:
            self._log.cache.put(key, {"names": list(digests), "blobs": blobs})
        return dict(zip(names, holders, strict=True))

    def declared(self, name: str) -> list[Site]:
        found = ((path, declarations(path, self.read(path), {name})) for path in self.holders([name])[name])
        return [Site(path, one.line, one.value) for path, several in found for one in several]

    def _changed_since(self, commit: str) -> dict[str, str]:
        """The blobs that a commit had and this tree has not, by path."""
        then = self._log.files_at(commit)
        return {path: blob for path, blob in then.items() if self._tree.versions.get(path) != blob}

    @cached_property
    def uncommitted(self) -> list[Uncommitted] | None:
        """The files of code that differ from the last commit's, or may. None if they are too many to hold."""
        tip = self._log.tip_of(self._tree)
        then = self._log.files_at(tip) if tip else {}
        changed = {path for path, _ in then.items() ^ self._tree.versions.items() if is_code(path)}
        if len(changed) > MAX_UNCOMMITTED:
            return None
        contents = ((path, self._blob(then.get(path, "")), self.read(path)) for path in sorted(changed))
        return [
            Uncommitted(path, hashlib.sha256(new).hexdigest(), words_in(old) | words_in(new))
            for path, old, new in contents
        ]

    def edits_since(self, commit: str) -> Iterator[Edit]:
        """The files of code that were changed or removed after a commit."""
        for path, blob in self._changed_since(commit).items():
            if can_declare(path) and (old := self._blob(blob)) != (new := self.read(path)):
                yield Edit(path, old, new)

    def declared_at(self, commit: str, names: Collection[str], *, are_gone: bool) -> dict[str, list[Site]]:
        """Where a commit declared each name, in the files that have changed since.

        For names that `are_gone` from the tree, no other file can have had them, so the answer holds for good.
        """

        def compute(wanted: list[str]) -> dict[str, list[Site]]:
            sites: dict[str, list[Site]] = {name: [] for name in wanted}
            encoded = {name.encode() for name in wanted}
            for path, blob in self._changed_since(commit).items():
                if can_declare(path) and (held := self._held(blob, encoded)):
                    for one in declarations(path, self._blob(blob), held):
                        sites[one.name].append(Site(path, one.line, None if are_gone else one.value))
            return sites

        found = self._log.remembered(f"declared {commit}", names, compute) if are_gone else compute(list(names))
        return {name: [Site(*site) for site in sites] for name, sites in found.items()}

    def _held(self, blob: str, names: set[bytes]) -> set[str]:
        if blob not in self._words:  # Many commits share a blob.
            self._words[blob] = words_in(self._blob(blob))
        return {word.decode() for word in names & self._words[blob]}

    def removal(self, name: str, path: str, since: str) -> Removal:
        """What took away the declaration that `path` had at a commit, followed through moves to other files."""
        tip = self._tree.commit or self._log.git.parents[0]

        def compute(subjects: list[str]) -> dict[str, tuple[str, str | None]]:
            home, commit = path, since
            for _ in range(MAX_MOVES):
                if not (commit := self._last_to_drop(name, home, f"{commit}..{tip}")):
                    break
                edits = list(self._edits_in(commit, name))
                if not (home := next((e.path for e in edits if declarations(e.path, e.new, {name})), "")):
                    return {name: (commit, _successor(name, edits))}
            return {name: (UNCOMMITTED, None)}

        commit, successor = self._log.remembered(f"removal {since} {tip} {path}", [name], compute)[name]
        if not commit:
            successor = _successor(name, list(self.edits_since(tip)))
        return Removal(commit, successor if successor and self.declared(successor) else None)

    def _last_to_drop(self, name: str, path: str, revisions: str) -> str:
        for commit, old, new in self._log.changes(revisions, path):
            if declarations(path, self._blob(old), {name}) and not declarations(path, self._blob(new), {name}):
                return commit
        return UNCOMMITTED

    def _edits_in(self, commit: str, name: str) -> Iterator[Edit]:
        for path, old, new in self._log.changes_in(commit):
            if can_declare(path):
                edit = Edit(path, self._blob(old), self._blob(new))
                if name.encode() in edit.old + edit.new:
                    yield edit

    @cached_property
    def tool_names(self) -> set[str]:
        """What a skill, subagent or command of this tree may be called. A folder may be a link to an installed one."""
        return {paths.stem(name) for name in self._tree.by_basename}

    def tools_at(self, commit: str) -> dict[str, str]:
        """The file of each skill, subagent and command that a commit had, and that has changed since."""
        return {name: path for path in self._changed_since(commit) if (name := agent_tool(path))}


def _digest(name: str) -> str:
    """The cache holds no text of a note that may have a secret."""
    return hashlib.blake2b(os.fsencode(name), digest_size=6).hexdigest()


def _successor(name: str, edits: Iterable[Edit]) -> str | None:
    """The new word that took a name's place in most of its lines, and in more than one, with nothing else changed."""
    word, votes, total = name.encode(), Counter[bytes](), 0
    older: set[bytes] = set()
    for edit in edits:
        older |= words_in(edit.old)
        added = b"\n".join(line.strip() for line in set(edit.new.splitlines()) - set(edit.old.splitlines()))
        for line in [line.strip() for line in edit.old.splitlines() if word in line][:MAX_COMPARED_LINES]:
            first, *rest = map(re.escape, re.split(rb"\b%b\b" % word, line))
            if rest and line.strip(b",;") != word:
                total += 1
                votes.update(set(re.findall(b"(?m)^" + first + rb"(\w+)" + rb"(?:\1)".join(rest) + b"$", added)))
    best, lines = next(((new, lines) for new, lines in votes.most_common() if new not in older), (b"", 0))
    return best.decode() if lines >= MIN_RENAMED_LINES and 2 * lines > total else None
