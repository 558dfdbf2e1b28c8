"""OpenClaw's daily notes, and entries that are finished."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.layouts.openclaw import ARCHIVE, MEMORY, OpenClawStore, read_note_name
from memlint.layouts.openclaw_graph import is_link_only
from memlint.layouts.references import spell_target
from memlint.layouts.store import Page, Role
from memlint.parse.anchors import loose_title
from memlint.parse.dates import MONTH_NAME
from memlint.parse.document import Span
from memlint.parse.markdown import Heading, headings, is_finished, items, section, visible
from memlint.parse.quoting import count, quote
from memlint.parse.suppressions import covering
from memlint.rules.base import HOUSEKEEPING, NOTICE, Append, Edit, Example, Fault, Fix, Related, Step, normalised, rule
from memlint.rules.edits import as_text, carry, move, slug
from memlint.rules.openclaw_edits import entry_at, prune
from memlint.rules.samples import WORKSPACE
from memlint.tree import paths

_GENERIC = """
    note summary overview context detail status update progress result outcome finding observation insight idea issue
    problem question decision lesson learning learned learnt reflection takeaway highlight review recap plan goal task
    todo action item step next follow up open pending done completed complete accomplished accomplishment blocker
    blocked change changed made created modified file fix fixed log event activity work worked working session
    conversation memory heartbeat check daily day today tomorrow yesterday morning afternoon evening night nightly
    weekly late early end start key main important other misc general current new additional technical reference link
    what why how happened did do i we my our the a an and of for to in on at from with s am pm utc state thing remember
    priority reminder metric stat continued agent claude soul user tool identity
    monday tuesday wednesday thursday friday saturday sunday
"""
_GENERIC_WORDS = frozenset(_GENERIC.split())
_HEATER = "## Greenhouse heater\n\n- Ran for {} minutes\n"


def _unarchived(store: OpenClawStore) -> list[tuple[date, Page]]:
    return [(day, page) for day, page in store.daily_notes if page.role is Role.JOURNAL]


@rule(
    "openclaw-old-notes",
    NOTICE,
    on=OpenClawStore,
    fixes=(HOUSEKEEPING,),
    step=Step.ARCHIVE,
    help="Move them to `memory/archive/`.",
    example=Example(
        bad={**WORKSPACE, "memory/2026-05-02.md": "- Sowed peas\n"},
        good={"memory/2026-05-02.md": None, "memory/archive/2026-05-02.md": "- Sowed peas\n"},
    ),
)
def old_notes(store: OpenClawStore, *, max_age_days: int = 7) -> Iterator[Fault]:
    """Daily notes are due for the archive.

    There is one finding, on the oldest. The fix moves them, and references follow. A note that a cron job names stays.
    """
    old = [
        page
        for day, page in _unarchived(store)
        if store.project.days_since(day) > max_age_days and not covering(page.document, old_notes.id, None)
    ]
    if old:
        movable = (page for page in old if page.path not in store.graph.named_by_jobs)
        moves = (
            move(store, page, paths.join(store.root, f"{ARCHIVE}/{paths.basename(page.name)}")) for page in movable
        )
        changes = tuple(filter(None, moves))
        fix = Fix(HOUSEKEEPING, f"archive a daily note over {max_age_days} days old", changes) if changes else None
        message = f"{count(len(old), 'daily note is', 'daily notes are')} over {max_age_days} days old"
        yield Fault(old[0].path, None, message, "old", fix)


@rule(
    "openclaw-note-name",
    NOTICE,
    on=OpenClawStore,
    fixes=(HOUSEKEEPING,),
    step=Step.RENAME,
    help="Name it `YYYY-MM-DD.md`, with a slug or a time after the date if you like.",
    example=Example(
        bad={**WORKSPACE, "memory/2026_06_14.md": "- Sowed peas\n"},
        good={"memory/2026_06_14.md": None, "memory/2026-06-14.md": "- Sowed peas\n"},
    ),
)
def note_name(store: OpenClawStore) -> Iterator[Fault]:
    """A daily note's date is spelled another way than OpenClaw looks for it.

    The fix renames the note, unless day and month are in doubt or the name is taken.
    """
    for page in store.current:
        name = read_note_name(page.name)
        if name and name.proper is None:
            yield Fault(page.path, None, f"{quote(paths.basename(page.name))} names no certain day")
        elif name and name.proper and name.proper != page.name:
            moved = move(store, page, paths.join(store.root, name.proper))
            fix = moved and Fix(HOUSEKEEPING, "spell the date as YYYY-MM-DD", (moved,), moved.destination)
            message = f"{quote(paths.basename(page.name))} should be {quote(paths.basename(name.proper))}"
            yield Fault(page.path, None, message, fix=fix)


class _Section(NamedTuple):
    day: date
    page: Page
    heading: Heading
    body: Span


def _is_specific(title: str) -> bool:
    words = (word for word in title.split() if not re.fullmatch(rf"\d.*|{MONTH_NAME}", word))
    return any(
        _GENERIC_WORDS.isdisjoint({word, word.removesuffix("s"), word.removesuffix("es"), word[:-3] + "y"})
        for word in words
    )


def _topic_sections(store: OpenClawStore, day: date, page: Page) -> Iterator[_Section]:
    """The outermost sections below the note's title. Those further in repeat because a template has them."""
    document = page.document
    every = headings(document)
    level = min((heading.level for heading in every if heading.level > 1), default=1)
    for number, heading in enumerate(every):
        if heading.level == level and not store.is_generated_at(page, heading.start):
            body = section(document, heading)
            text = document[body].rstrip().removesuffix("\n---").rstrip()
            if text and not is_link_only(document, number):
                start = document.line_at(body.start + len(text) - len(text.lstrip())).start
                yield _Section(day, page, heading, Span(start, body.start + len(text)))


@rule(
    "openclaw-split-topic",
    NOTICE,
    on=OpenClawStore,
    fixes=(HOUSEKEEPING,),
    step=Step.MERGE,
    help="Gather the sections in one file of `memory/`, and link to it from the notes.",
    example=Example(
        bad={**WORKSPACE, **{f"memory/2026-06-{day}.md": _HEATER.format(day) for day in (12, 13, 14)}},
        good={
            "memory/2026-06-14.md": "## Greenhouse heater\n\n[Heater log](heater.md)\n",
            "memory/heater.md": "# Heater\n",
        },
    ),
)
def split_topic(store: OpenClawStore, *, min_notes: int = 3) -> Iterator[Fault]:
    """One topic is spread over several daily notes.

    They have the same heading, and it is not a general one such as `Notes` or `Next steps`. A section that is only a
    link does not count. The fix merges the sections, each under its date, into `memory/<topic>.md` and leaves links.
    """
    topics: dict[str, list[_Section]] = {}
    for day, page in _unarchived(store):
        for found in _topic_sections(store, day, page):
            topics.setdefault(loose_title(found.heading.text), []).append(found)
    for title, sections in topics.items():
        notes = len({found.page.path for found in sections})
        if notes >= min_notes and _is_specific(title):
            first = sections[0]
            related = tuple(Related(found.page.path, found.heading.span, "the same heading") for found in sections[1:4])
            message = f"{quote(first.heading.text)} is a heading in {notes} daily notes"
            yield Fault(first.page.path, first.heading.span, message, title, _merge(store, sections), related=related)


def _merge(store: OpenClawStore, sections: list[_Section]) -> Fix | None:
    title = sections[0].heading.text
    name = f"memory/{slug(title)}.md"
    destination, there = paths.join(store.root, name), store.page(name)
    is_ours = there and [loose_title(heading.text) for heading in headings(there.document)[:1]] == [loose_title(title)]
    is_free = store.project.tree.look_up(destination).path == destination and store.lacks(name)
    if store.role(name) is not Role.LIVE or not (is_ours or is_free):
        return None
    entries = tuple(f"## {found.day}\n\n{carry(store, found.page, found.body, destination)}" for found in sections)
    links = (
        Edit(
            found.page.path,
            found.body,
            f"[{as_text(found.heading.text)}]({spell_target(destination, paths.parent(found.page.path))})",
        )
        for found in sections
    )
    reason = f"merge {len(sections)} sections on {quote(title)}"
    return Fix(HOUSEKEEPING, reason, (Append(destination, entries, f"# {as_text(title)}\n"), *links), destination)


@rule(
    "openclaw-finished-entry",
    NOTICE,
    on=OpenClawStore,
    fixes=(HOUSEKEEPING,),
    step=Step.PRUNE,
    help="Move it to `memory/archive/`.",
    example=Example(
        bad={**WORKSPACE, "MEMORY.md": "- [ ] Oil the gate\n- [x] Mend the hose\n"},
        good={"MEMORY.md": "- [ ] Oil the gate\n"},
    ),
)
def finished_entry(store: OpenClawStore) -> Iterator[Fault]:
    """A ticked or struck list item is still in `MEMORY.md` or a live file of `memory/`.

    An item with an open task under it is not finished. The fix moves it to `memory/archive/pruned-<file>.md`.
    """
    for page in store.live:
        document, done = page.document, -1
        for item in items(document) if page.name == MEMORY or page.name.startswith("memory/") else ():
            if item.start >= done and is_finished(document, item) and not store.is_generated_at(page, item.start):
                done = item.end
                text = visible(document, item.text_span)
                fix = prune(store, page, entry_at(page, item.text_start), "finished")
                yield Fault(page.path, item.text_span, f"{quote(text, 60)} is finished", normalised(text), fix)
