"""The entries of Cog's generated files, and which of them have exactly the form that Cog writes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.parse.document import Document, Span, view
from memlint.parse.frontmatter import frontmatter, key_lines
from memlint.parse.markdown import Heading, Table, below_its_title, comments, headings, section, starting_in, tables
from memlint.patterns import regex
from memlint.systems.cog.syntax import top_level_items
from memlint.tree import paths

GLACIER_COLUMNS = ("File", "Domain", "Type", "Tags", "Date Range", "Entries", "Summary")
BRIDGE_SECTIONS = ("Stale Items (>2 weeks)", "Birthday Prep", "Dormant Domains", "Health Escalation")
STAMP = regex(r"<!-- Last updated: (\d{4}-\d\d-\d\d|—) -->")
FILE_COUNT = regex(r"<!-- L0: [^\n>]{0,200}? — (\d++ files?) -->")
_MARK = regex(r"(?i)<!--\s*+auto-?generated\b")
_COLUMNS = frozenset({*map(str.lower, GLACIER_COLUMNS), "lines", "target", "linked from"})
_FILE_NAME = regex(r"[*`]{0,2}(?:[^*`\[\]\n]+(?:\.md|/)|\[[^\]]++\]\([^:)]+\.md\)|\[\[[^\]]++\]\])[*`]{0,2}")
_BULLET = regex(r"- \*\*[^*\n]++\*\*(?: — (?:(?!<!--)[^\n])++)?")
_LINK_SECTION = regex(
    r"###? \S++(?:\n++[-*] (?:From )?(?:\[\[[^\]\n]++\]\]|`[^`\s]++`|[\w.-]*+/[\w./-]++)(?:: \"[^\n]*\")?)++"
)
_BRIDGE_ITEM = regex(r"- (?:(?!<!--)[^\n])+ — (?:(?!<!--)[^\n])+ \[\[[^\]\n]++\]\]")
_COUNTED = {"entries": regex(r"\d++"), "date_range": regex(r"\d{4}-\d\d(?:-\d\d)?(?: to \d{4}-\d\d(?:-\d\d)?)?")}

Cells = dict[str, str]


class IndexEntry(NamedTuple):
    key: str
    span: Span
    cells: Cells
    is_generated: bool


def index_key(text: str) -> str:
    """A file as an index names it, whether in bold, in backticks or as a link."""
    name = text.strip("*` []").partition("](")[0].partition("#")[0].replace("\\", "").strip("*` ")
    return paths.composed(name).removesuffix(".md")


def says_it_is_generated(document: Document) -> bool:
    return any(_MARK.match(document.text, *comment) for comment in comments(document))


@view
def index_tables(document: Document) -> list[Table]:
    every = (below_its_title(document, table, "target", "file") for table in tables(document))
    return [table for table in every if table.column("target", "file") is not None]


def index_entries(document: Document, *, is_of_links: bool) -> list[IndexEntry]:
    """Lines that name no file are their author's own, and are no entries."""
    is_marked = says_it_is_generated(document)
    found = _rows(document) if index_tables(document) else (_link_sections if is_of_links else _bullets)(document)
    return [entry._replace(is_generated=is_marked and entry.is_generated) for entry in found]


def _rows(document: Document) -> Iterator[IndexEntry]:
    for table in index_tables(document):
        for row in table.rows:
            cells = {column: document[row.cell(number)] for number, column in enumerate(table.columns)}
            name = document[row.cell(table.column("target", "file"))]
            has_own_text = len(row.cells) > len(table.columns) or any(cells[c] for c in cells.keys() - _COLUMNS)
            if name and (" " not in name or _FILE_NAME.fullmatch(name) or name.startswith("`")):
                is_plain = not has_own_text and "<!--" not in document[row.span] and document[row.span].startswith("|")
                yield IndexEntry(index_key(name), row.span, cells, is_plain)


def _link_sections(document: Document) -> Iterator[IndexEntry]:
    for heading in headings(document):
        text = document.text[heading.start : section(document, heading, deepest_boundary=6).end].rstrip()
        sources = re.findall(r"(?m)^[-*] (?:From )?(?:\[\[|`|(?=[\w.-]*+/))([^\]`:\n]++)", text)
        if heading.level in (2, 3) and (sources or "/" in heading.text.strip("/")):
            span = Span(heading.start, heading.start + len(text))
            cells = {"linked from": ", ".join(sources)}
            yield IndexEntry(index_key(heading.text), span, cells, bool(_LINK_SECTION.fullmatch(text)))


def _bullets(document: Document) -> Iterator[IndexEntry]:
    for item in top_level_items(document):
        name, *rest = re.split(r" [—–-] ", document[item.text_span], maxsplit=1)
        if _FILE_NAME.fullmatch(name):
            is_plain = bool(_BULLET.fullmatch(document[item.span]))
            yield IndexEntry(index_key(name), item.span, {"summary": "".join(rest)}, is_plain)


def bridge_items(document: Document) -> Iterator[tuple[Heading, list[Span]]]:
    """Each of the bridge's own sections, with the items in it that Cog wrote."""
    for heading in headings(document) if says_it_is_generated(document) else ():
        if heading.text in BRIDGE_SECTIONS:
            listed = starting_in(top_level_items(document), section(document, heading, deepest_boundary=6))
            yield heading, [item.span for item in listed if _BRIDGE_ITEM.fullmatch(document[item.span])]


def stamps(document: Document) -> list[Span]:
    return [Span(*found.span(1)) for pattern in (STAMP, FILE_COUNT) if (found := pattern.search(document.text))]


def glacier_counts(document: Document) -> dict[str, Span]:
    """The values of the frontmatter that only sum up the entries below it."""
    block = frontmatter(document)
    lines = (line for line in key_lines(document, block.inner) if not line.indent) if block else ()
    return {
        line.key: line.value
        for line in lines
        if line.key in _COUNTED and _COUNTED[line.key].fullmatch(document[line.value])
    }
