"""Text that age does not make stale: open tasks, standing rules and what is still to come."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from memlint.parse.dates import DATE, DAY_WITHOUT_YEAR, MONTH, next_occurrence, parse_last_day
from memlint.parse.document import Document, Span
from memlint.parse.markdown import headings, is_open_task, items, starting_in, words
from memlint.parse.outline import trail
from memlint.patterns import regex

LOOKS_BACK = timedelta(days=90)
"""A date without a year lies at most this long before the day on which it was written. Otherwise it lies ahead."""
_MAY_START_A_DATE = r"(?=[0-9]|\b\w{3,9}+\.? [0-9])"  # Spares trying every month's name at every letter.
ANY_DATE = regex(rf"{_MAY_START_A_DATE}(?:(?P<dated>{DATE})|(?P<undated>{DAY_WITHOUT_YEAR})|(?P<month>{MONTH}))")
_RULE = regex(
    r"(?im)(?:^|[.:;!—–]|\s-\s)[^\w\n]{0,12}+(?:\d++[.)] \W{0,4}+)?"
    r"(?:never|always|do not|don['’]t|avoid|prefers?|only ever|remember to|make sure|rule|policy"
    r"|nunca|siempre|sempre|jamais|toujours|niemals|immer|никогда|всегда|нельзя)\b"
    r"|\b(?:must|should (?:never|always|not)|allerg(?:y|ies|ic))\b|不要|必须|禁止|永远|务必|必ず"
)
_RULES_HEADING = regex(
    r"(?i)\b(?:rules?|principles?|polic(?:y|ies)|preferences?|constraints?|guidelines?|guardrails?|conventions?"
    r"|boundaries|standing|always|never|don['’]ts?|do not|safety|allerg\w++|regras|reglas|règles|regeln|правила)\b"
    r"|规则|原则|ルール"
)
_OPEN_MARK = regex(r"\bTODO\b|☐")


def days_named(text: str, written: date) -> Iterator[tuple[re.Match[str], date | None]]:
    """Each date in a text, with the day that it means if that is certain. A month stands for its last day."""
    for found in ANY_DATE.finditer(text):
        day = next_occurrence(found[0], written - LOOKS_BACK) if found["undated"] else parse_last_day(found[0])
        yield found, day


def upcoming_day(document: Document, span: Span, today: date, written: date) -> date | None:
    """The first day named in a span that is not over yet."""
    days = (day for found, day in days_named(words(document)[span.start : span.end], written) if not found["month"])
    return min((day for day in days if day and day >= today), default=None)


def is_standing_rule(document: Document, span: Span) -> bool:
    subjects = [*trail(document, span.start), *(heading.text for heading in starting_in(headings(document), span))]
    return any(map(_RULES_HEADING.search, subjects)) or bool(_RULE.search(words(document)[span.start : span.end]))


def why_unfinished(document: Document, span: Span, today: date, written: date) -> str:
    """What in a span still waits to happen, or the empty string."""
    if any(is_open_task(document, item) for item in starting_in(items(document), span)):
        return "it has an open task"
    day = upcoming_day(document, span, today, written)
    return f"it names {day}, which is still to come" if day else ""


def why_lasting(document: Document, span: Span, today: date, written: date) -> str:
    """Why age says nothing about a span of a live file, or the empty string."""
    if cause := why_unfinished(document, span, today, written):
        return cause
    text = words(document)[span.start : span.end]
    if _OPEN_MARK.search(text):
        return "it has an open task"
    if any(found["month"] and day and day >= today for found, day in days_named(text, written)):
        return "it names a month that is not over"
    return "it states a standing rule" if is_standing_rule(document, span) else ""
