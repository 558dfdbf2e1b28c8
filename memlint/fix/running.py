"""Carrying out a fix in each root of a run, and taking it back."""

import time
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from typing import NamedTuple

from memlint.engine.findings import Finding
from memlint.engine.run import Run
from memlint.engine.session import Session
from memlint.fix.plan import Plan
from memlint.fix.writer import Writer
from memlint.fix.writes import Write
from memlint.parse.quoting import count


class Outcome(NamedTuple):
    plans: list[Plan]
    notes: list[str]
    """What became of interrupted jobs."""


def fix_all(
    session: Session, *, housekeeping: bool, dry_run: bool, only: Callable[[Finding], bool] | None = None
) -> Outcome:
    """With `only`, as at a commit, the run fixes those findings and finishes no interrupted job."""
    started, outcome = time.time_ns(), Outcome([], [])
    for run in session.runs:
        writer = Writer(run.root.folder, run.root.git)
        request = _narrowing(run, housekeeping)
        with nullcontext() if dry_run else writer.locked():
            records = writer.interrupted()
            taken = [r for r in records if not r.left or (not only and request in (None, r.journal.request))]
            waiting = [record for record in records if record not in taken]
            unfinished = [write for record in taken for write in record.left]
            reserved = {write.path for record in waiting for write in record.journal.writes}
            if unfinished:
                outcome.notes.append(
                    f"an interrupted run left {count(len(unfinished), 'write')}, which this one takes up"
                )
            if any(record.done is None for record in taken):
                outcome.notes.append("an interrupted job is dropped, since its files changed; text may stand twice")
            if waiting:
                outcome.notes.append("an interrupted job waits; a plain `memlint fix` finishes it")
            plan = Plan(
                run, only or (lambda _: True), housekeeping=housekeeping, unfinished=unfinished, reserved=reserved
            )
            if not dry_run:
                writer.commit(plan.writes, started, request, taken)
        outcome.plans.append(plan)
    return outcome


def _narrowing(run: Run, housekeeping: bool) -> dict[str, object] | None:
    """None for a run over everything."""
    request = run.request
    if run.root.named == [""] and request.select is None and not request.ignore:
        return None
    return {
        "paths": sorted(run.root.named),
        "rules": sorted(rule.id for rule in (*run.selection.rules, *run.selection.chores)),
        "housekeeping": housekeeping,
    }


def undo_last(session: Session) -> list[tuple[Run, Write]]:
    """The changes that were taken back. All roots are checked before any is touched."""
    writers = [(run, Writer(run.root.folder, run.root.git)) for run in session.runs]
    with ExitStack() as locks:
        for _, writer in writers:
            locks.enter_context(writer.locked())
        found = [(run, writer, record) for run, writer in writers if (record := writer.last_run())]
        newest = max((record.journal.run for _, _, record in found), default=0)
        found = [entry for entry in found if entry[2].journal.run == newest]
        for _, writer, record in found:
            writer.check_undoable(record)
        return [(run, write) for run, writer, record in found for write in writer.undo(record)]
