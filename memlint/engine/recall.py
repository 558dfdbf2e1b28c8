"""What the rules found in a store, kept for as long as its evidence stays the same."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import starmap
from typing import Any

from memlint.cache import digest
from memlint.model.packing import pack, unpack
from memlint.model.project import Project
from memlint.model.rule import SOURCE, Fault, Rule
from memlint.model.store import Store
from memlint.tree.history import Log

Found = list[tuple[Rule, Fault]]


class Recall:
    """For a whole check. The evidence is the setting, the store's files and every other file that its rules read."""

    def __init__(self, project: Project, log: Log) -> None:
        self._project, self._log = project, log
        self._fresh: list[tuple[Store, Sequence[Rule], Found, set[str]]] = []
        self._setting = digest(_setting(project, log))
        self._read_by_discovery = set(project.documents.asked)

    def recall(self, store: Store, rules: Sequence[Rule]) -> Found | None:
        """On a hit, none of the store's files is read."""
        entry = self._log.cache.get(self._key(store))
        if entry is None:
            return None
        by_id = {rule.id: rule for rule in rules}
        if entry["setting"] != [self._setting, *by_id] or not all(
            starmap(store.tree.has_stamp, entry["files"].items())
        ):
            return None
        found = [(by_id[id], unpack(fault)) for id, fault in entry["found"]]
        if entry["code"] is None or entry["code"] != self._code(entry["names"], rules, found):
            return None
        store.names, store.tokens, store.has_suppressions = set(entry["names"]), entry["tokens"], entry["suppresses"]
        store.unreadable = {}
        return found

    @contextmanager
    def watching(self, store: Store, rules: Sequence[Rule], found: Found) -> Iterator[None]:
        """Notes which documents the rules ask for while they fill `found`."""
        asked = self._project.documents.asked = set[str]()
        yield
        self._fresh.append((store, rules, found, set(asked)))

    def save(self) -> None:
        """A run that met a secret or a gap saves nothing, since the next has to mask it or tell of it."""
        tree = self._project.tree
        if not self._fresh or self._log.failures or self._project.gaps or self._project.documents.known_secrets():
            return
        for store, rules, found, asked in self._fresh:
            if not store.unreadable:  # Such a file may be decrypted or fetched without git seeing a change.
                read = {*store.members, *asked, *self._read_for_all} & tree.opened.keys()
                entry = {
                    "setting": [self._setting, *(rule.id for rule in rules)],
                    "files": {path: tree.stamp(path) for path in read},
                    "code": self._code(store.names, rules, found),
                    "found": [(rule.id, pack(fault)) for rule, fault in found],
                    "names": sorted(store.names),
                    "tokens": store.tokens,
                    "suppresses": store.has_suppressions,
                }
                self._log.cache.put(self._key(store), entry)

    @cached_property
    def _read_for_all(self) -> set[str]:
        """What is worked out once may serve the rules of any store."""
        project = self._project
        loaded = {load.path for load in project.loading.every} | project.loading.imports.by_file.keys()
        return self._read_by_discovery | loaded | (project.tree.opened.keys() - project.store_of.keys())

    def _code(self, names: Collection[str], rules: Sequence[Rule], found: Found) -> str | None:
        """The uncommitted code that has or had one of the names. A finding may also tell of a name's successor."""
        sources = self._project.codebase.sources
        if not (sources and names and any(SOURCE in rule.reads for rule in rules)):
            return ""
        if sources.uncommitted is None:
            return None
        is_all_wanted, words = any(SOURCE in rule.reads for rule, _ in found), {name.encode() for name in names}
        return digest([file[:2] for file in sources.uncommitted if is_all_wanted or not words.isdisjoint(file.words)])

    def _key(self, store: Store) -> str:
        return f"findings {digest((store.tree.root, type(store.tree).__name__, store.layout, store.root))}"


def _setting(project: Project, log: Log) -> list[Any]:
    """All that a rule can know without opening a file."""
    tree = project.tree
    unusual = (tree.closed_folders, tree.empty_folders, tree.elsewhere, tree.outside_cone, tree.read_though_ignored)
    return [
        (project.today, project.root.named, project.root.stands_for, project.config.source, project.config.table),
        (tree.commit or log.git.parents, sorted(project.history.uncommitted_renames.items())),
        [sorted(paths) for paths in (tree.files, *unusual)],
        [(link, tree.link_target(link)) for link in sorted(tree.symlinks)],
        [(store.layout, store.root, sorted(store.members.items())) for store in project.stores],
    ]
