"""The manifests of a tree, for the kinds whose evidence they are."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from memlint.model.store import Store
from memlint.parse.manifests import Format, format_of, read_manifest
from memlint.parse.manifests.record import Manifest, loose_name, without_host
from memlint.parse.quoting import quote
from memlint.tree import paths
from memlint.tree.base import Snapshot, Tree

_SAMPLE_FOLDERS = frozenset(
    {"node_modules", "vendor", "fixtures", "__fixtures__", "testdata", "templates", "resources"}
)
_SHOWCASES = frozenset({"example", "examples", "demo", "demos", "samples"})

Pin = tuple[str, str]
"""A manifest, with the version that it asks for."""


class Contents:
    """What some manifests say, indexed so that no question goes through them twice."""

    def __init__(self, manifests: dict[str, Manifest | None]) -> None:
        self._manifests = {path: manifest for path, manifest in manifests.items() if manifest}
        self.unreadable = manifests.keys() - self._manifests.keys()
        self._pins: dict[str, list[Pin]] = {}
        self._by_folder: dict[str, tuple[dict[str, list[Pin]], dict[str, list[Pin]]]] = {}

    def versions(self, name: str) -> list[Pin]:
        """Those of a `loose_name`. An index of all names, for each old commit that is read, would fill the memory."""
        if name not in self._pins:
            manifests = self._manifests.items()
            self._pins[name] = [(path, spec) for path, one in manifests for spec in one.versions.get(name, ())]
        return self._pins[name]

    def versions_near(self, name: str, folder: str) -> list[Pin]:
        """Those in a folder, above it and below it. An example speaks only for itself."""
        if name not in self._by_folder:
            inside, within = self._by_folder[name] = {}, {}
            for pin in self.versions(name):
                inside.setdefault(paths.parent(pin[0]), []).append(pin)
                for above in paths.ancestors(pin[0]):
                    within.setdefault(above, []).append(pin)
                    if paths.basename(above) in _SHOWCASES:
                        break
        inside, within = self._by_folder[name]
        return [*within.get(folder, ()), *(pin for above in paths.ancestors(folder) for pin in inside.get(above, ()))]

    @cached_property
    def tools(self) -> set[str]:
        return {loose_name(tool) for manifest in self._manifests.values() for tool in manifest.tools}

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

    @cached_property
    def own_scopes(self) -> set[str]:
        return {name.partition("/")[0] for name in self.own_names}

    @cached_property
    def called(self) -> dict[str, list[str]]:
        """The manifests by their package's name, with and without its scope."""
        found: dict[str, list[str]] = {}
        for path, manifest in self._manifests.items():
            for name in {manifest.name, manifest.name.rpartition("/")[2]}:
                found.setdefault(name, []).append(path)
        return found

    @cached_property
    def programs(self) -> set[str]:
        """What the dependencies probably install, going by their names."""
        packages = (package for manifest in self._manifests.values() for package in manifest.dependencies)
        return {"tsc", *(part for package in packages for part in package.lstrip("@").split("/"))}

    def defining(self, command: str) -> list[str]:
        by_rule = [path for pattern, path in self._patterns if fnmatchcase(command, pattern)]
        return [*self._commands.get(command, ()), *by_rule]

    @cached_property
    def _patterns(self) -> list[tuple[str, str]]:
        return [(pattern, path) for path, manifest in self._manifests.items() for pattern in manifest.patterns]

    @cached_property
    def _commands(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path, manifest in self._manifests.items():
            for command in manifest.commands:
                found.setdefault(command, []).append(path)
        return found


class Packages:
    def __init__(self, store: Store) -> None:
        self._project, self._tree, self._history = store.project, store.codebase.tree, store.codebase.history
        self._formats: dict[Snapshot, dict[str, Format]] = {}
        self._files: dict[tuple[Snapshot, str], tuple[str, ...]] = {}
        self._by_folder: dict[tuple[Snapshot, str], dict[str, list[str]]] = {}
        self._contents: dict[Snapshot, Contents] = {}
        self._with_includes: dict[tuple[Snapshot, tuple[str, ...]], Contents] = {}

    @classmethod
    def of(cls, store: Store) -> "Packages":
        """The project's one instance."""
        views = store.project.views
        if cls not in views:
            views[cls] = cls(store)
        return views[cls]  # type: ignore[no-any-return]

    def files(self, tree: Snapshot, runner: str = "") -> tuple[str, ...]:
        """A tree's manifests, or only those of one runner."""
        if tree not in self._formats:
            known = _manifests_among(tree.files) if isinstance(tree, Tree) else self._ever
            self._formats[tree] = {path: format for path, format in known.items() if tree.look_up(path).is_found}
        if (tree, runner) not in self._files:
            runners = (runner, "npm") if runner == "deno" else (runner,)  # `deno task` runs those of package.json too.
            formats = self._formats[tree].items()
            self._files[tree, runner] = tuple(path for path, one in formats if not runner or one.runner in runners)
        return self._files[tree, runner]

    def by_folder(self, tree: Snapshot, runner: str) -> dict[str, list[str]]:
        if (tree, runner) not in self._by_folder:
            found = self._by_folder[tree, runner] = {}
            for path in self.files(tree, runner):
                found.setdefault(paths.parent(path), []).append(path)
        return self._by_folder[tree, runner]

    @cached_property
    def _ever(self) -> dict[str, Format]:
        return _manifests_among(self._history.timeline.paths if self._history.timeline else ())

    def read(self, tree: Snapshot, path: str, like: str = "") -> Manifest | None:
        """None for one that cannot be read, which the user is told once. An included file is read `like` another."""
        format, content = format_of(like or path), tree.content(path)
        manifest = read_manifest(format, content) if format and content is not None else None
        if manifest is None and tree is self._tree and not self._project.is_excluded(path):
            self._project.gaps.add(f"{quote(path)} cannot be read, so what notes say of it was not checked")
        return manifest

    def contents(self, tree: Snapshot) -> Contents:
        if tree not in self._contents:
            self._contents[tree] = Contents({path: self.read(tree, path) for path in self.files(tree)})
        return self._contents[tree]

    def any_unreadable(self, files: Iterable[str]) -> bool:
        """Whether one of these manifests is there and cannot be read, so that it proves nothing."""
        return not self.contents(self._tree).unreadable.isdisjoint(files)

    def with_includes(self, tree: Snapshot, files: tuple[str, ...]) -> Contents:
        if (tree, files) not in self._with_includes:
            pairs = (pair for path in files for pair in self._included_by(tree, path))
            self._with_includes[tree, files] = Contents(dict(pairs))
        return self._with_includes[tree, files]

    def _included_by(self, tree: Snapshot, path: str) -> Iterator[tuple[str, Manifest | None]]:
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
    return {exact_name(package), exact_name(short), exact_name(without_host(package))}


def is_a_sample(path: str) -> bool:
    """Whether a manifest is somebody else's, or the input of a test."""
    return not _SAMPLE_FOLDERS.isdisjoint(path.split("/"))


def _manifests_among(files: Iterable[str]) -> dict[str, Format]:
    formats = ((path, format_of(path)) for path in files)
    return dict(sorted((path, format) for path, format in formats if format and not is_a_sample(path)))
