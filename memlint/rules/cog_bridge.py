"""The briefing bridge, by which Cog's housekeeping tells its foresight what needs attention."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.layouts.cog import BRIDGE, ENTITIES, CogStore, Domain
from memlint.layouts.cog_entries import Entity, entities, top_level_items
from memlint.layouts.store import Page
from memlint.parse.dates import make_date, months_before
from memlint.parse.document import Span
from memlint.parse.markdown import links, starting_in
from memlint.parse.quoting import count, quote
from memlint.parse.secrets import redact
from memlint.patterns import regex
from memlint.rules.base import (
    HOUSEKEEPING,
    NOTICE,
    WARNING,
    Append,
    Change,
    Edit,
    Example,
    Fault,
    Fix,
    Step,
    normalised,
    rule,
)
from memlint.rules.cog_accountability import (
    OpenAction,
    dormant_domain,
    escalated_action,
    last_activity,
    next_step,
    open_actions,
    stale_action,
)
from memlint.rules.cog_indexes import generated_header
from memlint.rules.edits import as_text
from memlint.rules.samples import cog_files
from memlint.tree import paths

BIRTHDAY_NOTICE_DAYS = 14
GROUP_AFTER_DAYS = 28
_STAMP = regex(r"<!-- Last updated:[^\n>]*+>")


@rule(
    "cog-bridge-source",
    WARNING,
    on=CogStore,
    help="End the item with a `[[link]]` to the file that has the fact, or remove it.",
    example=Example(
        bad={**cog_files(garden="# Garden\n"), "memory/cog-meta/briefing-bridge.md": "- Prune the pear\n"},
        good={"memory/cog-meta/briefing-bridge.md": "- Prune the pear [[home/garden]]\n"},
    ),
)
def bridge_source(store: CogStore) -> Iterator[Fault]:
    """An item of `briefing-bridge.md` has no link to its source.

    The bridge is overwritten by each housekeeping, so a fact that stands only there will be lost.
    """
    for page in store.markdown:
        document = page.document
        for item in top_level_items(document) if paths.basename(page.name) == BRIDGE else ():
            text = document[item.text_span]
            says_nothing = re.fullmatch(r"(?i)[*_(]*(?:none|nothing|n/a)[.*_)]*", text)
            if not says_nothing and not any(link.kind == "wiki" for link in starting_in(links(document), item.span)):
                yield Fault(page.path, item.text_span, f"{quote(text, 60)} has no source link", normalised(text))


class Birthday(NamedTuple):
    day: date
    page: Page
    entity: Entity


def birthdays(store: CogStore) -> list[Birthday]:
    """Those that are near, the nearest first."""
    today, found = store.project.today, []
    for page in store.called(ENTITIES):
        for entity in entities(page.document):
            month, day = entity.birthday or (0, 0)
            for year in (today.year, today.year + 1):
                next_one = make_date(year, month, day) or ((month, day) == (2, 29) and make_date(year, 2, 28))
                if next_one and 0 <= (next_one - today).days < BIRTHDAY_NOTICE_DAYS:
                    found.append(Birthday(next_one, page, entity))
    return sorted(found, key=lambda birthday: birthday.day)


def _text(text: str) -> str:
    return as_text(redact(text))


def _stale_lines(store: CogStore, stale: list[OpenAction]) -> Iterator[str]:
    older: dict[Domain, list[OpenAction]] = {}
    for found in stale:
        if store.project.days_since(found.opened) > GROUP_AFTER_DAYS:
            older.setdefault(found.domain, []).append(found)
        else:
            step = next_step(store, found.action)
            yield f"{_text(found.action.text)} — open since {found.opened} — {step} {store.link_to(found.page.path)}"
    for domain, group in older.items():
        sources = " ".join(dict.fromkeys(store.link_to(found.page.path) for found in group))
        oldest = min(found.opened for found in group)
        yield (
            f"{_text(domain.id)} — {count(len(group), 'item')} open for over "
            f"four weeks, the oldest since {oldest} {sources}"
        )


def _sections(store: CogStore) -> dict[str, list[str]]:
    """With dates rather than ages, so that the bridge changes only when the facts do."""
    age, every = store.project.days_since, list(open_actions(store))
    escalation = months_before(store.project.today, escalated_action.options(store)["max_age_months"])
    stale = [found for found in every if age(found.opened) > stale_action.options(store)["max_age_days"]]
    return {
        "Stale Items (>2 weeks)": list(_stale_lines(store, [found for found in stale if found.opened >= escalation])),
        "Birthday Prep": [
            f"{_text(entity.name)} — birthday on {day}"
            + (f" — gift ideas: {_text(interests)}" if (interests := entity.field("interests")) else "")
            + f" {store.link_to(page.path, entity.name)}"
            for day, page, entity in birthdays(store)
        ],
        "Dormant Domains": [
            f"{_text(domain.id)} — last activity: {day} — take it up again, "
            f"shelve it or close it {store.link_to(page.path)}"
            for domain, (day, page) in last_activity(store).items()
            if age(day) > dormant_domain.options(store)["max_age_days"]
        ],
        "Health Escalation": [
            f"{_text(found.action.text)} — open since {found.opened} — urgency: "
            f"{found.urgency} {store.link_to(found.page.path)}"
            for found in every
            if found.opened < escalation
        ],
    }


@rule(
    "cog-bridge",
    NOTICE,
    on=CogStore,
    fixes=(HOUSEKEEPING,),
    step=Step.TIDY,
    is_chore=True,
    help="Run `memlint fix --housekeeping`.",
)
def rewrite_bridge(store: CogStore) -> Iterator[Fault]:
    """The bridge no longer says what needs attention."""
    name = f"{store.meta_folder}/{BRIDGE}"
    sections = ((title, "".join(f"- {line}\n" for line in lines)) for title, lines in _sections(store).items())
    body = "".join(f"\n## {title}\n{lines}" for title, lines in sections if lines)
    text = generated_header(store, "Briefing Bridge") + body
    change: Change
    if page := store.page(name):
        if _STAMP.sub("", page.document.text) == _STAMP.sub("", text):
            return
        change = Edit(page.path, Span(0, len(page.document.text)), text)
    elif body and store.lacks(name) and not store.is_generation_five:
        change = Append(store.path_of(name), (text,))
    else:
        return
    yield Fault(
        change.path, None, "the bridge is out of date", fix=Fix(HOUSEKEEPING, "rewrite the briefing bridge", (change,))
    )
