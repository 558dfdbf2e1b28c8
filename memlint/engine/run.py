"""A request, applied to one root."""

import os
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from memlint.config import load_config
from memlint.engine.compare import affected_stores, excuse, new_findings
from memlint.engine.findings import Finding
from memlint.engine.lint import lint
from memlint.engine.request import Request
from memlint.engine.roots import Root
from memlint.engine.selection import Selection
from memlint.errors import MemlintError, SkippedError
from memlint.layouts.project import Project, Setting
from memlint.layouts.store import Store
from memlint.parse.library import Library
from memlint.parse.quoting import quote
from memlint.tree import paths
from memlint.tree.ages import Ages
from memlint.tree.base import Tree
from memlint.tree.committed import index_tree
from memlint.tree.disk import DiskTree
from memlint.tree.history import History, Log


class Run:
    def __init__(self, request: Request, root: Root, library: Library, prefix: str) -> None:
        self.request = request
        self.root = root
        self.log = Log(root.git, library.cache) if root.git else None
        self.tree = self._open_tree()
        self.bases = self._find_bases()
        for base in self.bases if self.log else ():
            self.tree.assume_ignored_files_exist(self._commit_tree(base).files)
        for named in root.named:
            if (request.rev or request.staged) and self.tree.look_up(named).is_missing:
                raise MemlintError(f"the path `{named}` is not in {request.rev or 'the index'}")
        self.setting = Setting(
            library,
            load_config(self.tree, library, request.config),
            request.today or date.today(),
            root.named,
            request.layout,
            request.cron and os.path.abspath(request.cron),
            prefix,
        )
        self.selection = Selection(self.setting.config, request.select, request.ignore)
        self.project = self.project_of(self.tree)

    def _open_tree(self) -> Tree:
        request, git = self.request, self.root.git
        if git is None and (request.staged or request.rev or request.compares):
            raise MemlintError(f"--staged, --rev and --since need git, and `{self.root.folder}` is in no repository")
        if git and request.rev is not None:
            return self._commit_tree(git.commit(request.rev))
        if git and git.is_bare:
            raise MemlintError("there is no work tree here; name a commit with --rev")
        return index_tree(git) if git and request.staged else DiskTree(self.root.folder, git, self.root.named)

    def _commit_tree(self, commit: str) -> Tree:
        assert self.log
        return self.log.tree(commit)

    def _find_bases(self) -> list[str]:
        git = self.root.git
        if git and self.request.since is not None:
            return [git.merge_base(self.request.since, self.tree.commit or git.commit("HEAD"))]
        return git.parents if git and self.request.since_parents else []

    def project_of(self, tree: Tree, *, is_base: bool = False) -> Project:
        history = History(tree, self.log, () if is_base else self.bases, follow_renames=not is_base)
        ages = None if self.request.since_parents else Ages(tree, self.log, self.setting.today)
        return Project(tree, self.setting, history, ages)

    def is_named(self, path: str) -> bool:
        return any(paths.is_within(path, named) for named in self._named)

    @cached_property
    def _named(self) -> set[str]:
        places = (self.tree.look_up(named) for named in self.root.named)
        return {*self.root.named, *(place.path for place in places if place.is_found)}

    def stores(self, project: Project | None = None) -> list[Store]:
        """Those that the named paths touch."""
        return [
            store
            for store in (project or self.project).stores
            if self.is_named(store.root)
            or any(map(self.is_named, store.members))
            or any(map(store.is_affected_by, self._named))
        ]

    def is_reported(self, finding: Finding) -> bool:
        return self.is_named(finding.fault.path) or self.is_named(finding.store.root)

    @cached_property
    def all_findings(self) -> list[Finding]:
        """Whatever the request compares with."""
        return [finding for finding in lint(self.project, self.selection, self.stores()) if self.is_reported(finding)]

    @cached_property
    def _base_projects(self) -> list[Project]:
        return [self.project_of(self._commit_tree(base), is_base=True) for base in self.bases]

    @cached_property
    def checked_stores(self) -> list[Store]:
        """In a comparison, only those that the change can have affected."""
        stores = self.stores()
        for base in self._base_projects:
            affected = affected_stores(self.project, base)
            stores = [store for store in stores if store in affected]
        return stores

    def findings(self) -> list[Finding]:
        if not self.request.compares:
            return self.all_findings
        found = [
            finding for finding in lint(self.project, self.selection, self.checked_stores) if self.is_reported(finding)
        ]
        for finding in found:
            finding.blocks = not finding.rule.is_advisory
        for base in self._base_projects:
            if not found:
                break
            assert self.log
            renames = self.log.renames_since(base.tree, self.tree)
            old = lint(base, self.selection, self._counterparts(base))
            found = new_findings(found, old, renames)
            excuse(found, base, old, renames)
        return [finding for finding in found if self.has_a_past(finding.fault.path)]

    def _counterparts(self, base: Project) -> list[Store]:
        spared = {(store.layout, store.root) for store in self.project.stores if store not in self.checked_stores}
        return [store for store in base.stores if (store.layout, store.root) not in spared]

    def has_a_past(self, path: str) -> bool:
        """Git keeps no record of an ignored store, so nothing in it can be called new."""
        is_ignored = any(paths.is_within(path, folder) for folder in self.tree.read_though_ignored)
        return not is_ignored or any(named and paths.is_within(path, named) for named in self.root.named)

    def notes(self) -> Iterator[str]:
        """What the run could not see."""
        shown = self.project.shown
        for store in self.checked_stores:
            for path, error in store.unreadable.items():
                if isinstance(error, SkippedError):
                    yield f"skipped {quote(shown(path))}, which {error}"
        for named in self.root.named:
            if named in self.tree.files and self.tree.look_up(named).path not in self.project.store_of:
                why = "leads out of the root" if named in self.tree.symlinks else "is not a memory file"
                yield f"skipped {quote(shown(named))}, which {why}"
        for folder in self.tree.unlistable if isinstance(self.tree, DiskTree) else ():
            yield f"skipped {quote(shown(folder) or '.')}, which cannot be listed"
        if self.root.git and self.root.git.is_shallow and self.checked_stores:
            yield "this clone is shallow, so the rules that read history see less"
