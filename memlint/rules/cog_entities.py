"""Cog's registry of people, places and things."""

from collections.abc import Iterator

from memlint.layouts.cog import ENTITIES, CogStore
from memlint.layouts.cog_entries import Entity, entities, without_trailing_links
from memlint.layouts.store import Page, Role
from memlint.parse.dates import months_before
from memlint.parse.document import Span
from memlint.parse.expiry import Expiry, expiries
from memlint.parse.markdown import enclosing, is_struck, paragraphs, starting_in
from memlint.parse.quoting import count, quote, quote_all
from memlint.parse.suppressions import covering
from memlint.patterns import regex
from memlint.rules.base import HOUSEKEEPING, NOTICE, Append, Edit, Example, Fault, Fix, Step, normalised, rule
from memlint.rules.cog_glacier import ENTITIES_KIND, glacier_path, to_glacier
from memlint.rules.edits import carry, insert_lines, safe_edit
from memlint.rules.samples import cog_files
from memlint.tree import paths

_LIST_MARKER = regex(r"[ \t]*+(?:[-*+] ++)?")
_MUST_STAY = regex(r"(?i)\b(?:status|last)[*_]*:|(?:→|->) ?\[\[")
_SHOULD_STAY = regex(r"(?i)\b(?:birthday|born|interests)\b")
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


def strike(page: Page, expiry: Expiry) -> Fix | None:
    """Strike the line of a lapsed fact, or just the fact where pipes put several on the line."""
    document = page.document
    start, end = _text_of(page, document.line_at(expiry.start))
    text = document.text[start:end]
    if enclosing(paragraphs(document), expiry.start) is None or "~~" in text or text.startswith(">"):
        return None
    before, after = text[: expiry.start - start].rpartition(" | ")[2], text[expiry.start - start :].partition(" | ")[0]
    fact = without_trailing_links((before + after).partition("<!--")[0])
    start = expiry.start - len(before)
    if not fact or not document.text.startswith(fact, start):
        return None
    return safe_edit(page, Span(start, start + len(fact)), f"~~{fact}~~", f"strike {quote(fact, 60)}")


@rule(
    "cog-inactive-entity",
    NOTICE,
    on=CogStore,
    fixes=(HOUSEKEEPING,),
    step=Step.ARCHIVE,
    help="Move the entry to the glacier and leave its heading, or update `status:` and `last:`.",
    example=Example(bad=cog_files(entities=_ENTRY.format("Keeps six hives\n", "inactive")), good=_TIDY),
)
def inactive_entity(store: CogStore, *, max_age_months: int = 6) -> Iterator[Fault]:
    """An entity is marked inactive, or was last seen over `max-age-months` ago.

    The fix moves it to the glacier's `entities-inactive.md`, and leaves the heading as a stub so that links still work.
    """
    for page, entity in _entities(store):
        last = entity.last_seen
        if (entity.field("status") or "").lower().startswith("inactive"):
            problem = "is marked inactive"
        elif last and last < months_before(store.project.today, max_age_months):
            problem = f"was last seen on {last}, {store.project.days_since(last)} days ago"
        else:
            continue
        destination = glacier_path(store, page, ENTITIES_KIND)
        note = f"\n<!-- archived {store.project.today} to {paths.below(destination, store.root)} -->"
        stub = Edit(page.path, Span(entity.heading.end, entity.span.end), note)
        changes = (*to_glacier(store, page, ENTITIES_KIND, [(entity.span, last)]), stub)
        yield _fault(page, entity, problem, Fix(HOUSEKEEPING, f"{quote(entity.name)} {problem}", changes, destination))


@rule(
    "cog-long-entity",
    NOTICE,
    on=CogStore,
    fixes=(HOUSEKEEPING,),
    step=Step.ARCHIVE,
    help="Keep the key facts and the status line, and move the rest to a file linked with `→ [[file]]`.",
    example=Example(
        bad=cog_files(entities=_ENTRY.format("Keeps six hives\nGrows quinces\nSings bass\n", "active")), good=_TIDY
    ),
)
def long_entity(store: CogStore, *, max_lines: int = 3, max_lines_without_thread: int = 5) -> Iterator[Fault]:
    """An entity has more than `max-lines` content lines.

    If it has a detail link, the fix moves the excess there. The status line stays, and so, if there is room, do the
    birthday and interests. Over `max-lines-without-thread` with no such link, the message suggests a thread file.
    """
    for page, entity in _entities(store):
        if (lines := len(entity.lines)) > max_lines:
            problem = f"has {lines} content lines, over the limit of {max_lines}"
            if lines > max_lines_without_thread and not entity.detail_link:
                problem += "; it deserves a thread file"
            yield _fault(page, entity, problem, _trim(store, page, entity, max_lines))


def _trim(store: CogStore, page: Page, entity: Entity, max_lines: int) -> Fix | None:
    document = page.document
    detail = store.pages.get(store.resolve_wikilink(page, entity.detail_link).path) if entity.detail_link else None
    # Lines that are nested, quoted or part of a table make no sense apart.
    if detail is None or detail.role is not Role.LIVE or any(document[line][0] in " \t>|#" for line in entity.lines):
        return None
    ranked = sorted(
        entity.lines, key=lambda line: (not _MUST_STAY.search(document[line]), not _SHOULD_STAY.search(document[line]))
    )
    excess = sorted(line for line in ranked[max_lines:] if not _MUST_STAY.search(document[line]))
    if not excess or paths.basename(detail.name) == ENTITIES:
        return None
    moved = Append(detail.path, ("".join(carry(store, page, line, detail.path) for line in excess),))
    cuts = (Edit(page.path, document.whole_lines(line), "") for line in excess)
    reason = f"move {count(len(excess), 'line')} of {quote(entity.name)} to its detail file"
    return Fix(HOUSEKEEPING, reason, (moved, *cuts), detail.path)


@rule(
    "cog-entity-fields",
    NOTICE,
    on=CogStore,
    help="End the entry with `status: active | last: YYYY-MM-DD`.",
    example=Example(bad=cog_files(entities="### The beekeeper (neighbour)\nKeeps six hives\n"), good=_TIDY),
)
def entity_fields(store: CogStore) -> Iterator[Fault]:
    """An entity has no `status:` or no `last:`.

    Without them it can never be found inactive. Stubs and pointers need neither, and the redesigned Cog has no
    `status:`.
    """
    expected = ("last",) if store.is_generation_five else ("status", "last")
    for page, entity in _entities(store):
        if missing := [f"{name}:" for name in expected if not entity.field(name)]:
            yield _fault(page, entity, f"lacks {quote_all(missing)}")


@rule(
    "cog-lapsed-fact",
    NOTICE,
    on=CogStore,
    fixes=(HOUSEKEEPING,),
    step=Step.PRUNE,
    help="Move the line under a `Historical` heading at the end of the entry.",
    example=Example(
        bad=cog_files(entities=_ENTRY.format("~~Kept goats (until 2025-08)~~\n", "active")),
        good={
            "memory/home/entities.md": _ENTRY.format("", "active")
            + "\n#### Historical\n~~Kept goats (until 2025-08)~~\n"
        },
    ),
)
def lapsed_fact(store: CogStore) -> Iterator[Fault]:
    """A struck `(until …)` line is still among an entity's present facts.

    The fix moves it under the entity's `Historical` heading, and adds that heading if need be.
    """
    for page, entity in _entities(store):
        document = page.document
        lapsed = [
            line
            for line in entity.lines
            if starting_in(expiries(document), line) and is_struck(document, _text_of(page, line))
        ]
        moving = [line for line in lapsed if not covering(document, lapsed_fact.id, line.start)]
        text = ("" if entity.historical else "\n#### Historical\n") + "".join(
            f"{document[line].lstrip()}\n" for line in moving
        )
        edits = (
            *(Edit(page.path, document.whole_lines(line), "") for line in moving),
            insert_lines(page, entity.span.end, text),
        )
        fix = Fix(
            HOUSEKEEPING, f"file {count(len(moving), 'lapsed fact')} of {quote(entity.name)} as historical", edits
        )
        for line in lapsed:
            message = f"{quote(document[_text_of(page, line)], 60)} has lapsed and is not under `Historical`"
            yield Fault(page.path, line, message, normalised(document[line]), fix)
