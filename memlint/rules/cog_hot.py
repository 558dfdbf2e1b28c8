"""Cog's hot memory, which is loaded for every conversation."""

import re
from bisect import insort
from collections.abc import Iterator

from memlint.layouts.cog import ENTITIES, HOT, OBSERVATIONS, SELF_OBSERVATIONS, CogStore
from memlint.layouts.cog_entries import PRUNED_TAG, entities, task_text, top_level_items, without_trailing_links
from memlint.layouts.store import Page
from memlint.parse.dates import DATE, parse_date
from memlint.parse.document import Span
from memlint.parse.expiry import expiries
from memlint.parse.markdown import (
    Item,
    enclosing,
    has_open_task,
    heading_above,
    is_finished,
    items,
    links,
    paragraphs,
    starting_in,
    visible,
    words,
)
from memlint.parse.quoting import count, quote
from memlint.parse.suppressions import covering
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
    Related,
    Step,
    normalised,
    rule,
)
from memlint.rules.edits import carry, cut
from memlint.rules.samples import cog_files, numbered
from memlint.tree import paths

MIN_DUPLICATE_WORDS = 3
_RESOLVED = regex(r"(?<!NOT )(?<!not )\b(?:DONE|RESOLVED)\b")
_STAMP_WORD = regex(
    r"(?i)\b(?:added|since|updated|as of|created|started|noted|last|born|birthday|set ?up|joined|confirmed|verified)"
    r"\b[\w :*_]{0,12}$"
)
_POINTER = regex(r"\[\[|`[^`\s]*/")
_PROFILE = regex(r"(?i)owner|profile|identity|about(?: me)?")
_MARKER = regex(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+")
_PRUNE = "Move it to the domain's `observations.md`."
_FRESH = {"memory/home/hot-memory.md": "- Repainting the porch\n"}


def _entries(store: CogStore) -> Iterator[tuple[Page, Item]]:
    return (
        (page, item) for page in store.called(HOT) for item in items(page.document) if item.text_end > item.text_start
    )


def _fault(page: Page, item: Item, problem: str) -> Fault:
    text = without_trailing_links(visible(page.document, item.text_span))
    return Fault(page.path, item.text_span, f"{quote(text, 60)} {problem}", normalised(text))


@rule(
    "cog-hot-resolved",
    NOTICE,
    on=CogStore,
    replaces=("cog-hot-past-event", "cog-hot-duplicate", "cog-hot-stale", "cog-hot-low-signal"),
    help=_PRUNE,
    example=Example(bad=cog_files(hot_memory="- Parking permit DONE\n"), good=_FRESH),
)
def hot_resolved(store: CogStore) -> Iterator[Fault]:
    """A hot entry is struck through, ticked, or marked `DONE` or `RESOLVED`.

    It takes a line in every conversation and no longer guides any.
    """
    for page, item in _entries(store):
        is_marked = _RESOLVED.search(words(page.document), *item.text_span) and not has_open_task(page.document, item)
        if is_marked or is_finished(page.document, item):
            yield _fault(page, item, "is resolved")


@rule(
    "cog-hot-past-event",
    NOTICE,
    on=CogStore,
    replaces=("cog-hot-duplicate", "cog-hot-stale", "cog-hot-low-signal"),
    help=_PRUNE,
    example=Example(bad=cog_files(hot_memory="- Choir concert on 2026-06-10\n"), good=_FRESH),
)
def hot_past_event(store: CogStore) -> Iterator[Fault]:
    """All the dates of a hot entry are past.

    A stamp such as `added`, `since` or `updated` is not an event, and an open task is overdue rather than past.
    """
    for page, item in _entries(store):
        text = words(page.document)[item.text_start : item.end]
        events = [
            m for m in re.finditer(DATE, text) if not _STAMP_WORD.search(text[max(m.start() - 30, 0) : m.start()])
        ]
        days = [parse_date(event[0]) for event in events]
        if not (days and all(days)) or events[0].start() >= item.text_end - item.text_start:
            continue
        last = max(filter(None, days))
        if (
            last < store.project.today
            and not has_open_task(page.document, item)
            and not starting_in(expiries(page.document), item.span)
        ):
            yield _fault(page, item, f"is about {last}, {count(store.project.days_since(last), 'day')} ago")


def _fact(text: str) -> str:
    return normalised(task_text(text)).rstrip(".")


@rule(
    "cog-hot-duplicate",
    NOTICE,
    on=CogStore,
    replaces=("duplicate-content", "cog-hot-stale", "cog-hot-low-signal", "cog-unlinked-mention"),
    help="Replace the hot entry with a link to the file that has the fact.",
    example=Example(
        bad=cog_files(hot_memory="- The stopcock is under the stairs\n", house="- The stopcock is under the stairs\n"),
        good={"memory/home/hot-memory.md": "- [[home/house]]\n"},
    ),
)
def hot_duplicate(store: CogStore) -> Iterator[Fault]:
    """A hot entry also stands in another file, which is its canonical home.

    Two copies of a fact come to disagree.
    """
    canonical: dict[str, Related] = {}
    for page in reversed(store.current):
        for paragraph in paragraphs(page.document) if paths.basename(page.name) != HOT else ():
            for span in (*page.document.lines(paragraph.span), paragraph.span):
                canonical[_fact(visible(page.document, span))] = Related(page.path, span, "the canonical copy")
    for page, item in _entries(store):
        fact = _fact(visible(page.document, item.text_span))
        if len(fact.split()) >= MIN_DUPLICATE_WORDS and (home := canonical.get(fact)):
            fault = _fault(page, item, f"also stands in {quote(store.members[home.path])}")
            yield fault._replace(related=(home,), replaces_in=(home, Related(page.path, item.text_span, "")))


@rule(
    "cog-hot-stale",
    NOTICE,
    on=CogStore,
    replaces=("cog-hot-low-signal",),
    needs_history=True,
    help="Move it to the file where it belongs for good, or to `observations.md`.",
    example=Example(earlier=cog_files(hot_memory="- Learning the accordion\n"), bad=cog_files(), good=_FRESH),
)
def hot_stale(store: CogStore, *, max_age_days: int = 13) -> Iterator[Fault]:
    """A hot entry has not changed for two weeks or more.

    The age is git's for its lines, and a link added at the end of a line does not renew it. An entry that starts with a
    link or a path, or stands under an `Owner` or `Profile` heading, is there to stay.
    """
    for page in store.called(HOT):
        for item in top_level_items(page.document):
            heading = heading_above(page.document, item.start)
            is_standing = _POINTER.match(page.document.text, item.text_start) or (
                heading and _PROFILE.fullmatch(heading.text)
            )
            day = None if is_standing else store.unchanged_since(page, item.span)
            if day and (age := store.project.days_since(day)) > max_age_days:
                yield _fault(page, item, f"has not changed for {age} days")


@rule(
    "cog-hot-low-signal",
    NOTICE,
    on=CogStore,
    help=_PRUNE,
    example=Example(bad=cog_files(hot_memory="- FYI the bakery has a new sign\n"), good=_FRESH),
)
def hot_low_signal(store: CogStore) -> Iterator[Fault]:
    """A hot entry is marked `FYI` and has no task, date or link.

    There is nothing in it to act on.
    """
    for page, item in _entries(store):
        document = page.document
        if re.search(r"\bFYI\b", words(document)[item.text_start : item.text_end]):
            has_pointer = starting_in(links(document), item.span) or "://" in document[item.span]
            if not (has_pointer or has_open_task(page.document, item) or re.search(DATE, document[item.span])):
                yield _fault(page, item, "has no task, date or link")


_PRUNING_ORDER = (hot_resolved, hot_past_event, hot_duplicate, hot_stale, hot_low_signal)


@rule(
    "cog-hot-length",
    WARNING,
    on=CogStore,
    fixes=(HOUSEKEEPING,),
    step=Step.PRUNE,
    help="Move what is resolved, past or idle to `observations.md`.",
    example=Example(bad=cog_files(hot_memory=numbered("- Errand {} DONE", 50)), good=_FRESH),
)
def hot_length(store: CogStore, *, max_lines: int = 49) -> Iterator[Fault]:
    """A `hot-memory.md` has 50 lines or more.

    The fix takes resolved, past, duplicate, stale and low-signal entries, in that order, and stops once the file is
    short enough. Each becomes a `[pruned]` observation of its domain, or from the root file a self-observation. A
    duplicate is replaced by a link instead.
    """
    for page in store.called(HOT):
        if (lines := page.document.line_count) > max_lines:
            message = f"the file has {lines} lines, and Cog keeps it under {max_lines + 1}"
            yield Fault(page.path, None, message, fix=_prune(store, page, lines - max_lines))


def _candidates(store: CogStore, page: Page) -> Iterator[tuple[Item, Fault]]:
    by_text = {item.text_span: item for item in items(page.document)}
    taken: list[Span] = []  # In order, and never overlapping
    for hot_rule in _PRUNING_ORDER:
        for fault in hot_rule.run(store):
            if fault.path == page.path and fault.span and not covering(page.document, hot_rule.id, fault.span.start):
                item = by_text[fault.span]
                if not (enclosing(taken, item.start) or starting_in(taken, item.span)):
                    insort(taken, item.span)
                    yield item, fault


def _prune(store: CogStore, page: Page, surplus: int) -> Fix | None:
    document = page.document
    name = (
        f"{paths.parent(page.name)}/{OBSERVATIONS}" if "/" in page.name else f"{store.meta_folder}/{SELF_OBSERVATIONS}"
    )
    log = store.path_of(name)
    edits: list[Edit] = []
    pruned = []
    for item, fault in _candidates(store, page):
        if surplus <= 0:
            break
        home = fault.related[0] if fault.related else None
        edits.append(Edit(page.path, item.text_span, _link_to(store, home)) if home else cut(page, item.span))
        surplus -= document[edits[-1].span].count("\n") + (
            edits[-1].span.end == len(document.text) and document.text[-1] != "\n"
        )
        if not home or document[item.text_span] not in store.pages[home.path].document.text:
            text = _MARKER.sub("", carry(store, page, item.text_span if home else item.span, log))
            pruned.append(f"- {store.project.today} [{PRUNED_TAG}]: {text}")
    changes: list[Change] = [Append(log, tuple(pruned), "# Observations\n")] if pruned else []
    return (
        Fix(HOUSEKEEPING, f"prune {count(len(edits), 'hot entry', 'hot entries')}", (*changes, *edits), log)
        if edits
        else None
    )


def _link_to(store: CogStore, home: Related) -> str:
    holders = entities(store.pages[home.path].document) if paths.basename(home.path) == ENTITIES else []
    return store.link_to(home.path, next((e.name for e in holders if home.span and e.span.holds(home.span.start)), ""))
