"""The manifests of a tree, for the kinds whose evidence they are."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from memlint.model.store import Store
from memlint.parse.manifests import Format, format_of, read_manifest
from memlint.parse.manifests.record import Manifest
from memlint.parse.quoting import quote
from memlint.tree import paths
from memlint.tree.base import Snapshot, Tree

_SAMPLE_FOLDERS = frozenset(
    {"node_modules", "vendor", "fixtures", "__fixtures__", "testdata", "templates", "resources"}
)


class Contents:
    """What all the manifests of a tree say."""

    def __init__(self, manifests: dict[str, Manifest]) -> None:
        self._manifests = manifests

    @cached_property
    def versions(self) -> dict[str, list[tuple[str, str]]]:
        """By `loose_name`, each manifest with the version that it asks for."""
        found: dict[str, list[tuple[str, str]]] = {}
        for path, manifest in self._manifests.items():
            for name, spec in manifest.versions:
                found.setdefault(name, []).append((path, spec))
        return found

    @cached_property
    def dependencies(self) -> dict[str, list[str]]:
        """By `exact_name`, the manifests that have a package."""
        found: dict[str, list[str]] = {}
        for path, manifest in self._manifests.items():
            for package in manifest.dependencies:
                for name in _exact_names(package):
                    found.setdefault(name, []).append(path)
        return found

    @cached_property
    def own_names(self) -> set[str]:
        return {exact_name(manifest.name) for manifest in self._manifests.values()}


class Packages:
    def __init__(self, store: Store) -> None:
        self._project, self._tree, self._history = store.project, store.codebase.tree, store.codebase.history
        self._formats: dict[Snapshot, dict[str, Format]] = {}
        self._contents: dict[Snapshot, Contents] = {}

    @classmethod
    def of(cls, store: Store) -> "Packages":
        """The project's one instance."""
        views = store.project.views
        if cls not in views:
            views[cls] = cls(store)
        return views[cls]  # type: ignore[no-any-return]

    def files(self, tree: Snapshot, runner: str = "") -> list[str]:
        """A tree's manifests, or only those of one runner."""
        if tree not in self._formats:
            known = _manifests_among(tree.files) if isinstance(tree, Tree) else self._ever
            self._formats[tree] = {path: format for path, format in known.items() if tree.look_up(path).is_found}
        return [path for path, format in self._formats[tree].items() if runner in ("", format.runner)]

    @cached_property
    def _ever(self) -> dict[str, Format]:
        return _manifests_among(self._history.timeline.paths if self._history.timeline else ())

    def read(self, tree: Snapshot, path: str, like: str = "") -> Manifest | None:
        """None for one that cannot be read, which the user is told once. An included file is read `like` another."""
        format, content = format_of(paths.basename(like or path)), tree.content(path)
        manifest = read_manifest(format, content) if format and content is not None else None
        if manifest is None and tree is self._tree and not self._project.is_excluded(path):
            self._project.gaps.add(f"{quote(path)} cannot be read, so what notes say of it was not checked")
        return manifest

    def contents(self, tree: Snapshot) -> Contents:
        if tree not in self._contents:
            self._contents[tree] = Contents({path: self.read(tree, path) or Manifest() for path in self.files(tree)})
        return self._contents[tree]

    def any_unreadable(self, files: Iterable[str]) -> bool:
        """Whether one of these manifests is there and cannot be read, so that it proves nothing."""
        return any(self._tree.look_up(path).is_found and self.read(self._tree, path) is None for path in files)

    def with_includes(self, tree: Snapshot, path: str) -> Iterator[tuple[str, Manifest | None]]:
        """A manifest, and the files that it includes. None stands for a missing one, which may define anything."""
        waiting = [path]
        for file in waiting:  # The list grows on the way.
            manifest = self.read(tree, file, like=path) if tree.look_up(file).is_found else None
            yield file, manifest
            for name in manifest.includes if manifest else ():
                meanings = [paths.join(paths.parent(start), name) for start in (path, file)]
                included = next((one for one in meanings if tree.look_up(one).is_found), meanings[0])
                waiting += [] if included in waiting else [included]


def exact_name(package: str) -> str:
    """Equal for the spellings that registries take as one."""
    return package.lower().replace("_", "-")


@lru_cache(maxsize=4096)
def _exact_names(package: str) -> set[str]:
    short = package if package.startswith("@") else re.split("[/:]", package)[-1]
    return {exact_name(package), exact_name(short)}


def is_a_sample(path: str) -> bool:
    """Whether a manifest is somebody else's, or the input of a test."""
    return not _SAMPLE_FOLDERS.isdisjoint(path.split("/"))


def _manifests_among(files: Iterable[str]) -> dict[str, Format]:
    formats = ((path, format_of(paths.basename(path))) for path in files)
    return dict(sorted((path, format) for path, format in formats if format and not is_a_sample(path)))
