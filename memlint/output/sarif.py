"""SARIF 2.1.0, within what GitHub code scanning accepts."""

import gzip
import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import attr
import sarif_om as om

from memlint import __version__
from memlint.engine.catalogue import all_rules
from memlint.model.findings import Finding, Region, region_of
from memlint.model.rule import ERROR, NOTICE, WARNING, Rule
from memlint.output.machine import dump_json
from memlint.output.manual import explain_rule
from memlint.repair.edits import readable, safe_edits

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
MAX_RESULTS = 25_000
RESULTS_GITHUB_SHOWS = 5_000
MAX_GZIPPED_BYTES = 10_000_000
MAX_DESCRIPTION = 1024
ROOT_ID = "%SRCROOT%"
_LEVELS = {ERROR: "error", WARNING: "warning", NOTICE: "note"}
_PRECISION = {ERROR: "very-high", WARNING: "high", NOTICE: "medium"}
_RULE_INDEX = {id: index for index, id in enumerate(all_rules())}


def findings_as_sarif(findings: Sequence[Finding]) -> tuple[str, str]:
    """The log, and a note if results had to be left out."""
    if len(findings) > RESULTS_GITHUB_SHOWS:
        findings = sorted(findings, key=lambda finding: finding.severity.rank)
    results = [_plain(_result(finding)) for finding in findings[:MAX_RESULTS]]
    while True:
        left_out = len(findings) - len(results)
        note = (
            f"SARIF holds the {len(results):,} most severe findings; {left_out:,} more were cut to fit GitHub's limits"
        )
        text = dump_json(_plain(_log(results, note if left_out else "")))
        if len(text) < MAX_GZIPPED_BYTES or len(gzip.compress(text.encode(), 6)) < MAX_GZIPPED_BYTES:
            return text, note if left_out else ""
        results = results[: len(results) // 2]


def _log(results: list[Any], note: str) -> om.SarifLog:
    driver = om.ToolComponent(
        name="memlint",
        version=__version__,
        semantic_version=__version__,
        rules=[_rule(rule) for rule in all_rules().values()],
    )
    notifications = [om.Notification(message=_message(note), level="warning")] if note else None
    run = om.Run(
        tool=om.Tool(driver=driver),
        results=results,
        column_kind="unicodeCodePoints",
        newline_sequences=["\r\n", "\n", "\r"],
        original_uri_base_ids={ROOT_ID: om.ArtifactLocation(description=_message("The root of the checked tree."))},
        invocations=[om.Invocation(execution_successful=True, tool_execution_notifications=notifications)],
    )
    return om.SarifLog(version="2.1.0", schema_uri=SCHEMA, runs=[run])


def _rule(rule: Rule) -> om.ReportingDescriptor:
    properties: dict[str, Any] = {
        "tags": ["agent-memory"],
        "precision": _PRECISION[rule.severity],
        "problem.severity": "recommendation" if rule.severity is NOTICE else rule.severity.value,
    }
    if rule.security_severity:
        properties |= {"tags": ["agent-memory", "security"], "security-severity": str(rule.security_severity)}
    description = " ".join(f"{rule.summary} {rule.explanation}".split())
    return om.ReportingDescriptor(
        id=rule.id,
        name=rule.id.title().replace("-", "") if "-" in rule.id else None,  # A name must differ from its ID.
        short_description=om.MultiformatMessageString(text=_doubled_braces(rule.summary)),
        full_description=om.MultiformatMessageString(text=_doubled_braces(description)[:MAX_DESCRIPTION]),
        help=om.MultiformatMessageString(
            text=_doubled_braces(f"{description} {rule.help}"), markdown=_doubled_braces(explain_rule(rule))
        ),
        default_configuration=om.ReportingConfiguration(level=_LEVELS[rule.severity]),
        properties=properties,
    )


def _result(finding: Finding) -> om.Result:
    project = finding.store.project
    message = _message(finding.message)
    related = []
    for number, (path, span, label) in enumerate(finding.fault.related, 1):
        region = region_of(span and project.document(path), span)
        related.append(
            om.Location(id=number, physical_location=_place(project.shown(path), region), message=_message(label))
        )
        message.text += f"{'.' if number == 1 else ''} See [{label}]({number})."
    return om.Result(
        rule_id=finding.rule.id,
        rule_index=_RULE_INDEX[finding.rule.id],
        level=_LEVELS[finding.severity],
        message=message,
        locations=[om.Location(physical_location=_place(finding.path, finding.region))],
        related_locations=related or None,
        partial_fingerprints={"memlint/v1": finding.fingerprint},
        fixes=_fixes(finding),
    )


def _fixes(finding: Finding) -> list[om.Fix] | None:
    fix, project, edits = finding.fix, finding.store.project, safe_edits(finding)
    if fix is None or edits is None:
        return None
    changes = []
    for path, own in edits.items():
        document = readable(project, path)
        replacements = [
            om.Replacement(
                deleted_region=_region(region_of(document, span)),
                inserted_content=om.ArtifactContent(text=text.replace("\n", document.line_ending)),
            )
            for span, text in own
        ]
        changes.append(om.ArtifactChange(artifact_location=_artifact(project.shown(path)), replacements=replacements))
    return [om.Fix(description=_message(fix.reason), artifact_changes=changes)]


def _artifact(path: str) -> om.ArtifactLocation:
    return om.ArtifactLocation(uri=quote(os.fsencode(path)), uri_base_id=ROOT_ID)


def _region(region: Region) -> om.Region:
    return om.Region(
        start_line=region.line, start_column=region.column, end_line=region.end_line, end_column=region.end_column
    )


def _place(path: str, region: Region) -> om.PhysicalLocation:
    return om.PhysicalLocation(artifact_location=_artifact(path), region=_region(region))


def _message(text: str) -> om.Message:
    """A SARIF message with brackets escaped, since even in plain text `[words](target)` is a link."""
    return om.Message(text=_doubled_braces(text).replace("](", "] ("))


def _doubled_braces(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _plain(value: Any) -> Any:
    """sarif-om has no serialiser. A level is written even when it is the default, or the rule's own would apply."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if not attr.has(type(value)):
        return value
    plain = {}
    for field in attr.fields(type(value)):
        item = getattr(value, field.name)
        if item is not None:
            default = field.default.factory() if hasattr(field.default, "factory") else field.default
            if item != default or field.name == "level":
                plain[field.metadata["schema_property_name"]] = _plain(item)
    return plain
