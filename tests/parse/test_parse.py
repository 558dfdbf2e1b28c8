"""Positions, and properties of the parsers that memlint has of its own."""

import json
from datetime import date

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memlint.claims.wording import says_absent
from memlint.errors import UnreadableError
from memlint.parse import markdown
from memlint.parse.block_parser import parse_blocks, plain_parser
from memlint.parse.commands import commands
from memlint.parse.data.json_data import relaxed_json, strict_json
from memlint.parse.data.yaml_data import parse_yaml
from memlint.parse.dates import months_before, parse_date, parse_last_day
from memlint.parse.document import COMMON_FACTS, Document, Span
from memlint.parse.drawings import drawings
from memlint.parse.expiry import expiries
from memlint.parse.frontmatter import fields
from memlint.parse.imports import import_candidates
from memlint.parse.inline import InlineScanner
from memlint.parse.library import parse
from memlint.parse.plain_paths import mentions
from memlint.parse.secrets import secrets
from memlint.parse.suppressions import suppressions
from memlint.systems.cog import syntax as cog
from memlint.systems.cog.birthdays import read_birthday
from memlint.systems.nemp import syntax as nemp
from memlint.systems.openclaw.jobs import paths_to_read
from memlint.systems.vault import syntax as vault


def link_places(text):
    document = Document(text.encode())
    return [
        (*document.position(link.start), *document.position(link.end), link.target) for link in markdown.links(document)
    ]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("See [a long\n  label](a.md) here", [(1, 5, 2, 15, "a.md")]),
        ("> See [a\n> b](\n> a.md)", [(1, 7, 3, 8, "a.md")]),
        ("`[a](a.md)` [a](a.md) [a](a.md)", [(1, 13, 1, 22, "a.md"), (1, 23, 1, 32, "a.md")]),
        ("- one\n  1. two\n\t - [a](a.md)", [(3, 5, 3, 14, "a.md")]),
        (
            "| a \\| b | c |\n|---|---|\n| x \\| y | [[a\\|b]] [b](b.md) |",
            [(3, 12, 3, 20, "a"), (3, 21, 3, 30, "b.md")],
        ),
        ("\ufeffOne\r\n\r\n😀 é [a](<a b.md> 'T')\r\n", [(3, 5, 3, 22, "a b.md")]),
        ("One\r\rTwo\u2028\x0c [a](a.md)", [(3, 7, 3, 16, "a.md")]),
        ("## [a](a.md) ##", [(1, 4, 1, 13, "a.md")]),
        ("[![alt](i.png)](a.md)", [(1, 1, 1, 22, "a.md"), (1, 2, 1, 15, "i.png")]),
        ("<!-- [x](x.md) --> [a](a.md) \\[b](b.md)", [(1, 20, 1, 29, "a.md")]),
        ("---\nname: x\n---\n[a](a.md)", [(4, 1, 4, 10, "a.md")]),
    ],
    ids=[
        "wrapped",
        "quoted",
        "repeated",
        "nested",
        "table",
        "windows",
        "old-mac",
        "heading",
        "image",
        "comment",
        "frontmatter",
    ],
)
def test_a_link_knows_its_place(text, places):
    assert link_places(text) == places


def test_cells_and_code_spans_know_their_place():
    document = Document("> | 😀 a | b |\n> |---|---|\n> | `x | y` | ``b`c`` |\n".encode())
    (table,) = markdown.tables(document)
    assert [document[cell] for row in (table.header, *table.rows) for cell in row.cells] == [
        "😀 a",
        "b",
        "`x | y`",
        "``b`c``",
    ]
    assert [document.position(span.start) for span in markdown.code_spans(document)] == [(3, 5), (3, 15)]


def test_yaml_positions_count_code_points():
    document = Document("---\nname: 😀😀\nmetadata:\n  type: é\n---\n".encode())
    assert document.position(fields(document).root.at(["metadata", "type"]).start) == (4, 9)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-15",
        "2026/3/15",
        "2026.03.15",
        "March 15, 2026",
        "15 Mar 2026",
        "15th MARCH 2026",
        "15.03.2026",
        "3/15/2026",
        "2026-03-15T09:00Z",
    ],
)
def test_a_date_in_any_certain_spelling(text):
    assert parse_date(text) == date(2026, 3, 15)


@pytest.mark.parametrize("text", ["03/04/2026", "2026-02-30", "0000-01-01", "soon"])
def test_a_doubtful_or_impossible_date_is_not_read(text):
    assert parse_last_day(text) is None


def test_months_are_calendar_months():
    assert (
        parse_last_day("2024-02")
        == parse_last_day("Feb 2024")
        == months_before(date(2024, 8, 31), 6)
        == date(2024, 2, 29)
    )


PIECES = [
    *"[]()<>`*_~|#-!@\\:/.\"' \t\n\n\n😀é\r\u2028\xa0",
    *(
        "[[",
        "]]",
        "](",
        "```",
        "<!--",
        "-->",
        "---\n",
        "- ",
        "> ",
        "1. ",
        "    ",
        "~~",
        "|---|",
        "### ",
        "]: ",
        "├── ",
        "│   ",
    ),
    *(
        "a",
        "b.md",
        "src/x.py",
        "name: ",
        "[x] ",
        "[ ] ",
        "2026-02-30",
        "2026-03-01",
        "(until 2026-01)",
        "expires: ",
        "make x",
    ),
    *(
        "last: ",
        "status: ",
        "Born ",
        "added:",
        "## Historical\n",
        "<!-- memlint: ignore[a] -->",
        "token: ",
        "</content>",
    ),
    *(
        "## Active Reasoning Artifacts\n",
        "| Artifact | Priority |\n|---|---|\n",
        "## Project Context (via Nemp Memory)\n",
    ),
    *("Last updated: ", "**", "&a ", "*a", "{", "}", ",", "ſ", "İ", "٣"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def spans_in(document):
    simple = (
        markdown.links,
        markdown.headings,
        markdown.paragraphs,
        markdown.items,
        markdown.code_blocks,
        markdown.code_spans,
    )
    for read in (*simple, markdown.comments, markdown.struck, mentions, import_candidates, commands, expiries, secrets):
        yield from (record[:2] for record in read(document))
    yield from (
        cell for table in markdown.tables(document) for row in (table.header, *table.rows) for cell in row.cells
    )
    yield from (entry.name for drawing in drawings(document) for entry in drawing.entries)
    yield from (suppression.comment for suppression in suppressions(document))
    for read in (cog.observations, cog.entities, vault.artifacts, nemp.log_lines):
        yield from (record.span for record in read(document))
    yield from (action.item.span for action in cog.actions(document))
    if section := nemp.nemp_section(document):
        yield from (listed.span for listed in section.entries)
    if found := fields(document):
        yield from (node.span for node in found.root.children)


@given(texts)
def test_every_position_lies_inside_its_file(text):
    document = parse("x.md", text.encode())
    if isinstance(document, UnreadableError):
        return
    for compute in COMMON_FACTS.values():
        compute(document)
    assert [span for span in spans_in(document) if not 0 <= span[0] <= span[1] <= len(document.text)] == []
    for mention in mentions(document):
        assert document[mention.span] == mention.path
        assert says_absent(document, mention.span) in (True, False)
    assert len(markdown.words(document)) == len(document.text)
    assert all(path in text for path in paths_to_read(text))
    assert (birthday := read_birthday(text)) is None or birthday.written in text
    assert all(entity.span.end <= len(document.text) for entity in cog.entities(document))


@given(
    st.lists(st.sampled_from([*"[]()`\\ \n\n*a", "](", "- ", "> ", "b.md", "[a](b.md)", "    "]), max_size=40).map(
        "".join
    )
)
def test_links_are_those_that_markdown_it_finds(text):
    document = Document(text.encode())
    tokens = [child for token in MarkdownIt("commonmark").parse(text) for child in token.children or ()]
    if "[[" not in text:
        assert len(markdown.links(document)) == sum(token.type == "link_open" for token in tokens)
        assert len(markdown.code_spans(document)) == sum(token.type == "code_inline" for token in tokens)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner, max_size=4),
    max_leaves=12,
)


def nodes(node):
    yield node
    for child in node.children:
        yield from nodes(child)


@given(json_values, st.sampled_from([None, 2]), st.booleans())
def test_each_json_node_spans_its_own_value(value, indent, is_ascii):
    document = Document(json.dumps(value, indent=indent, ensure_ascii=is_ascii).encode(), is_markdown=False)
    root = strict_json(document).root
    assert root.value == value
    assert [node for node in nodes(root) if json.loads(document[node.span]) != node.value] == []


@given(
    st.lists(
        st.sampled_from([*"{}[],:\"'\\/* \n1a-", "null", "&a ", "*a", "? ", "- ", "|", "!!x ", "---", "\x07"]),
        max_size=25,
    ).map("".join)
)
def test_broken_data_is_an_error_inside_the_file(text):
    document = Document(text.encode(), is_markdown=False)
    for root, error in (strict_json(document), relaxed_json(document), parse_yaml(text)):
        assert error is None or 0 <= error.offset <= len(text)
        assert root is None or all(Span(0, len(text) + 1).holds(node.end) for node in nodes(root))


@given(
    st.dictionaries(
        st.text("abc", min_size=1), st.integers(-99, 99) | st.lists(st.text("ab :#'", max_size=6), max_size=3)
    )
)
def test_yaml_reads_back_what_was_dumped(value):
    assert parse_yaml(yaml.safe_dump(value)).root.value == value


def test_cron_files_may_be_json5():
    document = Document(b"{jobs: [/* one */ {'name': 'it\\'s \"a\"',},], // end\n}", is_markdown=False)
    assert relaxed_json(document).root.value == {"jobs": [{"name": 'it\'s "a"'}]}
    assert strict_json(document).error.offset == 1


_BLOCK_PIECES = [
    "- ",
    "* ",
    "1. ",
    "> ",
    "  ",
    "\t",
    "# ",
    "---",
    "===",
    "```",
    "~~~",
    "|",
    "|-|",
    "<!--",
    "-->",
    "[a]: b",
]


@given(st.lists(st.sampled_from([*_BLOCK_PIECES, "clay", "\n", "\n", "\n"]), max_size=30).map("".join))
def test_the_quick_block_parser_agrees_with_the_plain_one(text):
    parser, expected = plain_parser(), []
    parser.block.parse(text, parser, {}, expected)
    found, _ = parse_blocks(text)
    assert [(t.type, t.level, vars(t).get("map"), vars(t).get("content", "")) for t in found] == [
        (t.type, t.level, t.map, t.content) for t in expected
    ]


@given(st.text("a `\n*", max_size=20))
def test_code_spans_of_plain_text_are_those_of_the_full_scan(text):
    plain, full = InlineScanner({}), InlineScanner({})
    plain.scan(text, 0)
    full.scan(f"{text} [", 0)
    assert plain.code_spans == full.code_spans
