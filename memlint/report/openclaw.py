"""The audit of an OpenClaw workspace."""

from memlint.layouts.openclaw import OpenClawStore
from memlint.parse.expiry import expiries
from memlint.parse.quoting import count, quote
from memlint.parse.secrets import redact, secret_values
from memlint.report.parts import Audit, Report, section

EXPIRING_WITHIN_DAYS = 7
_DEPENDENCIES = (
    "dead-*",
    "stale-path",
    "stale-tree",
    "unknown-path",
    "openclaw-cron-path",
    "orphan-file",
    "content-drift",
)
_CLEANING = (
    "openclaw-note-name",
    "duplicate-content",
    "openclaw-split-topic",
    "openclaw-finished-entry",
    "expired-entry",
    "openclaw-old-notes",
)
_TIERS = {"openclaw-promote": "⬆️ WARM → HOT", "openclaw-demote": "⬇️ HOT → WARM", "openclaw-cold-file": "⬇️ WARM → COLD"}


def report(store: OpenClawStore, audit: Audit) -> Report:
    broken, cleaning, mismatches = audit.take(*_DEPENDENCIES), audit.take(*_CLEANING), audit.take("sync-mismatch")
    mended = [f"Fixed: {line}" for line in audit.take_changes(*_DEPENDENCIES)]
    tiers = [
        f"{direction}: {line}"
        for rule, direction in _TIERS.items()
        for line in (*audit.take_changes(rule), *audit.proposals(audit.take(rule)))
    ]
    failures, expiring = sum(job.has_failed for job in store.jobs), _expiring(store, audit)
    files = count(len(store.members), "workspace file")
    health = f"{files}, {count(len(store.jobs), 'cron job')}, {count(failures, 'cron error')}"
    if not store.has_cron_source:
        health = f"{files}. No cron jobs were found; name their file with `--cron`."
    sections = (
        section("Dependencies", audit.lines(broken) + mended, "Every reference holds."),
        section("Cleaned", audit.take_changes(*_CLEANING) + audit.proposals(cleaning), "Nothing needed cleaning."),
        section("Tier changes", tiers, "None."),
        section("Sync issues", audit.lines(mismatches), "None."),
        section("Health", [health, *audit.lines(audit.take("openclaw-cron-error")), *expiring]),
    )
    figures = {
        "dependency_issues": len(broken),
        "to_clean": len(cleaning),
        "tier_changes": len(tiers),
        "sync_issues": len(mismatches),
        "cron_jobs": len(store.jobs) if store.has_cron_source else None,
        "cron_errors": failures,
        "expiring": len(expiring),
    }
    return Report(audit.with_the_rest(f"# Workspace audit: {audit.folder}, {store.project.today}", sections), figures)


def _expiring(store: OpenClawStore, audit: Audit) -> list[str]:
    lines = []
    for page in store.live:
        for expiry in expiries(page.document):
            day = None if expiry.is_struck or expiry.is_code else expiry.last_day
            if day and 0 <= -store.project.days_since(day) <= EXPIRING_WITHIN_DAYS:
                text = redact(page.document[page.document.line_at(expiry.start)][:2000], secret_values(page.document))
                lines.append(f"Expires on {day}: {quote(text.lstrip('-* '), 80)} in {audit.name(page.path)}")
    return lines
