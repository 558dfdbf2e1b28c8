"""The Active Reasoning Artifacts table of a `_context.md`."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain
from typing import NamedTuple

from memlint.parse.cells import split_cells
from memlint.parse.dates import DATE, DATE_PLACEHOLDER, parse_date
from memlint.parse.document import MASK, Document, Span, masked, view
from memlint.parse.expiry import expiries
from memlint.parse.markdown import (
    Heading,
    Row,
    Table,
    below_its_title,
    code_blocks,
    comments,
    headings,
    plain_label,
    section,
    starting_in,
    tables,
    unmarked,
)
from memlint.patterns import regex

TITLE = "Active Reasoning Artifacts"
AGEING = ("critical", "volatile", "settled")
DEAD = ("noise", "superseded", "resolved")
PRIORITIES = (*AGEING, *DEAD, "embedded")
_BRACKETED_PRIORITY = regex(rf"(?i)\[({'|'.join(PRIORITIES)})\]")
_OTHER_TITLE = regex(r"(?:(?:active|current) (?:reasoning )?|reasoning )art[ie]facts?")
_DATE_HEADINGS = ("date", "date added", "added", "created", "dated", "logged", "recorded")
_ROW = regex(r"^([ \t]*+)(\|(?![ :|-]*+$)[^\n]++)", re.MULTILINE)


class Artifact(NamedTuple):
    span: Span
    table: Table
    text: str
    is_seed: bool
    priority: str | None
    """As written, in lower case. None where the table has no such column."""
    written_date: str
    day: date | None
    has_expiry: bool
    number: str
    """As written in the `#` column, or empty."""


@view
def artifacts_heading(document: Document) -> Heading | None:
    labels = [(heading, plain_label(heading.text)) for heading in headings(document)]
    exact = (heading for heading, label in labels if TITLE.lower() in label)
    return next(chain(exact, (heading for heading, label in labels if _OTHER_TITLE.fullmatch(label))), None)


def _body(document: Document) -> Span:
    heading = artifacts_heading(document)
    return section(document, heading, deepest_boundary=3) if heading else Span(0, 0)


def artifact_tables(document: Document) -> list[Table]:
    body = _body(document)
    return [_as_meant(document, table) for table in tables(document) if body.holds(table.span.start)]


def _as_meant(document: Document, table: Table) -> Table:
    """Without a title above its headings, and with the usual name for a column of priorities."""
    table = below_its_title(document, table, "priority", "artifact")
    for number in range(len(table.columns)) if table.column("priority") is None else ():
        words = [plain_label(document[row.cell(number)]) for row in table.rows]
        if 2 * sum(word in PRIORITIES for word in words) > len(words) and {"volatile", "settled"} & set(words):
            return table._replace(columns=[*table.columns[:number], "priority", *table.columns[number + 1 :]])
    return table


@view
def artifacts(document: Document) -> list[Artifact]:
    found = artifact_tables(document)
    ends = [*(table.span.start for table in found[1:]), _body(document).end]
    rows = ((table, row) for table, end in zip(found, ends, strict=False) for row in _rows(document, table, end))
    return [artifact for table, row in rows if (artifact := _artifact(document, table, row))]


@view
def artifact_rows(document: Document) -> list[Span]:
    return [artifact.span for artifact in artifacts(document)]


def _rows(document: Document, table: Table, end: int) -> Iterator[Row]:
    """A blank line or a comment ends a table for Markdown, but not for whoever adds the next row."""
    yield from table.rows
    fenced = (block.span for block in code_blocks(document) if block.is_fenced)
    text, last = masked(document.spaced, [*fenced, *comments(document)]), table.span.end
    for found in _ROW.finditer(text, last, end):
        # After other text, an indented row is a sample.
        if not found[1] or not text[last : found.start()].strip(f" \t\n{MASK}"):
            last = found.end()
            yield Row(Span(*found.span(2)), split_cells(document.text, Span(*found.span(2))))


def _is_a_label(document: Document, table: Table, row: Row) -> bool:
    """The headings again, a rule, or one bold cell that heads a group of rows."""
    filled = [text for cell in row.cells if (text := document[cell]).strip("-=: ")]
    is_heading = len(filled) == 1 and filled[0].startswith("**") and not re.search(r"\[\w\]", filled[0])
    return is_heading or filled == [text for cell in table.header.cells if (text := document[cell])]


def _number(first_cell: str) -> str:
    found = re.fullmatch(r"#?([A-Za-z]{0,3}-?\d{1,6}[a-z]?)\.?", unmarked(first_cell).strip())
    return found[1] if found else ""


def _artifact(document: Document, table: Table, row: Row) -> Artifact | None:
    def cell(*names: str) -> str:
        return unmarked(document[row.cell(table.column(*names))])

    line = document[row.span]
    text = cell("artifact", "artefact", "conclusion", "entry") or max(
        (document[span] for span in row.cells), key=len, default=""
    )
    bracketed_date, bracketed_priority = re.search(rf"\[({DATE}|YYYY-MM-DD)\]", line), _BRACKETED_PRIORITY.search(line)
    written_date = cell(*_DATE_HEADINGS) or (bracketed_date[1] if bracketed_date else "")
    is_prompt = re.fullmatch(r"[-–—…. \d]*|[*_]?\(.*\)[*_]?", text) and not written_date.strip("-–— ")
    if DATE_PLACEHOLDER in written_date or is_prompt or _is_a_label(document, table, row):
        return None
    priority = cell("priority").strip("[]") or (bracketed_priority[1] if bracketed_priority else "")
    known = next((word for word in re.findall(r"[a-z]+", priority.lower())[:1] if word in PRIORITIES), None)
    return Artifact(
        row.span,
        table,
        text,
        text.upper().startswith("[S]") or cell("type", "kind").strip("[]").upper() == "S",
        known or priority.lower() if table.column("priority") is not None else None,
        written_date,
        parse_date(written_date),
        bool(starting_in(expiries(document), row.span)),
        _number(document[row.cell(0)]),
    )
