"""The findings of the folders that an editor has open, kept current as their buffers change."""

import os
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import PurePath

from memlint.cache import Cache
from memlint.engine.checker import Checker
from memlint.engine.discovery import Discovery
from memlint.engine.folding import folded
from memlint.engine.lint import lint
from memlint.engine.roots import find_roots
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.model.findings import Finding
from memlint.model.pages import Page
from memlint.model.request import Request
from memlint.model.store import Store
from memlint.parse.document import is_markdown
from memlint.parse.library import Library
from memlint.tree.pending import PendingTree
from memlint.tree.seen import EVERYONE


class Checked:
    """One root, with its findings by store."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.project = checker, checker.project
        self._findings: dict[tuple[str, str], list[Finding]] = {}
        self.behind: set[Hashable] = set()
        """The stores that read an edited note of another, and wait for a pause in the typing."""
        self._lint(checker.stores())
        if sources := self.project.codebase.sources:
            sources.is_frozen = True  # New names wait for a save.

    @property
    def findings(self) -> Iterator[Finding]:
        return (finding for found in self._findings.values() for finding in found)

    def _lint(self, stores: list[Store]) -> None:
        self._findings |= {store.key: [] for store in stores}
        self.behind -= {store.key for store in stores}
        found = filter(self.checker.is_reported, lint(self.project, self.checker.selection, stores))
        for finding in folded(list(found), self.checker.selection):
            self._findings[finding.store.key].append(finding)

    def path_of(self, location: str) -> str | None:
        top = os.path.realpath(self.checker.root.folder)
        return PurePath(location).relative_to(top).as_posix() if PurePath(location).is_relative_to(top) else None

    def location_of(self, path: str) -> str:
        return os.path.join(os.path.realpath(self.checker.root.folder), *path.split("/"))

    def edit(self, path: str, content: bytes) -> None:
        """Check a file's own store again, and leave the others that it can affect `behind`."""
        before, tree = self.project, self.project.tree
        assert isinstance(tree, PendingTree)
        readers = set(tree.seen.readers.get(path, ()))
        old = before.documents.known(path)
        tree.edit(path, content)
        self.project = self.checker.project = replace(
            before, documents=before.documents.without(path), finder=Discovery.for_files_of(before)
        )
        self.project.listing = before.listing
        stores = self.checker.stores()
        is_same = [(s.layout, s.root, s.members) for s in before.stores] == [
            (s.layout, s.root, s.members) for s in self.project.stores
        ]
        if is_same:
            affected = [store for store in stores if readers & {store.key, EVERYONE} or path in store.members]
            self.behind.update(store.key for store in affected)
            stores = [store for store in affected if path in store.members] or affected
        else:
            self._findings.clear()
            self.behind.clear()
        self._lint(stores)
        if old is not self.project.documents.known(path):
            self.checker.library.forget(lambda loaded: loaded is old)

    def check_those_behind(self) -> None:
        self._lint([store for store in self.checker.stores() if store.key in self.behind])


class Workspace:
    def __init__(self) -> None:
        self.folders: list[str] = []
        self.buffers: dict[str, bytes] = {}
        """The text of the open files, by their real location."""
        self.roots: list[Checked] = []
        self.complaints: list[str] = []
        """Why some folders could not be checked."""
        self._library = Library(Cache(enabled=True), in_parallel=False)
        self._sessions: list[Session] = []

    def reload(self) -> None:
        """Start again from the disk. A root that fails has no findings until the next attempt.

        Each root has a session of its own, so that it fails alone. Roots on two Windows drives could not share one.
        """
        self.close()
        usable = []
        for folder in filter(os.path.isdir, self.folders):
            with self._complaining_of(folder):
                find_roots([folder], must_exist=False)
                usable.append(folder)
        checked: dict[str, Checked] = {}
        for root in reversed(find_roots(usable, must_exist=False)):  # Inner roots first: an outer one finds them too.
            with self._complaining_of(root.folder):
                request = Request(date.today(), [os.path.join(root.folder, named) for named in root.named])
                session = Session(
                    request, library=self._library, buffers=self.buffers, around_checkout=self._complaining_of
                )
                self._sessions.append(session)
                new = (checker for checker in session.checkers if checker.root.folder not in checked)
                checked |= {checker.root.folder: Checked(checker) for checker in new}
        self.roots = [checked[folder] for folder in sorted(checked)]
        self._library.save()
        in_use = {id(loaded) for root in self.roots for loaded in root.project.documents.loaded}
        self._library.forget(lambda loaded: id(loaded) not in in_use)

    @contextmanager
    def _complaining_of(self, folder: str) -> Iterator[None]:
        try:
            yield
        except (MemlintError, OSError) as error:
            self.complaints.append(f"memlint cannot check {folder}: {error}")

    def edit(self, location: str) -> bool:
        """Take in the new text of an open file. False if that needs a reload.

        It does for a manifest or a config, which any rule may have read, and wherever the text may mend a complaint.
        """
        root, path = self.find(location)
        if root is None:
            return not self.complaints
        is_memory = is_markdown(path) or (path in root.project.store_of and not path.endswith(".toml"))
        if not is_memory or path not in root.project.tree.files:
            return False
        try:
            root.edit(path, self.buffers[location])
        except (MemlintError, OSError):
            return False
        return True

    def find(self, location: str) -> tuple[Checked | None, str]:
        """The innermost root that holds a file, and the file's path there."""
        found = ((root, path) for root in self.roots if (path := root.path_of(location)) is not None)
        return min(found, key=lambda pair: len(pair[1]), default=(None, ""))

    def page(self, location: str) -> tuple[Checked, Store, Page] | None:
        root, path = self.find(location)
        store = root.project.store_of.get(path) if root else None
        return (root, store, store.pages[path]) if root and store and path in store.pages else None

    def findings_in(self, location: str) -> list[Finding]:
        """Those about the file's present text."""
        root, path = self.find(location)
        own = [finding for finding in root.findings if finding.fault.path == path] if root else []
        return [finding for finding in own if root and finding.document is root.project.document(path)]

    def close(self) -> None:
        for session in self._sessions:
            session.close()
        self.roots, self.complaints, self._sessions = [], [], []
