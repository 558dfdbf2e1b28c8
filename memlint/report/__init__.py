"""Audit reports: views of the same findings as `check`."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from memlint.engine.findings import Finding
from memlint.engine.selection import Selection
from memlint.layouts.store import Store
from memlint.report import claude, cog, general, nemp, openclaw, vault
from memlint.report.parts import Attempt, Audit, Report
from memlint.rules.base import Severity

_WRITERS: dict[str, Callable[[Any, Audit], Report]] = {
    "claude": claude.report,
    "cog": cog.report,
    "instructions": general.report,
    "nemp": nemp.report,
    "notes": general.report,
    "openclaw": openclaw.report,
    "vault": vault.report,
}


def report_on(
    store: Store,
    findings: Sequence[Finding],
    selection: Selection,
    attempts: Sequence[Attempt] | None = None,
    *,
    with_global: bool = False,
) -> Report:
    """`findings` may be those of every store. `attempts` are the steps that `fix` has just tried in this one."""
    own = sorted((finding for finding in findings if finding.store is store), key=lambda finding: finding.severity.rank)
    report = _WRITERS[store.layout](store, Audit(store, own, selection, attempts, with_global))
    counts = Counter(finding.severity for finding in own)
    return report._replace(figures={f"{severity}s": counts[severity] for severity in Severity} | report.figures)
