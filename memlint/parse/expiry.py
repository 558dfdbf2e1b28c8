"""Markers that give an entry a last day."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.parse.dates import DATE, MONTH, UNCERTAIN_DATE, parse_last_day
from memlint.parse.document import MASK, Document, Span, records
from memlint.parse.markdown import code_blocks, code_spans, comments, enclosing, paragraphs, struck, words
from memlint.parse.units import continues
from memlint.patterns import regex

_WHEN = f"{DATE}|{MONTH}|{UNCERTAIN_DATE}"
_MARKER = (
    rf"(?i)\bexpires[*_]{{0,2}}:[*_\"' \t]{{0,8}}(?P<expires>{_WHEN})"
    rf"|\(until:? (?P<until>{_WHEN})\)"
    rf"|<!--\s{{0,8}}(?:from: ?\S{{1,12}} )?until: ?(?P<comment>{_WHEN})"
    r"(?:[ ,]{1,8}grace: ?(?P<grace>[0-9]{1,5}))?[^>\n]{0,80}>?"
)

_CLAUSE_BREAK = regex(r"(?:(?<=[^\WA-Z]{3}|..\))[.!?]|;|[。；])\s++|\s[|·]\s++")
_JOINS_FACTS = regex(r"(?i),\s|\s(?:and|but|also|plus|&)\s|[.!?]\s")
_CLAUSE_END = regex(rf"[*_ {MASK}]*+(?:[.,;!?|·。；]|\[\[|→|$)")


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


def lapsed_clause(document: Document, expiry: Expiry) -> Span | None:
    """The words that a marker is about, with the marker unless it is a comment. None if that is in doubt."""
    paragraph = enclosing(paragraphs(document), expiry.start)
    if paragraph is None:
        return None
    start, end = document.line_at(expiry.start)
    while continues(document, start):
        start = document.line_at(start - 1).start
    while end < paragraph.end and continues(document, end + 1):
        end = document.line_at(end + 1).end
    before = words(document)[max(start, paragraph.start) : expiry.start]
    *earlier, clause = _CLAUSE_BREAK.split(before.rstrip(" \n.,;:(—–-"))
    clause_start = expiry.start - len(before) + len(before.rstrip(" \n.,;:(—–-")) - len(clause)
    is_comment = document.text.startswith("<!--", expiry.start)
    is_bracketed = before.endswith("(") and document.text.startswith(")", expiry.end)
    clause_end = expiry.start - len(before) + len(before.rstrip()) if is_comment else expiry.end + is_bracketed
    # A comment at the end of several sentences may mean the last of them, or all.
    is_unclear = (is_comment and earlier) or _JOINS_FACTS.search(clause) or not re.search(rf"[\w{MASK}]", clause)
    if is_unclear or not _CLAUSE_END.match(words(document), expiry.end + is_bracketed, end):
        return None
    return Span(clause_start, clause_end)
