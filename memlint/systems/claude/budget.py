"""How much of an index Claude Code loads, and what a store costs."""

import re
from collections.abc import Iterator

from memlint.model.loading.cuts import index_cut, index_lines, utf16_units
from memlint.model.rule import NOTICE, Fault, advice, example, rule
from memlint.parse.document import Document
from memlint.parse.quoting import quote
from memlint.rules.budget.size import cuts
from memlint.rules.samples import AGENT, numbered
from memlint.systems.claude.store import ClaudeStore


@cuts.register
def _as_auto_memory(store: ClaudeStore) -> Iterator[Fault]:
    """Any other index is taken for auto memory, which people link or point to a folder of the repository."""
    index, loading = store.index, store.project.loading
    if index and not loading.of(index.path) and (cut := index_cut(index.document, loading.limits(), drops_markup=True)):
        yield Fault(index.path, cut.first_line, cut.message, amount=cut.amount)


class IndexRoom:
    """How much more a Claude index can take."""

    def __init__(self, store: ClaudeStore, index: Document | None) -> None:
        limits = store.project.loading.limits()
        lines = (
            [index[line] for line in index_lines(index, drops_markup=not store.kind_of_agent_folder)] if index else []
        )
        self._extra = len(index.line_ending) - 1 if index else 0
        # Blank lines at the end count once text follows them, and a list needs one before it.
        ending = index.text[len(index.text.rstrip()) :] if index and lines else ""
        ends_in_list = not lines or re.match(r"\s*+[-*+] ", lines[-1])
        blank_lines = max(ending.count("\n") - 1, 0 if ends_in_list else 1)
        self._lines = limits["max_lines"] - len(lines) - blank_lines
        self._units = limits["max_units"] + 1 - sum(utf16_units(line) + 1 + self._extra for line in lines) - blank_lines

    def take(self, line: str) -> bool:
        if self._lines < 1 or self._units < utf16_units(line) + self._extra:
            return False
        self._lines -= 1
        self._units -= utf16_units(line) + self._extra
        return True


@rule("large-store", NOTICE, is_advice=True)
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
        largest = max(store.current, key=lambda page: page.document.tokens)
        message = f"{quote(store.root or '.')} has about {tokens:,} tokens, over the limit of {max_tokens:,}"
        if 5 * largest.document.tokens > tokens:
            message += f"; {quote(largest.name)} alone has {largest.document.tokens:,}"
        yield Fault(store.anchor, None, message)
