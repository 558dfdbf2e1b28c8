"""Birthdays, for which Cog has no syntax."""

from datetime import date
from typing import NamedTuple

from memlint.parse.dates import DATE, DAY_OF_MONTH, MONTH_NAME, make_date, next_occurrence, parse_date
from memlint.patterns import regex

_LABEL = regex(
    r"(?i)(?:\b(?:birth ?day|b['-]?day|birth ?date|date of birth|d\.?o\.?b\b\.?|born|cumpleaños|aniversário|geburtstag"
    r"|anniversaire|день рождения)|🎂|生日|誕生日)[*_]{0,2}(?:[ \t:：=—–*_(-]|\b(?:is|on|the)\b){0,8}+"
)
_DAY = regex(
    rf"(?P<dated>{DATE})|(?P<named>{MONTH_NAME} {DAY_OF_MONTH}\b|{DAY_OF_MONTH} (?:of )?{MONTH_NAME})"
    r"|(?P<first>[0-9]{1,2})(?P<between>[-/.月])(?P<second>[0-9]{1,2})(?![0-9])"
)
_LEAP_YEAR = 2000


class Birthday(NamedTuple):
    written: str
    day: date | None
    """In some year. None where day and month are in doubt."""


def read_birthday(text: str) -> Birthday | None:
    found = next(filter(None, (_DAY.match(text, label.end()) for label in _LABEL.finditer(text))), None)
    if found is None:
        return None
    if found["dated"]:
        return Birthday(found[0], parse_date(found[0]))
    if found["named"]:
        return Birthday(found[0], next_occurrence(found[0], date(_LEAP_YEAR, 1, 1)))
    month, day = int(found["first"]), int(found["second"])
    is_in_order = found["between"] == "月"
    return Birthday(
        found[0], make_date(_LEAP_YEAR, month, day) if is_in_order else parse_date(f"{month}/{day}/{_LEAP_YEAR}")
    )
