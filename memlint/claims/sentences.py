"""The sentence that makes a claim, in a form that survives rewrapping, moving and the mending of its neighbours.

It is read from plain text, so that an old version of a note need not be parsed.
"""

import re
from collections.abc import Iterator

from memlint.parse.document import MASK, Span
from memlint.patterns import regex

REACH = 1000
"""The characters on each side of a claim in which its sentence, or the label above it, is looked for."""

_OWN_LINE = r"\#{1,6}\s|\||```|~~~|---|\n"
_BLOCK_BREAK = regex(rf"(?m)^[ \t>]*+(?:(?P<marker>[-*+]\s|\d++[.)]\s)|(?:{_OWN_LINE})(?:(?<=\n)|.*))")
_OTHER_CLAIM = regex(
    r"(`++)[^`]++\1|\]\([^()\n]*+\)|\[\[[^\]\n]*+\]\]|(?<![\w@./-])[\w@./-]*(?:/|\d|\w\.\w)[\w@./-]*(?<!\.)", re.ASCII
)
_SENTENCE_END = regex(r"[.!?][*_)\"']*+\s|[。！？]")
_WORD = regex(r"[^\W_]++|[-=]>|~~|[←-⇿\u2600-\u27bf\U0001f300-\U0001faff]")
_LABEL = regex(r"(?m)^\#.*|^.*[:：][*_ ]*+$")

Sentence = tuple[str, ...]


def sentence_at(text: str, claim: Span, *, is_code: bool) -> Sentence:
    """The words around a claim. In a code block they are those of its line.

    A list item that is only a claim says what its heading or lead-in says, so it takes those words.
    """
    block = _line(text, claim) if is_code else _block(text, claim)
    plain = _OTHER_CLAIM.sub(lambda found: MASK * len(found[0]), text[block.start : block.end])
    before, after = plain[: claim.start - block.start], plain[claim.end - block.start :]
    words = _WORD.findall(f"{_SENTENCE_END.split(before)[-1]} {_SENTENCE_END.split(after)[0]}")
    if not (words or is_code):
        labels = _LABEL.findall(text, max(block.start - REACH, 0), block.start)
        words = _WORD.findall(_OTHER_CLAIM.sub(" ", labels[-1])) if labels else []
    return tuple(word.casefold() for word in words)


def _line(text: str, claim: Span) -> Span:
    start, end = max(claim.start - REACH, 0), min(claim.end + REACH, len(text))
    line_end = text.find("\n", claim.end, end)
    return Span(max(text.rfind("\n", start, claim.start) + 1, start), end if line_end < 0 else line_end)


def _block(text: str, claim: Span) -> Span:
    """The paragraph, list item, heading or table row around a claim."""
    start, end = max(claim.start - REACH, 0), min(claim.end + REACH, len(text))
    for found in _BLOCK_BREAK.finditer(text, start, end):
        if found.start() > claim.start:
            return Span(start, max(found.start(), claim.end))
        if found.end() > claim.start:
            return Span(found.start(), max(found.end(), claim.end))
        start = found.end()
    return Span(start, end)


def occurrences(text: str, written: str) -> Iterator[Span]:
    """Where a text has a claim's own words, however they are wrapped."""
    pattern = r"\s++".join(map(re.escape, written.split()))
    return (Span(*found.span()) for found in re.finditer(rf"(?<![A-Za-z0-9_]){pattern}(?![A-Za-z0-9_])", text))
