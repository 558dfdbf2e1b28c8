"""Nemp's health check."""

import os
from collections import Counter
from typing import NamedTuple

from memlint.errors import SkippedError, UnreadableError
from memlint.model.findings import Finding
from memlint.model.rule import Rule
from memlint.parse.data.json_data import strict_json
from memlint.parse.document import Document
from memlint.parse.quoting import count, quote
from memlint.report.audit import Audit, Report
from memlint.report.markdown import blocks, section, table
from memlint.rules.integrity.structured import json_problem
from memlint.systems.nemp.entries import bad_timestamp, duplicate_key, empty_value, long_value
from memlint.systems.nemp.files import index_drift, missing_section, section_drift, stale_section
from memlint.systems.nemp.store import CLAUDE_MD, CONFIG, FOLDER, INDEX, LOG, MEMORIES, OPTIONAL_FILES, NempStore
from memlint.systems.nemp.syntax import log_lines, read_memories
from memlint.tree.base import read_file

BANDS = ((72, "🟢", "HEALTHY"), (56, "🟡", "NEEDS ATTENTION"), (40, "🟠", "DEGRADED"), (0, "🔴", "CRITICAL"))
_STATES = ("thriving", "active", "fading", "dormant", "extinct")
_COMMANDS = {
    "nemp-missing-store": "/nemp:init",
    "nemp-key-format": "/nemp:save <kebab-case-key> <value>; /nemp:forget {key}",
    "nemp-long-value": "/nemp:save {key} <shorter value>",
    "nemp-empty-value": "/nemp:forget {key}",
    "nemp-duplicate-key": "/nemp:forget {key}",
    "nemp-bad-timestamp": "/nemp:save {key} <value>",
    "nemp-missing-field": "/nemp:save {key} <value>",
    "nemp-dangling-key": "/nemp:save {key} <value>",
    "nemp-fading-memory": "/nemp:recall {key}",
    "nemp-missing-section": "/nemp:export",
    "nemp-stale-section": "/nemp:export",
    "nemp-section-drift": "/nemp:export",
    "nemp-index-drift": "/nemp:list",
    "nemp-missing-config": "/nemp:auto-sync on",
}


class Check(NamedTuple):
    name: str
    weight: int
    lost: int
    detail: str
    is_made: bool = True

    @property
    def points(self) -> int:
        return max(self.weight - self.lost, 0)

    @property
    def mark(self) -> str:
        return "➖" if not self.is_made else "❌" if not self.points else "⚠️" if self.lost else "✅"


def report(store: NempStore, audit: Audit) -> Report:
    with_global = "global" in store.project.request.options
    global_count = _count_global_memories() if with_global else None
    checks = _checks(store, global_count, is_global_read=with_global)
    score, total = sum(check.points for check in checks), sum(check.weight for check in checks)
    light, band = next((light, band) for least, light, band in BANDS if score >= least)
    present = [name for name in OPTIONAL_FILES if name in store.members.values()]
    rows = [(c.mark, c.name, f"{c.points}/{c.weight}", c.detail) for c in checks]
    issues = list(map(audit.line, audit.findings))
    if isinstance(global_count, UnreadableError):
        issues.insert(0, f"**Error** `~/{FOLDER}/{MEMORIES}`: the file {global_count}")
    verdict = "Every check passed." if all(check.is_made for check in checks) else "Every check that was made passed."
    verdict = audit.all_clear(verdict, "*") if score == total else "The checks above show where points were lost."
    states = Counter(memory.state or "active" for memory in store.memories)  # Nemp takes no vitality for active.
    vitality = {state: states[state] for state in _STATES if states[state]}
    markdown = blocks(
        f"# Nemp health check: {audit.folder}",
        f"Score: **{score}/{total}** {light} {band}",
        audit.opening(*(f"{check.name}: {check.detail}" for check in checks if not check.is_made)),
        table(("", "Check", "Points", "Detail"), rows),
        f"Cortex, episode and archive files: {', '.join(map(quote, present)) or 'none'}.",
        f"By vitality: {', '.join(f'{number} {state}' for state, number in vitality.items())}." if vitality else "",
        section(f"Issues found: {len(issues)}", issues, verdict),
        section("Quick fixes", list(dict.fromkeys(filter(None, (_quick_fix(store, f) for f in audit.findings))))),
        section("Changes", audit.take_changes("*")),
    )
    figures = {
        "score": score,
        "band": band,
        "entries": len(store.memories),
        "checks": [{"name": check.name, "points": check.points, "weight": check.weight} for check in checks],
        "auto_sync": store.settings.get("autoSync") is True,
        "global_entries": global_count if isinstance(global_count, int) else None,
        "optional_files": present,
        "vitality": vitality,
    }
    return Report(markdown, figures, has_news=True)


def _checks(store: NempStore, global_count: int | UnreadableError | None, *, is_global_read: bool) -> list[Check]:
    """The rules are asked directly, so that neither selection nor suppression changes the score."""

    def is_unread(file: str) -> bool:
        return not store.lacks(file) and store.project.document(store.path_of(file)) is None

    def of_entries(name: str, weight: int, cost: int, *rules: Rule, file: str = MEMORIES) -> Check:
        if not store.is_readable or is_unread(file):
            return Check(name, weight, weight, f"needs a readable {'file' if store.is_readable else 'store'}", False)
        # A field that is repeated inside an entry has no label, and no row.
        faults = [f for rule in rules for f in rule.run(store) if f.label or rule is not duplicate_key]
        return Check(name, weight, cost * len(faults), count(len(faults), "finding") if faults else "")

    def of_file(name: str, weight: int, is_there: bool, detail: str, *, is_made: bool = True) -> Check:
        return Check(name, weight, 0 if is_there else weight, detail, is_made)

    def of_optional_file(name: str, file: str, detail: str) -> Check:
        page = store.page(file)
        error = store.unreadable.get(store.path_of(file))
        if (page and json_problem(store, page)) or (error and not isinstance(error, SkippedError)):
            return of_file(name, 5, False, f"it {error or 'is not valid JSON'}")
        if is_unread(file):
            return of_file(name, 5, True, "it cannot be read", is_made=False)
        return of_file(name, 5, store.exists and not store.lacks(file), detail)

    entries = count(len(store.memories), "memory", "memories")
    auto_sync = f"autoSync is {'on' if store.settings.get('autoSync') is True else 'off'}"
    if isinstance(global_count, int):
        about_global = count(global_count, "memory", "memories")
    else:
        about_global = (
            f"it {global_count}" if global_count else "none" if is_global_read else "not read without --global"
        )
    return [
        of_file("`.nemp/` exists", 10, store.exists, ""),
        of_file(
            "`memories.json` is valid", 18, store.is_readable, entries if store.is_readable else "missing or corrupt"
        ),
        of_entries("No empty values", 7, 4, empty_value),
        of_entries("Values are short", 5, 1, long_value),
        of_entries("Timestamps are valid", 5, 1, bad_timestamp),
        of_entries("`CLAUDE.md` is in sync", 10, 10, missing_section, stale_section, section_drift, file=CLAUDE_MD),
        of_optional_file("Access log exists", LOG, _about_log(store)),
        of_optional_file("Config exists", CONFIG, auto_sync),
        of_entries("`MEMORY.md` is in sync", 5, 5, index_drift, file=INDEX),
        of_entries("No duplicate keys", 5, 2, duplicate_key),
        of_file(
            "Global memories are valid",
            5,
            not isinstance(global_count, UnreadableError),
            about_global,
            is_made=is_global_read,
        ),
    ]


def _about_log(store: NempStore) -> str:
    page = store.page(LOG)
    lines = list(log_lines(page.document)) if page else []
    days = sorted(line.moment.date() for line in lines if line.moment)
    return count(len(lines), "entry", "entries") + (f", {days[0]} to {days[-1]}" if days else "") if page else ""


def _count_global_memories() -> int | UnreadableError | None:
    location = os.path.join(os.path.expanduser("~"), FOLDER, MEMORIES)
    if not os.path.exists(location):
        return None
    try:
        document = Document(read_file(location), is_markdown=False)
        root, error = strict_json(document)
    except UnreadableError as unreadable:
        return unreadable
    if error:
        return UnreadableError(f"is not valid JSON, at line {document.position(error.offset)[0]}")
    if root and not isinstance(root.value, list | dict):
        return UnreadableError("is neither a list nor a mapping")
    return len(read_memories(root))


def _quick_fix(store: NempStore, finding: Finding) -> str:
    if finding.rule.id == "invalid-json":
        return f"Restore {quote(finding.fault.path)} from a backup or from git."
    key = finding.redacted(finding.fault.label) or "<key>"
    commands = _COMMANDS.get(finding.rule.id, "").split("; ")
    if finding.rule.id in ("nemp-duplicate-key", "nemp-empty-value") and not _can_be_forgotten(store, finding):
        return f"Look at {quote(key)} in `{MEMORIES}`: forgetting it would take a value that stands nowhere else."
    return ", then ".join(
        quote(command.format(key=f'"{key}"' if " " in key else key)) for command in commands if command
    )


def _can_be_forgotten(store: NempStore, finding: Finding) -> bool:
    """`/nemp:forget` takes every entry of a key, so each of their values must be empty or stand under its twin."""
    key = finding.fault.label
    values = {memory.text.strip() for memory in store.memories if memory.key == key} - {""}
    twins = {related.span for related in finding.fault.related}
    return bool(key) and values <= {m.text.strip() for m in store.memories if m.span in twins and m.key != key}
