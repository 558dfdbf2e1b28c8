"""The view of files that every later stage works on."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from memlint.errors import SkippedError, UnreadableError
from memlint.tree import paths
from memlint.tree.git import Git
from memlint.tree.ignore import IgnoreRules

MAX_FILE_BYTES = 4 * 2**20
MAX_SYMLINK_HOPS = 40


class Presence(Enum):
    FOUND = auto()
    OTHER_CASE = auto()
    MISSING = auto()
    UNKNOWN = auto()
    """Outside the root, in a submodule or ignored by git, so never missing."""


_MISSING = (Presence.MISSING, Presence.OTHER_CASE)


class Place(NamedTuple):
    presence: Presence
    path: str = ""

    @property
    def is_found(self) -> bool:
        return self.presence is Presence.FOUND

    @property
    def is_missing(self) -> bool:
        return self.presence in _MISSING


UNKNOWN = Place(Presence.UNKNOWN)


def read_file(location: str) -> bytes:
    """A regular file's content, cut off one byte past the size limit."""
    try:
        status = os.stat(location)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("is not a regular file")
        with open(location, "rb") as file:
            return file.read() if status.st_size <= MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"cannot be opened: {error.strerror}") from error


class Tree(ABC):
    commit: str | None = None
    """The commit that this tree is, if it is one."""

    def __init__(self, root: str, git: Git | None) -> None:
        self.root = root
        self.git = git
        self.files: dict[str, str] = {}
        """Each file's blob ID, or the empty string where that would take reading the file."""
        self.new_files: set[str] = set()
        """What the fixes of this run are about to create."""
        self.symlinks: set[str] = set()
        self.closed_folders: set[str] = set()
        """Folders that exist and are not listed: submodules, nested checkouts, installed packages."""
        self.elsewhere: set[str] = set()
        """Files that count as present although there is nothing to read."""
        self.outside_cone: set[str] = set()
        """Files that a sparse checkout leaves out. They are read from git, and cannot be written."""
        self.empty_folders: set[str] = set()
        self.read_though_ignored: set[str] = set()
        self.ignored_stores: set[str] = set()
        """Folders that git keeps and whose memory it ignores, as with `memory/*`. That memory is all listed."""
        self.opened: dict[str, bytes | None] = {}
        """Each file as it was first read, or None if it could not be."""
        self._ignore_rules = IgnoreRules(self._gitignore)
        self._stamps: dict[str, str] = {}
        self._places: dict[str, Place] = {}

    @abstractmethod
    def _read(self, path: str) -> bytes:
        """The content, cut off one byte past the size limit."""

    @abstractmethod
    def link_target(self, path: str) -> str: ...

    def read_ahead(self, wanted: Iterable[str]) -> None:  # noqa: B027 (only git gains from it)
        """A hint that these files are about to be read."""

    def read(self, path: str) -> bytes:
        """The content, which `opened` keeps."""
        self.opened.setdefault(path, None)
        content = self.peek(path)
        self.opened[path] = self.opened[path] or content
        return content

    def peek(self, path: str) -> bytes:
        """For a scan of all the code, which is too much to keep."""
        if path in self.elsewhere:
            raise SkippedError("is not checked out")
        if path in self.symlinks:
            raise UnreadableError("is a symlink that leads to no file")
        content = self._read(path)
        if content.startswith(b"\0GITCRYPT"):
            raise SkippedError("is encrypted with git-crypt")
        if content.startswith(b"version https://git-lfs.github.com/spec/"):
            raise SkippedError("is a Git LFS pointer")
        if len(content) > MAX_FILE_BYTES:
            raise UnreadableError("is larger than 4 MiB")
        return content

    def read_or_empty(self, path: str) -> bytes:
        """Empty for a file that is missing or cannot be read."""
        try:
            return self.read(path) if path in self.files else b""
        except UnreadableError:
            return b""

    def blob_id(self, path: str) -> str:
        """Git's ID for a file's content. Empty for a file that cannot be read."""
        if not self.files[path] and self.git and path not in self.symlinks:
            try:
                self.files[path] = self.git.object_id("blob", self._read(path))
            except UnreadableError:
                return ""
        return self.files[path]

    def stamp(self, path: str) -> str:
        """Git's ID and the size of a file as it was first read, or the empty string if it could not be."""
        if path not in self._stamps:
            if path not in self.opened:
                self.read_or_empty(path)
            git, content = self.git, self.opened.get(path)
            self._stamps[path] = (
                f"{git.object_id('blob', content)} {len(content)}" if git and content is not None else ""
            )
        return self._stamps[path]

    def has_stamp(self, path: str, stamp: str) -> bool:
        """A file that git calls unchanged is not opened. Its size tells if git now checks it out another way."""
        blob, _, size = stamp.partition(" ")
        is_vouched_for = blob and self.versions.get(path) == blob and self._may_have_size(path, int(size))
        return bool(is_vouched_for) or self.stamp(path) == stamp

    def _may_have_size(self, path: str, size: int) -> bool:
        return True

    @cached_property
    def versions(self) -> dict[str, str]:
        """For each file, the blob that git holds for its content, or the empty string. No file is read for this."""
        return dict(self.files)

    @cached_property
    def folders(self) -> set[str]:
        unlisted = self.closed_folders | self.empty_folders
        return paths.folders_of([*self.files, *unlisted]) | unlisted

    @cached_property
    def by_basename(self) -> dict[str, list[str]]:
        return paths.by_basename([*self.files, *self.folders])

    @cached_property
    def by_folded_name(self) -> dict[str, list[str]]:
        return paths.by_folded_name(self.files)

    @cached_property
    def _by_folded_path(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in (*self.files, *self.folders):
            index.setdefault(paths.folded(path), []).append(path)
        return index

    def locate(self, path: str) -> Place:
        """Where a path leads, through symlinks and in either Unicode form."""
        if path not in self._places:
            place = self.look_up(path)
            if place.presence is Presence.MISSING and (self.is_ignored(path) or self.is_ignored(place.path)):
                place = UNKNOWN
            self._places[path] = place
        return self._places[path]

    def look_up(self, path: str) -> Place:
        """Like `locate`, but a path that git ignores is missing."""
        if path in self.files and path not in self.symlinks:
            return Place(Presence.FOUND, path)
        path = self._follow_symlinks(path) if self.symlinks else path
        if paths.leaves_root(path):
            return UNKNOWN
        if path in self.symlinks:
            return Place(Presence.MISSING, path)
        if path in self.files or path in self.folders:
            return Place(Presence.FOUND, path)
        if paths.is_within(path, ".git") or not self.closed_folders.isdisjoint(paths.ancestors(path)):
            return UNKNOWN
        alike = self._by_folded_path.get(paths.folded(path), [])
        for other in alike:
            if paths.composed(other) == paths.composed(path):
                return Place(Presence.FOUND, other)
        return Place(Presence.OTHER_CASE, alike[0]) if len(alike) == 1 else Place(Presence.MISSING, path)

    def _follow_symlinks(self, path: str) -> str:
        for _ in range(MAX_SYMLINK_HOPS):
            link = next((step for step in (path, *paths.ancestors(path)) if step in self.symlinks), None)
            if link is None:
                break
            target = self.link_target(link)
            if target.startswith("/"):
                return target
            path = paths.join(paths.parent(link), target + path[len(link) :])
        return path

    def is_ignored(self, path: str) -> bool:
        """Whether git would ignore a file or a folder of this name."""
        if self.is_read_though_ignored(path) or not self.ignored_stores.isdisjoint(paths.ancestors(path)):
            return False
        if self._ignore_rules.ignores(path, is_folder=False) or self._ignore_rules.ignores(path, is_folder=True):
            return True
        # `logs/*` leaves the folder out of git as surely as `logs/` does.
        return "." not in paths.basename(path) and self._ignore_rules.ignores(f"{path}/*", is_folder=False)

    def is_read_though_ignored(self, path: str) -> bool:
        """Whether a path is, or lies in, something that git ignores and that this tree lists all the same."""
        known = self.read_though_ignored
        return bool(known) and (path in known or not known.isdisjoint(paths.ancestors(path)))

    def is_out_of_git(self, path: str) -> bool:
        """Whether git ignores a file that is listed, or would ignore a new one."""
        is_new = path not in self.files
        return self.is_read_though_ignored(path) or (is_new and self._ignore_rules.ignores(path, is_folder=False))

    def assume_ignored_files_exist(self, known_files: Iterable[str]) -> None:
        """Keep files that were only untracked: they are still on their owner's disk."""
        for path in known_files:
            if path not in self.files and self._ignore_rules.ignores(path, is_folder=False):
                self.files[path] = ""
                self.elsewhere.add(path)

    def _gitignore(self, folder: str) -> str:
        path = paths.join(folder, ".gitignore")
        if path not in self.files:
            return ""
        try:
            return self.read(path).decode("utf-8-sig", "surrogateescape")
        except UnreadableError:
            return ""
