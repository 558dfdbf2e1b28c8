"""The names of code that a note gives, and the values that it states for them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from memlint.parse.document import Document, Span, fact, records
from memlint.parse.markdown import code_spans
from memlint.parse.plain_paths import has_extension
from memlint.patterns import regex

MIN_NAME_LENGTH = 3
MAX_CODE_LENGTH = 200

_WORD = regex(r"[A-Za-z_][A-Za-z0-9_]*+")
_QUALIFIED = regex(
    r"(?:[\w./-]+\.\w{1,6}+::?(?=[A-Za-z_])|(?:new|await|class|def|func|fn|function|const|type|struct|interface) "
    r"|[<@$&*.#]|\$\{)?"
    r"(?P<name>[A-Za-z_]\w*+(?:(?:\.|::|#|->|\\)[A-Za-z_]\w*+)*+)[?!]?"
    r"(?P<rest>\(.*|<.*>.*|\[.*\]| ?/?>|\}| ?[=:](?!//) ?\S.*)?"
)
_TOOL = regex(r"[/@]?(?P<name>[A-Za-z][\w-]*+)(?: [<\[#].*)?")
_NAMES_A_TOOL = regex(r"(?i)skill|agent|command")
_VALUE = (
    r"""(?P<value>-?(?:0x[\da-fA-F]++|\d(?:[\d_]|,(?=\d{3}\b))*+(?:\.\d++)?)|"[^"`]*+"|'[^'`]*+'|[Tt]rue|[Ff]alse)"""
)
_VALUE_INSIDE = regex(rf"(?:: ?[\w&]++)? ?[=:] ?{_VALUE}[a-zA-Z]{{0,3}};?")
_VALUE_AFTER = regex(
    rf"[*_]{{0,2}} ?(?:[=:：|(（]|\((?:=|currently|default:?)|is|of|defaults to) ?[*_`]{{0,2}}"
    rf"{_VALUE}(?![/+×]|\*\d| [*/+×] )"
)


class Name(NamedTuple):
    start: int
    end: int
    text: str
    code_start: int
    code_end: int
    is_word: bool
    """Whether source code can declare it."""
    may_be_tool: bool
    """Whether it is written as a skill, a subagent or a command would be."""
    value: str | None
    """What the note says that it is."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def code(self) -> Span:
        """The code span around it."""
        return Span(self.code_start, self.code_end)


class _Shape(NamedTuple):
    """What the text of a code span says by itself."""

    words: tuple[re.Match[str], ...] = ()
    last: re.Match[str] | None = None
    """The word that a value would belong to."""
    rest: str | None = None
    tool: re.Match[str] | None = None


def _code(document: Document, span: Span) -> str:
    return document.text[span.start : span.end].strip("` ")


@lru_cache(maxsize=4096)
def _shape(code: str) -> _Shape:
    if not MIN_NAME_LENGTH <= len(code) <= MAX_CODE_LENGTH or (has_extension(code) and "(" not in code):
        return _Shape()
    tool, qualified = _TOOL.fullmatch(code), _QUALIFIED.fullmatch(code)
    if not (qualified and code.isascii()):
        return _Shape(tool=tool)
    words = tuple(word for word in _WORD.finditer(code, *qualified.span("name")) if len(word[0]) >= MIN_NAME_LENGTH)
    last = next((word for word in words if word.end() == qualified.end("name")), None)
    return _Shape(words, last, qualified["rest"], tool) if words else _Shape()


@records(Name, is_rare=True)
def names(document: Document) -> Iterator[Name]:
    """Those of the code spans that are a name, a call or an assignment. `Kiln.vent()` gives two."""
    return _names_in(document, code_spans(document))


@records(Name)
def tool_names(document: Document) -> Iterator[Name]:
    """The `names` that may be a skill's, a subagent's or a command's. Every run needs these, and they are few."""
    return _names_in(document, (span for span in code_spans(document) if _may_be_a_tool(document, span)))


def _may_be_a_tool(document: Document, span: Span) -> bool:
    code = _code(document, span)
    before = max(document.text.index(code, span.start) - 40, 0)
    return _shape(code).tool is not None and bool(
        code[0] in "/@" or "-" in code or _NAMES_A_TOOL.search(document.text, before, span.end + 20)
    )


def _names_in(document: Document, spans: Iterable[Span]) -> Iterator[Name]:
    for span in spans:
        code = _code(document, span)
        words, last, rest, tool = _shape(code)
        start = document.text.index(code, span.start)
        may_be_tool = _may_be_a_tool(document, span)
        for word in words:
            value = _value(document, span, rest) if word is last else None
            yield Name(start + word.start(), start + word.end(), word[0], *span, True, may_be_tool, value)
        if tool and may_be_tool and not words:
            yield Name(start + tool.start("name"), start + tool.end("name"), tool["name"], *span, False, True, None)


@fact
def words_of_code(document: Document) -> list[str]:
    """The distinct names that source code could declare. Most runs need no more, and it is far smaller to cache."""
    return sorted({word[0] for span in code_spans(document) for word in _shape(_code(document, span)).words})


@fact
def names_with_values(document: Document) -> list[str]:
    shapes = ((span, _shape(_code(document, span))) for span in code_spans(document))
    valued = (shape.last for span, shape in shapes if shape.last and _value(document, span, shape.rest) is not None)
    return sorted({word[0] for word in valued})


def _value(document: Document, code: Span, rest: str | None) -> str | None:
    found = _VALUE_INSIDE.fullmatch(rest) if rest else _VALUE_AFTER.match(document.text, code.end, code.end + 120)
    return found and found["value"].strip("\"'")
