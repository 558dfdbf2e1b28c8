"""A tree with changes that are not written yet."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePath

from memlint.tree.base import Tree
from memlint.tree.git import MAX_FILE_BYTES


class PendingTree(Tree):
    def __init__(self, base: Tree, changes: dict[str, bytes | None]) -> None:
        """A change to `None` removes the file."""
        super().__init__(base.root, base.git, base.personal_excludes)
        self.base = base
        self.changes = changes
        self.files = {path: blob_id for path, blob_id in base.files.items() if path not in changes}
        self.files |= {path: "" for path, content in changes.items() if content is not None}
        self.new_files = self.files.keys() - base.files.keys()
        self.symlinks, self.untracked = base.symlinks, base.untracked
        self.closed_folders = base.closed_folders
        self.elsewhere, self.outside_cone = base.elsewhere, base.outside_cone
        self.empty_folders = base.folders  # Removing a file leaves its folder.
        self.read_though_ignored, self.ignored_stores = base.read_though_ignored, base.ignored_stores

    @classmethod
    def over(cls, tree: Tree, changes: dict[str, bytes | None]) -> "PendingTree":
        return cls(tree.base, tree.changes | changes) if isinstance(tree, PendingTree) else cls(tree, changes)

    @classmethod
    def with_buffers(cls, disk: Tree, buffers: Mapping[str, bytes | None]) -> "PendingTree":
        """With an editor's texts. A file that was never saved counts if the disk's listing would have it."""
        top, changes = os.path.realpath(disk.root), dict[str, bytes | None]()
        for location in (location for location in buffers if PurePath(location).is_relative_to(top)):
            path = PurePath(location).relative_to(top).as_posix()
            if path in disk.files or (disk.locate(path).is_missing and not os.path.lexists(location)):
                changes[path] = buffers[location]
        return cls(disk, changes)

    @cached_property
    def versions(self) -> dict[str, str]:
        return {path: "" if path in self.changes else self.base.versions[path] for path in self.files}

    def edit(self, path: str, content: bytes) -> None:
        """New text for a file that is there. What is known about the tree's shape stays."""
        self.changes[path], self.files[path] = content, ""
        self._places.clear()
        self._contents.pop(path, None)

    def _read(self, path: str) -> bytes:
        content = self.changes.get(path)
        return self.base._read(path) if content is None else content[: MAX_FILE_BYTES + 1]

    def link_target(self, path: str) -> str:
        return self.base.link_target(path)
