"""Which files a conversation has changed in one repository or plain folder. No note is read for this."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from memlint.engine.agents.own_commits import bases_below, commits_made_after, newest_move
from memlint.engine.agents.shared_record import SharedRecord, stamp_of
from memlint.systems import habitats
from memlint.tree.disk import DiskTree
from memlint.tree.git import Git

_NAMES = ("--name-only", "-z", "--no-renames", "--ignore-submodules")


@dataclass(eq=False)
class WorkingFolder:
    """Files are known by their real location."""

    folder: str
    project: str
    """The main checkout, if the folder is a linked worktree."""
    memory: str | None
    """The folder of the project's auto memory."""
    is_too_wide: bool = False
    """Whether only the auto memory is read, as for an agent that was started in the user's home."""

    # As of the last look:
    looked: float = 0
    head: str = ""
    last_move: str = ""
    """The newest entry of git's log of `HEAD`."""
    stamps: dict[str, str] = field(default_factory=dict)
    """Those of the files that `head` does not have as they are."""

    # As of the last check:
    checked: float = 0
    checked_on: str = ""
    """The day from which that check counted ages."""
    known: Sequence[Sequence[Any]] = field(default_factory=list)
    """The mark of each fault that was found."""
    vanished: Sequence[Sequence[Any]] = field(default_factory=list)
    """Those that went away in this turn. They are still old if they come back, as from a stash or in a moved note."""

    # Since the last check:
    own_files: list[str] = field(default_factory=list)
    own_commits: dict[str, list[str]] = field(default_factory=dict)
    """Each with the commits that it builds on."""
    was_changed_by_others: bool = False
    needs_check: bool = False

    def as_saved(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

    @cached_property
    def git(self) -> Git | None:
        return None if self.is_too_wide else Git.discover(self.folder)

    @property
    def bases(self) -> list[str]:
        """The commits on which the conversation's work stands: several after a merge, and at first the empty tree."""
        return (bases_below(self.git.parents, self.own_commits) or [self._empty_tree]) if self.git else []

    def begin(self, time: float, *, owns_uncommitted_work: bool) -> None:
        """Take the files as they are for the starting point, or else the last commit."""
        uncommitted, outside_git = self._loose_files
        self.looked, self.head, self.last_move = time, self._current_head, self._newest_move
        self.stamps = _stamps(outside_git if owns_uncommitted_work else uncommitted | outside_git)

    def new_commits(self) -> dict[str, list[str]]:
        """The commits that were made in this checkout since the last look."""
        has_moved = self._newest_move != self.last_move
        return commits_made_after(self.git, self.last_move) if self.git and has_moved else {}

    def look(self, record: SharedRecord, *, was_at_work: bool) -> list[str]:
        """Sort what has changed since the last look, and return the conversation's own files.

        A file belongs to the conversation that signed for it. One that nobody signed for belongs to this conversation
        if it was at work, unless git brought it with somebody else's commits.
        """
        head, stamps = self._current_head, _stamps(set.union(*self._loose_files))
        candidates = stamps.keys() | self.stamps.keys() | self._changed_between(self.head, head)
        changed = {file for file in candidates if self.stamps.get(file) != stamps.get(file, stamp_of(file))}
        authors = record.authors(changed, self.looked)
        unsigned = changed - authors.keys() - self._brought_by_git() if was_at_work and changed else set()
        record.sign(unsigned)
        own = sorted(unsigned.union(file for file, author in authors.items() if author == record.own_key))
        self.add_own(own)
        self.needs_check |= bool(changed)
        has_other_commits = self.git is not None and self.bases != bases_below([self.head], self.own_commits)
        self.was_changed_by_others |= has_other_commits or len(own) < len(changed)
        self.looked, self.head, self.last_move, self.stamps = record.now, head, self._newest_move, stamps
        return own

    def add_own(self, files: Collection[str]) -> None:
        self.own_files = sorted({*self.own_files, *files})
        self.needs_check |= bool(files)

    def settle(self, time: float, day: str, known: Sequence[Sequence[Any]]) -> None:
        """After a check, the conversation answers only for what it changes from here on."""
        self.checked, self.checked_on, self.known, self.own_files, self.own_commits = time, day, known, [], {}
        self.was_changed_by_others = self.needs_check = False

    def _brought_by_git(self) -> set[str]:
        """The files that a switch, pull, merge or reset has changed, and that are still as git left them."""
        brought: set[str] = set()
        for base in self.bases:
            if moved := self._changed_between(self.head, base):
                brought |= moved - self._differing_from(base)
        return brought

    @cached_property
    def _loose_files(self) -> tuple[set[str], set[str]]:
        """The files with changes that are not committed, and those of which git knows nothing."""
        walk = os.walk(self.memory) if self.memory else ()
        outside_git = {os.path.join(folder, name) for folder, _, names in walk for name in names}
        if self.is_too_wide:
            return set(), outside_git
        disk = DiskTree(self.folder, self.git, habitats=habitats())
        if self.git is None:
            return set(), outside_git | self._locations(disk.files)
        ignored = self._locations(filter(disk.is_read_though_ignored, disk.untracked))
        uncommitted = self._differing_from(self._current_head) | self._locations(disk.untracked)
        return uncommitted - ignored, outside_git | ignored

    @cached_property
    def _newest_move(self) -> str:
        return newest_move(self.git)

    @property
    def _current_head(self) -> str:
        return next(iter(self.git.parents), self._empty_tree) if self.git else ""

    @property
    def _empty_tree(self) -> str:
        return self.git.object_id("tree", b"") if self.git else ""

    def _differing_from(self, commit: str) -> set[str]:
        return self._named_by("diff-index", *_NAMES, commit, "--")

    def _changed_between(self, old: str, new: str) -> set[str]:
        return set() if old == new else self._named_by("diff-tree", "-r", *_NAMES, old or self._empty_tree, new, "--")

    def _named_by(self, *command: str) -> set[str]:
        """A commit that was seen earlier may be gone, so a failure is an empty answer."""
        output = self.git.attempt(*command) if self.git else None
        return self._locations((output or "").split("\0")[:-1])

    def _locations(self, paths: Iterable[str]) -> set[str]:
        return {os.path.normpath(os.path.join(self.folder, path)) for path in paths}


def _stamps(files: Iterable[str]) -> dict[str, str]:
    return {file: stamp_of(file) for file in files}
