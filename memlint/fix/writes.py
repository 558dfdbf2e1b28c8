"""What a fix comes down to: whole files, written in a safe order."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memlint.parse.document import Document, Span
from memlint.rules.edits import apply_edits


class Write(NamedTuple):
    path: str
    before: bytes | None
    """None if the file does not exist."""
    after: bytes | None
    """None to remove the file."""
    mode_from: str = ""
    """The file whose mode a new file takes."""


class DeclinedError(Exception):
    """A fix cannot be applied safely. The message says why."""


def edited(document: Document, edits: Iterable[tuple[Span, str]]) -> bytes:
    """The file with every byte outside the edits as it was. New lines end as most of the old ones do."""
    raw = document.content.decode("utf-8")
    raw_starts = [int(raw.startswith("\ufeff")), *(found.end() for found in re.finditer(r"\r\n?|\n", raw))]

    def in_raw(offset: int) -> int:
        line, column = document.position(offset)
        return raw_starts[line - 1] + column - 1

    ending = document.line_ending
    moved = ((Span(in_raw(span.start), in_raw(span.end)), text.replace("\n", ending)) for span, text in edits)
    return apply_edits(raw, moved).encode("utf-8", "replace")
