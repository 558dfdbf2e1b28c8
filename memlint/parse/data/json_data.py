"""JSON with positions."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memlint.errors import UnreadableError
from memlint.parse.data.nodes import DataSyntaxError, Node, Parsed, check_depth
from memlint.parse.document import Document, Span, rare_fact, view
from memlint.patterns import regex

_TOKEN = regex(
    r"""
    (?P<comment>//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))
    | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'?
    | [-+.$\w]++ | \S
    """,
    re.VERBOSE,
)
MAX_ENTRIES = 50_000
_CLOSERS = {"{": "}", "[": "]"}


@view
def strict_json(document: Document) -> Parsed:
    """A blank file has no root and no error."""
    if error := json_error(document):
        return Parsed(None, DataSyntaxError(*error))
    return relaxed_json(document)


@view
def relaxed_json(document: Document) -> Parsed:
    """Parse JSON with what people use of JSON5: comments, trailing commas, bare keys and single quotes."""
    if not document.text.strip():
        return Parsed(None)
    try:
        tokens = _tokens(document.text)
        root = _value(next(tokens), tokens, 1)
        if (extra := next(tokens))[0]:
            raise DataSyntaxError("extra data", extra[1])
    except DataSyntaxError as error:
        return Parsed(None, error)
    return Parsed(root)


@rare_fact
def json_error(document: Document) -> tuple[str, int] | None:
    """The problem and its offset. Raises `UnreadableError` for nesting or entries beyond the limits."""
    commas = [0]
    for found in _TOKEN.finditer(document.text):
        if found[0] in ("{", "["):
            commas.append(0)
            check_depth(len(commas) - 1, "JSON")
        elif found[0] in ("}", "]") and len(commas) > 1:
            commas.pop()
        elif found[0] == ",":
            commas[-1] += 1
            if commas[-1] >= MAX_ENTRIES:
                raise UnreadableError(f"has over {MAX_ENTRIES:,} entries in one list or mapping")
    try:
        json.loads((document.text.strip() and document.text) or "null", parse_int=float)
    except json.JSONDecodeError as error:
        return error.msg.removesuffix(" at").removesuffix(" starting").lower(), error.pos
    return None


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    yield from ((found[0], found.start()) for found in _TOKEN.finditer(text) if not found["comment"])
    while True:
        yield "", len(text)


def _value(token: tuple[str, int], tokens: Iterator[tuple[str, int]], depth: int) -> Node:
    opener, start = token
    if opener not in _CLOSERS:
        return Node(_scalar(opener, start), start, start + len(opener))
    check_depth(depth, "JSON")
    node = Node({} if opener == "{" else [], start, start)
    token = next(tokens)
    while token[0] != _CLOSERS[opener]:
        node.add(_member(token, tokens, depth) if opener == "{" else _value(token, tokens, depth + 1))
        token = next(tokens)
        if token[0] == ",":
            token = next(tokens)
        elif token[0] != _CLOSERS[opener]:
            raise DataSyntaxError("expecting ',' delimiter", token[1])
    node.end = token[1] + 1
    return node


def _member(token: tuple[str, int], tokens: Iterator[tuple[str, int]], depth: int) -> Node:
    name, start = token
    key = name if name.isidentifier() else _scalar(name, start)
    if not isinstance(key, str):
        raise DataSyntaxError("expecting a property name", start)
    if (colon := next(tokens))[0] != ":":
        raise DataSyntaxError("expecting ':' delimiter", colon[1])
    child = _value(next(tokens), tokens, depth + 1)
    child.key, child.key_span = key, Span(start, start + len(name))
    return child


def _scalar(text: str, start: int) -> Any:
    if len(text) > 1 and text[0] == text[-1] == "'":
        requoted = re.sub(r'\\.|"', lambda found: {"\\'": "'", '"': '\\"'}.get(found[0], found[0]), text[1:-1])
        text = f'"{requoted}"'
    try:
        # Python refuses to convert an integer of thousands of digits.
        return json.loads(text) if len(text) < 1000 else json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        raise DataSyntaxError("expecting value", start) from error
