"""Applying fixes to a pending tree until nothing changes. Nothing here writes to the disk."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from memlint.engine.catalogue import rules_for
from memlint.engine.checker import Checker
from memlint.engine.compare import new_findings
from memlint.engine.lint import lint
from memlint.engine.selection import Selection
from memlint.errors import DeclinedError, MemlintError
from memlint.model.changes import SAFE, Change, Move
from memlint.model.findings import Finding
from memlint.model.rule import NOTICE, Step
from memlint.model.store import Project, Store
from memlint.repair.access import Access
from memlint.repair.batch import Job, compatible, jobs_of
from memlint.repair.conservation import check_claim, check_outcome
from memlint.repair.guards import Guards
from memlint.repair.moves import following, move_writes
from memlint.repair.relocation import with_what_they_use
from memlint.repair.writes import Write, net_changes, text_writes
from memlint.tree.pending import PendingTree

MAX_REPEATS = 50
"""A fix that is asked for this often undoes itself, or another does."""


class State(NamedTuple):
    project: Project
    findings: list[Finding]
    guards: Guards


class Plan:
    def __init__(
        self,
        checker: Checker,
        admits: Callable[[Finding], bool],
        *,
        housekeeping: bool,
        unfinished: Sequence[Write] = (),
        reserved: Collection[str] = (),
    ) -> None:
        """`unfinished` is what an interrupted run still had to write. `reserved` files are not written."""
        self.checker = checker
        self.writes = list(unfinished)
        self.done: list[Job] = []
        self.declined: dict[tuple[object, ...], tuple[Job, str]] = {}
        self._repeats: Counter[tuple[object, ...]] = Counter()
        self._admits = admits
        self._housekeeping = housekeeping
        self._reserved = reserved
        self._access = Access(checker.tree)
        self._note_modes(self.writes)
        self._guarding = Selection(checker.config)
        self.state = self._examine(self._after(checker.project, self.writes))
        self._settle()

    def _settle(self) -> None:
        writes_at_last_retry = len(self.writes)
        while max(self._repeats.values(), default=0) <= MAX_REPEATS:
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
        if fix is None or not self.checker.selection.has(finding.rule) or not (self._housekeeping or fix.kind is SAFE):
            return False
        return self.checker.is_reported(finding) and self._admits(finding)

    def _next_jobs(self) -> list[Job]:
        """The jobs that pass the guards, of the first rule that has any."""
        by_rule: dict[tuple[Step, int, str], list[Job]] = {}
        for job in jobs_of(filter(self._is_wanted, self.state.findings)):
            if _key(job) not in self.declined:
                by_rule.setdefault(_order(job.finding), []).append(job)
        for _, jobs in sorted(by_rule.items()):
            if passed := [job for job in jobs if self._passes_guards(job)]:
                return compatible(passed)
        return []

    def _passes_guards(self, job: Job) -> bool:
        try:
            self.state.guards.check(job)
        except DeclinedError as error:
            self.declined[_key(job)] = (job, str(error))
            return False
        return True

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
                self._note_modes(writes)
                self.done += jobs
                self._repeats.update(map(_key, jobs))
                return

    def _attempt(self, jobs: list[Job]) -> tuple[list[Write], State]:
        writes, project = self._edit_text(jobs)
        if moves := {move.source: move.destination for job in jobs for move in job.moves}:
            moving, project = self._move_files(project, moves)
            writes += moving
        if not writes:
            raise DeclinedError("it would change nothing")
        for write in writes:
            self.state.guards.check_writable(write.path)
        state = self._examine(project)
        for finding in new_findings(_serious(state.findings), _serious(self.state.findings), moves):
            raise DeclinedError(f"it would introduce {finding.rule.id}: {finding.message}")
        return self._as_private_as_their_sources(writes, jobs), state

    def _edit_text(self, jobs: list[Job]) -> tuple[list[Write], Project]:
        by_store: dict[Store, list[Change]] = {}
        for job in jobs:
            by_store.setdefault(job.finding.store, []).extend(c for c in job.fix.changes if not isinstance(c, Move))
        changes = [change for store, own in by_store.items() for change in with_what_they_use(store, own)]
        before, document = self.state.project, jobs[0].finding.document
        writes = text_writes(before, changes, document.line_ending if document else "\n")
        after = self._after(before, writes) if writes else before
        check_outcome(before, after, changes, [write.path for write in writes])
        return writes, after

    def _move_files(self, before: Project, moves: dict[str, str]) -> tuple[list[Write], Project]:
        found = following(before, moves, self.state.guards.can_write)
        for store, rewrite in found:
            check_claim(store, rewrite)
        rewrites = [rewrite for _, rewrite in found]
        writes = move_writes(before, moves, rewrites)
        after = self._after(before, writes)
        check_outcome(before, after, [*rewrites, *(Move(*move) for move in moves.items())], [w.path for w in writes])
        return writes, after

    def _as_private_as_their_sources(self, writes: list[Write], jobs: list[Job]) -> list[Write]:
        sources: dict[str, set[str]] = {}
        for source, destination in (pair for job in jobs for pair in job.flows | job.quotations):
            sources.setdefault(destination, set()).add(source)
        return [
            write._replace(
                mode_from=min(sources[write.path]), mode=self._access.mode_for(write.path, sources[write.path])
            )
            if write.before is None and write.path in sources
            else write
            for write in writes
        ]

    def _note_modes(self, writes: Sequence[Write]) -> None:
        for write in writes:
            if write.before is None:
                self._access.plan_file(write.path, write.mode)

    def _after(self, project: Project, writes: Sequence[Write]) -> Project:
        return self.checker.project_of(PendingTree.over(project.tree, {write.path: write.after for write in writes}))

    def _examine(self, project: Project) -> State:
        # Whatever is selected, no fix may introduce a fault that the project's config asks about.
        selection = self.checker.selection
        findings = lint(project, selection, project.stores, lambda r: selection.has(r) or self._guarding.reports(r))
        return State(project, findings, Guards(project, self._access, self._reserved))

    @property
    def net_writes(self) -> list[Write]:
        return net_changes(self.writes)

    @cached_property
    def remaining(self) -> list[Finding]:
        """What a check would find afterwards."""
        project = self.state.project
        return [
            f
            for f in lint(project, self.checker.selection, self.checker.stores(project))
            if self.checker.is_reported(f)
        ]


def _order(finding: Finding) -> tuple[Step, int, str]:
    """Within a step, the general rules come first."""
    return finding.rule.step, _positions(finding.store.layout)[finding.rule.id], finding.rule.id


@cache
def _positions(layout: str) -> dict[str, int]:
    return {rule.id: number for number, rule in enumerate(rules_for(layout))}


def _key(job: Job) -> tuple[object, ...]:
    return *job.finding.identity, job.finding.occurrence, job.source, job.fix.doubts


def _serious(findings: Sequence[Finding]) -> list[Finding]:
    """A drawing that a move outdates, in a file that cannot be written, does not stop the move."""
    return [finding for finding in findings if finding.severity is not NOTICE and finding.rule.step is not Step.REDRAW]
