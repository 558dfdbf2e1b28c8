"""A request, applied to every root that it touches."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Self

from memlint.cache import Cache
from memlint.engine.checker import Checker
from memlint.engine.roots import find_roots
from memlint.errors import MemlintError
from memlint.model.findings import Finding, in_order
from memlint.model.request import Request, Root
from memlint.model.store import Store
from memlint.parse.library import Library, Progress
from memlint.systems import OPTIONS, SYSTEMS
from memlint.tree import paths
from memlint.tree.base import Tree
from memlint.tree.committed import index_tree
from memlint.tree.disk import DiskTree
from memlint.tree.git import Git
from memlint.tree.history import Log


class Session:
    def __init__(self, request: Request, progress: Progress | None = None, *, in_parallel: bool = True) -> None:
        self.request = request
        self.library = Library(Cache(enabled=request.use_cache), progress, in_parallel=in_parallel)
        for option in OPTIONS:
            if option.metavar == "FILE" and (file := request.options.get(option.name)) and not os.path.isfile(file):
                raise MemlintError(f"the {option.name} file `{file}` does not exist")
        roots = find_roots(request.paths or [request.folder], must_exist=not (request.rev or request.staged))
        if not request.paths and not request.layout:  # Without a path, all of the root is meant.
            roots = [root._replace(named=[""]) for root in roots]
        self.top = os.path.commonpath([root.folder for root in roots])
        """The folder that reported paths start from."""
        self._roots = [
            root._replace(prefix=paths.join("", PurePath(root.folder).relative_to(self.top).as_posix()))
            for root in roots
        ]

    @cached_property
    def checkers(self) -> list[Checker]:
        outer = [self._checker(self.request, root) for root in self._roots]
        return outer + [inner for checker in outer if checker.root.git is None for inner in self._checkouts_in(checker)]

    def _checker(self, request: Request, root: Root) -> Checker:
        log = Log(root.git, self.library.cache) if root.git else None
        return Checker(request, root, _open_tree(request, root, log), log, self.library)

    def _checkouts_in(self, outer: Checker) -> Iterator[Checker]:
        """A checker for each git checkout below a root that is not in git."""
        assert isinstance(outer.tree, DiskTree)
        for checkout in sorted(outer.tree.checkouts):
            folder = os.path.realpath(os.path.join(outer.root.folder, checkout))
            is_wanted = outer.is_named(checkout) and outer.project.listing.may_start(checkout)
            if (
                not is_wanted
                or outer.project.is_excluded(f"{checkout}/")
                or any(r.folder == folder for r in self._roots)
            ):
                continue
            if (git := Git.discover(folder)) is None:
                continue
            self._roots.append(Root(folder, git, [""], outer.project.shown(checkout)))
            inherited = (system.layout.options_inside(outer.tree, checkout) for system in SYSTEMS.values())
            options = {name: value for own in (*inherited, self.request.options) for name, value in own.items()}
            yield self._checker(self.request._replace(options=options, layout=None), self._roots[-1])

    def findings(self) -> list[Finding]:
        return in_order(finding for checker in self.checkers for finding in checker.findings())

    def all_findings(self) -> list[Finding]:
        return in_order(finding for checker in self.checkers for finding in checker.all_findings)

    def stores(self) -> list[Store]:
        return [store for checker in self.checkers for store in checker.stores()]

    def notes(self) -> Sequence[str]:
        return list(dict.fromkeys(note for checker in self.checkers for note in checker.notes()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        for root in self._roots:
            if root.git:
                root.git.close()
        if error_type is None:
            self.library.save()


def _open_tree(request: Request, root: Root, log: Log | None) -> Tree:
    git = root.git
    if git is None and (request.staged or request.rev or request.compares):
        raise MemlintError(f"--staged, --rev and --since need git, and `{root.folder}` is in no repository")
    if log and request.rev is not None:
        return log.tree(log.git.commit(request.rev))
    if git and git.is_bare:
        raise MemlintError("there is no work tree here; name a commit with --rev")
    if git and request.staged:
        return index_tree(git)
    return DiskTree(root.folder, git, root.named, [path for system in SYSTEMS.values() for path in system.ignored])
