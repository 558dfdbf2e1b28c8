"""The cells of a table row."""

from memlint.parse.document import Span
from memlint.patterns import regex

# GitHub splits at a pipe inside backticks or a wiki-link. An agent reads the source and does not.
_PIPE_OR_PROTECTED = regex(r"\\.|``[^`]*+``|`[^`]*+`|\[\[[^\[\]]*+\]\]|\|")


def split_cells(text: str, row: Span) -> list[Span]:
    """Each cell without its padding."""
    pipes = [found.start() for found in _PIPE_OR_PROTECTED.finditer(text, *row) if found[0] == "|"]
    cells = []
    for start, end in zip([row.start, *(pipe + 1 for pipe in pipes)], [*pipes, row.end], strict=True):
        content = text[start:end]
        start += len(content) - len(content.lstrip())
        cells.append(Span(start, start + len(content.strip())))
    if pipes and cells[-1].start == cells[-1].end:
        cells.pop()
    if pipes and cells[0].start == cells[0].end:
        cells.pop(0)
    return cells
