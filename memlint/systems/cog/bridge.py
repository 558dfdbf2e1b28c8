"""The briefing bridge, by which Cog's housekeeping tells its foresight what needs attention."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.model.changes import HOUSEKEEPING, Append, Change, Fix, Regenerate, Spot, withheld
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, NOTICE, WARNING, Fault, Step, advice, example, normalised, rule
from memlint.model.writing import escaped_line
from memlint.parse.dates import DATE, make_date, months_before, parse_date
from memlint.parse.document import Document
from memlint.parse.markdown import links, section, starting_in
from memlint.parse.quoting import count, quote
from memlint.parse.secrets import redact
from memlint.systems.cog.accountability import (
    OpenAction,
    dormant_domain,
    escalated_action,
    last_activity,
    next_step,
    open_actions,
    stale_action,
)
from memlint.systems.cog.birthdays import Birthday, read_birthday
from memlint.systems.cog.generated import BRIDGE_SECTIONS, bridge_items, says_it_is_generated, stamps
from memlint.systems.cog.glacier import ENTITIES_KIND, glacier_path
from memlint.systems.cog.indexes import generated_header
from memlint.systems.cog.samples import cog_files
from memlint.systems.cog.store import ACTIONS, BRIDGE, ENTITIES, CogStore, Domain
from memlint.systems.cog.syntax import Entity, entities, top_level_items
from memlint.tree import paths

BIRTHDAY_NOTICE_DAYS = 14
GROUP_AFTER_DAYS = 28


@rule("cog-bridge-source", WARNING)
@advice("End the item with a `[[link]]` to the file that has the fact, or remove it.")
@example(
    bad={**cog_files(garden="# Garden\n"), "memory/cog-meta/briefing-bridge.md": "- Prune the pear\n"},
    good={"memory/cog-meta/briefing-bridge.md": "- Prune the pear [[home/garden]]\n"},
)
def bridge_source(store: CogStore) -> Iterator[Fault]:
    """An item of `briefing-bridge.md` has no link to its source.

    Cog's own housekeeping overwrites the bridge, so a fact that stands only there will be lost.
    """
    for page in store.markdown:
        document = page.document
        for item in top_level_items(document) if paths.basename(page.name) == BRIDGE else ():
            text = document[item.text_span]
            says_nothing = re.fullmatch(r"(?i)[*_(]*(?:none|nothing|n/a)[.*_)]*", text)
            if not says_nothing and not any(link.kind == "wiki" for link in starting_in(links(document), item.span)):
                yield Fault(page.path, item.text_span, f"{quote(text, 60)} has no source link", normalised(text))


class Celebration(NamedTuple):
    day: date
    page: Page
    entity: Entity

    @property
    def interests(self) -> str:
        return next(filter(None, map(self.entity.field, ("interests", "hobbies", "likes", "loves"))), "").strip()


def with_birthdays(store: CogStore) -> Iterator[tuple[Page, Entity, Birthday]]:
    """An entity that has only just gone to the glacier counts too, under the stub that it left."""
    for page in store.called(ENTITIES):
        glacier = store.project.document(glacier_path(store, page, ENTITIES_KIND))
        archived = {entity.name: entity for entity in entities(glacier)} if glacier else {}
        for entity in entities(page.document):
            stub = re.search(rf"<!-- archived ({DATE})", page.document[entity.span]) if entity.is_exempt else None
            left = stub and parse_date(stub[1])
            if left and store.project.days_since(left) < BIRTHDAY_NOTICE_DAYS:
                entity = archived.get(entity.name, entity)
            if birthday := read_birthday(f"{entity.heading.text}\n{entity.text}"):
                yield page, entity, birthday


def birthdays(store: CogStore) -> list[Celebration]:
    """The birthdays that are near, the nearest first."""
    today, found = store.project.today, []
    for page, entity, (_, born) in with_birthdays(store):
        for year in (today.year, today.year + 1) if born else ():
            assert born
            next_one = make_date(year, born.month, born.day) or make_date(year, 2, 28)
            if next_one and 0 <= (next_one - today).days < BIRTHDAY_NOTICE_DAYS:
                found.append(Celebration(next_one, page, entity))
    return sorted(found, key=lambda celebration: celebration.day)


def _text(text: str) -> str:
    return escaped_line(redact(text))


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
    """The bridge's sections. They give dates rather than ages, so that they change only when the facts do."""
    age, every = store.project.days_since, list(open_actions(store))
    escalation = months_before(store.project.today, escalated_action.options(store)["max_age_months"])
    stale = [found for found in every if age(found.opened) > stale_action.options(store)["max_age_days"]]
    lines = (
        _stale_lines(store, [found for found in stale if found.opened >= escalation]),
        (
            f"{_text(found.entity.name)} — birthday on {found.day}"
            + (f" — gift ideas: {_text(found.interests)}" if found.interests else "")
            + f" {store.link_to(found.page.path, found.entity.name)}"
            for found in birthdays(store)
        ),
        (
            f"{_text(domain.id)} — last activity: {day} — take it up again, "
            f"shelve it or close it {store.link_to(page.path)}"
            for domain, (day, page) in last_activity(store).items()
            if age(day) > dormant_domain.options(store)["max_age_days"]
        ),
        (
            f"{_text(found.action.text)} — open since {found.opened} — urgency: "
            f"{found.urgency} {store.link_to(found.page.path)}"
            for found in every
            if found.opened < escalation
        ),
    )
    return {name: [f"- {line}" for line in own] for name, own in zip(BRIDGE_SECTIONS, lines, strict=True)}


@rule("cog-bridge", NOTICE, fixes=(HOUSEKEEPING,), step=Step.TIDY, is_chore=True, reads=HISTORY)
@advice("Run `memlint fix --housekeeping`.")
def rewrite_bridge(store: CogStore) -> Iterator[Fault]:
    """The bridge no longer says what needs attention."""
    name = f"{store.meta_folder}/{BRIDGE}"
    page, path, wanted = store.page(name), store.path_of(name), _sections(store)
    if page is None and (store.is_generation_five or not store.lacks(name)):
        return
    document = page.document if page else Document(b"")
    changes: list[Change] = []
    for heading, spans in bridge_items(document):
        lines = wanted[heading.text]
        present = {document[span] for span in spans}
        outdated = [span for span in spans if document[span] not in lines]
        wanted[heading.text] = [line for line in lines if line not in present]
        changes += [Regenerate(path, document.whole_lines(span), "") for span in outdated]
        if not lines and len(document.lines(section(document, heading))) == len(outdated):
            changes.append(Regenerate(path, document.whole_lines(heading.span), ""))
    header = generated_header(store, "Briefing Bridge")
    changes += [Append(Spot(path, part, header), "\n".join(lines) + "\n") for part, lines in wanted.items() if lines]
    if not changes:
        return
    changes += [Regenerate(path, span, str(store.project.today)) for span in stamps(document)[:1]]
    text = "".join(change.text for change in changes if isinstance(change, Append))
    quotes = tuple(other.path for other in store.called(ACTIONS, ENTITIES) if store.link_to(other.path)[:-2] in text)
    fix = Fix(HOUSEKEEPING, "bring the briefing bridge up to date", tuple(changes), quotes=quotes)
    if page and document.text.strip() and not says_it_is_generated(document):
        fix = withheld(HOUSEKEEPING, path, "the bridge does not say that it is generated")
    yield Fault(path, None, "the bridge is out of date", fix=fix)
