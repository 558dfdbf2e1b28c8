"""`memlint fix`, and `memlint hook --fix`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from memlint.cli.console import NO_MEMORY, open_session, tell, tell_notes
from memlint.engine.findings import Finding
from memlint.engine.run import Run
from memlint.engine.session import Session
from memlint.fix.batch import Job
from memlint.fix.diff import net_changes, unified_diff
from memlint.fix.plan import Plan
from memlint.fix.writer import Writer
from memlint.output.text import from_working_directory, tally
from memlint.parse.quoting import count, printable
from memlint.report import report_on
from memlint.report.parts import Change
from memlint.rules.base import SAFE


def run(arguments: Namespace) -> int:
    with open_session(arguments) as session:
        if not session.stores():
            tell(NO_MEMORY)
            return 0
        plans = [_fix(run, lambda _: True, arguments.housekeeping, writes=not arguments.diff) for run in session.runs]
        if arguments.diff:
            secrets = session.library.known_secrets()
            for plan in plans:
                sys.stdout.writelines(unified_diff(plan.writes, plan.run.project.shown, secrets))
        if arguments.report:
            reports = _reports_before if arguments.diff else _reports_after
            print("\n".join(markdown for plan in plans for markdown in reports(plan)), end="")
        _list_changes(session, plans, tell if arguments.diff or arguments.report else print)
        tell_notes(session)
        files = sum(len(net_changes(plan.writes)) for plan in plans)
        left = tally([finding for plan in plans for finding in plan.remaining])
        done = (
            f"{'Would change' if arguments.diff else 'Changed'} {count(files, 'file')}" if files else "Nothing to fix"
        )
        tell(f"{done}. {f'`memlint check` shows what is left: {left}.' if left else 'No findings are left.'}")
    return int(arguments.diff and files > 0)


def fix_for_hook(arguments: Namespace, scope: dict[str, Any]) -> int:
    """The findings come from the commit, and the fixes go to the disk, where their author can review them."""
    with open_session(arguments, **scope) as session:
        new = [finding for finding in session.findings() if finding.fault.fix and finding.fault.fix.kind is SAFE]
        if not new:
            return 0
        identities = {finding.identity for finding in new}
        old_copies = {(f.identity, f.line_text) for f in session.all_findings()} - {
            (f.identity, f.line_text) for f in new
        }

    def is_new(finding: Finding) -> bool:
        return finding.identity in identities and (finding.identity, finding.line_text) not in old_copies

    with open_session(arguments) as session:
        plans = [_fix(run, is_new, housekeeping=False, writes=True) for run in session.runs]
        _list_changes(session, plans, print)
    if changed := [write for plan in plans for write in net_changes(plan.writes)]:
        tell(f"Changed {count(len(changed), 'file')}. Review and `git add` the changes, then commit again.")
    return int(bool(changed))


def _fix(run: Run, admits: Callable[[Finding], bool], housekeeping: bool, *, writes: bool) -> Plan:
    writer = Writer(run.root.folder, run.root.git)
    with writer.locked() if writes else nullcontext():
        if unfinished := writer.unfinished():
            tell(f"note: an interrupted run left {count(len(unfinished), 'write')}, which this one takes up")
        plan = Plan(run, unfinished, admits, housekeeping=housekeeping)
        if writes:
            writer.commit(plan.writes)
    return plan


def _list_changes(session: Session, plans: Sequence[Plan], say: Callable[[str], None]) -> None:
    def places(job: Job) -> str:
        named = dict.fromkeys(filter(None, (job.source, job.destination)))
        return " -> ".join(from_working_directory(session.top, job.finding.store.project.shown(path)) for path in named)

    for plan in plans:
        for job in plan.done:
            say(printable(f"{places(job)}: {job.finding.redacted(job.fix.reason)} [{job.finding.rule.id}]"))
        for job, why in plan.declined.values():
            tell(f"{places(job)}: not fixed, because {why} [{job.finding.rule.id}]")


def _reports_before(plan: Plan) -> list[str]:
    return [report_on(store, plan.run.all_findings).markdown for store in plan.run.stores()]


def _reports_after(plan: Plan) -> list[str]:
    reports = []
    for store in plan.run.stores(plan.state.project):
        jobs = (
            job for job in plan.done if (job.finding.store.layout, job.finding.store.root) == (store.layout, store.root)
        )
        changes = [
            Change(job.finding.rule.id, job.source, job.destination, job.finding.redacted(job.fix.reason))
            for job in jobs
        ]
        reports.append(report_on(store, plan.remaining, changes).markdown)
    return reports
