"""The Active Reasoning Artifacts table of a `_context.md`."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.parse.cells import split_cells
from memlint.parse.claims.expiry import expiries
from memlint.parse.dates import DATE, DATE_PLACEHOLDER, parse_date
from memlint.parse.document import Document, Span, view
from memlint.parse.markdown import Heading, Row, Table, headings, prose, section, starting_in, tables, unmarked
from memlint.patterns import regex

TITLE = "Active Reasoning Artifacts"
AGEING = ("critical", "volatile", "settled")
DEAD = ("noise", "superseded", "resolved")
PRIORITIES = (*AGEING, *DEAD, "embedded")
_BRACKETED_PRIORITY = regex(rf"(?i)\[({'|'.join(PRIORITIES)})\]")
_ROW = regex(r"^\|(?![ :|-]*+$)[^\n]++", re.MULTILINE)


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


@view
def artifacts_heading(document: Document) -> Heading | None:
    return next((heading for heading in headings(document) if TITLE.lower() in heading.text.lower()), None)


def _body(document: Document) -> Span:
    heading = artifacts_heading(document)
    return section(document, heading, deepest_boundary=3) if heading else Span(0, 0)


def artifact_tables(document: Document) -> list[Table]:
    body = _body(document)
    return [_below_its_title(document, table) for table in tables(document) if body.holds(table.span.start)]


def _below_its_title(document: Document, table: Table) -> Table:
    """The table as it is meant, where a title stands in the header's place and the headings in the first row."""
    columns = [unmarked(document[cell]).lower() for cell in table.rows[0].cells] if table.rows else []
    if "priority" in table.columns or "priority" not in columns:
        return table
    return table._replace(header=table.rows[0], rows=table.rows[1:], columns=columns)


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
    for found in _ROW.finditer(prose(document), table.span.end, end):
        yield Row(Span(*found.span()), split_cells(document.text, Span(*found.span())))


def _artifact(document: Document, table: Table, row: Row) -> Artifact | None:
    def cell(*names: str) -> str:
        return unmarked(document[row.cell(table.column(*names))])

    line = document[row.span]
    text = cell("artifact", "conclusion", "entry") or max((document[span] for span in row.cells), key=len, default="")
    bracketed_date, bracketed_priority = re.search(rf"\[({DATE}|YYYY-MM-DD)\]", line), _BRACKETED_PRIORITY.search(line)
    written_date = cell("date") or (bracketed_date[1] if bracketed_date else "")
    is_prompt = re.fullmatch(r"[-–—…. \d]*|[*_]?\(.*\)[*_]?", text) and not written_date.strip("-–— ")
    if DATE_PLACEHOLDER in written_date or is_prompt:
        return None
    priority = cell("priority").strip("[]") or (bracketed_priority[1] if bracketed_priority else "")
    known = next((word for word in re.findall(r"[a-z]+", priority.lower())[:1] if word in PRIORITIES), None)
    return Artifact(
        row.span,
        table,
        text,
        text.upper().startswith("[S]") or cell("type", "kind").strip("[]").upper() == "S",
        known or priority.lower() if "priority" in table.columns else None,
        written_date,
        parse_date(written_date),
        bool(starting_in(expiries(document), row.span)),
    )
