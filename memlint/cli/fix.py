"""`memlint fix`, and `memlint hook --fix`."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import Any

from memlint.api import fix_result
from memlint.cli.console import NO_MEMORY, open_session, tell, tell_notes
from memlint.engine.folding import folded
from memlint.engine.reports import report_on
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.model.changes import SAFE
from memlint.model.findings import Finding, tally
from memlint.output.text import from_working_directory
from memlint.parse.quoting import count, printable
from memlint.repair.diff import unified_diff
from memlint.repair.plan import Plan
from memlint.repair.running import fix_all, undo_last
from memlint.report.audit import Attempt
from memlint.results import Change, FixResult


def run(arguments: Namespace) -> int:
    if arguments.undo:
        return _undo(arguments)
    with open_session(arguments) as session:
        if not session.stores():
            tell(NO_MEMORY)
            return 0
        outcome = fix_all(session, housekeeping=arguments.housekeeping, dry_run=arguments.diff)
        plans, result = outcome.plans, fix_result(outcome)
        if arguments.diff:
            secrets = session.library.known_secrets()
            for plan in plans:
                sys.stdout.writelines(unified_diff(plan.writes, plan.checker.project.shown, secrets))
        if arguments.report:
            reports = _reports_before if arguments.diff else _reports_after
            print("\n".join(markdown for plan in plans for markdown in reports(plan)), end="")
        _list_changes(session, result, tell if arguments.diff or arguments.report else print)
        tell_notes(session)
        files = len(result.files)
        left = tally([finding for plan in plans for finding in folded(plan.remaining, plan.checker.selection)])
        done = (
            f"{'Would change' if arguments.diff else 'Changed'} {count(files, 'file')}" if files else "Nothing to fix"
        )
        is_narrowed = arguments.select or arguments.ignore or arguments.paths
        all_clear = "`memlint check` looks at what this run left out." if is_narrowed else "No findings are left."
        tell(f"{done}. {f'`memlint check` shows what is left: {left}.' if left else all_clear}")
    return int(arguments.diff and files > 0)


def _undo(arguments: Namespace) -> int:
    if arguments.housekeeping or arguments.diff or arguments.report or arguments.select or arguments.ignore:
        raise MemlintError("--undo takes back a whole run, and goes with no option that shapes one")
    with open_session(arguments) as session:
        undone = undo_last(session)
    for checker, write in undone:
        verb = "removed" if write.before is None else "restored"
        print(printable(f"{from_working_directory(session.top, checker.project.shown(write.path))}: {verb}"))
    tell(f"Undid the changes to {count(len(undone), 'file')}." if undone else f"Nothing to undo in {session.top}.")
    return 0


def fix_for_hook(arguments: Namespace, scope: dict[str, Any], afterwards: Callable[[Session], None]) -> int:
    """The findings come from the commit, and the fixes go to the disk, where their author can review them."""
    with open_session(arguments, **scope) as session:
        found = (finding for checker in session.checkers for finding in checker.unfolded_findings())
        new = [finding for finding in found if finding.fix and finding.fix.kind is SAFE]
        afterwards(session)
        if not new:
            return 0
        identities = {finding.identity for finding in new}
        old_copies = {(f.identity, f.line_text) for f in session.all_findings()} - {
            (f.identity, f.line_text) for f in new
        }

    def is_new(finding: Finding) -> bool:
        return finding.identity in identities and (finding.identity, finding.line_text) not in old_copies

    with open_session(arguments) as session:
        result = fix_result(fix_all(session, housekeeping=False, dry_run=False, only=is_new))
        _list_changes(session, result, print)
    if changed := [path for path in result.files if not os.path.isabs(path)]:
        tell(f"Changed {count(len(changed), 'file')}. Review and `git add` the changes, then commit again.")
    return int(bool(changed))


def _list_changes(session: Session, result: FixResult, say: Callable[[str], None]) -> None:
    def places(change: Change) -> str:
        return " -> ".join(
            from_working_directory(session.top, path) for path in (change.path, change.destination) if path
        )

    for note in result.notes:
        tell(f"note: {note}")
    for change in result:
        say(printable(f"{places(change)}: {change.reason} [{change.rule}]"))
    for change in result.declined:
        tell(f"{places(change)}: not fixed, because {change.reason} [{change.rule}]")


def _reports_before(plan: Plan) -> list[str]:
    return [
        report_on(store, plan.checker.all_findings, plan.checker.selection).markdown for store in plan.checker.stores()
    ]


def _reports_after(plan: Plan) -> list[str]:
    steps: dict[tuple[str, str], list[Attempt]] = {}
    for job, cause in (*((job, "") for job in plan.done), *plan.declined.values()):
        finding = job.finding
        attempt = Attempt(
            finding.identity, job.source, job.destination, *map(finding.redacted, (job.fix.reason, cause))
        )
        steps.setdefault((finding.store.layout, finding.store.root), []).append(attempt)
    return [
        report_on(store, plan.remaining, plan.checker.selection, steps.get((store.layout, store.root), [])).markdown
        for store in plan.checker.stores(plan.state.project)
    ]
