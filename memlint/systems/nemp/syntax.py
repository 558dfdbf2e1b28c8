"""The syntax of Nemp's files: the store, the access log, the index and the section in `CLAUDE.md`."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from memlint.parse.cells import split_cells
from memlint.parse.data.nodes import Node, as_mapping, string_or_empty
from memlint.parse.dates import parse_timestamp
from memlint.parse.document import Document, Span, view
from memlint.parse.markdown import (
    Row,
    Table,
    below_its_title,
    comments,
    exported_section,
    heading_above,
    prose,
    starting_in,
    tables,
)
from memlint.patterns import regex
from memlint.systems import SYSTEMS

SECTION_TITLE = SYSTEMS["nemp"].section
_STAMP = regex(r"(?i)last updated[*_]{0,2}:[*_ ]*+([^\n*_]*+)")
_TIME = regex(
    r"(?:\d{4}[-/]\d\d[-/]\d\d|YYYY-MM-DD)(?:[T ](?:\d\d:\d\d(?::\d\d(?:\.\d++)?)?|HH:MM))?"
    r"(?:Z| ?[-+]\d\d:?\d\d| ?\((?:UTC|GMT)\)| ?(?:UTC|GMT)\b)?"
)
_SECTION_LINE = regex(
    r"^(?:###++ (?P<group>[^\n]*+)"
    r"|\| *+\*\*(?P<row>[^\n]{1,200}?)\*\* *+\|[^\n]*+"
    r"|\*\*(?P<label>[^\n]{1,200}?)(?::\*\*|\*\*:) *+(?P<value>[^\n]*+(?:\n *+[-*] [^\n]*+)*+))",
    re.MULTILINE,
)
_OWN_GROUPS = regex(r"|project info|technical details|tech stack|features|preferences|imported from claude\.md|other")
_ENTRY_ENDS = regex(r"[ \t]*+(?:\Z|\n(?:\s*+\Z|[ \t]*+\n(?![ \t]|[-*+] )|\*\*[^\n]{1,200}?(?::\*\*|\*\*:)|#|---))")
_GROUPS_OF_OTHER_THINGS = ("cortex status", "global")
_LOG_LINE = regex(r"\[([^\]]*+)\] *+([A-Za-z][\w-]*+(?!=))?")
_STATE_BY_SCORE = ((50, "active"), (20, "fading"), (1, "dormant"))


class Memory(NamedTuple):
    key: str
    """Empty if it has none."""
    span: Span
    """Its key in a map, or else its opening brace."""
    node: Node
    fields: dict[str, Any]

    @property
    def text(self) -> str:
        value = self.fields.get("value")
        return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def time(self, name: str) -> object:
        """`created` or `updated` as written. A lone `timestamp` stands for both."""
        return self.fields.get(name, self.fields.get("timestamp"))

    @property
    def state(self) -> str:
        vitality = as_mapping(self.fields.get("vitality"))
        score = vitality.get("score")
        if "state" not in vitality and isinstance(score, int | float):
            return next((state for least, state in _STATE_BY_SCORE if score >= least), "extinct")
        return string_or_empty(vitality.get("state")).lower()


def read_memories(root: Node | None, wrapper_key: str = "memories") -> list[Memory]:
    """The memories of a file that is an array, an object around one, or a map by key."""
    if root is None:
        return []
    wrapped = root.get(wrapper_key)
    memories = []
    for node in (wrapped if wrapped and isinstance(wrapped.value, list) else root).children:
        fields = node.value if isinstance(node.value, dict) else {"value": node.value}
        key = node.key if node.key_span else string_or_empty(fields.get("key"))
        memories.append(Memory(key, node.key_span or Span(node.start, node.start + 1), node, fields))
    return memories


class Stamp(NamedTuple):
    span: Span
    moment: datetime | None
    has_zone: bool
    resolution: timedelta
    is_generated: bool
    """False for words in place of a time."""


def read_stamp(document: Document, within: Span) -> Stamp | None:
    found = _STAMP.search(document.text, *within)
    if found is None:
        return None
    time = _TIME.match(found[1])
    written = time[0] if time else found[1].rstrip(" .")
    text = re.sub(r" ?\(?(?:UTC|GMT)\)?$", "Z", written).replace("/", "-").replace(" +", "+")
    clock = re.search(r"[T ]\d\d:\d\d(:\d\d)?", text)
    has_zone = bool(clock and re.search(r"Z|[-+]", text[clock.end() :]))
    resolution = timedelta(seconds=1 if clock[1] else 60) if clock else timedelta(days=1)
    moment = parse_timestamp(text if clock else text.removesuffix("Z"))
    return Stamp(Span(found.start(1), found.start(1) + len(written)), moment, has_zone, resolution, bool(time))


class Listed(NamedTuple):
    key: str
    span: Span
    value: Span
    is_generated: bool
    """Whether it has exactly the form that Nemp writes: a row of two cells, or one line in one of Nemp's groups."""


class Section(NamedTuple):
    heading: Span
    span: Span
    stamp: Stamp | None
    entries: list[Listed]


@view
def nemp_section(document: Document) -> Section | None:
    span = exported_section(document, SECTION_TITLE)
    heading = span and heading_above(document, span.start)
    return (
        Section(heading.span, span, read_stamp(document, span), list(_listed(document, span)))
        if span and heading
        else None
    )


def _listed(document: Document, within: Span) -> Iterator[Listed]:
    group = ""
    for found in _SECTION_LINE.finditer(prose(document), *within):
        if found["group"] is not None:
            group = found["group"].lower()
        elif not group.startswith(_GROUPS_OF_OTHER_THINGS) and not _STAMP.search(found[0][:20]):
            span = Span(*found.span())
            if found["row"]:
                cells = split_cells(document.text, span)
                value = Span(cells[1].start, cells[-1].end) if cells[1:] else Span(span.end, span.end)
                is_plain = len(cells) == 2
            else:
                value = Span(found.start("value"), found.start("value") + len(found["value"].rstrip()))
                is_one_line = "\n" not in found["value"] and _ENTRY_ENDS.match(document.text, span.end)
                is_plain = bool(is_one_line and _OWN_GROUPS.fullmatch(group.strip()))
            is_plain = is_plain and not starting_in(comments(document), span)
            yield Listed(listed_key(found["row"] or found["label"]), span, value, is_plain)


def listed_key(text: str) -> str:
    """A key without the markup or the escapes that a Markdown file gives it."""
    return " ".join(text.replace("\\", "").replace("`", "").replace("*", "").split())


def _index_tables(document: Document) -> Iterator[Table]:
    every = (below_its_title(document, table, "key") for table in tables(document))
    return (table for table in every if table.column("key") is not None)


def index_table(document: Document) -> Table | None:
    return next(_index_tables(document), None)


def index_rows(document: Document) -> dict[str, Row]:
    keyed = (
        (listed_key(document[row.cell(table.column("key"))]), row)
        for table in _index_tables(document)
        for row in table.rows
    )
    return {key: row for key, row in keyed if key}


def generated_index_rows(document: Document) -> list[Span]:
    table = index_table(document)
    if not (
        table and table.columns == ["key", "preview", "agent", "updated"] and "auto-generated" in document.text.lower()
    ):
        return []
    rows = (row for row in table.rows if len(row.cells) == len(table.columns) and "<!--" not in document[row.span])
    return [row.span for row in rows if re.fullmatch(r"\d{4}-\d\d-\d\d", document[row.cells[-1]])]


class LogLine(NamedTuple):
    span: Span
    moment: datetime | None
    has_action: bool


def log_lines(document: Document) -> Iterator[LogLine]:
    for span in document.lines():
        if text := document[span].strip():
            found = _LOG_LINE.match(text)
            yield LogLine(span, parse_timestamp(found[1]) if found else None, bool(found and found[2]))
