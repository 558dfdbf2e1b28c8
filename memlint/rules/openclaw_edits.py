"""Moving text into an OpenClaw workspace's archive."""

import textwrap
from collections.abc import Sequence

from memlint.layouts.openclaw import ARCHIVE
from memlint.layouts.store import Page, Store
from memlint.parse.document import Span
from memlint.parse.drawings import Drawing, Entry
from memlint.parse.markdown import enclosing, items, paragraphs, starting_in
from memlint.parse.quoting import count, quote
from memlint.rules.base import HOUSEKEEPING, Append, Change, Edit, Fix
from memlint.rules.edits import as_text, carry, cut, slug
from memlint.tree import paths


def _pruned_file(store: Store, page: Page) -> str:
    return paths.join(store.root, f"{ARCHIVE}/pruned-{slug(page.name.removeprefix('memory/').removesuffix('.md'))}.md")


def _to_archive(store: Store, page: Page, *entries: str) -> Append:
    return Append(_pruned_file(store, page), entries, f"# Pruned from {as_text(page.name)}\n")


def _carried(store: Store, page: Page, span: Span) -> str:
    return textwrap.dedent(carry(store, page, span, _pruned_file(store, page)))


def entry_at(page: Page, offset: int) -> Span | None:
    """The list item or one-line paragraph that holds an offset, if its lines hold nothing else."""
    document = page.document
    paragraph = enclosing(paragraphs(document), offset)
    if paragraph is None:
        return None
    if paragraph.item < 0:
        return None if "\n" in document[paragraph.span] else paragraph.span
    item = items(document)[paragraph.item]
    return None if item.parent >= 0 and items(document)[item.parent].start == item.start else item.span


def prune(store: Store, page: Page, entry: Span | None, why: str) -> Fix | None:
    if entry is None:
        return None
    archived = _to_archive(store, page, _carried(store, page, entry))
    reason = f"archive the {why} entry {quote(page.document[entry], 60)}"
    return Fix(HOUSEKEEPING, reason, (archived, cut(page, entry)), archived.path)


def drop_copies(store: Store, page: Page, copies: Sequence[tuple[Span, str]], first: Page) -> Fix | None:
    """`copies` has each paragraph with the text of its first copy. One that differs in any letter is archived."""
    if not page.name.startswith("memory/"):
        return None
    document = page.document
    starts = {span.start for span, _ in copies}
    changes: list[Change] = []
    done = -1
    for span, original in copies:
        paragraph = enclosing(paragraphs(document), span.start)
        entry = span if paragraph is None or paragraph.item < 0 else entry_at(page, span.start)
        if entry is None or entry.start < done:
            continue
        inner = starting_in(paragraphs(document), entry)
        if all(other.start in starts for other in inner):
            if len(inner) > 1 or document[span] != original or entry.end > document.line_at(span.end).end:
                changes.append(_to_archive(store, page, _carried(store, page, entry)))
            changes.append(cut(page, entry))
            done = entry.end
    return (
        Fix(HOUSEKEEPING, f"keep only the copy in {quote(first.name)}", tuple(changes), first.path) if changes else None
    )


def redraw(store: Store, page: Page, drawing: Drawing, missing: Sequence[Entry]) -> Fix:
    """The same drawing without the missing entries, and with its lines joined up again."""
    document = page.document
    gone = {entry.path for entry in missing}
    dropped = [entry for entry in drawing.entries if not gone.isdisjoint((entry.path, *paths.ancestors(entry.path)))]
    kept = sorted(set(drawing.entries) - set(dropped))
    edits = [Edit(page.path, document.whole_lines(entry.line), "") for entry in dropped]
    last_child = {entry.holder: entry for entry in kept}
    thinned = {entry.holder for entry in dropped}
    for entry in last_child.values():
        if document.text[entry.branch.start] != "├" or entry.holder not in thinned:
            continue
        edits.append(Edit(page.path, Span(entry.branch.start, entry.branch.start + 1), "└"))
        column = entry.branch.start - entry.line.start
        below = (
            other.line.start + column
            for other in kept
            if other.line > entry.line and paths.is_within(other.path, entry.path)
        )
        edits += [Edit(page.path, Span(at, at + 1), " ") for at in below if document.text[at] == "│"]
    lines = "".join(f"{document[entry.line]}\n" for entry in dropped)
    archived = _to_archive(store, page, f"````text\n{lines}````\n")
    reason = f"redraw the tree without {count(len(dropped), 'missing entry', 'missing entries')}"
    return Fix(HOUSEKEEPING, reason, (archived, *edits), archived.path)
