"""Carrying out a fix in each root of a run, and taking it back."""

import time
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from typing import NamedTuple

from memlint.engine.checker import Checker
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.model.findings import Finding
from memlint.parse.quoting import count
from memlint.repair.plan import Plan
from memlint.repair.writer import Writer
from memlint.repair.writes import Write


class Outcome(NamedTuple):
    plans: list[Plan]
    notes: list[str]
    """What became of interrupted jobs."""


def fix_all(
    session: Session, *, housekeeping: bool, dry_run: bool, only: Callable[[Finding], bool] | None = None
) -> Outcome:
    """Plan and write the fixes of every root. With `only`, fix just those findings and finish no interrupted job."""
    started, outcome = time.time_ns(), Outcome([], [])
    for checker in session.checkers:
        writer = Writer(checker.root.folder, checker.root.git)
        request = _narrowing(checker, housekeeping)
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
                checker, only or (lambda _: True), housekeeping=housekeeping, unfinished=unfinished, reserved=reserved
            )
            if not dry_run:
                writer.commit(plan.writes, started, request, taken)
        outcome.plans.append(plan)
    return outcome


def _narrowing(checker: Checker, housekeeping: bool) -> dict[str, object] | None:
    """What limits this run, for the journal. None for a run over everything."""
    request = checker.request
    if checker.root.named == [""] and request.select is None and not request.ignore:
        return None
    return {
        "paths": sorted(checker.root.named),
        "rules": [request.select and sorted(request.select), sorted(request.ignore)],
        "housekeeping": housekeeping,
    }


def undo_last(session: Session) -> list[tuple[Checker, Write]]:
    """The changes that were taken back. All roots are checked before any is touched."""
    writers = [(checker, Writer(checker.root.folder, checker.root.git)) for checker in session.checkers]
    with ExitStack() as locks:
        for _, writer in writers:
            locks.enter_context(writer.locked())
            writer.cancel_unstarted()
        found = [(checker, writer, record) for checker, writer in writers if (record := writer.last_run())]
        newest = max((record.journal.run for _, _, record in found), default=0)
        if not session.request.home and any(
            Writer(home.folder, None).last_run_time() >= max(newest, 1) for home in session.homes
        ):
            raise MemlintError("the last fix changed memory in your home folder; add --home to take it back")
        found = [entry for entry in found if entry[2].journal.run == newest]
        for _, writer, record in found:
            writer.check_undoable(record)
        return [(checker, write) for checker, writer, record in found for write in writer.undo(record)]
