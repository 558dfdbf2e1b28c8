"""The days that free text speaks of, each as late as its words allow.

`dates.py` reads a field, and refuses a date that is in doubt. This answers another question, "can it still be ahead?",
so it takes every spelling that it knows and the latest reading of each.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import permutations
from typing import NamedTuple

from memlint.parse.dates import make_date, month_end
from memlint.parse.document import Document, Span, records
from memlint.parse.markdown import prose, starting_in
from memlint.patterns import regex

LOOKS_BACK = timedelta(days=90)
"""A date without a year lies at most this long before the day on which it was written. Otherwise it lies ahead."""
MAX_YEARS_AHEAD = 15
"""A larger number by itself, such as 2048, is no year."""
_MONTH_NAMES = """
    january jan januar janvier enero janeiro gennaio januari stycznia январь января январе
    february feb februar février febrero fevereiro febbraio februari lutego февраль февраля феврале
    march mar märz mars marzo março maart marts marca март марта марте
    april apr avril abril aprile kwietnia апрель апреля апреле
    may mai mayo maio maggio mei maj maja май мая мае
    june jun juni juin junio junho giugno czerwca июнь июня июне
    july jul juli juillet julio julho luglio lipca июль июля июле
    august aug août agosto augustus augusti sierpnia август августа августе
    september sep sept septembre septiembre setembro settembre września сентябрь сентября сентябре
    october oct oktober octobre octubre outubro ottobre października октябрь октября октябре
    november nov novembre noviembre novembro listopada ноябрь ноября ноябре
    december dec dezember décembre diciembre dezembro dicembre desember grudnia декабрь декабря декабре
"""
_MONTHS = {name: n for n, line in enumerate(_MONTH_NAMES.strip().splitlines(), 1) for name in line.split()}
_UNITS = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}

# "may" and "mar" are words too, and name a month only with a capital.
_NAME = rf"(?<![^\W\d])(?!(?-i:may|mar|march)\b)(?:{'|'.join(_MONTHS)})(?![^\W\d])\.?"
_DAY = r"(?<![\d:])\d\d?(?:st|nd|rd|th|er|º)?(?![\d%]|[.:,]\d)"
_YEAR = r"(?:(?:19|20)\d\d|'\d\d)(?!\d)"
_TO = r" ?(?:[-–—~→]|\.\.|to|until|till|through|bis|au|al|至|到) ?"
_FORMS = {
    "sorted": r"(?<!\d)\d{4}(?:[-/.–‑]\d\d?[-/.–‑]\d\d?(?!\d)|[年년] ?\d\d?[月월] ?\d\d?[日일号])",
    "compact": r"(?<![\w.-])20\d\d[01]\d[0-3]\d(?!\d)",
    "clock": rf"{_NAME} ++\d\d? \d\d:\d\d:\d\d (?:\w++ )?\d{{4}}",
    "unsorted": r"(?<![\d.])\d\d?(?:[-/]\d\d?[-/](?:\d\d){1,2}|\. ?\d\d?\. ?\d{4}|\.\d\d\.\d\d)(?!\d|\.\d)",
    "named": rf"\d{{4}}[ -]{_NAME}[ -]\d\d?\b"
    rf"|(?:{_DAY}\.?[ -](?:of |de )?{_NAME}|{_NAME} {_DAY}(?:{_TO}{_DAY}(?! {_NAME}))?)(?:,?[ -](?:de )?{_YEAR})?",
    "month": rf"{_NAME},? (?:of |de )?{_YEAR}",
    "numbered_month": r"(?<!\d)(?:20\d\d(?:[-/]\d\d?(?!\d)|[年년] ?\d\d?[月월])|\d\d?[/.]20\d\d(?!\d))",
    "quarter": r"\bQ[1-4][ /-]?20\d\d\b|\b20\d\d[ /-]?Q[1-4]\b",
    "ideographic": r"(?<!\d)\d\d?[月월](?: ?\d\d?[日일号])?",
    "pair": r"\b(?:on|by|due|until|till|before|am|bis|le|el):? \d\d?[-/.]\d\d?(?![\d%]|[-/.]\d)"
    r"|(?<![^\s(])(?:0\d/\d\d|\d\d/0\d|\d\d\.\d\d\.)(?![\w%/]|\.\d)",
    "bare_month": rf"\b(?:in|by|until|from|for|next|this|early|mid|late|of|im|ab|en|em|i|в)[ -]"
    rf"{_NAME}(?!,? (?:of |de )?'?\d)",
    "lone_month": r"\b(?-i:January|February|April|June|July|August|(?:Septem|Octo|Novem|Decem)ber)\b",
    "season": r"\b(?:this|next|in|by|until)(?: the)? (?:spring|summer|autumn|fall|winter|end of (?:the )?year)\b",
    "relative": rf"\b(?:next|in \d\d?) (?:{'|'.join(_UNITS)})s?\b",
    "year": r"(?<![^\s(*])20\d\d(?![\d%a-z]|[-/.:,]\d)",
}
_STARTS_A_WORD = r"(?=\d|(?<![^\W\d])[^\W\d])"  # Spares trying every form at every letter.
_ANY_FORM = regex(rf"(?i){_STARTS_A_WORD}(?:{'|'.join(f'(?P<{name}>{form})' for name, form in _FORMS.items())})")
_RANGE_END = regex(rf"(?i){_TO}(?:(\d\d?)[-/.])?(\d\d?)(?![\d%]|[-/.:]\d)(?(1)|(?! ?[^\W\d]))")


class NamedDay(NamedTuple):
    start: int
    end: int
    last: date
    is_exact: bool
    """False for a month, a year, or a date that can be read in several ways."""


class _Spelling(NamedTuple):
    start: int
    end: int
    form: str


def _spellings(text: str) -> Iterator[_Spelling]:
    return (_Spelling(*found.span(), found.lastgroup or "") for found in _ANY_FORM.finditer(text))


@records(_Spelling, is_rare=True)
def _spellings_in_prose(document: Document) -> Iterator[_Spelling]:
    return _spellings(prose(document))


def named_days(text: str, written: date) -> Iterator[NamedDay]:
    """Each date in a text that was written on a given day. A range such as `2026-06-10 to 06-28` gives its end."""
    return _read(text, _spellings(text), written)


def days_in(document: Document, span: Span, written: date) -> Iterator[NamedDay]:
    """The `named_days` of a span, outside code blocks and comments."""
    return _read(document.spaced, starting_in(_spellings_in_prose(document), span), written)


def _read(text: str, spellings: Iterable[_Spelling], written: date) -> Iterator[NamedDay]:
    for start, end, form in spellings:
        days = {day for day in _readings(form, text[start:end], written) if day}
        if not days:
            continue
        last = max(days)
        if form == "sorted" and (tail := _RANGE_END.match(text, end)):
            later = _next(int(tail[1] or last.month), int(tail[2]), last)
            last, end = (later, tail.end()) if later and (tail[1] or later.year == last.year) else (last, end)
        yield NamedDay(start, end, last, len(days) == 1 and form in ("sorted", "unsorted", "named"))


def _readings(form: str, text: str, written: date) -> list[date | None]:
    digits = re.findall(r"'?\d+", text)
    year = next((int(number.replace("'", "20")) for number in digits if len(number) > 2), 0)
    small = [int(number) for number in digits if len(number) <= 2]
    month = next((_MONTHS[word] for word in re.findall(r"[^\W\d]+", text.lower()) if word in _MONTHS), 0)
    earliest = max(written, date.min + LOOKS_BACK) - LOOKS_BACK
    match form:
        case "sorted":
            return [make_date(year, *small)]
        case "compact":
            return [make_date(year // 10_000, year // 100 % 100, year % 100)]
        case "unsorted":
            year = year or 2000 + small[2]
            is_a_year = year <= written.year + MAX_YEARS_AHEAD
            return [make_date(year, *order) for order in permutations(small[:2])] if is_a_year else []
        case "named":
            return [make_date(year, month, small[-1]) if year else _next(month, small[-1], earliest)]
        case "clock":
            return [make_date(year, month, small[0])]
        case "month" | "numbered_month":
            return [month_end(year, month or small[0])]
        case "quarter":
            return [month_end(year, 3 * small[0])]
        case "ideographic" | "bare_month" | "lone_month":
            return [_next(month or small[0], small[1] if small[1:] else 0, earliest)]
        case "pair":
            return [_next(month, day, earliest) for month, day in permutations(small)]
        case "season":  # Its months depend on the hemisphere.
            return [_after(written, _UNITS["year"])]
        case "relative":
            unit = next(days for name, days in _UNITS.items() if name in text.lower())
            return [_after(written, unit * (small[0] if small else 2))]  # Next week ends within two weeks.
    # Whatever stands beside a year that no other form explains may be a season, or a month in another language.
    return [month_end(year, 12)] if year <= written.year + MAX_YEARS_AHEAD else []


def _after(day: date, days: int) -> date:
    return date.fromordinal(min(day.toordinal() + days, date.max.toordinal()))


def _next(month: int, day: int, earliest: date) -> date | None:
    """The first such day from `earliest` on. Day 0 is the month's last."""
    years = (earliest.year, earliest.year + 1)
    days = (make_date(year, month, day) if day else month_end(year, month) for year in years)
    return next((found for found in days if found and found >= earliest), None)
