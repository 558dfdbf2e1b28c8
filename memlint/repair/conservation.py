"""The proof that a batch of fixes loses no text. Every write passes through it, whichever rule asked for it.

It compares the files as they would be with the files as they are, and believes a change only as far as it can check it.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

from memlint.errors import DeclinedError
from memlint.model.changes import Append, Change, DropCopy, Insert, Move, Regenerate, Relocate, Rewrite
from memlint.model.store import Project, Store
from memlint.parse.attachments import definition_uses, definitions, html_links
from memlint.parse.code_names import names
from memlint.parse.commands import commands
from memlint.parse.document import Document, Span, apply_edits, view
from memlint.parse.drawings import drawings
from memlint.parse.frontmatter import property_links
from memlint.parse.imports import import_candidates
from memlint.parse.markdown import Link, code_blocks, enclosing, links, starting_in
from memlint.parse.memory_links import memory_links
from memlint.parse.plain_paths import mentions, path_as_label
from memlint.parse.quoting import quote
from memlint.parse.residue import leaked_tags
from memlint.parse.shell import shell_paths
from memlint.parse.suppressions import suppressions
from memlint.parse.units import LIST_MARKER, continues, is_opaque, obstacle
from memlint.patterns import regex
from memlint.repair.edits import readable

_FOLDERS = regex(r"(?<![\w.%-])[\w.%-]++/")


class Line(NamedTuple):
    text: str
    """Without its indentation."""
    is_opaque: bool
    """Inside a code block or a comment that began above it."""
    depth_in_code: str | None = None
    """In a code block, its indentation beyond that of the block's first line."""


def check_claim(store: Store, change: Change) -> None:
    """Whether a change is what it says it is. This needs only the tree as it stands."""
    if isinstance(change, Insert | Rewrite | Regenerate | Relocate | DropCopy):
        document = readable(store.project, change.path)
        text = quote(document[change.span] or document[document.line_at(change.span.start)], 60)
        if isinstance(change, Relocate | DropCopy) and (cause := obstacle(document, change.span)):
            raise DeclinedError(f"{text} cannot be moved: {cause}")
        if isinstance(change, Insert) and _splits_a_passage(document, change):
            raise DeclinedError(f"it would add a line in the middle of {text}")
        if isinstance(change, Rewrite) and not _changes_no_words(document, change):
            raise DeclinedError(f"it would rewrite {text}, which is neither a target nor markup")
        if isinstance(change, Regenerate) and not _is_within(store.regenerable(change.path), document, change.span):
            raise DeclinedError(f"it would overwrite {text}, which is not generated")


def _splits_a_passage(document: Document, change: Insert) -> bool:
    if "\n" not in change.text or change.offset == len(document.text):
        return False
    return document.line_at(change.offset).start != change.offset or continues(document, change.offset)


def _is_within(spans: Sequence[Span], document: Document, span: Span) -> bool:
    """White space around the span aside."""
    text = document[span]
    start = span.start + len(text) - len(text.lstrip())
    around = enclosing(spans, start)
    return not text.strip() or (around is not None and start + len(text.strip()) <= around.end)


def _changes_no_words(document: Document, change: Rewrite) -> bool:
    if change.text == json.dumps(document[change.span], ensure_ascii=False):
        return True
    return "\n" not in change.text and _is_within(_replaceable(document), document, change.span)


@view
def _replaceable(document: Document) -> list[Span]:
    """Targets, paths, names of code, commands, and markup that no person wrote for a reader."""
    every_link = (
        *links(document),
        *html_links(document),
        *memory_links(document),
        *import_candidates(document),
        *starmap(Link, property_links(document)),
    )
    directives = (found.comment for found in suppressions(document))
    tags = leaked_tags(document)
    spans = [
        *(Span(link.target_start, link.target_end) for link in every_link),
        *(mention.span for mention in (*mentions(document), *shell_paths(document))),
        *filter(None, (path_as_label(document, link) for link in links(document))),
        *(name.span for name in names(document)),
        *(Span(command.start, command.end) for command in commands(document)),
        *(entry.name for drawing in drawings(document) for entry in drawing.entries),
        *(span for span in directives if "\n" not in document[span] and document[span].count("<!--") == 1),
        *([Span(tags[0][0], tags[-1][1])] if tags else []),
    ]
    return sorted(spans)


def check_outcome(before: Project, after: Project, changes: Sequence[Change], written: Sequence[str]) -> None:
    """Whether each line of each written file is still there, or stands with its whole block where it was sent."""
    by_path: dict[str, list[Change]] = {path: [] for path in written if path in before.tree.files}
    for change in changes:
        if isinstance(change, Insert | Rewrite | Regenerate | Relocate | DropCopy | Move):
            by_path.setdefault(change.source if isinstance(change, Move) else change.path, []).append(change)
    owed: dict[str, Counter[Line]] = {}
    for path, own in by_path.items():
        document = readable(before, path)
        _check_apart(document, [change for change in own if not isinstance(change, Append | Move)])
        home = next((change.destination for change in own if isinstance(change, Move)), path)
        leaving = [change for change in own if isinstance(change, Relocate | DropCopy)]
        staying = list(_staying(document, own, sorted(document.whole_lines(change.span) for change in leaving)))
        present = iter(_lines(after.document(home)))
        if lost := next((line for line in staying if line not in present), None):
            raise DeclinedError(f"it would lose {quote(lost.text, 60)} from {quote(path)}")
        owed.setdefault(home, Counter()).update(staying)
        for change in leaving:
            block = _check_arrival(document, change, after)
            if isinstance(change, Relocate):
                owed.setdefault(change.to.path, Counter()).update(block)
        if leaving:
            _check_definitions(document, readable(after, path), path)
    for path, lines in owed.items():  # An equal line that the file already had stands in for none.
        if lost := next(iter(lines - Counter(_lines(after.document(path)))), None):
            raise DeclinedError(f"it would lose one {quote(lost.text, 60)} on the way to {quote(path)}")


def _check_apart(document: Document, changes: Sequence[Insert | Rewrite | Regenerate | Relocate | DropCopy]) -> None:
    """Refuse two changes that touch the same text, since each was only checked by itself."""
    for one, other in pairwise(sorted(change.span for change in changes)):
        if one.overlaps(other):
            raise DeclinedError(f"it would change {quote(document[one], 60)} twice")


def _line(document: Document, span: Span, text: str) -> Line:
    is_continued = span.start > 0 and is_opaque(document, span.start - 1) and is_opaque(document, span.start)
    code = enclosing(code_blocks(document), span.end - 1)
    if code and (is_continued or not code.is_fenced):
        margin = _indentation(document[document.line_at(code.start)])
        return Line(text.strip(), is_continued, _beyond(_indentation(text), margin))
    marker = LIST_MARKER.match(text)
    body = f"- {text[marker.end() :]}" if marker and marker[0].strip() in "-*+" else text
    return Line(body.strip(), is_continued)


def _indentation(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _beyond(indentation: str, margin: str) -> str:
    """A line that stands left of the margin gets a `<` for each character that it lacks."""
    if len(indentation) < len(margin):
        return "<" * (len(margin) - len(indentation))
    return indentation.removeprefix(margin)


def _lines(document: Document | None) -> list[Line]:
    return _all_lines(document) if document else []


@view
def _all_lines(document: Document) -> list[Line]:
    return [_line(document, span, document[span]) for span in document.lines() if document[span].strip()]


def _staying(document: Document, changes: list[Change], gone: list[Span]) -> Iterator[Line]:
    """The lines that are to remain, as the changes inside them leave them."""
    edits = sorted(
        (change.span.start, change.span.end, change.text)
        for change in changes
        if isinstance(change, Rewrite | Regenerate) or (isinstance(change, Insert) and "\n" not in change.text)
    )
    wide = [Span(start, end) for start, end, text in edits if "\n" in document.text[start:end] + text]
    narrow = [edit for edit in edits if "\n" not in document.text[edit[0] : edit[1]] + edit[2]]
    for span in document.lines():
        replaced = enclosing(wide, span.end - 1)
        if not (enclosing(gone, span.start) or (replaced and replaced.start <= span.start)):
            inside = starting_in(narrow, Span(span.start, span.end + 1))
            text = apply_edits(document[span], ((Span(start, end), new) for start, end, new in inside), span.start)
            if text.strip():
                yield _line(document, span, text)


def _check_arrival(document: Document, change: Relocate | DropCopy, after: Project) -> list[Line]:
    """The block's lines, once they are found together at the destination."""
    lines = document.whole_lines(change.span)
    spans = [span for span in document.lines(lines) if document[span].strip()]
    texts = [document[span] for span in spans]
    destination = change.original if isinstance(change, DropCopy) else change.to.path
    if isinstance(change, Relocate):
        _check_apart(document, change.retargets)
        if not all(_changes_no_words(document, rewrite) for rewrite in change.retargets):
            raise DeclinedError(f"it would reword {quote(texts[0], 60)} on the way")
        texts = [
            text
            for text in apply_edits(document[lines], (r[1:] for r in change.retargets), lines.start).split("\n")
            if text.strip()
        ]
        marker = LIST_MARKER.match(texts[0])
        texts[0] = f"- {change.prefix}{texts[0][marker.end() if marker else 0 :]}" if change.prefix else texts[0]
    block = [_line(document, span, text) for span, text in zip(spans, texts, strict=True)]
    there = after.document(destination)
    if there is None or not _holds(there, block):
        raise DeclinedError(f"{quote(block[0].text, 60)} would not stand whole in {quote(destination)}")
    for label in {use.label for use in starting_in(definition_uses(document), lines)}:
        if _meaning(there, label) != _meaning(document, label):
            raise DeclinedError(f"{quote(label)} would mean something else in {quote(destination)}")
    return block


def _holds(document: Document, block: list[Line]) -> bool:
    lines, places = _all_lines(document), _places(document)
    rarest = min(range(len(block)), key=lambda number: len(places.get(block[number], ())))
    starts = (place - rarest for place in places.get(block[rarest], ()))
    return any(start >= 0 and lines[start : start + len(block)] == block for start in starts)


@view
def _places(document: Document) -> dict[Line, list[int]]:
    places: dict[Line, list[int]] = {}
    for number, line in enumerate(_all_lines(document)):
        places.setdefault(line, []).append(number)
    return places


def _meaning(document: Document, label: str) -> list[str] | None:
    """A definition's words, without the folders of relative paths, which a move respells."""
    span = definitions(document).get(label)
    return span and [word if "://" in word else _FOLDERS.sub("", word) for word in document[span].split()]


def _check_definitions(before: Document, after: Document, path: str) -> None:
    """What stays behind must keep the definitions that it uses."""
    text = " ".join(after.text.split()).casefold() if definitions(before) else ""
    for label in {use.label for use in definition_uses(before)}:
        if _meaning(after, label) != _meaning(before, label) and f"[{label}]" in text:
            raise DeclinedError(f"{quote(path)} would lose the definition of {quote(label)}, which it still uses")
