"""Putting users' text into memlint's own sentences."""

from collections.abc import Iterable, Sequence

from memlint.parse.secrets import redact
from memlint.patterns import regex

QUOTE_LENGTH = 120
# Controls, line separators, bidirectional controls, surrogates and tag characters.
_UNPRINTABLE = regex(
    "[\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)


def printable(text: str) -> str:
    """One line that neither a terminal nor a GitHub Actions runner takes for a command. Columns stay put."""
    text = _UNPRINTABLE.sub("\ufffd", text).replace("##[", "#\ufffd[")
    return text.replace("::", ":\ufffd", 1) if text.lstrip().startswith("::") else text


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def quote(value: object, length: int = QUOTE_LENGTH) -> str:
    """A value as a short code span that is safe in a message and in Markdown."""
    text = redact(" ".join(str(value)[: length * 50].split())).replace("`", "")
    return printable(f"`{shorten(text, length) or ' '}`")


def quote_all(values: Iterable[object], limit: int = 8, length: int = QUOTE_LENGTH) -> str:
    every = list(values)
    return listed([quote(value, length) for value in every[:limit]], len(every))


def listed(shown: Sequence[str], total: int) -> str:
    """The first few of some things, and the number of the rest."""
    return ", ".join(shown) + (f" and {total - len(shown)} more" if total > len(shown) else "")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
