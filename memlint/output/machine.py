"""The `json` and `github` formats."""

import json
from typing import Any

from memlint import results
from memlint.model.findings import Finding
from memlint.model.store import Store
from memlint.parse.quoting import printable

FORMAT_VERSION = 1


def to_json(**fields: Any) -> str:
    return dump_json({"version": FORMAT_VERSION, **fields})


def dump_json(value: Any) -> str:
    """ASCII, and without the sequence that a GitHub Actions runner obeys in the middle of a line."""
    return json.dumps(value, indent=2).replace("##[", "#\\u0023[") + "\n"


def store_record(store: Store) -> results.Store:
    return results.Store(store.layout, store.project.shown(store.root) or ".", len(store.members), store.tokens)


def finding_record(finding: Finding) -> results.Finding:
    heading = (finding.rule.id, finding.severity.value, finding.path)
    kind = finding.fix.kind.value if finding.fix else None
    return results.Finding(*heading, *finding.region, finding.message, finding.help, kind, finding.fingerprint)


def findings_as_json(result: results.CheckResult) -> str:
    return to_json(stores=list(map(vars, result.stores)), findings=list(map(vars, result.findings)))


def workflow_command(finding: Finding) -> str:
    region = finding.region
    properties = {"file": finding.path, "line": region.line, "endLine": region.end_line, "title": finding.rule.id}
    if region.line == region.end_line:
        properties |= {"col": region.column, "endColumn": region.end_column}
    escaped = (
        f"{name}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return f"::{finding.severity} {','.join(escaped)}::{_escape(finding.message)}%0A{_escape(finding.help)}\n"


def _escape(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
