"""Block structure from markdown-it-py, as plain rows with offsets. `markdown.py` gives the rows their names."""

from typing import Any

from markdown_it.token import Token

from memlint.parse.block_parser import parse_blocks
from memlint.parse.cells import split_cells
from memlint.parse.document import Document, Span
from memlint.parse.frontmatter import body_start, frontmatter
from memlint.parse.inline import InlineScanner, destination
from memlint.patterns import regex

_IDLE_TOKENS = frozenset({"inline", "paragraph_close", "td_open", "td_close"})
_CONTAINER_PREFIX = regex(r"(?:[ \t>]++|[-*+][ \t]|\d{1,9}[.)][ \t])*+")


def read_structure(document: Document) -> dict[str, list[Any]]:
    start = body_start(document)
    source = "\n" * document.text.count("\n", 0, start) + document.spaced[start:]
    tokens, references = parse_blocks(source)
    return _Reader(document, references).read(tokens)


class _Reader:
    def __init__(self, document: Document, references: dict[str, Any]) -> None:
        self._document = document
        self._text = document.spaced
        self._starts = [*document.line_starts, len(document.text) + 1]
        self._references = references
        self._inline = InlineScanner(references)
        self._rows: dict[str, list[Any]] = {
            name: [] for name in ("headings", "paragraphs", "items", "table_rows", "code_blocks")
        }
        self._open_lists: list[int] = []
        self._open_items: list[int] = []
        self._list_count = 0
        self._table_count = 0

    def read(self, tokens: list[Token]) -> dict[str, list[Any]]:
        if (block := frontmatter(self._document)) and block.opening.start:
            self._inline.scan(self._text[: block.opening.start], 0)
        for number, token in enumerate(tokens):
            kind = token.type
            if kind in _IDLE_TOKENS:
                continue
            if kind == "paragraph_open":
                self._paragraph(tokens[number + 1], opens_item=tokens[number - 1].type == "list_item_open")
            elif kind == "heading_open":
                self._heading(token, tokens[number + 1])
            elif kind == "list_item_open":
                self._item(token)
            elif kind == "list_item_close":
                self._open_items.pop()
            elif kind in ("bullet_list_open", "ordered_list_open"):
                self._list_count += 1
                self._open_lists.append(self._list_count)
            elif kind in ("bullet_list_close", "ordered_list_close"):
                self._open_lists.pop()
            elif kind == "table_open":
                self._table_count += 1
            elif kind == "tr_open":
                self._table_row(token)
            elif kind in ("fence", "code_block", "html_block"):
                self._opaque_block(token)
        inline = self._inline
        links = sorted([*inline.links, *self._definitions()])
        return self._rows | {"links": links, "code_spans": inline.code_spans, "comments": inline.comments}

    def _lines_of(self, token: Token) -> Span:
        """The span of a block's lines, without blank lines and the line break at the end."""
        assert token.map
        start, end = self._starts[token.map[0]], self._starts[token.map[1]] - 1
        if token.map[1] > token.map[0] + 1:
            end = self._document.line_at(start + len(self._text[start:end].rstrip())).end
        return Span(start, end)

    def _after_containers(self, line_start: int) -> int:
        prefix = _CONTAINER_PREFIX.match(self._text, line_start)
        assert prefix
        return prefix.end()

    def _scan_inline(self, token: Token) -> Span:
        """Each line of a token's content is the tail of a source line. Blanks replace what containers took."""
        assert token.map
        pieces: list[str] = []
        start = end = 0
        for number, line in enumerate(token.content.split("\n"), token.map[0]):
            line = line.strip(" \t")
            found = max(
                self._text.rfind(line, self._starts[number], self._starts[number + 1] - 1), self._starts[number]
            )
            if pieces:
                pieces.append("\n".ljust(found - end))
            else:
                start = found
            pieces.append(line)
            end = found + len(line)
        self._inline.scan("".join(pieces), start)
        return Span(start, end)

    def _paragraph(self, inline: Token, *, opens_item: bool) -> None:
        span = self._scan_inline(inline)
        self._rows["paragraphs"].append((*span, self._open_items[-1] if self._open_items else -1))
        if opens_item:
            self._rows["items"][-1][2:4] = span

    def _heading(self, token: Token, inline: Token) -> None:
        self._scan_inline(inline)
        self._rows["headings"].append((*self._lines_of(token), int(token.tag[1]), " ".join(inline.content.split())))

    def _item(self, token: Token) -> None:
        start, end = self._lines_of(token)
        parent = self._open_items[-1] if self._open_items else -1
        self._open_items.append(len(self._rows["items"]))
        self._rows["items"].append([start, end, start, start, parent, self._open_lists[-1]])

    def _table_row(self, token: Token) -> None:
        start, end = self._lines_of(token)
        start = self._after_containers(start)
        self._rows["table_rows"].append((start, end, self._table_count))
        for cell in split_cells(self._text, Span(start, end)):
            self._inline.scan(self._document[cell], cell.start)

    def _opaque_block(self, token: Token) -> None:
        start, end = self._lines_of(token)
        if token.type != "html_block" or not token.content.lstrip().startswith("<!--"):
            language = "".join(token.info.lower().split()[:1]) if token.type == "fence" else ""
            self._rows["code_blocks"].append((start, end, token.type == "fence", language))
        elif "-->" in token.content:
            self._inline.scan(self._text[start:end], start)
        else:
            self._inline.comments.append((self._text.index("<!--", start), end))

    def _definitions(self) -> list[tuple[Any, ...]]:
        """The link definitions that are in use. Prose such as `[TODO]: later` parses as a definition too."""
        rows = []
        for label in self._inline.used_references & self._references.keys():
            first, last = self._references[label]["map"]
            start, end = self._after_containers(self._starts[first]), self._starts[last] - 1
            end = start + len(self._text[start:end].rstrip())
            rows.append((start, end, "definition", *destination(self._text, self._text.find("]:", start) + 2, end)))
        return rows
