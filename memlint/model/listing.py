"""What a layout sees when it looks for its stores."""

import os
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from memlint.tree import paths
from memlint.tree.base import Tree

NO_STORE_FOLDERS = frozenset({"node_modules", "fixtures", "testdata", "template", "templates", "vendor", "skills"})


class Listing:
    def __init__(self, tree: Tree, named: Sequence[str], suffixes: tuple[str, ...], stands_for: str = "") -> None:
        self.tree = tree
        self._named = named
        self._by_text: dict[str, list[str]] = {}
        self.context = tree.root.replace(os.sep, "/").rstrip("/") + "/" + f"{stands_for}/".lstrip("/")
        """The root's own location, for a root that is itself a part of a store."""
        self.files = {path: path for path in tree.files if path.lower().endswith(suffixes)}
        """Each file that could be memory, by the name that an agent opens, with the file that this name leads to."""
        real_files = list(self.files)
        for link in sorted(tree.symlinks):
            place = tree.locate(link)
            if place.is_found and place.path in tree.files:
                if link in self.files:
                    self.files[link] = place.path
            elif not place.is_missing:
                self.files.pop(link, None)
                if place.is_found and not paths.is_within(link, place.path):
                    inside = (path for path in real_files if paths.is_within(path, place.path))
                    self.files |= {
                        f"{link}/{paths.below(path, place.path)}": path for path in inside if path not in tree.symlinks
                    }

    @cached_property
    def _by_basename(self) -> dict[str, list[str]]:
        return paths.by_basename(self.files)

    @cached_property
    def folders(self) -> set[str]:
        return self.tree.folders | paths.folders_of(self.files)

    def folders_with(self, name: str) -> list[str]:
        """The folders that hold a file of this name and may start a store."""
        return [folder for folder in map(paths.parent, self._by_basename.get(name, ())) if self.may_start(folder)]

    def folders_called(self, name: str) -> list[str]:
        return [folder for folder in self.folders if self.folder_name(folder) == name and self.may_start(folder)]

    @cached_property
    def _lowered(self) -> dict[str, str]:
        return {name: name.lower() for name in (*self.files, *self.tree.symlinks)}

    def names_with(self, text: str) -> list[str]:
        """The files and symlinks whose names hold a text in lower case."""
        if text not in self._by_text:
            self._by_text[text] = [name for name, lowered in self._lowered.items() if text in lowered]
        return self._by_text[text]

    @cached_property
    def by_folder(self) -> list[tuple[str, list[str]]]:
        """The files in runs with one folder, their own names before those of symlinks to them."""
        names = sorted(self.files, key=lambda name: (self.files[name] != name, name))
        return [(folder, list(run)) for folder, run in groupby(names, paths.parent)]

    def folder_name(self, folder: str) -> str:
        return paths.basename(folder or self.context.rstrip("/"))

    def has(self, folder: str, name: str) -> bool:
        path = paths.join(folder, name)
        is_there = path in self.files or path in self.folders
        if not is_there:
            self.tree.seen.missing.add(path)
        return is_there

    def may_start(self, folder: str) -> bool:
        return all(
            any(paths.is_within(named, above) for named in self._named)
            for above in (folder, *paths.ancestors(folder))
            if paths.basename(above) in NO_STORE_FOLDERS
        )
