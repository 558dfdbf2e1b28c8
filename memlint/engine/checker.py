"""A request, applied to the tree of one root."""

import os
from collections.abc import Collection, Iterator
from functools import cached_property

from memlint.config import Config, load_config
from memlint.engine.compare import bears_on, mark_non_blocking, new_findings
from memlint.engine.discovery import Discovery
from memlint.engine.lint import lint
from memlint.engine.reach import within_reach
from memlint.engine.recall import Recall
from memlint.engine.selection import Selection
from memlint.errors import MemlintError, SkippedError
from memlint.model.codebase import Codebase
from memlint.model.findings import Finding
from memlint.model.project import Project
from memlint.model.request import Request, Root
from memlint.model.rule import Blocks, Rule
from memlint.model.store import Store
from memlint.parse.library import Documents, Library
from memlint.parse.quoting import quote, quote_all
from memlint.tree import paths
from memlint.tree.ages import Ages
from memlint.tree.base import Presence, Tree
from memlint.tree.disk import DiskTree
from memlint.tree.git import needs_missing_git
from memlint.tree.history import Log
from memlint.tree.pending import PendingTree


class Checker:
    def __init__(
        self,
        request: Request,
        root: Root,
        tree: Tree,
        log: Log | None,
        library: Library,
        described: "Checker | None" = None,
    ) -> None:
        """`described` is that of the project which the notes are about, if it is not their own root."""
        self.described = described
        self.request, self.root, self.tree, self.log, self.library = request, root, tree, log, library
        self.bases = self._find_bases()
        for base in self.bases:
            tree.assume_ignored_files_exist(base.files)
        for named in root.named:
            if (request.rev or request.staged) and tree.look_up(named).is_missing:
                raise MemlintError(f"the path `{named}` is not in {request.rev or 'the index'}")
        self.config: Config = (
            described.config.for_notes_elsewhere() if described else load_config(tree, library, request.config)
        )
        self.selection = Selection(self.config, request.select, request.ignore)
        self.project = self.project_of(tree)

    def _find_bases(self) -> list[Tree]:
        """The commits to compare with."""
        if self.log is None or not self.request.compares:
            return []
        git, since = self.log.git, self.request.since
        commits = git.parents if since is None else [git.merge_base(since, self.tree.commit or git.commit("HEAD"))]
        return [self.log.tree(commit) for commit in commits]

    def project_of(self, tree: Tree, *, is_base: bool = False, described: Project | None = None) -> Project:
        codebase = Codebase(tree, self.log, () if is_base else self.bases, is_base=is_base)
        if self.described:
            codebase = (described or self.described.project).codebase.described_from(tree)
        ages = None if self.request.since_parents else Ages(tree, self.log, self.request.today)
        return Project(
            tree, self.root, self.request, self.config, Documents(tree, self.library), codebase, ages, Discovery()
        )

    def is_named(self, path: str) -> bool:
        return any(paths.is_within(path, named) for named in self._named)

    @cached_property
    def _named(self) -> set[str]:
        places = (self.tree.look_up(named) for named in self.root.named)
        return {*self.root.named, *(place.path for place in places if place.is_found)}

    def stores(self, project: Project | None = None) -> list[Store]:
        """The stores that the named paths touch."""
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
        """Every finding in the tree, also those that the base of a comparison has."""
        found = lint(self.project, self.selection, self.stores(), recall=self._recall())
        return [finding for finding in found if self.is_reported(finding)]

    def _recall(self) -> Recall | None:
        """None where the rules have evidence that git does not cover."""
        if self.described or self.request.compares or self.request.options or isinstance(self.tree, PendingTree):
            return None
        if self.log and not self.log.git.is_shallow and self.library.cache.enabled and self.project.stores:
            return Recall(self.project, self.log)
        return None

    @cached_property
    def _base_projects(self) -> list[Project]:
        if self.described:  # The notes stay as they are, and the code around them changes.
            return [self.project_of(self.tree, is_base=True, described=base) for base in self.described._base_projects]
        projects = [self.project_of(base, is_base=True) for base in self.bases]
        for base in projects:
            if base.listing.is_like(self.project.listing):  # What was worked out from the names serves both.
                base.listing, base.finder = self.project.listing, Discovery.for_files_of(self.project)
        return projects

    @cached_property
    def checked_stores(self) -> list[Store]:
        """The stores to lint. A comparison leaves out those that the change cannot have affected."""
        stores = self.stores()
        for base in () if self.described else self._base_projects:
            stores = within_reach(stores, self.project, base)
        return stores

    def findings(self) -> list[Finding]:
        if not self.request.compares:
            return self.all_findings
        found = [
            finding for finding in lint(self.project, self.selection, self.checked_stores) if self.is_reported(finding)
        ]
        for finding in found:
            finding.is_caused = finding.rule.blocks is not Blocks.NEVER
        for base in self._base_projects:
            if not found:
                break
            renames = self.log.renames_since(base.tree, self.tree) if self.log and not self.described else {}
            old = self._findings_in(base, {finding.rule.id: finding.rule for finding in found}.values())
            found = new_findings(found, old, renames)
            mark_non_blocking(found, base, old, renames)
        return [finding for finding in found if self.is_comparable(finding.fault.path)]

    def _findings_in(self, base: Project, found: Collection[Rule]) -> list[Finding]:
        def runs(rule: Rule) -> bool:
            return self.selection.reports(rule) and bears_on(found, rule)

        return lint(base, self.selection, self._counterparts(base), runs)

    def _counterparts(self, base: Project) -> list[Store]:
        """The base's stores, left out or narrowed as the present ones are."""
        checked = {(store.layout, store.root): store.focus for store in self.checked_stores}
        spared = {(store.layout, store.root) for store in self.project.stores} - checked.keys()
        kept = ((s, checked.get((s.layout, s.root))) for s in base.stores if (s.layout, s.root) not in spared)
        return [store if focus is None else store.narrowed(focus) for store, focus in kept]

    def is_comparable(self, path: str) -> bool:
        """False for a file of a store that git ignores: no earlier version tells what is new in it."""
        is_ignored = self.tree.is_read_though_ignored(path)
        return not is_ignored or any(named and paths.is_within(path, named) for named in self.root.named)

    @property
    def has_files_outside_git(self) -> bool:
        return self.root.git is None or bool(self.tree.read_though_ignored)

    def notes(self) -> Iterator[str]:
        """What the run could not see."""
        shown = self.project.shown
        for store in self.checked_stores:
            for path, error in store.unreadable.items():
                if isinstance(error, SkippedError):
                    yield f"skipped {quote(shown(path))}, which {error}"
        if self.root.is_home and not self.described and self.checked_stores:
            where = quote(os.path.basename(os.path.dirname(self.root.folder)), 200)
            skipped = "its paths, commands and names were not checked"
            yield f"found no project for {where}, so {skipped}; --project DIR names it"
        for named in self.root.named:
            if named in self.tree.files and self.tree.look_up(named).path not in self.project.store_of:
                why = "leads out of the root" if named in self.tree.symlinks else "is not a memory file"
                yield f"skipped {quote(shown(named))}, which {why}"
        if isinstance(self.tree, DiskTree):
            yield from self._notes_on_listing(self.tree)
        if self.checked_stores and (sources := self.project.codebase.sources) and not sources.is_complete:
            yield "a part of the code is not in this clone, so the names in notes were not checked"
        yield from sorted(self.project.gaps)
        for folder, _ in self.config.stores:
            if (place := self.tree.locate(folder)).is_missing:
                hint = f"; the folder is spelled {quote(place.path)}" if place.presence is Presence.OTHER_CASE else ""
                yield f"{self.config.source} names the store {quote(folder)}, which does not exist{hint}"
        if self.log and self.log.failures and not self.log.git.is_shallow:
            lack = "this clone is partial" if self.log.git.is_partial else "git cannot read all of this clone"
            yield f"{lack}, so the rules that read history see less"
        if self.root.git and self.root.git.is_shallow and self.checked_stores:
            yield "this clone is shallow, so the rules that read history see less"

    def _notes_on_listing(self, disk: DiskTree) -> Iterator[str]:
        shown = self.project.shown
        for folder in disk.unlistable:
            yield f"skipped {quote(shown(folder) or '.')}, which cannot be listed"
        for link in sorted(disk.read_though_ignored & disk.symlinks - set(self.root.named)):
            if self.is_named(link) and disk.look_up(link).presence is Presence.UNKNOWN:
                yield f"skipped {quote(shown(link))}, which leads out of the root"
        if left_out := sorted(map(shown, filter(self.is_named, disk.left_out))):
            yield f"left out {quote_all(left_out)}, which git ignores; a plain `memlint check` reads such memory"
        if self.root.git is None and not self.root.is_private:
            if needs_missing_git(disk.root):
                yield "`git` is not on the PATH, so this repository was read as a plain folder, without its history"
            for checkout in sorted(filter(self.is_named, disk.checkouts)):
                if needs_missing_git(os.path.join(disk.root, checkout)):
                    yield f"skipped the repository {quote(shown(checkout))}, because `git` is not on the PATH"
