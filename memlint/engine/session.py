"""One run of memlint: its projects, and what is found in them."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Self

from memlint.cache import Cache
from memlint.engine.findings import Finding, in_order
from memlint.engine.request import Request
from memlint.engine.roots import Root, find_roots
from memlint.engine.run import Run
from memlint.errors import MemlintError
from memlint.layouts.store import Store
from memlint.parse.library import Library, Progress
from memlint.tree import paths
from memlint.tree.disk import DiskTree
from memlint.tree.git import Git


class Session:
    def __init__(self, request: Request, progress: Progress | None = None) -> None:
        self.request = request
        self.library = Library(Cache(enabled=request.use_cache), progress)
        if request.cron and not os.path.isfile(request.cron):
            raise MemlintError(f"the cron file `{request.cron}` does not exist")
        reads_disk = not (request.rev or request.staged)
        self._roots = find_roots(request.paths or [request.folder], must_exist=reads_disk)
        if not request.paths and not request.layout:  # Without a path, all of the root is meant.
            self._roots = [root._replace(named=[""]) for root in self._roots]
        self.top = os.path.commonpath([root.folder for root in self._roots])
        """The folder that reported paths start from."""

    @cached_property
    def runs(self) -> list[Run]:
        prefixes = (paths.join("", PurePath(root.folder).relative_to(self.top).as_posix()) for root in self._roots)
        runs = [
            Run(self.request, root, self.library, prefix) for root, prefix in zip(self._roots, prefixes, strict=True)
        ]
        return runs + [inner for run in runs if run.root.git is None for inner in self._checkouts_in(run)]

    def _checkouts_in(self, outer: Run) -> Iterator[Run]:
        """Outside git, each checkout is a root of its own."""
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
            self._roots.append(Root(folder, git, [""]))
            beside = paths.join(paths.parent(checkout), "cron/jobs.json")
            has_jobs_beside = outer.tree.look_up(beside).path == beside and beside in outer.tree.files
            cron = self.request.cron or (os.path.join(outer.root.folder, beside) if has_jobs_beside else None)
            request = self.request._replace(cron=cron, layout=None)
            yield Run(request, self._roots[-1], self.library, outer.project.shown(checkout))

    def findings(self) -> list[Finding]:
        return in_order(finding for run in self.runs for finding in run.findings())

    def all_findings(self) -> list[Finding]:
        return in_order(finding for run in self.runs for finding in run.all_findings)

    def stores(self) -> list[Store]:
        return [store for run in self.runs for store in run.stores()]

    def notes(self) -> Sequence[str]:
        return list(dict.fromkeys(note for run in self.runs for note in run.notes()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        for root in self._roots:
            if root.git:
                root.git.close()
        if error_type is None:
            self.library.save()
