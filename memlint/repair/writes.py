"""What a fix comes down to: whole files, written in a safe order."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memlint.model.changes import Change
from memlint.model.store import Project
from memlint.parse.document import Document, Span, apply_edits
from memlint.repair.edits import text_edits


class Write(NamedTuple):
    path: str
    before: bytes | None
    """None if the file does not exist."""
    after: bytes | None
    """None to remove the file."""
    mode_from: str = ""
    """The file whose owner a new file takes, and whose mode unless one is given."""
    mode: int | None = None
    owner: tuple[int, int] | None = None
    """For a file that an undo brings back."""


def text_writes(project: Project, changes: Sequence[Change], new_line_ending: str) -> list[Write]:
    """The writes for all changes but moves. A file that receives text comes before the one that gives it up."""
    writes = []
    for path, edits in text_edits(project, changes).items():
        if (document := project.document(path)) is None:
            text = "".join(text for _, text in edits).replace("\n", new_line_ending)
            writes.append(Write(path, None, text.encode("utf-8", "replace")))
        elif (content := edited(document, edits)) != document.content:
            writes.append(Write(path, document.content, content))
    return writes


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


def net_changes(writes: Sequence[Write]) -> list[Write]:
    """One write for each file that ends up different."""
    first = {write.path: write for write in reversed(writes)}
    last = {write.path: write for write in writes}
    return [
        first[path]._replace(after=last[path].after) for path in sorted(first) if first[path].before != last[path].after
    ]
