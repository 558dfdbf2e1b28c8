"""Tables that list files. A row of one is a claim by its structure, and so needs no witness."""

from collections.abc import Iterator, Sequence

from memlint.claims.wording import NEARBY
from memlint.model.pages import Page
from memlint.model.references import FAR_TAIL
from memlint.model.store import Store
from memlint.parse.document import Document, Span, records
from memlint.parse.markdown import code_spans, links, starting_in, tables, unmarked
from memlint.parse.plain_paths import Mention, has_extension, mentions
from memlint.patterns import regex
from memlint.tree import paths

_BLANK = regex(r"\{[^{}]*+\}|<[^<>]*+>")
_SENTENCE_GOES_ON = regex(r"[*_`]*,? [^\W\d_]+ ")


def columns(document: Document) -> Iterator[list[Span]]:
    """The cells of each column of each table, without the empty ones."""
    for table in tables(document) if "|" in document.text else ():
        for column in range(len(table.columns)):
            yield [cell for row in table.rows if document[cell := row.cell(column)]]


@records(Mention, is_rare=True)
def first_in_cells(document: Document) -> list[Mention]:
    return sorted(mention for cells in columns(document) for mention in _listed(document, cells))


def _listed(document: Document, cells: Sequence[Span]) -> list[Mention]:
    """The paths with which cells start, unless a sentence goes on from there."""
    return [
        mention
        for cell in cells
        for mention in starting_in(mentions(document), cell)[:1]
        if (text := unmarked(document[cell])).startswith(mention.path)
        and not _SENTENCE_GOES_ON.match(text, len(mention.path))
    ]


def index_rows(store: Store, page: Page) -> set[Mention]:
    """The files and folders in the columns of which most cells lead to a file."""
    document, rows = page.document, set[Mention]()
    least = 1 if paths.stem(page.path).lower() == "readme" else 2
    for cells in columns(document):
        listed = _listed(document, cells)
        relative = (mention.path for mention in listed if not mention.path.startswith(("/", "~")))
        resolved = sum(_leads_somewhere(store, page, path) for path in relative)
        linked = (link for cell in cells for link in starting_in(links(document), cell) if link.span == cell)
        resolved += sum("://" not in link.target for link in linked)
        if resolved >= least and 2 * resolved >= len(cells):
            rows.update(mention for mention in listed if has_extension(mention.path) or mention.path.endswith("/"))
    return {mention for mention in rows if not _shows_a_pattern(document, mention)}


def _shows_a_pattern(document: Document, mention: Mention) -> bool:
    """Whether an earlier cell of the row has a pattern, such as `<glaze>.test.ts`, of which the name is a sample."""
    start = max(document.line_at(mention.start).start, mention.start - NEARBY)
    patterns = (_BLANK.split(document[code]) for code in starting_in(code_spans(document), Span(start, mention.start)))
    return any(
        len(parts) > 1 and (ending := parts[-1].rstrip("`")) and mention.path.endswith(ending) for parts in patterns
    )


def _leads_somewhere(store: Store, page: Page, written: str) -> bool:
    """Not as the tail of a far path. A table of such names may be a pattern for outputs, of which one run is kept."""
    distance, places = store.references.nearest(page, written, store.codebase.tree)
    return distance < FAR_TAIL and not places[0].is_missing
