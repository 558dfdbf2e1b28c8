"""Frontmatter as Claude Code reads it. `benchmarks/frontmatter.py` compares this with the real client."""

import json
import re
from collections.abc import Callable, Iterator

from memlint.parse.data.nodes import Node
from memlint.parse.data.yaml_data import parse_yaml
from memlint.parse.document import Document, fact
from memlint.parse.frontmatter import frontmatter, misplaced_frontmatter
from memlint.patterns import regex

_TOP_LEVEL_VALUE = regex(r"^([A-Za-z_-]++:[ \t]++)([^\n]++)$", re.MULTILINE)
_AWKWARD = regex(r"[{}\[\]*&#!|>%@`]|: |^,")
_LEADING_TABS = regex(r"^\t++", re.MULTILINE)
_CONTINUATION = regex(r"\n( *+)[^\s\]}#]")

FrontmatterCheck = Callable[[Document], tuple[str, int] | None]
"""Tells why a client reads none of a file's frontmatter, and the offset of the cause."""


@fact
def lenient_failure(document: Document) -> tuple[str, int] | None:
    """The `FrontmatterCheck` of a client that tries broken YAML again, with its awkward top-level values in quotes."""
    block = frontmatter(document)
    if block is None:
        return misplaced_frontmatter(document)
    if block.opening.start:
        return "the frontmatter does not start on the first line", block.opening.start
    start = block.inner.start
    end = document.text.find("---", start)
    if end < 0:
        return "the frontmatter never closes with `---`", block.opening.start
    text = document.text[start:end]
    if (failure := _failure(text)) and (failure := _failure(_mended(text))):
        if document.line_at(end).start != end:
            return "a `---` inside a line ends the frontmatter", end
        problem, line = failure
        return f"the frontmatter is not valid YAML: {problem}", start + sum(map(len, text.splitlines(True)[:line]))
    return None


def _failure(text: str) -> tuple[str, int] | None:
    """The problem, and how many lines come before it."""
    root, error = parse_yaml(text)
    if error:
        return error.problem, text.count("\n", 0, error.offset)
    if root and (offset := next(_unindented_lines(text, root), None)):
        return "each further line of a value in quotes or brackets must be indented", text.count("\n", 0, offset)
    return None


def _unindented_lines(text: str, holder: Node) -> Iterator[int]:
    """The lines that continue a value, and stand no deeper than its key. Only libyaml lets them pass."""
    for node in holder.children:
        if not text.startswith(("'", '"', "[", "{"), node.start):
            yield from _unindented_lines(text, node)
        elif node.key_span:
            depth = node.key_span.start - text.rfind("\n", 0, node.key_span.start) - 1
            lines = _CONTINUATION.finditer(text, node.start, node.end)
            yield from (line.end() for line in lines if len(line[1]) <= depth)


def _mended(text: str) -> str:
    return _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), _TOP_LEVEL_VALUE.sub(_with_quotes, text))


def _with_quotes(line: re.Match[str]) -> str:
    value = line[2]
    is_quoted = value[0] in "\"'" and value.endswith(value[0])
    return line[0] if is_quoted or not _AWKWARD.search(value) else line[1] + json.dumps(value, ensure_ascii=False)
