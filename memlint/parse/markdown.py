"""The structure of a Markdown document."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from memlint.errors import UnreadableError
from memlint.parse.cells import split_cells
from memlint.parse.document import MASK, Document, Span, fact, masked, records, view
from memlint.parse.frontmatter import body_start
from memlint.patterns import regex

MAX_MARKS = 200_000
"""Each mark may start a block, a link or a path, and 4 MiB can hold millions of them."""
MAX_TITLE_ROWS = 4
_COSTLY_MARKS = {"\n[<`|": "line breaks, brackets, backticks and pipes", "./(": "dots, slashes and parentheses"}
_AFTER_A_STRIKE = regex(r"(?i)(?:[^\w(]|\d|\([^()]*+\)|\b(?:done|resolved|fixed|completed?|cancell?ed|on)\b)*+")
_OPEN_BOX = regex(r"\[[ /!?>~.]\] ")
_EXPORT_END = regex(r"^(?:##? |---[ \t]*+$)", re.MULTILINE)

Spanned = TypeVar("Spanned", bound=tuple[Any, ...])


class Link(NamedTuple):
    start: int
    end: int
    kind: str
    """`link`, `image`, `definition`, `wiki` or `import`."""
    target: str
    target_start: int
    target_end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Paragraph(NamedTuple):
    start: int
    end: int
    item: int
    """The position in `items` of the list item around it, or -1."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Item(NamedTuple):
    """A list item, from the start of its first line to the end of all that it holds."""

    start: int
    end: int
    text_start: int
    text_end: int
    parent: int
    list_number: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def text_span(self) -> Span:
        """The span of the item's first paragraph."""
        return Span(self.text_start, self.text_end)


class Row(NamedTuple):
    span: Span
    cells: list[Span]

    def cell(self, column: int | None) -> Span:
        """A row's cell, which is empty where the row is short or the table has no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else Span(*[self.span.end] * 2)


class Table(NamedTuple):
    header: Row
    rows: list[Row]
    columns: list[str]
    """The headings in lower case, without markup."""
    span: Span

    def column(self, *names: str) -> int | None:
        labels = list(map(plain_label, self.columns))
        return next((labels.index(name) for name in names if name in labels), None)


class CodeBlock(NamedTuple):
    start: int
    end: int
    is_fenced: bool
    language: str

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def check_complexity(document: Document) -> None:
    for marks, name in _COSTLY_MARKS.items() if len(document.text) > MAX_MARKS else ():
        if sum(map(document.text.count, marks)) > MAX_MARKS:
            raise UnreadableError(f"has over {MAX_MARKS:,} {name}")


@fact
def packed_structure(document: Document) -> str:
    """The block structure as one JSON string, which a cached run decodes only if a rule asks for it."""
    from memlint.parse.blocks import read_structure

    return json.dumps(read_structure(document) if document.is_markdown else {}, separators=(",", ":"))


@view
def _structure(document: Document) -> dict[str, list[Any]]:
    return json.loads(packed_structure(document))  # type: ignore[no-any-return]


@records(Link)
def links(document: Document) -> list[Link]:
    return _structure(document).get("links", [])


@view
def headings(document: Document) -> list[Heading]:
    return [Heading(*row) for row in _structure(document).get("headings", ())]


@view
def paragraphs(document: Document) -> list[Paragraph]:
    return [Paragraph(*row) for row in _structure(document).get("paragraphs", ())]


@view
def items(document: Document) -> list[Item]:
    return [Item(*row) for row in _structure(document).get("items", ())]


@records(CodeBlock)
def code_blocks(document: Document) -> list[CodeBlock]:
    return _structure(document).get("code_blocks", [])


@view
def code_spans(document: Document) -> list[Span]:
    """The spans of inline code, with their backticks."""
    return [Span(*row) for row in _structure(document).get("code_spans", ())]


@view
def comments(document: Document) -> list[Span]:
    return [Span(*row) for row in _structure(document).get("comments", ())]


@view
def tables(document: Document) -> list[Table]:
    found = []
    for _, group in groupby(_structure(document).get("table_rows", ()), key=lambda row: row[2]):
        header, *rows = (Row(Span(start, end), split_cells(document.text, Span(start, end))) for start, end, _ in group)
        end = rows[-1].span.end if rows else document.line_at(header.span.end + 1).end
        found.append(Table(header, rows, _labels(document, header), Span(header.span.start, end)))
    return found


def _labels(document: Document, row: Row) -> list[str]:
    return [unmarked(document[cell]).lower() for cell in row.cells]


def below_its_title(document: Document, table: Table, *headings: str) -> Table:
    """The table as it is meant, where a title or remarks stand above the row that has one of these headings."""
    for number, row in enumerate((table.header, *table.rows[:MAX_TITLE_ROWS])):
        labels = _labels(document, row)
        if any(plain_label(label) in headings for label in labels):
            return table._replace(header=row, rows=table.rows[number:], columns=labels)
        if all(labels) and len(set(labels)) == len(table.columns):  # A full row is no title.
            break
    return table


@view
def prose(document: Document) -> str:
    """The text with frontmatter, code blocks and comments masked."""
    blocks = [block[:2] for block in code_blocks(document)]
    return masked(document.spaced, [(0, body_start(document)), *blocks, *comments(document)])


@view
def words(document: Document) -> str:
    """The prose with code spans and link targets masked too."""
    targets = [(link.target_start, link.target_end) for link in links(document)]
    return masked(prose(document), [*code_spans(document), *targets])


@view
def struck(document: Document) -> list[Span]:
    """Text between `~~` marks."""
    if "~~" not in document.text:
        return []
    return [Span(*found.span()) for found in re.finditer(r"~~(?:[^~\n]++|~(?!~)|\n(?!\n))++~~", words(document))]


def visible(document: Document, span: Span) -> str:
    """The prose of a span on one line."""
    return " ".join(prose(document)[span.start : span.end].replace(MASK, "").split())


def unmarked(text: str) -> str:
    """A short label without the emphasis or backticks around it."""
    return text.strip("*_` \t")


@lru_cache(maxsize=256)
def plain_label(text: str) -> str:
    """The words of a heading in lower case, without marks, numbers or a remark in parentheses."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\([^()]*+\)", "", text))).casefold()


def enclosing(spans: Sequence[Spanned], offset: int) -> Spanned | None:
    """Of sorted records that do not overlap, the one that holds an offset."""
    after = bisect_right(spans, offset, key=lambda span: span[0])
    return spans[after - 1] if after and offset < spans[after - 1][1] else None


def passage_at(document: Document, offset: int) -> Span:
    """The paragraph at an offset. In a heading, a table or a code block, which have none, it is the line."""
    paragraph = enclosing(paragraphs(document), offset)
    return paragraph.span if paragraph else document.line_at(offset)


def starting_in(spans: Sequence[Spanned], within: Span) -> Sequence[Spanned]:
    first, last = (bisect_left(spans, offset, key=lambda span: span[0]) for offset in within)
    return spans[first:last]


def heading_above(document: Document, offset: int) -> Heading | None:
    after = bisect_right(headings(document), offset, key=lambda heading: heading.start)
    return headings(document)[after - 1] if after else None


def section(document: Document, heading: Heading, *, deepest_boundary: int | None = None) -> Span:
    """What follows a heading, up to the next one of its rank."""
    level = deepest_boundary or heading.level
    every = headings(document)
    later = (every[number] for number in range(bisect_right(every, heading), len(every)))
    end = next((other.start for other in later if other.level <= level), len(document.text))
    return Span(min(heading.end + 1, end), end)


def exported_section(document: Document, title: str) -> Span | None:
    """What a tool writes into a file: from its heading to the next one of the top two levels, or to a rule."""
    is_there = title.lower() in document.spaced.lower()
    heading = (
        next((found for found in headings(document) if title.lower() in found.text.lower()), None) if is_there else None
    )
    end = heading and _EXPORT_END.search(prose(document), heading.end)
    return heading and Span(heading.start, end.start() if end else len(document.text))


def find_heading(document: Document, text: str) -> Heading | None:
    return next((found for found in headings(document) if plain_label(found.text) == plain_label(text)), None)


def is_struck(document: Document, span: Span) -> bool:
    """Whether all of a text is struck through, but for a closing remark. `~~old~~ new` is a correction."""
    strike = enclosing(struck(document), span.start)
    rest = words(document)[strike.end : span.end] if strike else ""
    return strike is not None and bool(_AFTER_A_STRIKE.fullmatch(rest))


def is_open_task(document: Document, item: Item) -> bool:
    """Whether an item has an empty box, or one with a mark of progress such as `[/]`."""
    return bool(_OPEN_BOX.match(document.spaced, item.text_start))
