"""Offsets into a document, as the lines and columns of the client's encoding."""

from lsprotocol import types

from memlint.parse.document import Document, Span


class Positions:
    def __init__(self, encoding: str) -> None:
        self._codec, self._width = {"utf-8": ("utf-8", 1), "utf-32": ("utf-32-le", 4)}.get(encoding, ("utf-16-le", 2))

    def position(self, document: Document, offset: int) -> types.Position:
        line, column = document.position(offset)
        return types.Position(
            line - 1, len(document.text[offset - column + 1 : offset].encode(self._codec)) // self._width
        )

    def range(self, document: Document | None, span: Span | None) -> types.Range:
        """A whole file is its first line."""
        if document is None:
            return types.Range(types.Position(0, 0), types.Position(0, 0))
        start, end = span or document.line_at(0)
        return types.Range(self.position(document, start), self.position(document, end))

    def offset(self, document: Document, position: types.Position) -> int:
        if position.line >= len(document.line_starts):
            return len(document.text)
        line = document.line_at(document.line_starts[position.line])
        before = document[line].encode(self._codec)[: position.character * self._width]
        return line.start + len(before.decode(self._codec, "ignore"))
