"""Cog's hot memory, which is loaded for every conversation."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache

from memlint.model.changes import HOUSEKEEPING, DropCopy, Fix, Relocate, Spot, withheld
from memlint.model.pages import Page, Role
from memlint.model.rule import HISTORY, NOTICE, WARNING, Fault, Related, Scope, Step, advice, example, normalised, rule
from memlint.model.writing import origin
from memlint.parse.document import Span
from memlint.parse.expiry import expiries
from memlint.parse.markdown import Item, items, links, paragraphs, starting_in, visible, words
from memlint.parse.named_days import days_in
from memlint.parse.outline import trail
from memlint.parse.over import event_day, has_open_task, is_finished, is_passing, why_lasting, why_open
from memlint.parse.quoting import count, quote, quote_all
from memlint.parse.suppressions import covering
from memlint.parse.units import obstacle
from memlint.patterns import regex
from memlint.rules.samples import numbered
from memlint.systems.cog.activity import Activity
from memlint.systems.cog.samples import cog_files
from memlint.systems.cog.store import ENTITIES, HOT, OBSERVATIONS, SELF_OBSERVATIONS, CogStore
from memlint.systems.cog.syntax import (
    PRUNED_TAG,
    entities,
    observations,
    task_text,
    top_level_items,
    without_trailing_links,
)
from memlint.tree import paths

MIN_DUPLICATE_WORDS = 3
_FYI = regex(r"^\W*+FYI\b|[(\[—–] ?FYI\W*+$")
_POINTER = regex(r"\[\[|`[^`\s]*/")
_PRUNE = "Move it to the domain's `observations.md`."
_FRESH = {"memory/home/hot-memory.md": "- Repainting the porch\n"}


def _entries(store: CogStore) -> Iterator[tuple[Page, Item]]:
    return (
        (page, item) for page in store.called(HOT) for item in items(page.document) if item.text_end > item.text_start
    )


def _written(store: CogStore, page: Page, item: Item) -> date:
    return store.unchanged_since(page, item.span) or store.project.today


def _why_lasting(store: CogStore, page: Page, item: Item) -> str:
    return why_lasting(page.document, item.span, store.project.today, _written(store, page, item))


def _fault(store: CogStore, page: Page, item: Item, problem: str, doubt: str = "") -> Fault:
    """Only `cog-hot-length` prunes. An entry that it will not take says why."""
    text = without_trailing_links(visible(page.document, item.text_span))
    cause = doubt or obstacle(page.document, item.span)
    if not cause and page.document.line_count <= hot_length.options(store)["max_lines"]:
        cause = "hot memory is pruned only while it is too long"
    fix = withheld(HOUSEKEEPING, page.path, cause) if cause else None
    return Fault(page.path, item.text_span, f"{quote(text, 60)} {problem}", normalised(text), fix)


@rule(
    "cog-hot-resolved",
    NOTICE,
    replaces=("cog-hot-past-event", "cog-hot-duplicate", "cog-hot-stale", "cog-hot-low-signal"),
)
@advice(_PRUNE)
@example(bad=cog_files(hot_memory="- Parking permit — DONE\n"), good=_FRESH)
def hot_resolved(store: CogStore) -> Iterator[Fault]:
    """A hot entry is struck through, ticked, or marked `DONE` or `RESOLVED`.

    It takes a line in every conversation and no longer guides any. The word counts where it is set apart, as in
    `Permit — DONE` or `RESOLVED: the boiler`, and a tick under a heading of tasks or under none.
    """
    for page, item in _entries(store):
        if is_finished(page.document, item, page.name):
            doubt = why_open(page.document, item.span, store.project.today, _written(store, page, item))
            yield _fault(store, page, item, "is resolved", doubt)


@rule("cog-hot-past-event", NOTICE, replaces=("cog-hot-duplicate", "cog-hot-stale", "cog-hot-low-signal"))
@advice(_PRUNE)
@example(bad=cog_files(hot_memory="- Choir concert on 2026-06-10\n"), good=_FRESH)
def hot_past_event(store: CogStore) -> Iterator[Fault]:
    """A hot entry is one clause about a day that is past.

    The date opens or closes it. One without a year is taken to lie at most 90 days before the day on which its line was
    written. A stamp such as `added` or `since`, a due date and a yearly date are no events. Only `… on DATE`, a range
    that has ended, and a `DATE: …` that was written beforehand or tells what was done are pruned.
    """
    for page, item in _entries(store):
        # The day of writing costs a look at history, and most entries have no date.
        has_date = any(days_in(page.document, item.text_span, store.project.today))
        if not has_date or starting_in(expiries(page.document), item.span):
            continue
        day, is_proven = event_day(page.document, item, _written(store, page, item)) or (date.max, False)
        if day < store.project.today and not _why_lasting(store, page, item):
            problem = f"is about {day}, {count(store.project.days_since(day), 'day')} ago"
            yield _fault(store, page, item, problem, "" if is_proven else "the date may be when something began")


def _fact(text: str) -> str:
    """The words of a statement, without its marks and fields."""
    return normalised(re.sub(r"^[-+] |[:,]? [—–-] |[:,] |\.$", " ", re.sub(r"[*_]", "", task_text(text))))


def _statements(page: Page) -> Iterator[tuple[str, Span]]:
    """Each way in which a hot entry may repeat something that this file says, with where it stands."""
    document = page.document
    for paragraph in paragraphs(document):
        yield from ((visible(document, span), span) for span in (*document.lines(paragraph.span), paragraph.span))
    for found in observations(document) if page.role is Role.JOURNAL else ():
        if found.tags[:1] != [PRUNED_TAG]:
            yield from ((text, found.span) for text in (found.text, f"{found.written_date}: {found.text}"))
    for entity in entities(document) if paths.basename(page.name) == ENTITIES else ():
        for line in entity.lines:
            for fact in visible(document, line).removeprefix("- ").split(" | "):
                yield from ((f"{name} {fact}", line) for name in ("", entity.name, entity.heading.text))


@rule(
    "cog-hot-duplicate",
    NOTICE,
    replaces=("duplicate-content", "cog-hot-stale", "cog-hot-low-signal", "cog-unlinked-mention"),
)
@advice("Replace the hot entry with a link to the file that has the fact.")
@example(
    bad=cog_files(hot_memory="- The stopcock is under the stairs\n", house="- The stopcock is under the stairs\n"),
    good={"memory/home/hot-memory.md": "- [[home/house]]\n"},
)
def hot_duplicate(store: CogStore) -> Iterator[Fault]:
    """A hot entry also stands in another file, which is its canonical home.

    Two copies of a fact come to disagree. A fact between an entity's pipes counts, with or without the entity's name
    before it, and so does an observation without its date and tags.
    """
    canonical = {
        _fact(text): Related(page.path, span, "the canonical copy")
        for page in reversed(store.current)
        if paths.basename(page.name) != HOT
        for text, span in _statements(page)
    }
    for page, item in _entries(store):
        fact = _fact(visible(page.document, item.text_span))
        if len(fact.split()) >= MIN_DUPLICATE_WORDS and (home := canonical.get(fact)):
            problem = f"also stands in {quote(store.members[home.path])}"
            fault = _fault(store, page, item, problem, _why_lasting(store, page, item))
            yield fault._replace(related=(home,), replaces_in=(home, Related(page.path, item.text_span, "")))


@rule("cog-hot-stale", NOTICE, replaces=("cog-hot-low-signal",), reads=HISTORY)
@advice("Move it to the file where it belongs for good, or to `observations.md`.")
@example(earlier=cog_files(hot_memory="- Learning the accordion\n"), bad=cog_files(), good=_FRESH)
def hot_stale(store: CogStore, *, max_age_days: int = 13) -> Iterator[Fault]:
    """A hot entry has not changed for two weeks or more.

    The age is git's for its lines, and a link added at the end of a line does not renew it. An entry is not stale if an
    observation or action item of that time shares its key words, or if it has an open task, a standing rule or a date
    that is still to come. One that starts with a link or a path, or stands under `Owner` or `Profile`, is there to
    stay. It is pruned only from under a heading of passing things, such as `Now` or `Watch`, or from under none.
    """
    activity = cache(lambda: Activity(store, store.project.today - timedelta(min(max_age_days + 1, 36_500))))
    for page in store.called(HOT):
        for item in top_level_items(page.document):
            is_standing = _POINTER.match(page.document.text, item.text_start)
            day = None if is_standing else store.unchanged_since(page, item.span)
            age = store.project.days_since(day) if day else 0
            is_old = age > max_age_days and not _why_lasting(store, page, item)
            if is_old and not activity().refers_to(visible(page.document, item.span)):
                doubt = (
                    "" if is_passing(page.document, item) else "under its heading, age does not show that it is over"
                )
                yield _fault(store, page, item, f"has not changed for {age} days", doubt)


@rule("cog-hot-low-signal", NOTICE, is_advice=True, once_for=Scope.FILE)
@advice(_PRUNE)
@example(bad=cog_files(hot_memory="- FYI the bakery has a new sign\n"), good=_FRESH)
def hot_low_signal(store: CogStore) -> Iterator[Fault]:
    """A hot entry opens or closes with `FYI`, and has no task, date or link.

    There is nothing in it to act on.
    """
    for page, item in _entries(store):
        document = page.document
        if _FYI.search(words(document)[item.text_start : item.text_end]):
            has_pointer = starting_in(links(document), item.span) or "://" in document[item.span]
            has_date = any(days_in(document, item.span, store.project.today))
            if not (has_pointer or has_date or has_open_task(document, item.span)):
                yield _fault(store, page, item, "has no task, date or link", _why_lasting(store, page, item))


_PRUNING_ORDER = (hot_resolved, hot_past_event, hot_duplicate, hot_stale, hot_low_signal)


@rule("cog-hot-length", WARNING, fixes=(HOUSEKEEPING,), step=Step.PRUNE)
@advice("Move what is resolved, past or idle to `observations.md`.")
@example(bad=cog_files(hot_memory=numbered("- Errand {} — DONE", 50)), good=_FRESH)
def hot_length(store: CogStore, *, max_lines: int = 49) -> Iterator[Fault]:
    """A `hot-memory.md` has 50 lines or more.

    The fix takes resolved, past, duplicate, stale and low-signal entries, in that order, and stops once the file is
    short enough. Each becomes a `[pruned]` observation of its domain, or from the root file a self-observation. A
    duplicate leaves a link. Standing rules, what is still to come and parts of larger entries stay.
    """
    for page in store.called(HOT):
        if (lines := page.document.line_count) > max_lines:
            message = f"the file has {lines} lines, and Cog keeps it under {max_lines + 1}"
            yield Fault(page.path, None, message, fix=_prune(store, page, lines - max_lines))


def _candidates(store: CogStore, page: Page) -> Iterator[tuple[Item, Fault]]:
    """The entries that may go, in order. The first rule that speaks of an entry decides."""
    by_text = {item.text_span: item for item in items(page.document)}
    judged: set[Item] = set()
    for hot_rule in _PRUNING_ORDER:
        for fault in hot_rule.run(store):
            if fault.path == page.path and fault.span and not covering(page.document, hot_rule.id, fault.span.start):
                item = by_text[fault.span]
                if item not in judged and fault.fix is None:
                    yield item, fault
                judged.add(item)


def _prune(store: CogStore, page: Page, surplus: int) -> Fix:
    document = page.document
    name = (
        f"{paths.parent(page.name)}/{OBSERVATIONS}" if "/" in page.name else f"{store.meta_folder}/{SELF_OBSERVATIONS}"
    )
    log = store.path_of(name)
    changes: list[Relocate | DropCopy] = []
    for item, fault in _candidates(store, page):
        if surplus <= 0:
            break
        home = fault.related[0] if fault.related else None
        link = f"- {_link_to(store, home)}\n" if home else ""
        if home and not trail(document, item.start) and _stands_whole_in(store, home, document[item.span]):
            changes.append(DropCopy(page.path, item.span, home.path, link))
        else:
            spot = Spot(log, f"Pruned from {origin(page, item.span)}", "# Observations\n")
            changes.append(Relocate(page.path, item.span, spot, link, f"{store.project.today} [{PRUNED_TAG}]: "))
        surplus -= document[item.span].count("\n") + (0 if home else 1)
    if not changes:
        return withheld(HOUSEKEEPING, page.path, "none of its entries is surely over or idle")
    names = quote_all((visible(document, change.span).lstrip("-*+ ") for change in changes), 50, 60)
    return Fix(HOUSEKEEPING, f"prune {count(len(changes), 'hot entry', 'hot entries')}: {names}", tuple(changes), log)


def _stands_whole_in(store: CogStore, home: Related, text: str) -> bool:
    document = store.pages[home.path].document
    return home.span is not None and document[document.whole_lines(home.span)].strip() == text.strip()


def _link_to(store: CogStore, home: Related) -> str:
    holders = entities(store.pages[home.path].document) if paths.basename(home.path) == ENTITIES else []
    return store.link_to(home.path, next((e.name for e in holders if home.span and e.span.holds(home.span.start)), ""))
