"""`memlint check`."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from memlint.api import check_result, passes
from memlint.cli.console import NO_MEMORY, open_session, tell, tell_notes, wants_colour, write_output
from memlint.engine.session import Session
from memlint.model.findings import Finding
from memlint.model.rule import NOTICE
from memlint.output.machine import findings_as_json, workflow_command
from memlint.output.text import headline, in_full, summary
from memlint.parse.quoting import count

NOTICES_AT_A_COMMIT = 10


def run(arguments: Namespace, **scope: Any) -> int:
    if arguments.sarif:  # First and by itself, so that a comparison that cannot be made still leaves it.
        with open_session(arguments, **scope | {"since": None, "since_parents": False, "home": False}) as session:
            write_output(_render(session, session.findings(), "sarif", to_terminal=False), arguments.sarif)
    with open_session(arguments, **scope) as session:
        return _check(session, arguments)


def _check(session: Session, arguments: Namespace) -> int:
    request = session.request
    findings = session.findings()
    is_commit = request.since_parents
    shown = findings
    if is_commit and arguments.format in ("text", "full", "github"):
        surplus = set([finding for finding in findings if finding.severity is NOTICE][NOTICES_AT_A_COMMIT:])
        shown = [finding for finding in findings if finding not in surplus]
    write_output(_render(session, shown, arguments.format, to_terminal=not arguments.output), arguments.output)
    if len(shown) < len(findings):
        tell(f"… and {count(len(findings) - len(shown), 'more notice')}; `memlint check` lists them.")
    if findings or not is_commit:
        tell_notes(session)
        checked = [store for checker in session.checkers for store in checker.checked_stores]
        tell(summary(findings, checked, is_comparison=request.compares) if session.stores() else NO_MEMORY)
    return int(not passes(session, findings, arguments.fail_on))


def _render(session: Session, findings: Sequence[Finding], format: str, *, to_terminal: bool) -> str:
    if format == "json":
        return findings_as_json(check_result(session, findings, None))
    if format in ("github", "sarif"):
        findings = [finding for finding in findings if not finding.is_private]
    if format == "github":
        return "".join(map(workflow_command, findings))
    if format == "sarif":
        from memlint.output.sarif import findings_as_sarif

        log, note = findings_as_sarif(findings)
        if note:
            tell(f"note: {note}")
        return log
    describe = in_full if format == "full" else headline
    colour = to_terminal and wants_colour()
    return "".join(describe(finding, session.top, colour=colour) for finding in findings)
