"""A request, applied to the tree of one root."""

import os
from collections.abc import Collection, Iterator
from functools import cached_property

from memlint.config import Config, load_config
from memlint.engine.compare import bears_on, mark_non_blocking, new_findings
from memlint.engine.discovery import Discovery
from memlint.engine.folding import feeds_a_fold, folded
from memlint.engine.lint import lint
from memlint.engine.selection import Selection
from memlint.errors import MemlintError, SkippedError
from memlint.model.codebase import Codebase
from memlint.model.findings import Finding
from memlint.model.request import Request, Root
from memlint.model.rule import NOTICE, Blocks, Rule
from memlint.model.store import Project, Store
from memlint.parse.document import MARKDOWN_SUFFIXES
from memlint.parse.library import Documents, Library
from memlint.parse.quoting import quote, quote_all
from memlint.systems import SUFFIXES
from memlint.tree import paths
from memlint.tree.ages import Ages
from memlint.tree.base import Presence, Tree
from memlint.tree.disk import DiskTree
from memlint.tree.git import needs_missing_git
from memlint.tree.log import Log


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
        self.project.bases = self._base_projects()

    def _find_bases(self) -> list[Tree]:
        """The commits to compare with."""
        if self.log is None or not self.request.compares:
            return []
        git, since = self.log.git, self.request.since
        commits = git.parents if since is None else [git.merge_base(since, self.tree.commit or git.commit("HEAD"))]
        return [self.log.tree(commit) for commit in commits]

    def project_of(self, tree: Tree, *, is_base: bool = False, described: Project | None = None) -> Project:
        if self.described:
            codebase = (described or self.described.project).codebase
        else:
            tips = [self.tree.commit] if self.tree.commit else self.log.git.parents if self.log else []
            codebase = Codebase(tree, self.log, () if is_base else self.bases, tips)
        ages = None if self.request.since_parents else Ages(tree, self.log, self.request.today)
        documents, suffixes = Documents(tree, self.library), (*MARKDOWN_SUFFIXES, *SUFFIXES)
        return Project(
            tree, self.root, self.request, self.config, documents, codebase, ages, suffixes, Discovery(), (), is_base
        )

    def _base_projects(self) -> list[Project]:
        if self.described:  # The notes stay as they are, and the code around them changes.
            return [self.project_of(self.tree, is_base=True, described=base) for base in self.described.project.bases]
        return [self.project_of(base, is_base=True) for base in self.bases]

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
            or any(map(store.covers, self._named))
        ]

    def is_reported(self, finding: Finding) -> bool:
        return self.is_named(finding.fault.path) or self.is_named(finding.store.root)

    def runs(self, rule: Rule) -> bool:
        return self.selection.reports(rule) or feeds_a_fold(self.selection, rule)

    @cached_property
    def all_findings(self) -> list[Finding]:
        """Every single finding in the tree, also those that the base of a comparison has."""
        return self._findings_in(self._project_without_bases() if self.project.bases else self.project)

    def _project_without_bases(self) -> Project:
        project = self.project_of(self.tree)
        codebase = project.codebase
        project.codebase = Codebase(codebase.tree, codebase.history.log, (), codebase.history.tips)
        return project

    def _findings_in(self, project: Project) -> list[Finding]:
        return list(filter(self.is_reported, lint(project, self.selection, self.stores(project), self.runs)))

    def findings(self) -> list[Finding]:
        """What to tell: in a comparison only what is new, and for a note that is mostly gone one finding."""
        return folded(self.unfolded_findings(), self.selection)

    def unfolded_findings(self) -> list[Finding]:
        return self._new_findings() if self.request.compares else self.all_findings

    def _new_findings(self) -> list[Finding]:
        found = [one for one in self._findings_in(self.project) if not (one.rule.is_advice and one.severity is NOTICE)]
        for finding in found:
            finding.is_caused = finding.rule.blocks is not Blocks.NEVER
        for base in self.project.bases:
            if not found:
                break
            renames = self.log.renames_since(base.tree, self.tree) if self.log and not self.described else {}
            old = self._older_findings(base, {finding.rule.id: finding.rule for finding in found}.values())
            found = new_findings(found, old, renames)
            mark_non_blocking(found, base, old, renames)
        return [finding for finding in found if self.is_comparable(finding.fault.path)]

    def _older_findings(self, base: Project, found: Collection[Rule]) -> list[Finding]:
        """The base's findings, as far as they can tell whether those of some rules are new."""
        spared = {store.key for store in self.project.stores} - {store.key for store in self.stores()}
        stores = [store for store in base.stores if store.key not in spared]
        return lint(base, self.selection, stores, lambda rule: self.runs(rule) and bears_on(found, rule))

    def is_comparable(self, path: str) -> bool:
        """False for a file of a store that git ignores: no earlier version tells what is new in it."""
        is_ignored = self.tree.is_read_though_ignored(path)
        return not is_ignored or any(named and paths.is_within(path, named) for named in self.root.named)

    def notes(self) -> Iterator[str]:
        """What the run could not see."""
        shown, stores = self.project.shown, self.stores()
        for store in stores:
            for path, error in store.unreadable.items():
                if isinstance(error, SkippedError):
                    yield f"skipped {quote(shown(path))}, which {error}"
        if self.root.is_home and not self.described and stores:
            where = quote(os.path.basename(os.path.dirname(self.root.folder)), 200)
            skipped = "its paths, commands and names were not checked"
            yield f"found no project for {where}, so {skipped}; --project DIR names it"
        for named in self.root.named:
            if named in self.tree.files and self.tree.look_up(named).path not in self.project.store_of:
                why = "leads out of the root" if named in self.tree.symlinks else "is not a memory file"
                yield f"skipped {quote(shown(named))}, which {why}"
        if isinstance(self.tree, DiskTree):
            yield from self._notes_on_listing(self.tree)
        if stores and (sources := self.project.codebase.sources) and not sources.is_complete:
            yield "a part of the code is not in this clone, so the names in notes were not checked"
        yield from sorted(self.project.gaps)
        for folder, _ in self.config.stores:
            if (place := self.tree.locate(folder)).is_missing:
                hint = f"; the folder is spelled {quote(place.path)}" if place.presence is Presence.OTHER_CASE else ""
                yield f"{self.config.source} names the store {quote(folder)}, which does not exist{hint}"
        if self.log and self.log.failures and not self.log.git.is_shallow:
            lack = "this clone is partial" if self.log.git.is_partial else "git cannot read all of this clone"
            yield f"{lack}, so the rules that read history see less"
        if self.root.git and self.root.git.is_shallow and stores:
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
