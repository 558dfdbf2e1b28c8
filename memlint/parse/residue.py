"""What a merge or a tool call left behind in a file."""

import re

from memlint.parse.document import Document, fact
from memlint.parse.markdown import code_blocks, enclosing, prose, words
from memlint.patterns import regex

_MARKER = regex(r"^(?:<{7}|={7}|>{7})(?: [^\n]*+)?$", re.MULTILINE)
_TOOL_TAG = regex(r"</(?:\w++:)?(content|invoke|parameter|function_calls|write_to_file|file_text|tool_use)>")


@fact
def conflicts(document: Document) -> list[tuple[int, int]]:
    """The opening marker of each complete set."""
    if "<<<<<<<" not in document.text:
        return []
    fences = [block for block in code_blocks(document) if block.is_fenced]
    found, opening, is_divided = [], None, False
    for marker in _MARKER.finditer(document.text):
        if marker[0][0] == "<" and not enclosing(fences, marker.start()):
            opening, is_divided = marker.span(), False
        elif marker[0][0] == "=":
            is_divided = True
        elif marker[0][0] == ">" and opening and is_divided:
            found.append(opening)
            opening = None
    return found


@fact
def leaked_tags(document: Document) -> list[tuple[int, int]]:
    """The closing tags that end the file, one to a line, and that nothing in it opened."""
    text = document.text
    found: list[tuple[int, int]] = []
    end = len(text.rstrip())
    while text.endswith(">", 0, end):
        start = text.rfind("\n", 0, end) + 1
        tag = _TOOL_TAG.fullmatch(prose(document)[start:end].strip())
        if tag is None or re.search(rf"<(?:\w++:)?{tag[1]}[\s>]", words(document)) or len(found) > 8:
            break
        found.insert(0, (start, end))
        end = len(text[:start].rstrip())
    return found
