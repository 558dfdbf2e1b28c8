"""One tree, and the memory in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from memlint.config import Config
from memlint.errors import UnreadableError
from memlint.layouts.discovery import find_stores, read_imports
from memlint.layouts.instructions import FILE_NAMES, has_imports
from memlint.layouts.listing import Listing
from memlint.layouts.store import Store
from memlint.parse.document import Document
from memlint.parse.library import Library, Loaded
from memlint.parse.manifests import Manifest, read_manifest, runner_of
from memlint.parse.markdown import Link
from memlint.tree import paths
from memlint.tree.ages import Ages
from memlint.tree.base import Place, Tree
from memlint.tree.history import History


@dataclass(frozen=True)
class Setting:
    """What both sides of a comparison share."""

    library: Library
    config: Config
    today: date
    named: Sequence[str] = ()
    """The paths on the command line. The root stands for none."""
    layout: str | None = None
    cron_file: str | None = None
    """An absolute path."""
    prefix: str = ""
    """Where the root lies in a run over several."""


@dataclass
class SuppressionUse:
    """What the engine learnt from the other rules, for the rule that judges suppressions."""

    known_rules: set[str] = field(default_factory=set)
    idle: set[tuple[str, int, str]] = field(default_factory=set)
    """The path, comment offset and rule of each suppression whose rule ran and found nothing there."""


class Project:
    def __init__(self, tree: Tree, setting: Setting, history: History, ages: Ages | None) -> None:
        self.tree = tree
        self.setting = setting
        self.config = setting.config
        self.today = setting.today
        self.history = history
        self.ages = ages
        self.suppression_use = SuppressionUse()
        self._loaded: dict[str, Loaded] = {}
        self._manifests: dict[str, dict[str, Manifest | None]] = {}

    def load(self, wanted: Iterable[str]) -> dict[str, Loaded]:
        wanted = list(wanted)
        if new := [path for path in wanted if path not in self._loaded]:
            self._loaded |= self.setting.library.load(self.tree, new)
        return {path: self._loaded[path] for path in wanted}

    def add_outside_file(self, path: str, loaded: Loaded) -> None:
        """A file that the user named, which need not be in the tree."""
        self._loaded[path] = loaded

    def document(self, path: str) -> Document | None:
        loaded = self._loaded.get(path) or (self.load([path])[path] if path in self.tree.files else None)
        return loaded if isinstance(loaded, Document) else None

    def shown(self, path: str) -> str:
        return paths.join(self.setting.prefix, path) if self.setting.prefix else path

    def days_since(self, day: date) -> int:
        return (self.today - day).days

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.tree, [*self.setting.named, *(path for path, _ in self.config.stores)])

    @cached_property
    def stores(self) -> list[Store]:
        return find_stores(self)

    @cached_property
    def store_of(self) -> dict[str, Store]:
        return {path: store for store in self.stores for path in store.members}

    def is_excluded(self, path: str) -> bool:
        """Naming a path overrides the patterns that exclude it, but not those that exclude a part of it."""
        exclude = self.config.exclude
        if not exclude.match(path):
            return False
        around = (named for named in self.setting.named if named and paths.is_within(path, named))
        return not any(named == path or exclude.match(f"{named}/*") for named in around)

    @cached_property
    def import_roots(self) -> list[str]:
        files = self.listing.files
        return sorted({files[name] for name in files if has_imports(name) and self._is_read(name)})

    def _is_read(self, name: str) -> bool:
        is_found = paths.basename(name) in FILE_NAMES and self.listing.may_start(paths.parent(name))
        return (is_found or name in self.setting.named) and not self.is_excluded(name)

    @cached_property
    def imports(self) -> dict[str, list[tuple[Link, Place]]]:
        """The imports of each file that has them."""
        return read_imports(self)

    def imported_by(self, path: str) -> list[str]:
        """Directly or not."""
        reached = [path]
        seen = {path}
        for current in reached:
            for _, place in self.imports.get(current, ()):
                if place.is_found and place.path not in seen:
                    seen.add(place.path)
                    reached.append(place.path)
        return reached[1:]

    @cached_property
    def files_by_folded_name(self) -> dict[str, list[str]]:
        return _by_folded_name(self.tree.files)

    @cached_property
    def removed_by_folded_name(self) -> dict[str, list[str]]:
        return _by_folded_name(self.history.removed_files)

    def manifests(self, runner: str) -> dict[str, Manifest | None]:
        """By path. One that cannot be read is None."""
        if runner not in self._manifests:
            found = (path for path in self.tree.files if runner_of(paths.basename(path)) == runner)
            self._manifests[runner] = {path: self._manifest(runner, path) for path in found}
        return self._manifests[runner]

    def _manifest(self, runner: str, path: str) -> Manifest | None:
        place = self.tree.look_up(path)
        try:
            text = self.tree.read(place.path).decode("utf-8-sig", "replace") if place.path in self.tree.files else None
        except UnreadableError:
            return None
        return None if text is None else read_manifest(runner, text.replace("\r\n", "\n"))


def _by_folded_name(files: Iterable[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for path in sorted(files):
        index.setdefault(paths.folded(paths.basename(path)), []).append(path)
    return index
