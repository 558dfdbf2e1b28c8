"""The `json` and `github` formats."""

import json
from collections.abc import Sequence
from typing import Any

from memlint.engine.findings import Finding
from memlint.layouts.store import Store
from memlint.parse.quoting import printable

FORMAT_VERSION = 1


def to_json(**fields: Any) -> str:
    return dump_json({"version": FORMAT_VERSION, **fields})


def dump_json(value: Any) -> str:
    """ASCII, and without the sequence that a GitHub Actions runner obeys in the middle of a line."""
    return json.dumps(value, indent=2).replace("##[", "#\\u0023[") + "\n"


def store_object(store: Store) -> dict[str, Any]:
    root = store.project.shown(store.root) or "."
    return {"layout": store.layout, "root": root, "files": len(store.members), "tokens": store.tokens}


def finding_object(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule.id,
        "severity": finding.severity,
        "path": finding.path,
        **finding.region._asdict(),
        "message": finding.message,
        "help": finding.help,
        "fix": finding.fix and finding.fix.kind,
        "fingerprint": finding.fingerprint,
    }


def findings_as_json(findings: Sequence[Finding], stores: Sequence[Store]) -> str:
    return to_json(stores=[store_object(store) for store in stores], findings=[finding_object(f) for f in findings])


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
