"""A file's text, and the facts derived from it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

from memlint.errors import UnreadableError
from memlint.patterns import regex

T = TypeVar("T")
Record = TypeVar("Record", bound=tuple[Any, ...])

MASK = "\0"
"""Stands in for text that a rule must not see. No readable file holds it."""

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdc", ".cursorrules", ".clinerules", ".windsurfrules")


class Span(NamedTuple):
    """Offsets into `Document.text`. The end is exclusive."""

    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def decode(content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"is not UTF-8: line {line} has the byte 0x{error.object[error.start]:02X}") from error
    if MASK in text:
        raise UnreadableError("is not UTF-8 text: it holds NUL bytes")
    return text


class Document:
    """`text` has no byte-order mark, and every line break in it is a line feed."""

    def __init__(self, content: bytes, *, is_markdown: bool = True) -> None:
        self.content = content
        self.is_markdown = is_markdown
        text = decode(content)
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        self.facts: dict[str, Any] = {}
        self.views: dict[object, Any] = {}

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @property
    def tokens(self) -> int:
        """A quarter of the bytes, counted the same however the file was saved."""
        return len(self.text.encode()) // 4

    @cached_property
    def spaced(self) -> str:
        """The text with plain spaces for no-break ones, which some keyboards put after a `#` or a `]`."""
        return self.text.replace("\xa0", " ")

    @property
    def line_ending(self) -> str:
        """The one that the file uses most."""
        pairs = self.content.count(b"\r\n")
        counts = {"\n": self.content.count(b"\n") - pairs, "\r\n": pairs, "\r": self.content.count(b"\r") - pairs}
        return max(counts, key=counts.__getitem__)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    @property
    def line_count(self) -> int:
        return self.text.count("\n") + (not self.text.endswith("\n") and bool(self.text))

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1, in code points."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_at(self, offset: int) -> Span:
        """The line that holds an offset, without its break."""
        line = bisect_right(self.line_starts, offset)
        end = self.line_starts[line] - 1 if line < len(self.line_starts) else len(self.text)
        return Span(self.line_starts[line - 1], end)

    def whole_lines(self, span: Span) -> Span:
        """The lines that a span touches, with the last one's break."""
        end = self.line_at(max(span.start, span.end - 1)).end
        return Span(self.line_at(span.start).start, min(end + 1, len(self.text)))

    def lines(self, within: Span | None = None) -> list[Span]:
        start, end = within or (0, len(self.text))
        return [Span(*found.span()) for found in _NON_EMPTY_LINE.finditer(self.text, start, end)]


_NON_EMPTY_LINE = regex(r"[^\n]+")


def masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """The text at the same offsets, with the spans hidden. Line breaks stay."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            hidden = text[start:end]
            blanks = (
                "\n".join(MASK * len(line) for line in hidden.split("\n")) if "\n" in hidden else MASK * len(hidden)
            )
            pieces += (text[done:start], blanks)
            done = end
    return "".join(pieces) + text[done:]


def apply_edits(text: str, edits: Iterable[tuple[Span, str]], offset: int = 0) -> str:
    """`text` starts at `offset`. Insertions at one place keep their order."""
    pieces: list[str] = []
    done = 0
    for span, replacement in sorted(edits, key=lambda edit: edit[0]):
        pieces += (text[done : span.start - offset], replacement)
        done = max(done, span.end - offset)
    return "".join(pieces) + text[done:]


COMMON_FACTS: dict[str, Callable[[Document], object]] = {}
"""What a check asks of nearly every Markdown file, by name. A large run works these out on all cores."""


def fact(compute: Callable[[Document], T]) -> Callable[[Document], T]:
    """Remember a pure function of a document, between runs too. The result passes through JSON."""
    remembered = COMMON_FACTS[_name_of(compute)] = rare_fact(compute)
    return remembered


def _name_of(compute: Callable[[Document], object]) -> str:
    return f"{compute.__module__}:{compute.__name__}"


def rare_fact(compute: Callable[[Document], T]) -> Callable[[Document], T]:
    """A `fact` that is worked out only when someone asks."""
    name = _name_of(compute).removeprefix("memlint.")

    @wraps(compute)
    def remembered(document: Document) -> T:
        if name not in document.facts:
            document.facts[name] = compute(document)
        return document.facts[name]  # type: ignore[no-any-return]

    return remembered


def view(compute: Callable[[Document], T]) -> Callable[[Document], T]:
    """Remember a pure function of a document for this run."""

    @wraps(compute)
    def remembered(document: Document) -> T:
        if compute not in document.views:
            document.views[compute] = compute(document)
        return document.views[compute]  # type: ignore[no-any-return]

    return remembered


def records(
    kind: Callable[..., Record], *, is_rare: bool = False
) -> Callable[[Callable[[Document], Iterable[Record]]], Callable[[Document], list[Record]]]:
    """A `fact` that is a list of flat named tuples."""

    def decorate(compute: Callable[[Document], Iterable[Record]]) -> Callable[[Document], list[Record]]:
        rows = (rare_fact if is_rare else fact)(wraps(compute)(lambda document: list(compute(document))))
        return view(wraps(compute)(lambda document: [kind(*row) for row in rows(document)]))

    return decorate
