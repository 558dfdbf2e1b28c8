"""A request, applied to every root that it touches."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Self

from memlint.cache import Cache
from memlint.engine.checker import Checker
from memlint.engine.homes import home_of, private_root, with_homes_apart
from memlint.engine.roots import find_roots
from memlint.errors import MemlintError
from memlint.model.findings import Finding, in_order
from memlint.model.request import Request, Root
from memlint.model.store import Store
from memlint.parse.library import Library, Progress
from memlint.systems import OPTIONS, SYSTEMS, habitats, home_system
from memlint.tree import paths
from memlint.tree.base import Tree
from memlint.tree.committed import index_tree
from memlint.tree.disk import DiskTree
from memlint.tree.git import Git, needs_missing_git
from memlint.tree.log import Log
from memlint.tree.pending import PendingTree


class Session:
    def __init__(
        self,
        request: Request,
        progress: Progress | None = None,
        *,
        in_parallel: bool = True,
        library: Library | None = None,
        buffers: Mapping[str, bytes | None] | None = None,
        around_checkout: Callable[[str], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        """An editor passes the `library` that it keeps, and its `buffers` by their real location. None hides a file.

        With `around_checkout` it catches the failure of one checkout below a root, and keeps the others.
        """
        self.request, self._buffers, self._around_checkout = request, buffers, around_checkout
        self.library = library or Library(Cache(enabled=request.use_cache), progress, in_parallel=in_parallel)
        for option in OPTIONS:
            if option.metavar == "FILE" and (file := request.options.get(option.name)) and not os.path.isfile(file):
                raise MemlintError(f"the {option.name} file `{file}` does not exist")
        roots = find_roots(request.paths or [request.folder], must_exist=not (request.rev or request.staged))
        if not request.paths and not request.layout:  # Without a path, all of the root is meant.
            roots = [root._replace(named=[""]) for root in roots]
        self.top = _common_folder([root.folder for root in roots])
        """The folder that reported paths start from."""
        if request.paths and not (request.rev or request.staged or request.compares):
            roots = [part for root in roots for part in with_homes_apart(root)]
        if request.project is not None:
            if sum(root.is_home for root in roots) > 1 or not request.paths:
                raise MemlintError("--project needs the path of the one folder of notes that describe it")
            if request.rev or request.staged or request.compares:
                raise MemlintError(
                    "--project cannot be given with --rev, --staged or --since; use --home in the project"
                )
            (project,) = find_roots([request.project], must_exist=True)
            has_home = any(root.is_home for root in roots)
            roots = [
                r._replace(describes=project) if (r.is_home or not has_home) and r.folder != project.folder else r
                for r in roots
            ]
        self._roots = [root._replace(prefix=self._prefix(root)) for root in roots]
        self._by_folder: dict[str, Checker] = {}

    def _prefix(self, root: Root) -> str:
        return paths.join("", paths.of_location(root.folder, self.top))

    @cached_property
    def homes(self) -> list[Root]:
        """The private memory of the roots that are checked as a whole, or of all if `--home` asks for it."""
        projects = (root for root in self._roots if not root.is_home and (self.request.home or "" in root.named))
        known = {os.path.realpath(root.folder) for root in self._roots}
        found = {folder: root for root in projects if (folder := home_of(root))}
        return [private_root(folder, root) for folder, root in found.items() if os.path.realpath(folder) not in known]

    @cached_property
    def checkers(self) -> list[Checker]:
        homes = self.homes if self.request.home else []
        outer = [self.checker_for(root) for root in self._roots]
        inner = [found for checker in outer if checker.root.git is None for found in self._checkouts_in(checker)]
        return [*outer, *inner, *map(self.checker_for, homes)]

    def checker_for(self, root: Root) -> Checker:
        if root.folder not in self._by_folder:
            # Git has no version of private files, so they are always read from the disk.
            request = self.request._replace(staged=False, rev=None) if root.is_private else self.request
            self._by_folder[root.folder] = self._checker(request, root)
        return self._by_folder[root.folder]

    def _checker(self, request: Request, root: Root) -> Checker:
        log = Log(root.git, self.library.cache) if root.git else None
        described = self.checker_for(root.describes) if root.describes else None

        def checker_with(ignored_stores: Sequence[str]) -> Checker:
            tree = _open_tree(request, root, log, ignored_stores)
            tree = tree if self._buffers is None else PendingTree.with_buffers(tree, self._buffers)
            return Checker(request, root, tree, log, self.library, described)

        # The config is a file of the tree, so the stores that it declares are known only after a first listing.
        checker = checker_with(())
        declared = [folder for folder, _ in checker.config.stores if checker.tree.is_ignored(folder)]
        is_on_disk = not (request.staged or request.rev)
        return checker_with(declared) if declared and is_on_disk and request.reads_ignored_stores else checker

    def _checkouts_in(self, outer: Checker) -> Iterator[Checker]:
        """A checker for each git checkout below a root that is not in git."""
        disk = outer.tree.base if isinstance(outer.tree, PendingTree) else outer.tree
        assert isinstance(disk, DiskTree)
        for checkout in sorted(disk.checkouts):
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
            with self._around_checkout(folder):
                yield self._checker(self.request._replace(options=options, layout=None), self._roots[-1])

    def findings(self) -> list[Finding]:
        return in_order(finding for checker in self.checkers for finding in checker.findings())

    def all_findings(self) -> list[Finding]:
        return in_order(finding for checker in self.checkers for finding in checker.all_findings)

    def stores(self) -> list[Store]:
        return [store for checker in self.checkers for store in checker.stores()]

    def notes(self) -> Sequence[str]:
        notes = list(dict.fromkeys(note for checker in self.checkers for note in checker.notes()))
        memory = home_system().DESCRIPTION
        if not self.request.since_parents and self.request.home != bool(self.homes):
            notes.append(
                f"{memory} for this project was not read; --home adds it"
                if self.homes
                else f"{memory} has no folder for this project"
            )
        return notes

    def __enter__(self) -> Self:
        return self

    def close(self) -> None:
        for root in (*self._roots, *(root.describes for root in self._roots if root.describes)):
            if root.git:
                root.git.close()

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.close()
        if error_type is None:
            self.library.save()


def _common_folder(folders: Sequence[str]) -> str:
    """The innermost folder around them all. On Windows, around those that are on the drive of the first."""
    drives = [os.path.normcase(os.path.splitdrive(folder)[0]) for folder in folders]
    return os.path.commonpath([folder for folder, drive in zip(folders, drives, strict=True) if drive == drives[0]])


def _open_tree(request: Request, root: Root, log: Log | None, ignored_stores: Sequence[str]) -> Tree:
    git = root.git
    if git is None and not root.is_private and (request.staged or request.rev or request.compares):
        lack = "`git` is not on the PATH" if needs_missing_git(root.folder) else f"`{root.folder}` is in no repository"
        raise MemlintError(f"--staged, --rev and --since need git, and {lack}")
    if log and request.rev is not None:
        return log.tree(log.git.commit(request.rev))
    if git and git.is_bare:
        raise MemlintError("there is no work tree here; name a commit with --rev")
    if git and request.staged:
        return index_tree(git)
    named = [*root.named, *ignored_stores]
    tree = DiskTree(
        root.folder, git, named, habitats(), root.skipped, reads_ignored_stores=request.reads_ignored_stores
    )
    if root.stands_for:  # People link their own instruction files from a repository of dotfiles.
        tree.symlinks -= {link for link in tree.symlinks if os.path.isfile(os.path.join(root.folder, link))}
    return tree
