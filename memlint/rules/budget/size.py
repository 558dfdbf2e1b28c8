"""Text that is too long to be loaded, or costly to load."""

from collections.abc import Iterable, Iterator, Mapping
from functools import singledispatch

from memlint.model.rule import ERROR, NOTICE, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.quoting import count
from memlint.rules.samples import AGENT, numbered


@singledispatch
def cuts(store: Store, limits: Mapping[str, int]) -> Iterable[Fault]:
    return ()


@rule("truncated-memory", ERROR, hooks=(cuts,))
@advice("Shorten the file, and move detail into files that it links to.")
@example(
    bad={f"{AGENT}/MEMORY.md": numbered("- Shelf {} is full.", 201)},
    good={f"{AGENT}/MEMORY.md": "- Every shelf is full.\n"},
)
def truncated_memory(
    store: Store,
    *,
    max_lines: int = 200,
    max_units: int = 25_000,
    max_chain_bytes: int = 32_768,
    max_start_up_units: int = 20_000,
    max_user_units: int = 4000,
    max_total_units: int = 60_000,
) -> Iterable[Fault]:
    """Part of a file is never loaded."""
    return cuts(store, truncated_memory.options(store))


def utf16_units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def lines_lost(lines: int) -> str:
    return f"{count(lines, 'line')} from here on {'is' if lines == 1 else 'are'} lost"


@rule("large-file", NOTICE)
@advice("Condense the file, split it, or move what is out of date elsewhere.")
@example(
    bad={"CLAUDE.md": numbered("- Shelf {} holds bisque ware.", 600)},
    good={"CLAUDE.md": "- The shelves hold bisque ware.\n"},
)
def large_file(store: Store, *, max_tokens: int = 4000) -> Iterator[Fault]:
    """A live file is costly to load.

    Tokens are estimated as bytes divided by four.
    """
    for page in store.live:
        if (tokens := page.document.tokens) > max_tokens:
            yield Fault(page.path, None, f"the file has about {tokens:,} tokens, over the limit of {max_tokens:,}")
