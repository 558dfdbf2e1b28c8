"""markdown-it-py's block parser, set up for notes. For speed, a rule is tried only where its block can begin."""

from collections.abc import Callable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from memlint.patterns import regex

BlockRule = Callable[[StateBlock, int, int, bool], bool]

_OPAQUE_HTML = regex(r"(?i)<!--|<(?:pre|script|style)(?:[\s>]|$)")
_NEEDS = {
    "table": regex(r"\|"),
    "lheading": regex(r"\n[ \t>]*+(?:-++|=++)[ \t]*+(?:\n|\Z)"),
    "hr": regex(r"([-*_])[ \t]*+\1[ \t]*+\1"),
}
"""A rule is off for a text that has no match."""


def _opaque_html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An agent reads on inside `<details>` or `<rules>`, so other HTML hides nothing."""
    is_opaque = _OPAQUE_HTML.match(state.src, state.bMarks[start] + state.tShift[start])
    return bool(is_opaque) and rules_block.html_block(state, start, end, silent)


def _reference_but_no_footnote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_footnote = state.src.startswith("[^", state.bMarks[start] + state.tShift[start])
    return not is_footnote and rules_block.reference(state, start, end, silent)


_FIRST_MARKS: dict[BlockRule, str] = {
    rules_block.fence: "`~",
    rules_block.blockquote: ">",
    rules_block.hr: "*-_",
    rules_block.list_block: "*+-0123456789",
    rules_block.heading: "#",
    _reference_but_no_footnote: "[",
    _opaque_html_block: "<",
}


class _Token:
    """The part of `Token` that block rules use. It is made in a third of the time."""

    def __init__(self, kind: str, tag: str, level: int) -> None:
        self.type, self.tag, self.level = kind, tag, level


class _State(StateBlock):
    def push(self, ttype: str, tag: str, nesting: int) -> Token:
        self.level += nesting
        token: Any = _Token(ttype, tag, self.level - 1 if nesting > 0 else self.level)
        self.tokens.append(token)
        return token  # type: ignore[no-any-return]


def parse_blocks(source: str) -> tuple[list[Token], dict[str, Any]]:
    """The block tokens, and the link definitions by label."""
    parser = _quick_parser(tuple(name for name, needed in _NEEDS.items() if not needed.search(source)))
    state = _State(source, parser, {}, [])
    parser.block.tokenize(state, 0, state.lineMax)
    return state.tokens, state.env.get("references", {})


def plain_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    parser.block.ruler.at("html_block", _opaque_html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.block.ruler.at("reference", _reference_but_no_footnote)
    return parser


@cache
def _quick_parser(without: tuple[str, ...]) -> MarkdownIt:
    parser = plain_parser().disable(without)
    ruler = parser.block.ruler
    chains = {name: [_as_one(ruler.getRules(name))] for name in ("", "paragraph", "reference", "blockquote", "list")}
    ruler.getRules = chains.__getitem__  # type: ignore[assignment,method-assign]
    return parser


def _as_one(rules: list[BlockRule]) -> BlockRule:
    anywhere = [rule for rule in rules if rule not in _FIRST_MARKS]
    marks = "".join(_FIRST_MARKS.values())
    by_mark = {mark: [rule for rule in rules if mark in _FIRST_MARKS.get(rule, marks)] for mark in marks}

    def first_that_applies(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        first = state.bMarks[start] + state.tShift[start]
        for rule in by_mark.get(state.src[first : first + 1], anywhere):  # noqa: SIM110 (a generator is slower)
            if rule(state, start, end, silent):
                return True
        return False

    return first_that_applies
