"""The names of code that a note gives, and the values that it states for them."""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.parse.claims.mentions import has_extension
from memlint.parse.document import Document, Span, fact, records, view
from memlint.parse.markdown import code_spans
from memlint.patterns import regex

MIN_NAME_LENGTH = 3
MAX_CODE_LENGTH = 200

_WORD = regex(r"[A-Za-z_][A-Za-z0-9_]*+")
_QUALIFIED = regex(
    r"(?:[\w./-]+\.\w{1,6}+::?(?=[A-Za-z_])|(?:new|await|class|def|func|fn|function|const|type|struct|interface) "
    r"|[<@$&*.#]|\$\{)?"
    r"(?P<name>[A-Za-z_]\w*+(?:(?:\.|::|#|->|\\)[A-Za-z_]\w*+)*+)[?!]?"
    r"(?P<rest>\(.*|<.*>.*|\[.*\]| ?/?>|\}| ?[=:] ?\S.*)?"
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


@records(Name, is_rare=True)
def names(document: Document) -> list[Name]:
    """Those of the code spans that are a name, a call or an assignment. `Kiln.vent()` gives two."""
    return _read(document)


@view
def _read(document: Document) -> list[Name]:
    return list(_in_code_spans(document))


def _in_code_spans(document: Document) -> Iterator[Name]:
    for span in code_spans(document):
        code = document[span].strip("` ")
        if not MIN_NAME_LENGTH <= len(code) <= MAX_CODE_LENGTH or (has_extension(code) and "(" not in code):
            continue
        start = document.text.index(code, span.start)
        tool, qualified = _TOOL.fullmatch(code), _QUALIFIED.fullmatch(code)
        may_be_tool = tool is not None and bool(
            code[0] in "/@" or "-" in code or _NAMES_A_TOOL.search(document.text, max(start - 40, 0), span.end + 20)
        )
        if qualified and code.isascii():
            for word in _WORD.finditer(code, *qualified.span("name")):
                if len(word[0]) >= MIN_NAME_LENGTH:
                    value = _value(document, span, qualified["rest"]) if word.end() == qualified.end("name") else None
                    yield Name(start + word.start(), start + word.end(), word[0], *span, True, may_be_tool, value)
        elif tool and may_be_tool:
            yield Name(start + tool.start("name"), start + tool.end("name"), tool["name"], *span, False, True, None)


@fact
def words_of_code(document: Document) -> list[str]:
    """The distinct names that source code could declare. Most runs need no more, and it is far smaller to cache."""
    return sorted({name.text for name in _read(document) if name.is_word})


@fact
def names_with_values(document: Document) -> list[str]:
    return sorted({name.text for name in _read(document) if name.value is not None})


def _value(document: Document, code: Span, rest: str | None) -> str | None:
    found = _VALUE_INSIDE.fullmatch(rest) if rest else _VALUE_AFTER.match(document.text, code.end, code.end + 120)
    return found and found["value"].strip("\"'")
