"""How much of an index Claude Code loads, and what a store costs."""

import re
from collections.abc import Iterator, Mapping

from memlint.model.rule import NOTICE, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.document import Document, Span
from memlint.parse.frontmatter import body_start
from memlint.parse.markdown import comments
from memlint.parse.quoting import quote
from memlint.rules.budget.size import cuts, lines_lost, truncated_memory, utf16_units
from memlint.rules.samples import AGENT, numbered
from memlint.systems.claude.store import ClaudeStore


def _loaded_lines(document: Document) -> list[Span]:
    """The lines of an index that count, blank ones included."""
    text = document.text
    unloaded = [Span(0, body_start(document))]
    for comment in comments(document):
        lines = document.whole_lines(comment)
        if not (text[lines.start : comment.start] + text[comment.end : lines.end]).strip():
            unloaded.append(lines)
    starts = [span.end for span in unloaded]
    ends = [*(span.start for span in unloaded[1:]), len(text)]
    line = re.compile(r"[^\n]*+\n|[^\n]++")
    found = (match for start, end in zip(starts, ends, strict=True) for match in line.finditer(text, start, end))
    kept = [document.line_at(match.start()) for match in found]
    filled = [number for number, span in enumerate(kept) if document[span].strip()]
    if not filled:
        return []
    last = kept[filled[-1]]
    return [*kept[filled[0] : filled[-1]], Span(last.start, last.start + len(document[last].rstrip()))]


@cuts.register
def _index_cut(store: ClaudeStore, limits: Mapping[str, int]) -> Iterator[Fault]:
    """Claude Code drops the end of a `MEMORY.md` past `max-lines` or `max-units` (UTF-16 code units), not counting
    frontmatter, block comments and the space around the text.
    """
    if (index := store.index) is None:
        return
    document, max_lines, max_units = index.document, limits["max_lines"], limits["max_units"]
    if document.line_count <= max_lines and utf16_units(document.text) <= max_units:
        return
    lines = _loaded_lines(document)
    units = -1
    for number, line in enumerate(lines):
        units += utf16_units(document[line]) + 1
        if number >= max_lines or units > max_units:
            limit = f"{max_lines:,} lines" if number >= max_lines else f"{max_units:,} characters"
            message = f"Claude Code loads only {limit} of the index, so {lines_lost(len(lines) - number)}"
            yield Fault(index.path, line, message, amount=sum(end - start + 1 for start, end in lines[number:]))
            return


class IndexRoom:
    """How much more a Claude index can take."""

    def __init__(self, store: Store, index: Document | None) -> None:
        limits = truncated_memory.options(store)
        lines = [index[line] for line in _loaded_lines(index)] if index else []
        # Blank lines at the end count once text follows them, and a list needs one before it.
        ending = index.text[len(index.text.rstrip()) :] if index and lines else ""
        ends_in_list = not lines or re.match(r"\s*+[-*+] ", lines[-1])
        blank_lines = max(ending.count("\n") - 1, 0 if ends_in_list else 1)
        self._lines = limits["max_lines"] - len(lines) - blank_lines
        self._units = limits["max_units"] + 1 - sum(utf16_units(line) + 1 for line in lines) - blank_lines

    def take(self, line: str) -> bool:
        if self._lines < 1 or self._units < utf16_units(line):
            return False
        self._lines -= 1
        self._units -= utf16_units(line)
        return True


@rule("large-store", NOTICE)
@advice("Review the store as a whole, and remove what no longer guides the agent.")
@example(
    bad={
        f"{AGENT}/MEMORY.md": "- [Shelves](shelves.md)\n",
        f"{AGENT}/shelves.md": numbered("- Shelf {} is full.", 2000),
    },
    good={f"{AGENT}/shelves.md": "Every shelf is full.\n"},
)
def large_store(store: ClaudeStore, *, max_tokens: int = 10_000) -> Iterator[Fault]:
    """A Claude store has grown large.

    The estimate is the sum over its files, archives excepted, of bytes divided by four.
    """
    tokens = sum(page.document.tokens for page in store.current)
    if tokens > max_tokens:
        yield Fault(
            store.anchor,
            None,
            (f"{quote(store.root or '.')} has about {tokens:,} tokens, over the limit of {max_tokens:,}"),
        )
