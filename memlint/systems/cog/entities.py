"""Cog's registry of people, places and things."""

from collections.abc import Iterator
from datetime import date
from functools import cache

from memlint.model.changes import HOUSEKEEPING, SAFE, Fix, Insert, Relocate, Spot, withheld
from memlint.model.conventions import once_if_not_adopted
from memlint.model.pages import Page, Role
from memlint.model.rule import NOTICE, Fault, Step, advice, example, normalised, rule
from memlint.model.writing import origin
from memlint.parse.dates import months_before
from memlint.parse.document import Span
from memlint.parse.expiry import Expiry, expiries
from memlint.parse.markdown import enclosing, is_struck, paragraphs, starting_in
from memlint.parse.over import has_open_task, is_standing_rule, lapsed_clause, why_lasting
from memlint.parse.quoting import count, quote, quote_all
from memlint.parse.suppressions import covering
from memlint.parse.units import obstacle, statements
from memlint.patterns import regex
from memlint.rules.agreement.expiry import retire
from memlint.systems.cog.activity import Activity
from memlint.systems.cog.birthdays import read_birthday
from memlint.systems.cog.glacier import ENTITIES_KIND, glacier_path, to_glacier
from memlint.systems.cog.samples import cog_files
from memlint.systems.cog.store import ENTITIES, HOT, CogStore
from memlint.systems.cog.syntax import Entity, entities
from memlint.tree import paths

_LIST_MARKER = regex(r"[ \t]*+(?:[-*+] ++)?")
_MUST_STAY = regex(r"(?i)\b(?:status|last)[*_]*:|(?:→|->) ?\[\[")
_SHOULD_STAY = regex(r"(?i)\binterests\b")
_INACTIVE = regex(r"(?i)inactive(?: since \S++| \((?!until)[^()]*+\)|[,;]? last:.*)?")
_ENTRY = "### The beekeeper (neighbour)\n{}status: {} | last: 2026-06-01\n"
_TIDY = {"memory/home/entities.md": _ENTRY.format("Keeps six hives\n", "active")}


def _entities(store: CogStore) -> Iterator[tuple[Page, Entity]]:
    return (
        (page, entity) for page in store.called(ENTITIES) for entity in entities(page.document) if not entity.is_exempt
    )


def _fault(page: Page, entity: Entity, problem: str, fix: Fix | None = None) -> Fault:
    return Fault(page.path, entity.heading.span, f"{quote(entity.name)} {problem}", entity.name, fix)


def _text_of(page: Page, line: Span) -> Span:
    marker = _LIST_MARKER.match(page.document.text, *line)
    return Span(marker.end() if marker else line.start, line.end)


@retire.register
def _strike(store: CogStore, page: Page, expiry: Expiry) -> Fix:
    """In a Cog `entities.md`, a safe fix strikes the fact that has lapsed, if it is one plain clause."""
    document = page.document
    if paths.basename(page.name) != ENTITIES or enclosing(paragraphs(document), expiry.start) is None:
        return withheld(HOUSEKEEPING, page.path, "only the facts of entities are struck")
    fact = lapsed_clause(document, expiry)
    if fact is None or "~~" in document[fact]:
        return withheld(SAFE, page.path, "the date may be about only a part of the words before it")
    return Fix(SAFE, f"strike {quote(document[fact], 60)}", tuple(Insert(page.path, offset, "~~") for offset in fact))


@rule("cog-inactive-entity", NOTICE, fixes=(HOUSEKEEPING,), step=Step.ARCHIVE)
@advice("Move the entry to the glacier and leave its heading, or update `status:` and `last:`.")
@example(bad=cog_files(entities=_ENTRY.format("Keeps six hives\n", "inactive")), good=_TIDY)
def inactive_entity(store: CogStore, *, max_age_months: int = 6) -> Iterator[Fault]:
    """An entity is marked inactive, or was last seen over `max-age-months` ago.

    The fix moves it to the glacier's `entities-inactive.md`, and leaves the heading as a stub so that links still work.
    One that is only old stays if a newer entry names it, or it has an open task, a standing rule or a date to come.
    """
    cutoff = months_before(store.project.today, max_age_months)
    activity = cache(lambda: Activity(store, cutoff))
    for page in store.called(ENTITIES):
        due = [
            (entity, problem) for entity in entities(page.document) if (problem := _inactivity(store, entity, cutoff))
        ]
        causes = {entity.span: _why_it_stays(store, page, entity, activity()) for entity, _ in due}
        going = [e for e, _ in due if not (causes[e.span] or covering(page.document, inactive_entity.id, e.span.start))]
        fix = _archive(store, page, going) if going else None
        for entity, problem in due:
            cause = causes[entity.span]
            yield _fault(page, entity, problem, withheld(HOUSEKEEPING, page.path, cause) if cause else fix)


def _is_marked_inactive(entity: Entity) -> bool:
    """`inactive until spring` and `inactive?` say something else."""
    return bool(_INACTIVE.fullmatch((entity.field("status") or "").strip("*_ .")))


def _inactivity(store: CogStore, entity: Entity, cutoff: date) -> str:
    if entity.is_exempt:
        return ""
    if _is_marked_inactive(entity):
        return "is marked inactive"
    last = entity.last_seen
    return f"was last seen on {last}, {store.project.days_since(last)} days ago" if last and last < cutoff else ""


def _why_it_stays(store: CogStore, page: Page, entity: Entity, activity: Activity) -> str:
    if _is_marked_inactive(entity):
        return (
            "it has an open task" if has_open_task(page.document, entity.span) else obstacle(page.document, entity.span)
        )
    if activity.refers_to(entity.name):
        return "a newer entry names it"
    today = store.project.today
    facts = (line for line in entity.lines if not read_birthday(page.document[line]))
    lasting = (why_lasting(page.document, line, today, entity.last_seen or today) for line in facts)
    return next(filter(None, lasting), "") or obstacle(page.document, entity.span)


def _archive(store: CogStore, page: Page, going: list[Entity]) -> Fix:
    """One fix that archives all due entities of a file, since separate ones would rewrite the same frontmatter."""
    destination = glacier_path(store, page, ENTITIES_KIND)
    note = f"<!-- archived {store.project.today} to {paths.below(destination, store.root)} -->"
    stubs = {entity.span: f"{page.document[entity.heading.span]}\n{note}\n" for entity in going}
    changes = to_glacier(store, page, ENTITIES_KIND, [(entity.span, entity.last_seen) for entity in going])
    with_stubs = (c._replace(leaves=stubs[c.span]) if isinstance(c, Relocate) else c for c in changes)
    return Fix(HOUSEKEEPING, f"archive {quote_all((e.name for e in going), 50)}", tuple(with_stubs), destination)


@rule("cog-long-entity", NOTICE, is_advice=True, fixes=(HOUSEKEEPING,), step=Step.ARCHIVE)
@advice("Keep the key facts and the status line, and move the rest to a file linked with `→ [[file]]`.")
@example(bad=cog_files(entities=_ENTRY.format("Keeps six hives\nGrows quinces\nSings bass\n", "active")), good=_TIDY)
def long_entity(store: CogStore, *, max_lines: int = 3, max_lines_without_thread: int = 5) -> Iterator[Fault]:
    """An entity has more than `max-lines` content lines.

    If it has a detail link, the fix moves the excess there. A wrapped sentence moves whole. The status line and
    standing rules stay, and so, if there is room, do the birthday and interests. Over `max-lines-without-thread` with
    no such link, the message suggests a thread file.
    """
    for page, entity in _entities(store):
        if (lines := len(entity.lines)) > max_lines:
            problem = f"has {lines} content lines, over the limit of {max_lines}"
            if lines > max_lines_without_thread and not entity.detail_link:
                problem += "; it deserves a thread file"
            yield _fault(page, entity, problem, _trim(store, page, entity, max_lines))


def _trim(store: CogStore, page: Page, entity: Entity, max_lines: int) -> Fix:
    document = page.document
    detail = (
        store.pages.get(store.references.resolve_wikilink(page, entity.detail_link).path)
        if entity.detail_link
        else None
    )
    if detail is None or detail.role is not Role.LIVE or paths.basename(detail.name) in (ENTITIES, HOT):
        return withheld(HOUSEKEEPING, page.path, "it links to no detail file that could take the rest")
    if any(document[line][0] in ">|#" or document[line].rstrip("*_ ").endswith(":") for line in entity.lines):
        return withheld(HOUSEKEEPING, page.path, "its lines make no sense apart")

    def rank(fact: Span) -> tuple[bool, bool]:
        is_wanted = _SHOULD_STAY.search(document[fact]) or read_birthday(document[fact])
        return not is_fixed(fact), not is_wanted

    def is_fixed(fact: Span) -> bool:
        return bool(_MUST_STAY.search(document[fact]) or is_standing_rule(document, fact) or obstacle(document, fact))

    room, excess = max_lines, []
    for fact in sorted(statements(document, entity.lines), key=rank):
        lines = len(document.lines(fact))
        if lines <= room or is_fixed(fact):
            room -= lines
        else:
            excess.append(fact)
    if not excess:
        return withheld(HOUSEKEEPING, page.path, "each of its lines has to stay")
    spot = Spot(detail.path, f"From {origin(page, excess[0])}")
    reason = f"move {count(len(excess), 'fact')} of {quote(entity.name)} to its detail file"
    return Fix(HOUSEKEEPING, reason, tuple(Relocate(page.path, fact, spot) for fact in sorted(excess)), detail.path)


@rule("cog-entity-fields", NOTICE, is_advice=True)
@advice("End the entry with `status: active | last: YYYY-MM-DD`.")
@example(bad=cog_files(entities="### The beekeeper (neighbour)\nKeeps six hives\n"), good=_TIDY)
def entity_fields(store: CogStore) -> Iterator[Fault]:
    """An entity has no `status:` or no `last:`.

    Without them it can never be found inactive. Stubs and pointers need neither, and the redesigned Cog has no
    `status:`. A store in which nearly no entity has them gets one notice.
    """
    expected = ("last",) if store.is_generation_five else ("status", "last")
    every = list(_entities(store))
    lacking = [
        _fault(page, entity, f"lacks {quote_all(missing)}")
        for page, entity in every
        if (missing := [f"{name}:" for name in expected if not entity.field(name)])
    ]
    yield from once_if_not_adopted(store, lacking, len(every), "entities lack these fields")


@rule("cog-lapsed-fact", NOTICE, fixes=(HOUSEKEEPING,), step=Step.PRUNE)
@advice("Move the line under a `Historical` heading at the end of the entry.")
@example(
    bad=cog_files(entities=_ENTRY.format("~~Kept goats (until 2025-08)~~\n", "active")),
    good={
        "memory/home/entities.md": _ENTRY.format("", "active") + "\n#### Historical\n~~Kept goats (until 2025-08)~~\n"
    },
)
def lapsed_fact(store: CogStore) -> Iterator[Fault]:
    """A struck `(until …)` line is still among an entity's present facts.

    The fix moves it under the entity's `Historical` heading, and adds that heading if need be.
    """
    for page, entity in _entities(store):
        document = page.document
        lapsed = [
            fact
            for fact in statements(document, entity.lines)
            if starting_in(expiries(document), fact) and is_struck(document, _text_of(page, fact))
        ]
        causes = {fact: obstacle(document, fact) for fact in lapsed}
        moving = [fact for fact in lapsed if not (causes[fact] or covering(document, lapsed_fact.id, fact.start))]
        spot = Spot(page.path, entity.historical.text if entity.historical else "Historical", within=entity.span)
        facts = quote_all((document[_text_of(page, fact)].strip("~") for fact in moving), length=60)
        changes = tuple(Relocate(page.path, fact, spot) for fact in moving)
        fix = Fix(HOUSEKEEPING, f"file {facts} of {quote(entity.name)} as historical", changes)
        for fact in lapsed:
            message = f"{quote(document[_text_of(page, fact)], 60)} has lapsed and is not under `Historical`"
            own = withheld(HOUSEKEEPING, page.path, causes[fact]) if causes[fact] else fix
            yield Fault(page.path, fact, message, normalised(document[fact]), own)
