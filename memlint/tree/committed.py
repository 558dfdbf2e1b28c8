"""Trees that git holds: a commit, or the index."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from memlint.errors import SkippedError, UnreadableError
from memlint.tree.base import Tree, read_file
from memlint.tree.git import MAX_FILE_BYTES, SUBMODULE_MODE, SYMLINK_MODE, Git


class GitTree(Tree):
    git: Git

    def __init__(self, git: Git, entries: Iterable[tuple[str, str, str]]) -> None:
        super().__init__(git.root, git)
        self._link_targets: dict[str, str] = {}
        for mode, blob_id, path in entries:
            if mode == SUBMODULE_MODE:
                self.closed_folders.add(path)
                continue
            self.files[path] = blob_id
            if mode == SYMLINK_MODE:
                self.symlinks.add(path)

    def _read(self, path: str) -> bytes:
        if not self.files[path]:
            raise SkippedError("is not tracked")
        content = self.git.blobs.get(self.files[path]) or self._from_work_tree(path)
        return self.git.read_blob(self.files[path], MAX_FILE_BYTES + 1) if content is None else content

    def _from_work_tree(self, path: str) -> bytes | None:
        """The file on the disk if it has the very same content, which is three times as quick as asking git."""
        with suppress(UnreadableError):
            content = read_file(os.path.join(self.root, path))
            if self.git.object_id("blob", content) == self.files[path]:
                return content
        return None

    def read_ahead(self, wanted: Iterable[str]) -> None:
        blobs = {blob: path for path in wanted if (blob := self.files.get(path)) and blob not in self.git.blobs}
        on_disk = {blob: content for blob, path in blobs.items() if (content := self._from_work_tree(path)) is not None}
        self.git.blobs |= on_disk
        self.git.blobs.update(self.git.read_blobs([blob for blob in blobs if blob not in on_disk], MAX_FILE_BYTES + 1))

    def link_target(self, path: str) -> str:
        if path not in self._link_targets:
            try:
                self._link_targets[path] = os.fsdecode(self._read(path))
            except SkippedError:
                self._link_targets[path] = "/"
        return self._link_targets[path]


def commit_tree(git: Git, commit: str) -> Tree:
    rows = (row.split("\t", 1) for row in git.run("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1])
    tree = GitTree(git, ((details[:6], details.rpartition(" ")[2], path) for details, path in rows))
    tree.commit = commit
    return tree


def index_entries(git: Git) -> Iterator[tuple[str, str, str, str]]:
    """The status tag, mode, blob ID and path of each entry. A tag in lower case means "assume unchanged"."""
    for row in git.run("ls-files", "-z", "--stage", "-v").split("\0")[:-1]:
        details, path = row.split("\t", 1)
        tag, mode, blob_id, _ = details.split(" ")
        yield tag, mode, blob_id, path


def index_tree(git: Git) -> Tree:
    entries = [entry[1:] for entry in index_entries(git)]
    empty_blob = git.object_id("blob", b"")
    if any(blob_id == empty_blob for _, blob_id, _ in entries):
        # `git add -N` leaves an empty entry that the commit will not have.
        listing = ("diff-index", "--cached", "--name-only", "-z", "--ita-invisible-in-index")
        staged = set(git.run(*listing, git.object_id("tree", b"")).split("\0"))
        entries = [entry for entry in entries if entry[1] != empty_blob or entry[2] in staged]
    return GitTree(git, entries)
