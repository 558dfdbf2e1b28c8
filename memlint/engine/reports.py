"""Audit reports: views of the same findings as `check`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from memlint.engine.catalogue import rules_for
from memlint.engine.selection import Selection
from memlint.model.findings import Finding
from memlint.model.rule import Severity
from memlint.model.store import Store
from memlint.parse.secrets import redact
from memlint.report.audit import Attempt, Audit, Report
from memlint.report.general import list_files_and_findings
from memlint.systems import SYSTEMS


def report_on(
    store: Store, findings: Sequence[Finding], selection: Selection, attempts: Sequence[Attempt] | None = None
) -> Report:
    """`findings` may be those of every store. `attempts` are the steps that `fix` has just tried in this one."""
    own = sorted((finding for finding in findings if finding.store is store), key=lambda finding: finding.severity.rank)
    ran = {rule.id: selection.has(rule) for rule in rules_for(store.layout) if not rule.is_chore}
    write = SYSTEMS[store.layout].layout.report or list_files_and_findings
    report: Report = write(store, Audit(store, own, ran, attempts))
    counts = Counter(finding.severity for finding in own)
    figures = {f"{severity}s": counts[severity] for severity in Severity} | report.figures
    secrets = store.project.documents.known_secrets()
    return Report(_masked(report.markdown, secrets), _masked(figures, secrets))


def _masked(value: Any, secrets: Sequence[str]) -> Any:
    """A value that one file labels as a secret may stand in any text that a report repeats."""
    if isinstance(value, dict):
        return {_masked(key, secrets): _masked(item, secrets) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(item, secrets) for item in value]
    return redact(value, secrets) if secrets and isinstance(value, str) else value
