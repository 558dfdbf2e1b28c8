"""The view of files that every later stage works on."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Protocol

from memlint.errors import SkippedError, UnreadableError
from memlint.tree import paths
from memlint.tree.git import MAX_FILE_BYTES, Git
from memlint.tree.ignore import IgnoreRules, PersonalExcludes
from memlint.tree.seen import NameIndex, Seen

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


def follow_symlinks(path: str, link_target: Callable[[str], str | None]) -> str:
    """Where a path leads. `link_target` gives None for what is no symlink."""
    for _ in range(MAX_SYMLINK_HOPS):
        steps = ((step, link_target(step)) for step in (path, *paths.ancestors(path)))
        link, target = next(((step, target) for step, target in steps if target is not None), ("", None))
        if target is None:
            break
        if target.startswith("/"):
            return target
        path = paths.join(paths.parent(link), target + path[len(link) :])
    return path


class Snapshot(Protocol):
    """What can be asked of any state of the files: of a `Tree`, and of an old commit whose listing is not at hand."""

    def look_up(self, path: str) -> Place:
        """Where a path leads, through symlinks and in either Unicode form."""

    def ending_in(self, tail: str) -> list[str]:
        """The files and folders whose paths end in these whole names."""

    def entries(self, folder: str) -> dict[str, bool]:
        """The names in a folder, each with whether it is itself a folder."""

    def content(self, path: str) -> bytes | None:
        """The bytes of the file that a path leads to. None if there is none, or it cannot be read."""


class Tree(ABC):
    commit: str | None = None
    """The commit that this tree is, if it is one."""

    def __init__(self, root: str, git: Git | None, personal_excludes: PersonalExcludes | None = None) -> None:
        self.root = root
        self.git = git
        self.personal_excludes = personal_excludes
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
        self.untracked: set[str] = set()
        """The files on the disk that are not in git's index."""
        self.seen = Seen()
        self._contents: dict[str, bytes | None] = {}
        self._ignore_rules = IgnoreRules(self._gitignore, personal_excludes)
        self._places: dict[str, Place] = {}

    @abstractmethod
    def _read(self, path: str) -> bytes:
        """The content, cut off one byte past the size limit."""

    @abstractmethod
    def link_target(self, path: str) -> str: ...

    def read_ahead(self, wanted: Iterable[str]) -> None:  # noqa: B027 (only git gains from it)
        """A hint that these files are about to be read."""

    def read(self, path: str) -> bytes:
        """A file's content. `seen` notes that it was asked for."""
        self.seen.note_read(path)
        return self.peek(path)

    def peek(self, path: str) -> bytes:
        """Like `read`, but unnoted. It is for the scan of all the code, where only the names count."""
        if path in self.elsewhere:
            raise SkippedError("is not checked out")
        if path in self.symlinks:
            target = self.look_up(path).path
            if target and target != path and self.is_ignored(target):
                raise SkippedError("is a symlink to a file that git ignores")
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

    def content(self, path: str) -> bytes | None:
        path = self.look_up(path).path
        if path not in self._contents:
            try:
                self._contents[path] = self.peek(path) if path in self.files else None
            except UnreadableError:
                self._contents[path] = None
        self.seen.note_read(path)
        return self._contents[path]

    def ending_in(self, tail: str) -> list[str]:
        return paths.with_tail(self.by_basename, tail)

    def entries(self, folder: str) -> dict[str, bool]:
        inside = self._by_folder.get(folder, [])
        self.seen.listed[folder] = set(inside)
        return {paths.basename(path): path in self.folders for path in inside}

    def files_within(self, folder: str) -> list[str]:
        """For a rule that goes through files of any type. `seen` notes that a new one would matter."""
        self.seen.walked.add(folder)
        return [path for path in self.files if paths.is_within(path, folder)]

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        """As git would list it: without empty folders and what it ignores."""
        index: dict[str, list[str]] = {}
        kept = [path for path in self.files if not self.is_read_though_ignored(path)]
        kept += (path for path in self.closed_folders if not self.is_ignored(path))
        for path in {*kept, *paths.folders_of(kept)} - {""}:
            index.setdefault(paths.parent(path), []).append(path)
        return index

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
        return NameIndex(paths.by_basename([*self.files, *self.folders]), self.seen)

    @cached_property
    def by_folded_name(self) -> dict[str, list[str]]:
        return NameIndex(paths.by_folded_name(self.files), self.seen)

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
        path = follow_symlinks(path, self._target_if_link) if self.symlinks else path
        if paths.leaves_root(path):
            return UNKNOWN
        if path in self.symlinks:
            return Place(Presence.MISSING, path)
        if path in self.files or path in self.folders:
            return Place(Presence.FOUND, path)
        if paths.is_within(path, ".git") or not self.closed_folders.isdisjoint(paths.ancestors(path)):
            return UNKNOWN
        self.seen.missing.add(path)
        alike = self._by_folded_path.get(paths.folded(path), [])
        for other in alike:
            if paths.composed(other) == paths.composed(path):
                return Place(Presence.FOUND, other)
        return Place(Presence.OTHER_CASE, alike[0]) if len(alike) == 1 else Place(Presence.MISSING, path)

    @cached_property
    def link_names(self) -> dict[str, str]:
        """For each file that a symlink leads to, the first such link. Its name tells how an agent reads the file."""
        places = ((link, self.look_up(link)) for link in sorted(self.symlinks, reverse=True))
        return {place.path: link for link, place in places if place.path in self.files and place.is_found}

    def _target_if_link(self, path: str) -> str | None:
        return self.link_target(path) if path in self.symlinks else None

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
