"""Where clients cut a file that is too long."""

import re
from collections.abc import Iterator, Sequence

from memlint.model.loading.terms import Cut, Limits, Load
from memlint.parse.document import Document, Span
from memlint.parse.frontmatter import body_start
from memlint.parse.markdown import comments
from memlint.parse.quoting import count
from memlint.tree import paths

LIMITS = {
    "max_lines": 200,
    "max_units": 25_000,
    "max_chain_bytes": 32_768,
    "max_start_up_units": 20_000,
    "max_user_units": 4000,
    "max_total_units": 60_000,
}
"""The clients' defaults, by the name of their option in `truncated-memory`."""
LEAST_ROOM = 64
_IS_DIGESTED = re.compile(r"\s*+(?:#{1,6}|[-*+]|\d++[.)])\s+\S")


def utf16_units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def _lost(lines: int) -> str:
    return f"{count(lines, 'line')} from here on {'is' if lines == 1 else 'are'} lost"


def markup(document: Document) -> list[Span]:
    """The frontmatter, and the comments that have their lines to themselves."""
    found = [Span(0, body_start(document))]
    for comment in comments(document):
        lines = document.whole_lines(comment)
        if not (document.text[lines.start : comment.start] + document.text[comment.end : lines.end]).strip():
            found.append(lines)
    return found


def index_lines(document: Document, *, drops_markup: bool) -> list[Span]:
    """The lines of an index that count, blank ones between them included."""
    unloaded = markup(document) if drops_markup else [Span(0, 0)]
    starts, ends = [span.end for span in unloaded], [*(span.start for span in unloaded[1:]), len(document.text)]
    line = re.compile(r"[^\n]*+\n|[^\n]++")
    found = (
        match for start, end in zip(starts, ends, strict=True) for match in line.finditer(document.text, start, end)
    )
    kept = [document.line_at(match.start()) for match in found]
    filled = [number for number, span in enumerate(kept) if document[span].strip()]
    if not filled:
        return []
    last = kept[filled[-1]]
    return [*kept[filled[0] : filled[-1]], Span(last.start, last.start + len(document[last].rstrip()))]


def index_cut(document: Document, limits: Limits, *, drops_markup: bool) -> Cut | None:
    """Claude Code keeps the first lines of an index. A carriage return counts as a character."""
    max_lines, max_units, ending = limits["max_lines"], limits["max_units"], len(document.line_ending)
    if document.line_count <= max_lines and len(document.content) <= max_units:
        return None
    lines, units = index_lines(document, drops_markup=drops_markup), 0
    for number, line in enumerate(lines):
        units += utf16_units(document[line])
        is_last = number + 1 == len(lines)
        if number >= max_lines or units + (0 if is_last else ending - 1) > max_units:
            limit = f"{max_lines:,} lines" if number >= max_lines else f"{max_units:,} characters"
            message = f"Claude Code loads only {limit} of the index, so {_lost(len(lines) - number)}"
            return Cut(line, len(lines) - number, sum(end - start + 1 for start, end in lines[number:]), message)
        units += ending
    return None


def whole_index(loads: Sequence[Load], limits: Limits) -> Iterator[tuple[Load, Cut]]:
    for load in loads:
        if load.document and (cut := index_cut(load.document, limits, drops_markup=not load.kind.keeps_markup)):
            yield load, cut


def shared_bytes(loads: Sequence[Load], limits: Limits) -> Iterator[tuple[Load, Cut]]:
    """The files from the root down to a folder share one budget, and blank ones cost nothing."""
    limit = limits["max_chain_bytes"]
    sizes = {load.home: len(load.document.content) for load in loads if load.document and load.document.text.strip()}
    for load in loads:
        above = sum(sizes.get(outer, 0) for outer in paths.ancestors(load.home or ""))
        document, room = load.document, max(limit - above, 0)
        if document and document.content[room:].strip():
            number = min(len((document.content[:room] + b".").splitlines()), len(document.line_starts))
            lines = document.line_count - number + 1
            scope = f" and the {above:,} bytes of those above it" if above else ""
            message = f"{load.client.title} loads only {limit:,} bytes of this file{scope}, so {_lost(lines)}"
            if not room:
                message = f"{load.client.title} never loads this file, since those above it use up all {limit:,} bytes"
            yield (
                load,
                Cut(document.line_at(document.line_starts[number - 1]), lines, len(document.content) - room, message),
            )


def allowance(load: Load, limits: Limits) -> int:
    """The most that one start-up file may have, if the others leave room."""
    is_about_the_user = paths.basename(load.name) == "USER.md"
    return min(limits["max_start_up_units"], limits["max_user_units" if is_about_the_user else "max_total_units"])


def head_and_tail(loads: Sequence[Load], limits: Limits) -> Iterator[tuple[Load, Cut]]:
    """Each file has an allowance and all share a total. One that is too long loses its middle."""
    room = total = limits["max_total_units"]
    for load in loads:
        if (document := load.document) is None:
            continue
        text, file = document.text.rstrip(), paths.basename(load.name)
        own_limit = allowance(load, limits)
        units, limit = utf16_units(text), min(own_limit, room if room >= LEAST_ROOM else 0)
        room -= min(units, limit)
        if units > limit:
            head, tail, digest = (45, 15, 35) if file == "AGENTS.md" else (75, 25, 0)
            start, end = _offset(text, limit * head // 100), _offset(text, units - limit * tail // 100)
            lines = text.count("\n", start, max(start, end - 1)) + 1
            why = "" if limit == own_limit else f" (start-up files share {total:,})"
            message = (
                f"{load.client.title} loads only {limit:,} of the file's {units:,} characters{why}, so {_lost(lines)}"
            )
            if digest and any(map(_IS_DIGESTED.match, text[start:end].splitlines())):
                message += ", but for a digest of some headings and list items"
            yield load, Cut(document.line_at(start), lines, units - limit, message)


def _offset(text: str, unit: int) -> int:
    return len(text.encode("utf-16-le")[: 2 * unit].decode("utf-16-le", "ignore"))
