"""The YAML block at the top of a Markdown file."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memlint.parse.data.nodes import DataSyntaxError, Node, as_mapping, in_other_case
from memlint.parse.data.yaml_data import parse_yaml, plain_value
from memlint.parse.document import Document, Span, fact, view
from memlint.patterns import regex

# A one-line summary in a comment may stand even above the frontmatter.
_OPENING = regex(r"(?:<!-- ?L0:[^\n]*+\n++)?(---)[ \t]*+\n")
_FIRST_KEY = regex(r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*+[\"']?[\w-]++[\"']?[ \t]*+:(?:\s|\Z)")
_CLOSING = regex(r"^(?:---|\.\.\.)[ \t]*+$", re.MULTILINE)
_LATE_OPENING = regex(r"\s*+(?:(`{3,}+|~{3,}+)[^\n`]*+\n\s*+)?(?<=\n)(---)[ \t]*+\n")
_UNTIL_BLANK_LINE = regex(r"(?:[^\n]++\n?)*+")
_PROPERTY_LINK = regex(r"(?<=[\"'])\[\[([^\[\]|\n]++)(?:\|[^\[\]\n]*+)?\]\](?=[\"'])")
_KEY_LINE = regex(r"^([ \t]*+)([\w-]++):(?:[ \t]++([^\n]*+))?$|^[ \t]*+- ++([^\n]++)$", re.MULTILINE)


class Frontmatter(NamedTuple):
    opening: Span
    inner: Span
    end: int
    is_closed: bool


class Fields(NamedTuple):
    root: Node
    """For broken YAML, what its plain `key: value` lines say."""
    error: DataSyntaxError | None


@view
def frontmatter(document: Document) -> Frontmatter | None:
    text = document.text
    opening = _OPENING.match(text) if document.is_markdown else None
    if opening is None:
        return None
    start = opening.end()
    closing = _CLOSING.search(text, start)
    # Without a first key, the dashes are a horizontal rule.
    if not _FIRST_KEY.match(text, start) and not (closing and closing.start() == start):
        return None
    if closing:
        return Frontmatter(
            Span(*opening.span(1)), Span(start, closing.start()), min(closing.end() + 1, len(text)), True
        )
    lines = _UNTIL_BLANK_LINE.match(text, start)
    assert lines
    return Frontmatter(Span(*opening.span(1)), Span(*lines.span()), lines.end(), False)


def misplaced_frontmatter(document: Document) -> tuple[str, int] | None:
    """What is wrong, and where, if a file opens with frontmatter that a code fence or a blank line turns into text."""
    opening = _LATE_OPENING.match(document.text) if document.is_markdown else None
    closing = opening and _CLOSING.search(document.text, opening.end())
    if not (opening and closing and _FIRST_KEY.match(document.text, opening.end())):
        return None
    if opening[1]:
        return "the frontmatter stands in a code fence", opening.start(1)
    # Two horizontal rules around a line such as `Note: ...` look much the same.
    has_several_keys = len(key_lines(document, Span(opening.end(), closing.start()))) > 1
    is_one_block = "\n\n" not in document.text[opening.end() : closing.start()].strip()
    is_meant = is_one_block and (has_several_keys or document.text[opening.end()].islower())
    return ("the frontmatter does not start on the first line", opening.start(2)) if is_meant else None


def body_start(document: Document) -> int:
    block = frontmatter(document)
    return block.end if block else 0


@view
def fields(document: Document) -> Fields | None:
    block = frontmatter(document)
    if block is None:
        return None
    root, error = parse_yaml(document[block.inner], block.inner.start)
    return Fields(root or _plain_lines(document, block.inner), error)


@fact
def values(document: Document) -> dict[str, Any]:
    found = fields(document)
    return as_mapping(found.root.value) if found else {}


def written_key(document: Document, key: str) -> str:
    """A key in the letter case that the frontmatter gives it. People, models and Obsidian take any."""
    return in_other_case(key, values(document)) or key


def text_value(document: Document, key: str) -> str:
    """A scalar of the frontmatter on one line, or the empty string."""
    value = values(document).get(written_key(document, key))
    return "" if value is None or isinstance(value, list | dict) else " ".join(str(value).split())


class KeyLine(NamedTuple):
    indent: int
    key: str
    """Empty for a list item."""
    key_span: Span
    value: Span


def key_lines(document: Document, within: Span) -> list[KeyLine]:
    """The `key: value` and `- value` lines, whether or not they are valid YAML."""
    lines = []
    for found in _KEY_LINE.finditer(document.text, *within):
        text = found[3] or found[4] or ""
        start = found.end() - len(text)
        key_span = Span(*found.span(2)) if found[2] else Span(start, start)
        lines.append(KeyLine(len(found[1] or ""), found[2] or "", key_span, Span(start, start + len(text.rstrip()))))
    return lines


def _plain_lines(document: Document, within: Span) -> Node:
    root = Node({}, *within)
    for line in key_lines(document, within):
        text = document[line.value]
        node = Node(_lenient_value(text), *line.value, key=line.key, key_span=line.key_span if line.key else None)
        if line.key and not line.indent:
            root.add(node)
        elif root.children:
            holder = root.children[-1]
            if holder.value is None:
                holder.value = root.value[holder.key] = {} if line.key else []
            if isinstance(holder.value, dict if line.key else list):
                holder.add(node)
    return root


def _lenient_value(text: str) -> Any:
    if text[:1] in ("'", '"', "[") and (parsed := parse_yaml(text).root) and not isinstance(parsed.value, dict):
        return parsed.value
    return plain_value(text)


def property_links(document: Document) -> Iterator[tuple[int, int, str, str, int, int]]:
    """The wiki-links that are a whole value in quotes, as rows of `Link`."""
    block = frontmatter(document)
    for found in _PROPERTY_LINK.finditer(document.text, *block.inner) if block else ():
        yield *found.span(), "wiki", found[1], *found.span(1)
