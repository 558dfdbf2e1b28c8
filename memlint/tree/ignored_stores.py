"""Which of the files that git ignores are memory. It decides by names, so that no ignored tree is searched."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from glob import iglob
from typing import NamedTuple

from memlint.tree import paths

PACKAGE_MANIFESTS = frozenset(
    {"package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "Gemfile", "composer.json", "pom.xml"}
)
_MADE_BY_TOOLS = frozenset({"node_modules", "__pycache__", "build", "dist", "out", "target", "vendor"})
"""What looks like a store in one of these is a copy, or somebody else's."""


class Habitat(NamedTuple):
    """Where a memory system keeps its files, as seen from one folder: its home. `*` is any text within a name."""

    places: Sequence[str]
    """Files and folders. A folder stands for all that is in it."""
    signs: Sequence[str] = ()
    """The home holds one of these. Without any, every folder can be a home."""


class IgnoredStores:
    def __init__(self, root: str, habitats: Iterable[Habitat]) -> None:
        self._root = root
        self._habitats = [
            (_any_of(habitat.places), _any_of(paths.folders_of(habitat.places)), tuple(habitat.signs))
            for habitat in habitats
        ]
        self._signs = tuple(sign for *_, signs in self._habitats for sign in signs)
        self._found: dict[tuple[str, tuple[str, ...]], bool] = {}

    def is_memory(self, path: str, homes: Iterable[str]) -> bool:
        """Whether a path is in a store of one of `homes`, the folders around it that git does not ignore."""
        for home, inside in self._views(path, homes):
            if any(
                places.match(inside) and self._is_home(home, signs) and not self._is_in_software(path, home)
                for places, _, signs in self._habitats
            ):
                return True
        return False

    def leads_to_memory(self, folder: str, homes: Iterable[str]) -> bool:
        return any(
            leads.fullmatch(inside) and self._is_home(home, signs)
            for home, inside in self._views(folder, homes)
            for _, leads, signs in self._habitats
        )

    def is_store(self, folder: str) -> bool:
        """Whether an ignored folder is itself a home, such as a whole workspace."""
        return paths.basename(folder) not in _MADE_BY_TOOLS and self._holds(folder, self._signs)

    def _views(self, path: str, homes: Iterable[str]) -> Iterator[tuple[str, str]]:
        return ((home, f"{paths.below(path, home)}/") for home in homes)

    def _is_home(self, folder: str, signs: tuple[str, ...]) -> bool:
        return not signs or self._holds(folder, signs)

    def _is_in_software(self, path: str, home: str) -> bool:
        """What git ignores in a package that lies in a store is that package's output."""
        between = (folder for folder in paths.ancestors(path) if len(folder) > len(home))
        return any(self._holds(folder, tuple(PACKAGE_MANIFESTS)) for folder in between)

    def _holds(self, folder: str, patterns: tuple[str, ...]) -> bool:
        if (folder, patterns) not in self._found:
            location = os.path.join(self._root, folder)
            self._found[folder, patterns] = any(any(iglob(pattern, root_dir=location)) for pattern in patterns)
        return self._found[folder, patterns]


def _any_of(places: Iterable[str]) -> re.Pattern[str]:
    """Matches the start of a path that has a `/` after each of its names."""
    return re.compile("|".join(re.escape(f"{place}/").replace(r"\*", "[^/]*") for place in places))
