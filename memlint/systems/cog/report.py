"""The debrief of Cog's housekeeping."""

from collections.abc import Iterator
from datetime import date

from memlint.model.pages import Page
from memlint.parse.document import Span
from memlint.parse.markdown import items, paragraphs, tables, visible
from memlint.parse.over import days_ahead, is_finished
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
    events, overdue = _upcoming(store, audit), _overdue(store, audit)
    archived = [*audit.take_changes(*_ARCHIVING), *map(audit.proposal, audit.take(*_ARCHIVING))]
    sections = (
        section("Archived and pruned", archived, audit.all_clear("Nothing.", *_ARCHIVING)),
        section("Overdue actions", overdue),
        section("Upcoming events", events),
        section("Birthdays", coming),
        section("Escalated actions", list(map(audit.line, escalated))),
        section("Stale actions", list(map(audit.line, stale))),
        section("Dormant domains", [f"{audit.line(finding)}. {finding.help}" for finding in dormant]),
        section("Links", done_and_proposed("cog-unlinked-mention")),
        section("Headers and indexes", done_and_proposed(*_UPKEEP)),
    )
    figures = {
        "domains": len(store.domains),
        "overdue_actions": len(overdue),
        "stale_actions": len(stale),
        "escalated_actions": len(escalated),
        "dormant_domains": len(dormant),
        "birthdays": len(coming),
        "upcoming_events": len(events),
    }
    markdown = audit.with_the_rest(f"# Housekeeping debrief: {audit.folder}, {store.project.today}", sections, gaps)
    return Report(markdown, figures, has_news=bool(overdue or events or coming))


def _how_soon(store: CogStore, day: date) -> str:
    days = -store.project.days_since(day)
    return f"in {count(days, 'day')}" if days else "today"


def _upcoming(store: CogStore, audit: Audit) -> list[str]:
    """The coming events of hot memory, the calendar and open action items, the nearest first."""
    today = store.project.today
    dated = [
        (_next_day(store, page, span), page, span)
        for page in store.called(HOT, "calendar.md", "events.md")
        for span in _open_entries(page)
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


def _next_day(store: CogStore, page: Page, span: Span) -> date | None:
    today = store.project.today
    ahead = days_ahead(page.document, span, today, store.unchanged_since(page, span) or today)
    return next((day.last for day in ahead if day.is_exact), None)


def _overdue(store: CogStore, audit: Audit) -> list[str]:
    """The open action items whose due date has passed, the longest overdue first."""
    late = sorted(
        (due, page.path, redact(action.text, secret_values(page.document)), action.priority)
        for page in store.called(ACTIONS)
        for action in actions(page.document)
        if action.is_open and not action.is_muted and (due := action.day("due")) and due < store.project.today
    )
    return [
        f"{quote(text, 80)} in {audit.name(path)} was due on {due}, {count(store.project.days_since(due), 'day')} ago"
        + (f", with priority {quote(priority)}" if priority else "")
        + ". Do it, or give it a new date"
        for due, path, text, priority in late
    ]


def _open_entries(page: Page) -> Iterator[Span]:
    document = page.document
    for paragraph in paragraphs(document):
        if paragraph.item < 0 or not is_finished(document, items(document)[paragraph.item], page.name):
            yield paragraph.span
    yield from (row.span for table in tables(document) for row in table.rows)
