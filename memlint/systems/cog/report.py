"""The debrief of Cog's housekeeping."""

from collections.abc import Iterator
from datetime import date

from memlint.parse.document import Document, Span
from memlint.parse.lasting import upcoming_day
from memlint.parse.markdown import is_finished, items, paragraphs, tables, visible
from memlint.parse.quoting import count, quote
from memlint.parse.secrets import redact, secret_values
from memlint.report.audit import Audit, Report
from memlint.report.markdown import section
from memlint.systems.cog.bridge import birthdays, with_birthdays
from memlint.systems.cog.store import ACTIONS, HOT, CogStore
from memlint.systems.cog.syntax import actions

UPCOMING_WITHIN_DAYS = 30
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
        f"{quote(found.entity.name)} has a birthday on {found.day}, {_how_soon(store, found.day)}"
        + (f". Gift ideas: {quote(found.interests)}" if found.interests else "")
        for found in birthdays(store)
    ]
    gaps = [
        f"The birthday of {quote(entity.name)}, since {quote(birthday.written)} names no certain day"
        for _, entity, birthday in with_birthdays(store)
        if birthday.day is None
    ]
    events = _upcoming(store, audit)
    sections = (
        section("Archived and pruned", done_and_proposed(*_ARCHIVING), audit.all_clear("Nothing.", *_ARCHIVING)),
        section("Upcoming events", events),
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
        "upcoming_events": len(events),
    }
    return Report(
        audit.with_the_rest(f"# Housekeeping debrief: {audit.folder}, {store.project.today}", sections, gaps), figures
    )


def _how_soon(store: CogStore, day: date) -> str:
    days = -store.project.days_since(day)
    return f"in {count(days, 'day')}" if days else "today"


def _upcoming(store: CogStore, audit: Audit) -> list[str]:
    """The coming events of hot memory, the calendar and open action items, the nearest first."""
    today = store.project.today
    dated = [
        (upcoming_day(page.document, span, today, store.unchanged_since(page, span) or today), page, span)
        for page in store.called(HOT, "calendar.md", "events.md")
        for span in _open_entries(page.document)
    ]
    for page in store.called(ACTIONS):
        dated += [
            (action.day("due"), page, action.item.text_span) for action in actions(page.document) if action.is_open
        ]
    near = sorted(
        (day, page.path, redact(visible(page.document, span), secret_values(page.document)))
        for day, page, span in dated
        if day and 0 <= (day - today).days <= UPCOMING_WITHIN_DAYS
    )
    return [f"{day}, {_how_soon(store, day)}: {quote(text, 80)} in {audit.name(path)}" for day, path, text in near]


def _open_entries(document: Document) -> Iterator[Span]:
    for paragraph in paragraphs(document):
        if paragraph.item < 0 or not is_finished(document, items(document)[paragraph.item]):
            yield paragraph.span
    yield from (row.span for table in tables(document) for row in table.rows)
