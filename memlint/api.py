"""The Python interface. The command line gets its verdicts, its JSON and its list of changes here too."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING, Any

from memlint import results
from memlint.engine.session import Session
from memlint.errors import MemlintError, describe_os_error
from memlint.model.findings import Finding
from memlint.model.request import Request
from memlint.model.rule import Severity
from memlint.output.machine import finding_record, store_record
from memlint.systems import OPTIONS, SYSTEMS

if TYPE_CHECKING:
    from memlint.repair.batch import Job
    from memlint.repair.running import Outcome

Location = str | os.PathLike[str]


def check(
    paths: Location | Iterable[Location] = (),
    *,
    since: str | None = None,
    select: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    today: date | str | None = None,
    staged: bool = False,
    rev: str | None = None,
    fail_on: str | None = None,
    layout: str | None = None,
    config: Location | None = None,
    cache: bool = True,
    home: bool = False,
    project: Location | None = None,
    **options: Location,
) -> results.CheckResult:
    """What `memlint check` finds. The arguments are its options, and `options` those of one memory system."""
    if fail_on not in (None, "never", *Severity):
        raise MemlintError(f"fail_on must be error, warning, notice or never, not `{fail_on}`")
    if staged and rev is not None:
        raise MemlintError("staged and rev cannot be given together")
    request = _request(paths, select, ignore, today, layout, config, cache, options)
    with _session(request._replace(since=since, staged=staged, rev=rev), home, project) as session:
        return check_result(session, session.findings(), fail_on)


def fix(
    paths: Location | Iterable[Location] = (),
    *,
    housekeeping: bool = False,
    dry_run: bool = False,
    select: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    today: date | str | None = None,
    layout: str | None = None,
    config: Location | None = None,
    cache: bool = True,
    home: bool = False,
    project: Location | None = None,
    **options: Location,
) -> results.FixResult:
    """Do what `memlint fix` does, and return the changes. A dry run writes nothing."""
    from memlint.repair.running import fix_all

    with _session(_request(paths, select, ignore, today, layout, config, cache, options), home, project) as session:
        return fix_result(fix_all(session, housekeeping=housekeeping, dry_run=dry_run))


def undo(paths: Location | Iterable[Location] = (), *, home: bool = False) -> tuple[str, ...]:
    """Take back the last fix that changed something, and return the files that this restores or removes."""
    from memlint.repair.running import undo_last

    with _session(_request(paths, None, None, None, None, None, True, {}), home) as session:
        return tuple(checker.project.shown(write.path) for checker, write in undo_last(session))


def _request(
    paths: Any, select: Any, ignore: Any, today: Any, layout: str | None, config: Any, cache: bool, options: Any
) -> Request:
    if unknown := options.keys() - {option.name for option in OPTIONS if not option.is_for_reports}:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if layout is not None and layout not in SYSTEMS:
        raise MemlintError(f"unknown layout `{layout}`; the layouts are {', '.join(SYSTEMS)}")
    try:
        day = (
            date.fromisoformat(today)
            if isinstance(today, str)
            else date.fromordinal((today or date.today()).toordinal())
        )
    except ValueError:
        raise MemlintError(f"`{today}` is not a date of the form YYYY-MM-DD") from None
    return Request(
        day,
        _strings(paths),
        None if select is None else _strings(select),
        _strings(ignore or ()),
        layout=layout,
        config=config and os.fspath(config),
        use_cache=cache,
        options={name: os.fspath(value) for name, value in options.items()},
    )


def _strings(values: Location | Iterable[Location]) -> list[str]:
    return [os.fspath(value) for value in ([values] if isinstance(values, str | os.PathLike) else values)]


@contextmanager
def _session(request: Request, home: bool, project: Location | None = None) -> Iterator[Session]:
    """A session that starts no worker processes, which on some platforms would run the caller's script again."""
    try:
        with Session(
            request._replace(home=home, project=os.fspath(project) if project else None), in_parallel=False
        ) as session:
            yield session
    except OSError as error:
        raise MemlintError(describe_os_error(error)) from error


def passes(session: Session, findings: Sequence[Finding], fail_on: str | None) -> bool:
    def fails(finding: Finding) -> bool:
        least = fail_on or finding.store.project.config.fail_on or ("warning" if session.request.compares else "error")
        return finding.blocks and least != "never" and finding.severity.rank <= Severity(least).rank

    return not any(map(fails, findings))


def check_result(session: Session, findings: Sequence[Finding], fail_on: str | None) -> results.CheckResult:
    records, stores = tuple(map(finding_record, findings)), tuple(map(store_record, session.stores()))
    return results.CheckResult(records, stores, passes(session, findings, fail_on), tuple(session.notes()))


def fix_result(outcome: "Outcome") -> results.FixResult:
    def change(job: "Job", reason: str) -> results.Change:
        finding, shown = job.finding, job.finding.store.project.shown
        destination = shown(job.destination) if job.destination not in ("", job.source) else None
        return results.Change(finding.rule.id, shown(job.source), destination, finding.redacted(reason))

    return results.FixResult(
        tuple(change(job, job.fix.reason) for plan in outcome.plans for job in plan.done),
        tuple(change(*declined) for plan in outcome.plans for declined in plan.declined.values()),
        tuple(plan.checker.project.shown(write.path) for plan in outcome.plans for write in plan.net_writes),
        tuple(outcome.notes),
    )
