"""Who may read a file, and whether it may be written."""

import os
import stat
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from memlint.errors import DeclinedError
from memlint.parse.quoting import quote
from memlint.repair.filesystem import stays_open_for_writing
from memlint.tree import paths
from memlint.tree.base import Tree

GROUP, OTHERS = 0o070, 0o007
_READ = 0o044


class Access:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._planned: dict[str, int] = {}
        self._modes: dict[str, int | None] = {}
        self._encrypted: dict[str, bool] = {}
        self._held_open: dict[str, bool] = {}
        self._may_encrypt = tree.git is not None and ".gitattributes" in tree.by_basename

    def plan_file(self, path: str, mode: int | None) -> None:
        """Note who will be able to read a planned file. Without a mode, that is everyone."""
        self._planned[path] = mode or 0o644

    def _mode(self, path: str) -> int | None:
        if path not in self._modes:
            location = Path(self._tree.root, path)
            self._modes[path] = stat.S_IMODE(location.stat().st_mode) if location.exists() else None
        return self._planned.get(path, self._modes[path])

    def is_read_only(self, path: str) -> bool:
        """Whether a file is unwritable, or has a read-only mode that this user could override."""
        folder = next(folder for folder in paths.ancestors(path) if self._mode(folder) is not None)
        return any(
            not ((self._mode(place) or 0) & stat.S_IWUSR and os.access(Path(self._tree.root, place), os.W_OK))
            for place in (path, folder)
            if place not in self._planned and self._mode(place) is not None
        )

    def is_held_open(self, path: str) -> bool:
        """Whether another program keeps a file open, and would go on writing to it after it is replaced."""
        if path not in self._held_open:
            self._held_open[path] = stays_open_for_writing(Path(self._tree.root, path))
        return self._held_open[path]

    def _shut_out_by_folders(self, path: str) -> int:
        modes = [mode for folder in paths.ancestors(path) if (mode := self._mode(folder)) is not None]
        return sum(bits for bits in (GROUP, OTHERS) if not all(mode & bits & 0o011 for mode in modes))

    def _shut_out(self, path: str) -> int:
        """The permission bits of those who cannot read a file."""
        mode = self._mode(path) or 0
        return self._shut_out_by_folders(path) | sum(bits for bits in (GROUP, OTHERS) if not mode & bits & _READ)

    def mode_for(self, destination: str, sources: Collection[str]) -> int:
        """The permissions for a new file that takes text from these sources."""
        mode = 0o777
        for source in sources:
            mode &= (self._mode(source) or 0) & ~(self._shut_out(source) & ~self._shut_out_by_folders(destination))
        return mode | stat.S_IRUSR | stat.S_IWUSR

    def check_privacy(self, source: str, destination: str, *, is_new: bool, is_exported: bool) -> None:
        """A new file can be given the right mode. One that exists is not made more private behind its owner's back.

        Text that `is_exported` goes where its own system already publishes it, so git may track it there.
        """
        names = quote(source), quote(destination)
        if not is_new and self._shut_out(source) & ~self._shut_out(destination):
            raise DeclinedError("more people can read {1} than {0}".format(*names))
        if not is_exported and self._is_ignored(source) and not self._will_be_ignored(destination):
            raise DeclinedError("git ignores {} but not {}".format(*names))
        if self._is_encrypted(source) and not self._is_encrypted(destination):
            raise DeclinedError("git encrypts {} but not {}".format(*names))

    def check_stays_in_git(self, source: str, destination: str) -> None:
        """To everyone else, text that moves to an ignored file is deleted."""
        if self._is_ignored(destination) and not self._will_be_ignored(source):
            raise DeclinedError(f"{quote(destination)} is ignored by git, and {quote(source)} is not")

    def _is_ignored(self, path: str) -> bool:
        return self._tree.is_out_of_git(path) or not self._ignored_here.isdisjoint((path, *paths.ancestors(path)))

    def _will_be_ignored(self, path: str) -> bool:
        """Exact also for a file that does not exist yet, at the cost of a call to git."""
        git, question = self._tree.git, ("--no-literal-pathspecs", "check-ignore", "--quiet", "--", f"./{path}")
        if git is None or self._tree.is_out_of_git(path):
            return self._tree.is_out_of_git(path)
        return git.attempt(*question) is not None

    @cached_property
    def _ignored_here(self) -> set[str]:
        """With what only this clone or this user ignores, which the tree does not know of."""
        git, options = self._tree.git, ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return {path.rstrip("/") for path in git.run("ls-files", *options).split("\0")[:-1]} if git else set()

    def _is_encrypted(self, path: str) -> bool:
        if self._may_encrypt and self._tree.git and path not in self._encrypted:
            self._encrypted[path] = (
                "crypt" in self._tree.git.run("check-attr", "-z", "filter", "--", path).split("\0")[2]
            )
        return self._encrypted.get(path, False)
