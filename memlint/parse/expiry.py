"""Markers that give an entry a last day."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.parse.dates import DATE, MONTH, UNCERTAIN_DATE, parse_last_day
from memlint.parse.document import Document, Span, records
from memlint.parse.markdown import code_blocks, code_spans, comments, enclosing, struck

_WHEN = f"{DATE}|{MONTH}|{UNCERTAIN_DATE}"
_MARKER = (
    rf"(?i)\bexpires[*_]{{0,2}}:[*_\"' \t]{{0,8}}(?P<expires>{_WHEN})"
    rf"|\(until:? (?P<until>{_WHEN})\)"
    rf"|<!--\s{{0,8}}(?:from: ?\S{{1,12}} )?until: ?(?P<comment>{_WHEN})"
    r"(?:[ ,]{1,8}grace: ?(?P<grace>[0-9]{1,5}))?[^>\n]{0,80}>?"
)


class Expiry(NamedTuple):
    start: int
    end: int
    ordinal: int
    """Of the last day, or 0 if the date cannot be read."""
    is_struck: bool
    is_code: bool

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def last_day(self) -> date | None:
        return date.fromordinal(self.ordinal) if self.ordinal else None


@records(Expiry)
def expiries(document: Document) -> Iterator[Expiry]:
    lowered = document.text.lower()
    for found in re.finditer(_MARKER, document.spaced) if "until" in lowered or "expires" in lowered else ():
        start = found.start()
        comment = enclosing(comments(document), start)
        if enclosing(code_blocks(document), start) or (comment and comment.start != start):
            continue
        day = parse_last_day(found["expires"] or found["until"] or found["comment"])
        ordinal = min(day.toordinal() + int(found["grace"] or 0), date.max.toordinal()) if day else 0
        # A marker may trail the struck text that it belongs to.
        is_struck = enclosing(struck(document), start) or document.text[max(start - 8, 0) : start].rstrip().endswith(
            "~~"
        )
        yield Expiry(start, found.end(), ordinal, bool(is_struck), enclosing(code_spans(document), start) is not None)
