"""Positions for inline Markdown.

markdown-it-py gives inline tokens no position. So its inline rules are asked directly how far each construct reaches,
on a source whose offsets are the document's.
"""

from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_inline import StateInline

from memlint.patterns import regex

_NEXT_MARK = regex(r"[`\[<\\]|!\[")
_WIKILINK = regex(
    r"!?\[\[(?![\s:\"']|\.\.\.)([^\[\]\n`]++)\]\](?!\([^\s)./:#]{0,200}+[./:#])"
)  # `[[1]](a.md)` is a link
_CODE_SPAN = regex(r"`[^`]++`")
_BLANKS = regex(r"\s*+")
_PARSER = MarkdownIt("commonmark")


class InlineScanner:
    """Collects the links, code spans and comments of one document as plain rows."""

    def __init__(self, references: dict[str, Any]) -> None:
        self.links: list[tuple[Any, ...]] = []
        self.code_spans: list[tuple[int, int]] = []
        self.comments: list[tuple[int, int]] = []
        self.used_references: set[str] = set()
        self._references = references
        self._offset = 0
        self._last_comment_end = -1
        self._last_link_end = -1

    def scan(self, source: str, offset: int) -> None:
        if not ("[" in source or "<" in source or "\\" in source or "``" in source):  # Most lines are this plain.
            self.code_spans += [(offset + code.start(), offset + code.end()) for code in _CODE_SPAN.finditer(source)]
        else:
            self._offset = offset
            self._last_comment_end = source.rfind("-->")
            self._last_link_end = source.rfind("]" if self._references else "](")
            env = {"references": self._references} if self._references else {}
            self._scan(StateInline(source, _PARSER, env, []), 0, len(source))

    def _scan(self, state: StateInline, position: int, end: int) -> None:
        while mark := _NEXT_MARK.search(state.src, position, end):
            start = state.pos = mark.start()
            state.posMax = end
            if mark[0] == "\\":
                position = start + 2
            elif mark[0] == "`":
                position = self._code_span(state, start)
            elif mark[0] == "<":
                position = self._html(state, start)
            else:
                position = self._wikilink(state, start) or self._link(state, start) or start + 1

    def _code_span(self, state: StateInline, start: int) -> int:
        rules_inline.backtick(state, True)
        if state.src[start : state.pos].strip("`"):
            self.code_spans.append((self._offset + start, self._offset + state.pos))
        return state.pos

    def _html(self, state: StateInline, start: int) -> int:
        if state.src.startswith("<!--", start):
            if self._last_comment_end < start + 2:
                return start + 1
            end = state.src.index("-->", start + 2) + 3
            self.comments.append((self._offset + start, self._offset + end))
            return end
        return state.pos if rules_inline.html_inline(state, True) else start + 1

    def _wikilink(self, state: StateInline, start: int) -> int | None:
        found = _WIKILINK.match(state.src, start, state.posMax)
        if found is None or state.src[start - 1 : start] == "/":  # `app/[[slug]]/page.tsx` is a path
            return None
        target = found[1].partition("|")[0].removesuffix("\\").rstrip()
        self._add_link("wiki", start, found.end(), target, found.start(1), found.start(1) + len(target))
        return found.end()

    def _link(self, state: StateInline, start: int) -> int | None:
        source = state.src
        is_image = source[start] == "!"
        if start > self._last_link_end or not (rules_inline.image if is_image else rules_inline.link)(state, True):
            return None
        end, bracket = state.pos, start + 1 if is_image else start
        label_end = _PARSER.helpers.parseLinkLabel(state, bracket, False)
        if source[end - 1] == ")":
            self._add_link("image" if is_image else "link", start, end, *destination(source, label_end + 2, end))
        else:
            label = source[label_end + 2 : end - 1] or source[bracket + 1 : label_end]
            self.used_references.add(normalizeReference(label))
        self._scan(state, bracket + 1, label_end)
        return end

    def _add_link(self, kind: str, start: int, end: int, target: str, target_start: int, target_end: int) -> None:
        shift = self._offset
        self.links.append((shift + start, shift + end, kind, target, shift + target_start, shift + target_end))


def destination(source: str, start: int, end: int) -> tuple[str, int, int]:
    """The link destination at or after `start`, and its span without angle brackets."""
    blanks = _BLANKS.match(source, start, end)
    assert blanks
    start = blanks.end()
    found = _PARSER.helpers.parseLinkDestination(source, start, end)
    if not found.ok:
        return "", start, start
    bracketed = source[start] == "<"
    return found.str, start + bracketed, found.pos - bracketed


def rendered_text(markdown: str) -> str:
    """What a reader sees of a line of Markdown."""
    tokens = _PARSER.parseInline(markdown.replace("~~", ""))[0].children or []
    return "".join(token.content for token in tokens if token.type in ("text", "code_inline"))
