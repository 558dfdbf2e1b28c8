"""Changes as replacements of spans, which is what a file, SARIF and an editor can take."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from memlint.errors import DeclinedError
from memlint.model.changes import SAFE, Append, Change, DropCopy, Insert, Regenerate, Relocate, Rewrite, Spot
from memlint.model.findings import Finding
from memlint.model.store import Project
from memlint.parse.document import Document, Span
from memlint.parse.markdown import enclosing, heading_above, headings, starting_in
from memlint.parse.outline import outer_items, title
from memlint.parse.quoting import quote
from memlint.parse.secrets import secrets
from memlint.parse.units import LIST_MARKER, ends_in_open_block
from memlint.repair.relocation import carried_text

Edit = tuple[Span, str]
_BULLETS = ("- ", "* ", "+ ")


def text_edits(project: Project, changes: Sequence[Change]) -> dict[str, list[Edit]]:
    """The edits of each file, receiving files first. A new file gets one edit with all of its text."""
    arrivals: dict[str, dict[Spot, list[str]]] = {}
    in_place: dict[str, list[Edit]] = {}
    cuts: dict[str, list[Span]] = {}
    for change in changes:
        if isinstance(change, Append | Relocate):
            text = change.text if isinstance(change, Append) else _arriving(readable(project, change.path), change)
            arrivals.setdefault(change.to.path, {}).setdefault(change.to, []).append(text)
        if isinstance(change, Insert | Rewrite | Regenerate):
            in_place.setdefault(change.path, []).append((change.span, change.text))
        elif isinstance(change, Relocate | DropCopy):
            lines = readable(project, change.path).whole_lines(change.span)
            if change.leaves:
                in_place.setdefault(change.path, []).append((lines, change.leaves))
            else:
                cuts.setdefault(change.path, []).append(lines)
    edits = {path: _additions(project, path, spots) for path, spots in arrivals.items()}
    for path, found in in_place.items():
        edits[path] = [*found, *edits.get(path, ())]
    for path, spans in cuts.items():
        edits.setdefault(path, []).extend((span, "") for span in _closed_up(readable(project, path), spans))
    return edits


def safe_edits(finding: Finding) -> dict[str, list[Edit]] | None:
    """A safe fix for SARIF or an editor, if it only edits files that exist and could not quote a secret."""
    fix, project = finding.fix, finding.store.project
    if fix is None or fix.kind is not SAFE or any(secrets(page.document) for page in finding.store.pages.values()):
        return None
    try:
        edits = text_edits(project, fix.changes)
    except DeclinedError:
        return None
    is_clean = all(finding.redacted(text) == text for own in edits.values() for _, text in own)
    return edits if edits and is_clean and all(map(project.document, edits)) else None


def readable(project: Project, path: str) -> Document:
    document = project.document(path)
    if document is None:
        raise DeclinedError(f"{quote(path)} cannot be read")
    return document


def _arriving(document: Document, change: Relocate) -> str:
    text = textwrap.dedent(carried_text(document, change))
    marker = LIST_MARKER.match(text)
    return f"- {change.prefix}{text[marker.end() if marker else 0 :]}" if change.prefix else text


def _closed_up(document: Document, cuts: list[Span]) -> Iterator[Span]:
    """Neighbouring cuts as one, with one of the blank lines if there is one on both sides."""
    text = document.text
    joined: list[Span] = []
    for cut in sorted(cuts):
        if joined and not text[joined[-1].end : cut.start].strip():
            joined[-1] = Span(joined[-1].start, cut.end)
        else:
            joined.append(cut)
    for start, end in joined:
        follows_a_gap = not start or text.endswith("\n\n", 0, start)
        if follows_a_gap and text.startswith("\n", end):
            yield Span(start, end + 1)
        else:
            yield Span(start - (follows_a_gap and start > 0 and end == len(text)), end)


def _additions(project: Project, path: str, spots: dict[Spot, list[str]]) -> list[Edit]:
    is_new = path not in project.tree.files
    document = Document(next(iter(spots)).header.encode("utf-8", "replace")) if is_new else readable(project, path)
    outermost = {heading.text: heading.start for heading in headings(document) if heading != title(document)}
    at_offset: dict[int, list[tuple[Spot, str, list[str]]]] = {}
    for spot, blocks in spots.items():
        offset, heading = _section_end(document, spot, outermost)
        at_offset.setdefault(offset, []).append((spot, heading, blocks))
    if any(not document.text[offset:].strip() for offset in at_offset) and ends_in_open_block(document):
        raise DeclinedError(f"{quote(path)} ends inside a code block or a comment")
    edits = [(Span(offset, offset), _spaced(document, offset, groups)) for offset, groups in sorted(at_offset.items())]
    return [(Span(0, 0), document.text + "".join(text for _, text in edits))] if is_new else edits


def _section_end(document: Document, spot: Spot, known: dict[str, int]) -> tuple[int, str]:
    """The start of the line after the section's own text, and the line of its heading if that has to be added."""
    scope = spot.within or Span(0, len(document.text))
    start = known.get(spot.heading)
    if spot.within:
        inside = starting_in(headings(document), spot.within)
        start = next((heading.start for heading in inside if heading.text == spot.heading), None)
    if start is None and not spot.within:
        end = scope.end
    else:
        later = starting_in(headings(document), Span(start + 1, scope.end))[:1] if start is not None else []
        end = later[0].start if later else scope.end
        begin = scope.start if start is None else start
        end = document.whole_lines(Span(begin, begin + len(document.text[begin:end].rstrip()))).end
    if start is not None or not spot.heading:
        return end, ""
    return end, f"{'#' * _level(document, spot)} {spot.heading}\n"


def _level(document: Document, spot: Spot) -> int:
    """A new section must not become a part of the one that happens to be last."""
    if spot.within and (outer := heading_above(document, spot.within.start)):
        return outer.level + 1
    return 1 if title(document) is None and any(heading.level == 1 for heading in headings(document)) else 2


def _spaced(document: Document, offset: int, groups: Iterable[tuple[Spot, str, list[str]]]) -> str:
    """The blocks, each joined to a list or a table of its kind above it, or else set off by a blank line."""
    above = document[document.line_at(offset - 1)] if offset else ""
    pieces = ["\n"] if offset and document.text[offset - 1] != "\n" else []
    item = enclosing(outer_items(document), offset - 2) if above.strip() else None
    open_list = item is not None and document[item.span].lstrip().startswith(_BULLETS)
    open_table = _table_head_above(document, offset)
    needs_gap = bool(above.strip())
    for spot, heading, blocks in sorted(groups, key=lambda group: bool(group[1])):
        head = spot.table_head.partition("\n")[0]
        if heading and heading not in pieces:
            pieces += ("\n" if needs_gap else "", heading)
            needs_gap, open_list, open_table = True, False, ""
        if head and head != open_table:
            pieces += ("\n" if needs_gap else "", spot.table_head)
        for block in blocks:
            is_item = block.startswith(_BULLETS)
            pieces += ("\n" if needs_gap and not head and not (is_item and open_list) else "", block)
            needs_gap, open_list, open_table = True, is_item, head
    follows = document.text[offset : offset + 1]
    return "".join(pieces) + ("" if follows in ("", "\n") else "\n")


def _table_head_above(document: Document, offset: int) -> str:
    """The first of the table lines that end right at an offset."""
    head = ""
    while offset and (line := document.line_at(offset - 1)) and document[line].startswith("|"):
        head, offset = document[line], line.start
    return head
