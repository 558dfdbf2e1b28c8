"""Markdown for reports. Users' text appears only inside code spans, where Markdown leaves it alone."""

from collections.abc import Iterable, Sequence


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def section(title: str, lines: Sequence[str], otherwise: str = "", level: int = 2) -> str:
    """A heading with a list, or with `otherwise`. Empty if there is neither."""
    return f"{'#' * level} {title}\n\n{bullets(lines) or otherwise}" if lines or otherwise else ""


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, padded so that it also reads well in a terminal."""
    cells = [[str(cell).replace("|", "\\|") for cell in row] for row in (columns, *rows)]
    widths = [max(len(row[number]) for row in cells) for number in range(len(columns))]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def blocks(*parts: str) -> str:
    return "\n\n".join(part.rstrip("\n") for part in parts if part) + "\n"
