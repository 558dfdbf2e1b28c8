"""Action items and domains that have been left alone."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.model.pages import Page
from memlint.model.rule import HISTORY, NOTICE, WARNING, Fault, advice, example, normalised, rule
from memlint.parse.dates import months_before
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.systems.cog.samples import cog_files
from memlint.systems.cog.store import ACTIONS, OBSERVATIONS, SELF_OBSERVATIONS, CogStore, Domain
from memlint.systems.cog.syntax import PRUNED_TAG, Action, actions, observations

_HEALTH = regex(r"(?i)\b(?:health|medical)")
_ACTION = "- [ ] Book the sweep (added {})\n"
_RECENT = {"memory/home/action-items.md": _ACTION.format("2026-06-10")}


class OpenAction(NamedTuple):
    page: Page
    action: Action
    opened: date
    domain: Domain

    @property
    def urgency(self) -> str:
        is_health = _HEALTH.search(f"{self.action.context} {self.domain.id} {self.domain.folder}")
        return "high" if is_health or self.action.priority in ("high", "critical") else "medium"

    def fault(self, problem: str) -> Fault:
        text = self.action.text
        return Fault(self.page.path, self.action.item.text_span, f"{quote(text, 60)} {problem}", normalised(text))


def open_actions(store: CogStore) -> Iterator[OpenAction]:
    """The open action items that are not muted and whose age is known."""
    for page in store.called(ACTIONS):
        for action in actions(page.document):
            if action.is_open and not action.is_muted:
                opened = (
                    action.day("added")
                    if "added" in action.dates
                    else store.unchanged_since(page, action.item.text_span)
                )
                if opened:
                    yield OpenAction(page, action, opened, store.domain_of(page))


def next_step(store: CogStore, action: Action) -> str:
    due = action.day("due")
    if due is None:
        return "give it a due date, or drop it"
    return f"do it or move its due date of {due}" if due < store.project.today else f"start it before {due}"


@rule("cog-stale-action", NOTICE, reads=HISTORY)
@advice("Do it, reschedule it, or mute it with `<!-- muted: reason -->`.")
@example(bad=cog_files(action_items=_ACTION.format("2026-05-01")), good=_RECENT)
def stale_action(store: CogStore, *, max_age_days: int = 14) -> Iterator[Fault]:
    """An action item has been open for over `max-age-days`.

    Its age counts from its `added` date, or else from git. Muting silences this rule and `cog-escalated-action`.
    """
    for found in open_actions(store):
        if (age := store.project.days_since(found.opened)) > max_age_days:
            yield found.fault(f"has been open for {age} days; {next_step(store, found.action)}")


@rule("cog-escalated-action", WARNING, replaces=("cog-stale-action",), reads=HISTORY)
@advice("Decide now: do it, drop it, or mute it with `<!-- muted: reason -->`.")
@example(bad=cog_files(action_items=_ACTION.format("2025-10-01")), good=_RECENT)
def escalated_action(store: CogStore, *, max_age_months: int = 6) -> Iterator[Fault]:
    """An action item has been open for over `max-age-months`.

    Its urgency is high if its `pri:` is high or critical, or if its heading, a tag or its domain is about health,
    and otherwise medium.
    """
    for found in open_actions(store):
        if found.opened < months_before(store.project.today, max_age_months):
            yield found.fault(
                f"has been open for {store.project.days_since(found.opened)} days; urgency: {found.urgency}"
            )


def last_activity(store: CogStore) -> dict[Domain, tuple[date, Page]]:
    """Each domain's newest observation. What pruning wrote is not activity."""
    newest: dict[Domain, tuple[date, Page]] = {}
    for page in store.called(OBSERVATIONS, SELF_OBSERVATIONS):
        domain = store.domain_of(page)
        days = [found.day for found in observations(page.document) if found.day and found.tags[:1] != [PRUNED_TAG]]
        if days and (domain not in newest or max(days) > newest[domain][0]):
            newest[domain] = max(days), page
    return newest


@rule("cog-dormant-domain", NOTICE)
@advice("Take the domain up again, shelve it, or close it.")
@example(
    bad=cog_files(observations="- 2026-03-02 [garden]: Sowed peas\n"),
    good={"memory/home/observations.md": "- 2026-06-12 [garden]: Picked peas\n"},
)
def dormant_domain(store: CogStore, *, max_age_days: int = 28) -> Iterator[Fault]:
    """A domain has observations, but none in the last `max-age-days`.

    Entries tagged `pruned` do not count.
    """
    for domain, (day, page) in last_activity(store).items():
        if (age := store.project.days_since(day)) > max_age_days:
            message = f"the domain {quote(domain.id)} has had no observation for {age} days, since {day}"
            yield Fault(page.path, None, message, domain.id)
