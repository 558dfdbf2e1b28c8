"""Applying fixes to a pending tree until nothing changes. Nothing here touches the disk."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from memlint.engine.compare import new_findings
from memlint.engine.findings import Finding
from memlint.engine.lint import lint
from memlint.engine.run import Run
from memlint.engine.selection import Selection
from memlint.errors import MemlintError
from memlint.fix.batch import Job, compatible, jobs_of, text_writes
from memlint.fix.moves import move_writes
from memlint.fix.writer import is_read_only
from memlint.fix.writes import DeclinedError, Write
from memlint.layouts.project import Project
from memlint.parse.quoting import quote
from memlint.rules import CHORES, RULES
from memlint.rules.base import NOTICE, SAFE, Append, Step
from memlint.rules.integrity import conflicts
from memlint.tree import paths
from memlint.tree.base import Presence
from memlint.tree.pending import PendingTree

MAX_BATCHES = 5000


class State(NamedTuple):
    tree: PendingTree
    project: Project
    findings: list[Finding]


class Plan:
    def __init__(
        self, run: Run, unfinished: Sequence[Write], admits: Callable[[Finding], bool], *, housekeeping: bool
    ) -> None:
        """`unfinished` is what an interrupted run still had to write."""
        self.run = run
        self.writes = list(unfinished)
        self.done: list[Job] = []
        self.declined: dict[tuple[object, ...], tuple[Job, str]] = {}
        self._admits = admits
        self._housekeeping = housekeeping
        selected = {rule.id for rule in (*run.selection.rules, *run.selection.chores)}
        self._order = {id: number for number, id in enumerate(_in_order_of_fixing()) if id in selected}
        # Whatever is selected, no fix may introduce a fault that the project's config asks about.
        guarding = {rule.id for rule in Selection(run.setting.config).rules}
        self._rules = [rule for id, rule in (RULES | CHORES).items() if id in selected | guarding]
        self.state = self._examine(self._after(PendingTree(run.tree, {}), self.writes))
        self._settle()

    def _settle(self) -> None:
        writes_at_last_retry = len(self.writes)
        for _ in range(MAX_BATCHES):
            if jobs := self._next_jobs():
                self._apply_as_many_as_possible(jobs)
            elif self.declined and len(self.writes) > writes_at_last_retry:
                # What was in the way may be gone by now, and a second run must find nothing left to do.
                writes_at_last_retry = len(self.writes)
                self.declined.clear()
            else:
                return
        raise MemlintError("the fixes do not settle, so nothing was written; this is a bug in memlint")

    def _is_wanted(self, finding: Finding) -> bool:
        fix = finding.fault.fix
        if fix is None or finding.rule.id not in self._order or not (self._housekeeping or fix.kind is SAFE):
            return False
        return self.run.is_reported(finding) and self._admits(finding)

    def _next_jobs(self) -> list[Job]:
        """Those of the first rule that has any."""
        wanted = (job for finding in self.state.findings if self._is_wanted(finding) for job in jobs_of(finding))
        jobs = [job for job in wanted if _key(job) not in self.declined]
        first = min((self._order[job.finding.rule.id] for job in jobs), default=None)
        return compatible(self.state.project, [job for job in jobs if self._order[job.finding.rule.id] == first])

    def _apply_as_many_as_possible(self, jobs: list[Job]) -> None:
        """Halving the batch finds the job that cannot be applied."""
        while True:
            try:
                writes, self.state = self._attempt(jobs)
            except DeclinedError as error:
                if len(jobs) == 1:
                    self.declined[_key(jobs[0])] = (jobs[0], str(error))
                    return
                jobs = jobs[: len(jobs) // 2]
            else:
                self.writes += writes
                self.done += jobs
                return

    def _attempt(self, jobs: list[Job]) -> tuple[list[Write], State]:
        for job in jobs:
            self._check_new_files(job)
        writes = text_writes(self.state.project, jobs)
        tree = self._after(self.state.tree, writes)
        if moves := {move.source: move.destination for job in jobs for move in job.moves}:
            writes += (moving := move_writes(self.run.project_of(tree), moves))
            tree = self._after(tree, moving)
        if not writes:
            raise DeclinedError("it would change nothing")
        for write in writes:
            self._check_writable(write.path)
        state = self._examine(tree)
        for finding in new_findings(_serious(state.findings), _serious(self.state.findings), moves):
            if not (finding.rule.step is Step.REDRAW and self._is_wanted(finding)):
                raise DeclinedError(f"it would introduce {finding.rule.id}: {finding.message}")
            self._check_writable(finding.fault.path)  # A later step redraws the tree that this one outdates.
        return writes, state

    def _check_new_files(self, job: Job) -> None:
        """Their names come from memory text, which must not lead a write out of the store."""
        tree, store = self.state.tree, job.finding.store
        appends = (change.path for change in job.fix.changes if isinstance(change, Append))
        for path in (*appends, *(move.destination for move in job.moves)):
            place = tree.locate(path)
            if place.presence is Presence.UNKNOWN:
                raise DeclinedError(f"{quote(path)} is ignored by git or outside the root")
            if place.path != path or not (
                path in store.members or paths.is_within(path, store.root) or store.is_affected_by(path)
            ):
                raise DeclinedError(f"{quote(path)} leads to {quote(place.path)}")
            if path in tree.folders or any(folder in tree.files for folder in paths.ancestors(path)):
                raise DeclinedError(f"the name {quote(path)} is taken")

    def _check_writable(self, path: str) -> None:
        project = self.state.project
        document = project.document(path)
        if document and conflicts(document):
            raise DeclinedError(f"{quote(path)} has conflict markers")
        if project.is_excluded(path):
            raise DeclinedError(f"{quote(path)} is excluded")
        if is_read_only(project.tree.root, path):
            raise DeclinedError(f"{quote(path)} is read-only")

    def _after(self, tree: PendingTree, writes: Sequence[Write]) -> PendingTree:
        return tree.changed({write.path: write.after for write in writes})

    def _examine(self, tree: PendingTree) -> State:
        project = self.run.project_of(tree)
        return State(tree, project, lint(project, self.run.selection, project.stores, self._rules))

    @cached_property
    def remaining(self) -> list[Finding]:
        """What a check would find afterwards."""
        project = self.state.project
        return [f for f in lint(project, self.run.selection, self.run.stores(project)) if self.run.is_reported(f)]


def _in_order_of_fixing() -> list[str]:
    return [rule.id for rule in sorted((RULES | CHORES).values(), key=lambda rule: rule.step)]


def _key(job: Job) -> tuple[object, ...]:
    return *job.finding.identity, job.finding.occurrence, job.source


def _serious(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity is not NOTICE]
