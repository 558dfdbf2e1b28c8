"""The files on disk."""

import os
from collections.abc import Collection, Sequence
from functools import cached_property

from memlint.tree import paths
from memlint.tree.base import Tree, read_file
from memlint.tree.committed import index_entries
from memlint.tree.git import MAX_FILE_BYTES, SUBMODULE_MODE, SYMLINK_MODE, Git
from memlint.tree.ignore import PersonalExcludes
from memlint.tree.ignored_stores import PACKAGE_MANIFESTS, Habitat, IgnoredStores

SPARSE_TAGS, WATCHED_TAG = "Ss", "H"


class DiskTree(Tree):
    def __init__(
        self,
        root: str,
        git: Git | None,
        named: Sequence[str] = (),
        habitats: Sequence[Habitat] = (),
        skipped: Sequence[str] = (),
        *,
        reads_ignored_stores: bool = True,
    ) -> None:
        """`named` paths are listed even if git ignores them, and so is the memory in the `habitats`."""
        super().__init__(root, git, PersonalExcludes(git) if git else None)
        self.checkouts: list[str] = []
        self.unlistable: list[str] = []
        self._named = {path for path in named if path}
        self.left_out: list[str] = []
        """The memory that git ignores, if it is not read."""
        self._stores, self._reads_ignored_stores = IgnoredStores(root, habitats), reads_ignored_stores
        self._ignored_folders: set[str] = set()
        """Those that are listed only because memory may lie further down."""
        self._leads_to_named = paths.folders_of(self._named)
        entries = list(index_entries(git)) if git else []
        self._index = {path: blob_id for tag, _, blob_id, path in entries if tag == WATCHED_TAG}
        """Of the other entries, git would not notice an edit."""
        self._tracked = {path for _, mode, _, path in entries if mode != SUBMODULE_MODE}
        self._tracked |= paths.folders_of(path for *_, path in entries)
        self.closed_folders = {path for _, mode, _, path in entries if mode == SUBMODULE_MODE}
        self.closed_folders |= set(skipped)
        pending = [""]
        while pending:
            pending += (folder for folder in self._list(pending.pop()) if folder not in skipped)
        self.untracked = self.files.keys() - self._tracked
        as_text = {path for _, mode, _, path in entries if mode == SYMLINK_MODE and path in self.files} - self.symlinks
        self._links_as_text = as_text if as_text and git and not _makes_symlinks(git) else set()
        """Where git makes no symlinks, as is usual on Windows, it writes each as a file that holds the target."""
        self.symlinks |= self._links_as_text
        for tag, mode, blob_id, path in entries:
            if tag in SPARSE_TAGS and path not in self.files:
                self.files[path] = self._index[path] = blob_id
                (self.elsewhere if mode == SYMLINK_MODE else self.outside_cone).add(path)

    @cached_property
    def versions(self) -> dict[str, str]:
        touched = (
            set(self.git.run("diff-files", "--name-only", "-z", "--ignore-submodules").split("\0")) if self.git else ()
        )
        return {path: "" if path in touched else self._index.get(path, "") for path in self.files}

    def _list(self, folder: str) -> list[str]:
        """Record the files of one folder, and return the folders to list next."""
        try:
            with os.scandir(os.path.join(self.root, folder)) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            self.closed_folders.add(folder)
            self.unlistable.append(folder)
            return []
        if entries.pop(".git", None) and folder and folder not in self._tracked:
            self.closed_folders.add(folder)
            self.checkouts.append(folder)
            return []
        if "pyvenv.cfg" in entries and folder not in self._tracked and folder not in self._leads_to_named and folder:
            self.closed_folders.add(folder)  # A virtual environment, full of other people's instruction files
            return []
        if self._is_ignored_package(folder, entries):
            self.closed_folders.add(folder)
            return []
        if not entries:
            self.empty_folders.add(folder)
        prefix = f"{folder}/" if folder else ""
        subfolders = []
        # The ignore file comes first, since it decides about the others.
        for name in sorted(entries, key=lambda name: name != ".gitignore"):
            entry, path = entries[name], prefix + name
            is_folder = entry.is_dir(follow_symlinks=False)
            if path not in self._tracked and name != ".gitignore" and not self._admit_untracked(path, is_folder):
                continue
            if is_folder:
                subfolders.append(path)
                continue
            self.files[path] = ""
            if entry.is_symlink():
                self.symlinks.add(path)
        return subfolders

    def _is_ignored_package(self, folder: str, names: Collection[str]) -> bool:
        is_named = folder in self._named or folder in self._leads_to_named
        return not (is_named or PACKAGE_MANIFESTS.isdisjoint(names)) and self.is_read_though_ignored(folder)

    def _admit_untracked(self, path: str, is_folder: bool) -> bool:
        if paths.basename(path) == "node_modules" and is_folder and path not in self._leads_to_named:
            self.closed_folders.add(path)
            return False
        if self.is_read_though_ignored(path) or not self._ignore_rules.ignores(path, is_folder=is_folder):
            return True
        if path in self._named or any(paths.parent(named) == path and self._is_file(named) for named in self._named):
            self.read_though_ignored.add(path)
            return True
        homes = [folder for folder in paths.ancestors(path) if folder not in self._ignored_folders]
        is_outermost_folder = is_folder and paths.parent(path) in homes
        if self._stores.is_memory(path, homes) or (is_outermost_folder and self._stores.is_store(path)):
            if self._reads_ignored_stores:
                self.read_though_ignored.add(path)
                self._note_if_ignored_store(paths.parent(path), homes[1:])
                return True
            self.left_out.append(path)
        if is_folder and (path in self._leads_to_named or self._stores.leads_to_memory(path, homes)):
            self._ignored_folders.add(path)
            return True
        return False

    def _note_if_ignored_store(self, folder: str, homes: Sequence[str]) -> None:
        if self._stores.is_memory(folder, homes) and self._ignore_rules.ignores(f"{folder}/*", is_folder=False):
            self.ignored_stores.add(folder)

    def _is_file(self, path: str) -> bool:
        return os.path.isfile(os.path.join(self.root, path))

    def _read(self, path: str) -> bytes:
        if self.git and path in self.outside_cone:
            return self.git.read_blob(self.files[path], MAX_FILE_BYTES + 1)
        return read_file(os.path.join(self.root, path))

    def link_target(self, path: str) -> str:
        location = os.path.join(self.root, path)
        target = os.fsdecode(self._read(path)) if path in self._links_as_text else os.readlink(location)
        if os.path.isabs(target):
            if not target.startswith(os.path.join(self.root, "")):
                return "/"
            target = os.path.relpath(target, os.path.dirname(location))
        return target.replace(os.sep, "/")


def _makes_symlinks(git: Git) -> bool:
    return git.attempt("config", "--type=bool", "core.symlinks") != "false\n"
