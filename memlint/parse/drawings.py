"""Directory trees drawn in code blocks."""

import re
from typing import NamedTuple

from memlint.parse.document import Document, Span, view
from memlint.parse.markdown import CodeBlock, code_blocks
from memlint.patterns import regex

_BRANCH = regex(r"((?:[ \t\xa0│]|\|(?!--))*+)([├└]─++|[|`+\\]--++)[ \xa0]*+")
_REMARK = regex(r"[ \t](?:[ \t]|[#←<(—–→-]|//)")


class Entry(NamedTuple):
    line: Span
    branch: Span
    name: Span
    path: str
    """From the drawing's top, without a trailing slash."""
    holder: str
    """The path of the entry that it hangs from."""


class Drawing(NamedTuple):
    top: str
    """The name on the line above the first branch, if there is one."""
    entries: list[Entry]
    block: Span


@view
def drawings(document: Document) -> list[Drawing]:
    blocks = (block for block in code_blocks(document) if "─" in document[block.span] or "-- " in document[block.span])
    return [drawing for block in blocks for drawing in _read(document, block) if drawing.entries]


def _read(document: Document, block: CodeBlock) -> list[Drawing]:
    found = [Drawing("", [], block.span)]
    above: list[tuple[int, str]] = []
    for line in document.lines(block.span):
        branch = _BRANCH.match(document.text, *line)
        if branch is None:
            text = document[line].strip()
            if text and text[0] not in "│|#`~":
                found.append(
                    Drawing(
                        document[_name(document, Span(line.end - len(document[line].lstrip()), line.end))],
                        [],
                        block.span,
                    )
                )
                above = []
            continue
        indent = len(branch[1])
        while above and above[-1][0] >= indent:
            above.pop()
        name = _name(document, Span(branch.end(), line.end))
        holder = above[-1][1] if above else ""
        path = f"{holder}/{document[name]}".strip("/")
        found[-1].entries.append(Entry(line, Span(*branch.span(2)), name, path, holder))
        above.append((indent, path))
    return found


def _name(document: Document, rest: Span) -> Span:
    """An entry's file name, without an icon before it or a remark after it."""
    icon = re.match(r"[\u2600-\U0001faff\ufe0f]{1,3} ", document[rest])
    start = rest.start + (icon.end() if icon else 0)
    text = document.text[start : rest.end]
    remark = _REMARK.search(text)
    text = (text[: remark.start()] if remark else text).rstrip()
    first = text.partition(" ")[0]
    return Span(start, start + len(first if "." in first or first.endswith("/") else text))
