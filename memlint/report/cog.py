"""The debrief of Cog's housekeeping."""

from memlint.layouts.cog import CogStore
from memlint.parse.quoting import count, quote
from memlint.report.parts import Audit, Report, section
from memlint.rules.cog_bridge import birthdays

_ARCHIVING = (
    "cog-*-overflow",
    "cog-hot-*",
    "cog-inactive-entity",
    "cog-long-entity",
    "cog-lapsed-fact",
    "expired-entry",
)
_UPKEEP = ("cog-entity-fields", "cog-l0-header", "cog-stale-index", "cog-bridge*")


def report(store: CogStore, audit: Audit) -> Report:
    def done_and_proposed(*rules: str) -> list[str]:
        return audit.take_changes(*rules) + audit.proposals(audit.take(*rules))

    escalated, stale, dormant = (
        audit.take(f"cog-{name}") for name in ("escalated-action", "stale-action", "dormant-domain")
    )
    coming = [
        f"{quote(entity.name)} has a birthday on {day}, in {count(-store.project.days_since(day), 'day')}"
        + (f". Gift ideas: {quote(interests)}" if (interests := entity.field("interests")) else "")
        for day, _, entity in birthdays(store)
    ]
    sections = (
        section("Archived and pruned", done_and_proposed(*_ARCHIVING), "Nothing."),
        section("Birthdays", coming),
        section("Escalated actions", audit.lines(escalated)),
        section("Stale actions", audit.lines(stale)),
        section("Dormant domains", [f"{audit.line(finding)}. {finding.help}" for finding in dormant]),
        section("Links", done_and_proposed("cog-unlinked-mention")),
        section("Headers and indexes", done_and_proposed(*_UPKEEP)),
    )
    figures = {
        "domains": len(store.domains),
        "stale_actions": len(stale),
        "escalated_actions": len(escalated),
        "dormant_domains": len(dormant),
        "birthdays": len(coming),
    }
    return Report(
        audit.with_the_rest(f"# Housekeeping debrief: {audit.folder}, {store.project.today}", sections), figures
    )
