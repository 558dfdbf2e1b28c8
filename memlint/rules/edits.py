"""Building blocks for fixes."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from memlint.layouts.references import name_span, resolved_links, respell_link, spell_target, split_target
from memlint.layouts.store import Page, Store
from memlint.parse.document import Document, Span
from memlint.parse.markdown import Table, headings
from memlint.parse.quoting import printable
from memlint.rules.base import SAFE, Edit, Fix, Move
from memlint.tree import paths
from memlint.tree.base import Presence


def safe_edit(page: Page, span: Span, text: str, reason: str) -> Fix:
    return Fix(SAFE, reason, (Edit(page.path, span, text),))


def apply_edits(text: str, edits: Iterable[tuple[Span, str]], offset: int = 0) -> str:
    """`text` starts at `offset`. The edits do not overlap."""
    pieces: list[str] = []
    done = 0
    for span, replacement in sorted(edits, key=lambda edit: edit[0]):
        pieces += (text[done : span.start - offset], replacement)
        done = span.end - offset
    return "".join(pieces) + text[done:]


def cut(page: Page, span: Span) -> Edit:
    """Remove whole lines, and one of the blank lines if there was one on both sides."""
    text = page.document.text
    start, end = page.document.whole_lines(span)
    if text.startswith("\n", end) and (not start or text.endswith("\n\n", 0, start)):
        end += 1
    return Edit(page.path, Span(start, end), "")


def insert_lines(page: Page, after: int, lines: str) -> Edit:
    """Add lines below the one that holds an offset."""
    document = page.document
    end = document.line_at(after).end
    if end == len(document.text):
        is_open = bool(document.text) and not document.text.endswith("\n")
        return Edit(page.path, Span(end, end), "\n" + lines.removesuffix("\n") if is_open else lines)
    return Edit(page.path, Span(end + 1, end + 1), lines)


def appended(text: str, entries: Iterable[str]) -> str:
    """What to add to the end of a text so that it has the entries, each as a block of its own kind."""
    whole = f"\n{text}\n"
    addition = "\n" if text and not text.endswith("\n") else ""
    ending = text[-4000:] + addition
    new = [entry for entry in entries if "\n" + entry not in whole]
    for entry in new:
        last_block = ending.rpartition("\n\n")[2]
        is_list, is_table = (re.match(opening, entry) for opening in (r"[-*+] |\d++[.)] ", r"\|"))
        continues = (is_list and re.search(r"^(?:[-*+]|\d++[.)]) ", last_block, re.MULTILINE)) or (
            is_table and "|" in last_block
        )
        ending = ("\n" if last_block and not continues else "") + entry
        addition += ending
    return addition if new else ""


def carry(store: Store, page: Page, span: Span, destination: str) -> str:
    """The lines of a span, word for word, with their links made to work from another file."""
    start, end = page.document.whole_lines(span)
    edits = relocated_links(store, page, Span(start, end), paths.parent(destination), leaves_file=True)
    return apply_edits(page.document.text[start:end], edits, start).removesuffix("\n") + "\n"


def relocated_links(
    store: Store, page: Page, within: Span, folder: str, *, leaves_file: bool
) -> Iterator[tuple[Span, str]]:
    """New names for the relative links of text that moves to `folder`. A dead one keeps its meaning too."""
    resolved = resolved_links(store, page)
    first, last = (bisect_left(resolved, offset, key=lambda pair: pair[0].start) for offset in within)
    for link, place in resolved[first:last]:
        name, fragment = split_target(link)
        if not name:
            if leaves_file and fragment:
                own = store.wikilink_name(page.path, "") if link.kind == "wiki" else spell_target(page.path, folder)
                yield name_span(page, link), own
        elif folder != paths.parent(page.path) and (link.kind != "wiki" or name.startswith(("./", "../"))):
            written = paths.join(paths.parent(page.path), name)
            is_relative = not re.match(r"[/~]|[\w+.-]++:", name) and not paths.leaves_root(written)
            is_judged = place.presence is not Presence.UNKNOWN or store.project.tree.is_ignored(written)
            if is_relative and is_judged:
                target = place.path if place.is_found else written
                yield name_span(page, link), respell_link(store, page, link, target, folder)


def move(store: Store, page: Page, destination: str) -> Move | None:
    """None if the name is taken, unless by this very file, as an interrupted move leaves it."""
    place = store.project.tree.look_up(destination)
    if place.presence is Presence.MISSING:
        return Move(page.path, destination)
    there = store.project.document(destination)
    whole = Span(0, len(page.document.text))
    edits = relocated_links(store, page, whole, paths.parent(destination), leaves_file=False)
    return Move(page.path, destination) if there and there.text == apply_edits(page.document.text, edits) else None


def slug(text: str) -> str:
    """A file name made from memory text, which therefore has no dot and no slash."""
    return "-".join(re.findall(r"[^\W_]+", paths.folded(text)))[:60].rstrip("-")


def as_text(text: str) -> str:
    """A value on one line, in which no character starts a link, an import, a comment or HTML."""
    parts = re.split(r"(`[^`]++`)", printable(" ".join(text.split())))
    return "".join(
        part if number % 2 else re.sub(r"([\[\]<`]|(?<![^\s(*])@)", r"\\\1", part) for number, part in enumerate(parts)
    )


def as_cell(text: str) -> str:
    return as_text(text).replace("|", "\\|")


def table_row(table: Table, cells: dict[str, str]) -> str:
    """A row with each value under the column of that heading."""
    return row_of(cells.get(column, "") for column in table.columns)


def row_of(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def new_table(*columns: str) -> str:
    return row_of(columns) + "|" + "---|" * len(columns) + "\n"


def yaml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def ends_in_open_block(document: Document) -> bool:
    """Whether a fence or a comment that never closes would swallow text added at the end."""
    probe = Document(f"{document.text}\n\n# End\n".encode())
    return not headings(probe) or headings(probe)[-1].start < len(document.text)
