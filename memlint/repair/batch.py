"""Fixes that can be applied to one state of the tree together."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memlint.model.changes import Append, Change, DropCopy, Fix, Insert, Move, Regenerate, Relocate, Rewrite
from memlint.model.findings import Finding
from memlint.parse.document import Span


class Job(NamedTuple):
    finding: Finding
    fix: Fix
    source: str
    destination: str

    @property
    def moves(self) -> list[Move]:
        return [change for change in self.fix.changes if isinstance(change, Move)]

    @property
    def receivers(self) -> set[str]:
        return {change.to.path for change in self.fix.changes if isinstance(change, Append | Relocate)}

    @property
    def givers(self) -> set[str]:
        """The files that lose text."""
        return {change.path for change in self.fix.changes if isinstance(change, Relocate | DropCopy)} - self.receivers

    @property
    def touched(self) -> set[str]:
        """The files that the job writes, not counting those whose references follow a move."""
        in_place = (change.path for change in self.fix.changes if not isinstance(change, Append | Move))
        return {*in_place, *self.receivers, *(path for move in self.moves for path in move)}

    @property
    def flows(self) -> set[tuple[str, str]]:
        """The pairs of source and destination between which the job moves blocks or files."""
        relocations = (change for change in self.fix.changes if isinstance(change, Relocate))
        return {*((change.path, change.to.path) for change in relocations), *self.moves}

    @property
    def quotations(self) -> set[tuple[str, str]]:
        """The pairs of source and destination between which the job copies words."""
        return {(source, path) for path in (self.touched if self.fix.quotes else ()) for source in self.fix.quotes}


def jobs_of(findings: Iterable[Finding]) -> Iterator[Job]:
    """Findings may share a fix, which is then one job. Files that move for the same reason move independently."""
    seen = set()
    for finding in findings:
        if (fix := finding.fault.fix) is None or id(fix) in seen:
            continue
        seen.add(id(fix))
        for path, part in fix.parts or ((finding.fault.path, fix),):
            yield from _jobs(finding, path, part)


def _jobs(finding: Finding, path: str, fix: Fix) -> Iterator[Job]:
    moves = [change for change in fix.changes if isinstance(change, Move)]
    if len(moves) == len(fix.changes):
        yield from (Job(finding, fix._replace(changes=(move,), doubts=()), *move) for move in moves)
    else:
        places = moves[0] if moves else (path, fix.destination)
        yield Job(finding, fix._replace(doubts=()), *places)
    yield from (Job(finding, fix._replace(changes=(), doubts=(doubt,)), doubt.path, "") for doubt in fix.doubts)


def compatible(jobs: Sequence[Job]) -> list[Job]:
    """The jobs that do not get in each other's way. The others are asked for again on the changed tree."""
    chosen: list[Job] = []
    claims = _Claims()
    receivers: set[str] = set()
    givers: set[str] = set()
    for job in jobs:
        # A file that gives text is written after the one that receives it, so none can do both.
        is_free = receivers.isdisjoint(job.givers) and givers.isdisjoint(job.receivers)
        if is_free and not any(map(claims.is_taken, job.fix.changes)):
            chosen.append(job)
            receivers |= job.receivers
            givers |= job.givers
            for change in job.fix.changes:
                claims.take(change)
    return chosen


class _Claims:
    def __init__(self) -> None:
        self._spans: dict[str, list[Span]] = {}
        """Sorted, so that a new one is compared with its neighbour alone."""
        self._additions: set[object] = set()

    def is_taken(self, change: Change) -> bool:
        if _addition(change) in self._additions:
            return True
        if isinstance(change, Append | Move):
            return False
        spans = self._spans.get(change.path, [])
        before_end = bisect_left(spans, (change.span.end,))
        return before_end > 0 and spans[before_end - 1].overlaps(change.span)

    def take(self, change: Change) -> None:
        if (addition := _addition(change)) is not None:
            self._additions.add(addition)
        if isinstance(change, Insert | Rewrite | Regenerate | Relocate | DropCopy):
            insort(self._spans.setdefault(change.path, []), change.span)


def _addition(change: Change) -> object:
    """Equal for additions of which only one may be made."""
    if isinstance(change, Move):
        return change.destination.casefold()
    if isinstance(change, Insert) and change.text.count("\n") > 1:
        return change.path, change.offset  # Each was worked out with its own heading or table head.
    return change if isinstance(change, Insert | Append) else None
