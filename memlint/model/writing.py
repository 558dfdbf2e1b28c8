"""Building blocks for fixes."""

import json
import re
from collections.abc import Iterable

from memlint.model.changes import HOUSEKEEPING, SAFE, Fix, Insert, Move, Rewrite
from memlint.model.pages import Page
from memlint.parse.document import Span
from memlint.parse.markdown import Table, plain_label
from memlint.parse.outline import trail
from memlint.parse.quoting import printable, shorten
from memlint.parse.secrets import redact, secret_values
from memlint.tree import paths


def safe_edit(page: Page, span: Span, text: str, reason: str) -> Fix:
    return Fix(SAFE, reason, (Rewrite(page.path, span, text),))


def insert_lines(page: Page, after: int, lines: str) -> Insert:
    """Add lines below the one that holds an offset."""
    document = page.document
    end = document.line_at(after).end
    if end == len(document.text):
        is_open = bool(document.text) and not document.text.endswith("\n")
        return Insert(page.path, end, "\n" + lines.removesuffix("\n") if is_open else lines)
    return Insert(page.path, end + 1, lines)


def origin(page: Page, span: Span) -> str:
    """Where moved text came from, for the heading above it: the note, and the text's context there."""
    steps = (shorten(redact(step, secret_values(page.document)), 80) for step in trail(page.document, span.start))
    return " › ".join(escaped_line(step).rstrip("# ") for step in (page.name, *steps))


def move(page: Page, destination: str, reason: str) -> Fix:
    return Fix(HOUSEKEEPING, reason, (Move(page.path, destination),), destination)


def slug(text: str) -> str:
    """A file name made from memory text, which therefore has no dot and no slash."""
    return "-".join(re.findall(r"[^\W_]+", paths.folded(text)))[:60].rstrip("-")


def escaped_line(text: str) -> str:
    """A value on one line, in which no character starts a link, an import, a comment or HTML."""
    parts = re.split(r"(`[^`]++`)", printable(" ".join(text.split())))
    return "".join(
        part if number % 2 else re.sub(r"([\[\]<`]|(?<![^\s(*])@)", r"\\\1", part) for number, part in enumerate(parts)
    )


def escaped_cell(text: str) -> str:
    return escaped_line(text).replace("|", "\\|")


def table_row(table: Table, cells: dict[str, str]) -> str:
    """A row with each value under the column of that heading."""
    return row_of(cells.get(column) or cells.get(plain_label(column), "") for column in table.columns)


def row_of(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def new_table(*columns: str) -> str:
    return row_of(columns) + "|" + "---|" * len(columns) + "\n"


def yaml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
