"""Text that is too long to be loaded, or costly to load."""

import re
from collections.abc import Iterator

from memlint.layouts.claude import ClaudeStore
from memlint.layouts.instructions import InstructionsStore
from memlint.layouts.openclaw import START_UP_FILES, OpenClawStore
from memlint.layouts.store import Page, Store
from memlint.parse.document import Document, Span
from memlint.parse.frontmatter import body_start
from memlint.parse.markdown import comments
from memlint.parse.quoting import count, quote
from memlint.rules.base import ERROR, NOTICE, WARNING, Example, Fault, rule
from memlint.rules.samples import AGENT, numbered
from memlint.tree import paths


@rule(
    "truncated-memory",
    ERROR,
    help="Shorten the file, and move detail into files that it links to.",
    example=Example(
        bad={f"{AGENT}/MEMORY.md": numbered("- Shelf {} is full.", 201)},
        good={f"{AGENT}/MEMORY.md": "- Every shelf is full.\n"},
    ),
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
) -> Iterator[Fault]:
    """Part of a file is never loaded.

    Claude Code drops the end of a `MEMORY.md` past `max-lines` or `max-units` (UTF-16 code units), not counting
    frontmatter, block comments and the space around the text. Codex stops reading a chain of `AGENTS.md` files after
    `max-chain-bytes`; that is a warning, since other agents read on. OpenClaw drops the middle of a start-up file past
    `max-start-up-units` (`USER.md`: `max-user-units`), and of the file that takes the set past `max-total-units`.
    """
    if isinstance(store, ClaudeStore) and store.index:
        yield from _claude_index(store.index, max_lines, max_units)
    elif isinstance(store, InstructionsStore):
        yield from _codex_chains(store, max_chain_bytes)
    elif isinstance(store, OpenClawStore):
        yield from _start_up_files(store, max_start_up_units, max_user_units, max_total_units)


def utf16_units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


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


def _claude_index(index: Page, max_lines: int, max_units: int) -> Iterator[Fault]:
    document = index.document
    if document.line_count <= max_lines and utf16_units(document.text) <= max_units:
        return
    lines = _loaded_lines(document)
    units = -1
    for number, line in enumerate(lines):
        units += utf16_units(document[line]) + 1
        if number >= max_lines or units > max_units:
            limit = f"{max_lines:,} lines" if number >= max_lines else f"{max_units:,} characters"
            message = f"Claude Code loads only {limit} of the index, so {_lines_lost(len(lines) - number)}"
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


def _codex_chains(store: InstructionsStore, limit: int) -> Iterator[Fault]:
    files = {folder: page for folder, page in store.codex_files().items() if page.document.text.strip()}
    for folder, page in files.items():
        above = sum(len(files[outer].document.content) for outer in paths.ancestors(folder) if outer in files)
        document, room = page.document, limit - above
        if room >= 0 and document.content[room:].strip():
            number = len((document.content[:room] + b".").splitlines())
            line = document.line_at(document.line_starts[min(number, len(document.line_starts)) - 1])
            scope = f"this file and the {above:,} bytes of those above it" if above else "this file"
            message = f"Codex loads only {limit:,} bytes of {scope}, so {_lines_lost(document.line_count - number + 1)}"
            yield Fault(page.path, line, message, severity=WARNING, amount=len(document.content) - room)


def _start_up_files(store: OpenClawStore, file_limit: int, user_limit: int, total: int) -> Iterator[Fault]:
    room = total
    for page in filter(None, map(store.page, START_UP_FILES)):
        document = page.document
        text = document.text.rstrip()
        own_limit = user_limit if page.name == "USER.md" else file_limit
        units, limit = utf16_units(text), min(own_limit, room)
        room -= min(units, limit)
        if units > limit:
            head = limit * 3 // 4
            start, end = _offset_of_unit(text, head), _offset_of_unit(text, units - (limit - head))
            lines = text.count("\n", start, max(start, end - 1)) + 1
            why = "" if limit == own_limit else f" (start-up files share {total:,})"
            message = f"OpenClaw loads only {limit:,} of the file's {units:,} characters{why}, so {_lines_lost(lines)}"
            yield Fault(page.path, document.line_at(start), message, amount=units - limit)


def _offset_of_unit(text: str, unit: int) -> int:
    return len(text.encode("utf-16-le")[: 2 * unit].decode("utf-16-le", "ignore"))


def _lines_lost(lines: int) -> str:
    return f"{count(lines, 'line')} from here on {'is' if lines == 1 else 'are'} lost"


@rule(
    "large-file",
    NOTICE,
    help="Condense the file, split it, or move what is out of date elsewhere.",
    example=Example(
        bad={"CLAUDE.md": numbered("- Shelf {} holds bisque ware.", 600)},
        good={"CLAUDE.md": "- The shelves hold bisque ware.\n"},
    ),
)
def large_file(store: Store, *, max_tokens: int = 4000) -> Iterator[Fault]:
    """A live file is costly to load.

    Tokens are estimated as bytes divided by four.
    """
    for page in store.live:
        if (tokens := page.document.tokens) > max_tokens:
            yield Fault(page.path, None, f"the file has about {tokens:,} tokens, over the limit of {max_tokens:,}")


@rule(
    "large-store",
    NOTICE,
    on=ClaudeStore,
    help="Review the store as a whole, and remove what no longer guides the agent.",
    example=Example(
        bad={
            f"{AGENT}/MEMORY.md": "- [Shelves](shelves.md)\n",
            f"{AGENT}/shelves.md": numbered("- Shelf {} is full.", 2000),
        },
        good={f"{AGENT}/shelves.md": "Every shelf is full.\n"},
    ),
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
