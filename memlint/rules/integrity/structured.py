"""Frontmatter, YAML and JSON that does not parse, or breaks its schema."""

import re
from collections.abc import Iterable, Iterator
from functools import singledispatch
from typing import NamedTuple

from memlint.model.changes import SAFE, Fix, Rewrite
from memlint.model.loading.terms import Client
from memlint.model.pages import Page
from memlint.model.rule import DATA, ERROR, FRONTMATTER, NOTICE, WARNING, Fault, Related, Scope, advice, example, rule
from memlint.model.store import Store
from memlint.model.writing import safe_edit, yaml_string
from memlint.parse.data.json_data import json_error
from memlint.parse.data.yaml_data import parse_yaml, yaml_file
from memlint.parse.document import Document, Span, apply_edits, fact
from memlint.parse.frontmatter import KeyLine, fields, frontmatter, key_lines, misplaced_frontmatter
from memlint.parse.quoting import quote
from memlint.parse.schemas import Violation
from memlint.patterns import regex
from memlint.rules.samples import AGENT, TOPIC, WORKSPACE

_INDEXED = {f"{AGENT}/MEMORY.md": "- [Clay](clay.md)\n"}
_CLAY = f"{AGENT}/clay.md"
_SKILL = ".claude/skills/throw/SKILL.md"
_DESCRIPTION = "Which clay suits which pot"
_PROSE_KEYS = ("name", "description", "summary")
_BLOCK_SCALAR = regex(r"[|>][-+\d]{0,2}(?: +#.*)?")


class Reader(NamedTuple):
    """The program that acts on a file's frontmatter."""

    title: str
    client: Client | None = None
    needs_keys: bool = False
    """Whether it drops the file if it cannot read them."""
    cuts_at_hash: bool = True


@singledispatch
def frontmatter_reader(store: Store, page: Page) -> Reader | None:
    """None where no program is known to."""
    for load in store.project.loading.opened(page.path):
        if load.kind.schema or load.kind.scope_key:
            return Reader(load.client.title, load.client, bool(load.kind.required), load.kind.is_tool)
    return None


@fact
def _frontmatter_error(document: Document) -> tuple[str, int] | None:
    block, found = frontmatter(document), fields(document)
    if block and not block.is_closed:
        return "", block.opening.start
    return (found.error.problem, found.error.offset) if found and found.error else None


@rule("invalid-frontmatter", WARNING, fixes=(SAFE,), hides=FRONTMATTER, is_advice=True, once_for=Scope.PROJECT)
@advice("Put the value in quotes. Start the file with `---`, and close the block with `---`.")
@example(
    bad={**_INDEXED, _CLAY: TOPIC.replace(_DESCRIPTION, "Stoneware suits these:")},
    good={_CLAY: TOPIC.replace(_DESCRIPTION, '"Stoneware suits these:"')},
)
def invalid_frontmatter(store: Store) -> Iterator[Fault]:
    """Frontmatter, or a store's YAML file, cannot be read as YAML.

    The usual cause is an unquoted value with `: ` in it, or one that starts with a quote, a backtick or `@`. A strict
    loader then drops every key. So does any loader if a code fence or a blank line comes before the frontmatter. Plain
    `key: value` lines still serve the other rules. Cursor's `.mdc` files have a syntax of their own. The fix quotes the
    value.

    Claude Code mends most top-level values itself. What it can read is a notice in a topic or a rule, and passes in a
    skill, a subagent or a command. What it cannot read is an error in a subagent, which it then drops without a word.
    One notice stands for all such files.
    """
    for page in store.pages.values():
        document = page.document
        if page.path.endswith((".yml", ".yaml")) and (error := yaml_file(document).error):
            yield _invalid_yaml(page, Span(0, len(document.text)), "the file", error.problem, error.offset)
        elif document.is_markdown and (fault := _as_its_reader_sees_it(store, page)):
            yield fault


def _as_its_reader_sees_it(store: Store, page: Page) -> Fault | None:
    document, reader = page.document, frontmatter_reader(store, page)
    if misplaced := misplaced_frontmatter(document):
        fault = _at_line(page, *misplaced)
        return _unread(fault, reader) if reader else fault._replace(severity=NOTICE)
    strict = _strict_fault(page)
    if not (reader and reader.client and reader.client.frontmatter_failure):
        return strict
    if failure := reader.client.frontmatter_failure(document):
        return _unread(strict if strict and strict.fix else _at_line(page, *failure), reader)
    if strict is None:
        return None
    older = reader.client.strict_with_crlf if store.project.loading.opened(page.path) else ""  # Unknown for topics.
    if older and document.line_ending == "\r\n":
        remark = f"{reader.title} {reader.client.version} reads it anyway, but {older} does not in a file with CRLF"
    elif store.project.loading.is_tool(page.path):
        return None
    else:
        remark = f"{reader.title} reads it anyway"
    return strict._replace(message=f"{strict.message}; {remark}", severity=NOTICE)


def _unread(fault: Fault, reader: Reader) -> Fault:
    if reader.needs_keys:
        return fault._replace(message=f"{fault.message}, so {reader.title} drops this subagent", severity=ERROR)
    return fault._replace(message=f"{fault.message}, so {reader.title} reads none of its keys")


def _at_line(page: Page, message: str, offset: int) -> Fault:
    return Fault(page.path, Span(offset, page.document.line_at(offset).end), message)


def _strict_fault(page: Page) -> Fault | None:
    found = None if page.path.endswith(".mdc") else _frontmatter_error(page.document)
    if found is None or (block := frontmatter(page.document)) is None:
        return None
    if not block.is_closed:
        return Fault(page.path, block.opening, "the frontmatter never closes")
    return _invalid_yaml(page, block.inner, "the frontmatter", *found)


def _invalid_yaml(page: Page, within: Span, what: str, problem: str, offset: int) -> Fault:
    document = page.document
    culprits = _needing_quotes(document, within)
    edits = [(line.value, yaml_string(document[line.value])) for line in culprits]
    if not edits or parse_yaml(apply_edits(document[within], edits, within.start)).error:
        line = document.line_at(offset)
        return Fault(page.path, Span(min(offset, line.end), line.end), f"{what} is not valid YAML: {problem}")
    name = quote(culprits[0].key) if culprits[0].key else "a list item"
    fix = Fix(SAFE, f"quote the value of {name}", tuple(Rewrite(page.path, *edit) for edit in edits))
    return Fault(page.path, culprits[0].value, f"{what} is not valid YAML: the value of {name} needs quotes", fix=fix)


def _needing_quotes(document: Document, within: Span) -> list[KeyLine]:
    """The lines that are broken all by themselves."""
    found = []
    block_indent = None
    for line in key_lines(document, within):
        if block_indent is not None and line.indent > block_indent:
            continue
        text = document[line.value]
        block_indent = line.indent if _BLOCK_SCALAR.fullmatch(text) else None
        is_unfinished_list = text.startswith("[") and "]" not in text
        if not is_unfinished_list and parse_yaml(f"key: {text}" if line.key else f"- {text}").error:
            found.append(line)
    return found


@fact
def _cut_values(document: Document) -> list[tuple[str, int, int]]:
    block = frontmatter(document)
    found = fields(document) if block and "#" in document[block.inner] else None
    if block is None or found is None:
        return []
    cut = []
    for line in key_lines(document, block.inner):
        text = document[line.value]
        is_plain = line.key in _PROSE_KEYS and not line.indent and text[:1] not in "\"'|>[{"
        if is_plain and re.search(r"(?:^|\s)#", text) and not parse_yaml(f"key: {text}").error:
            cut.append((line.key, *line.value))
    return cut


@rule(
    "cut-frontmatter",
    WARNING,
    fixes=(SAFE,),
    replaces=("schema-violation",),
    reads=FRONTMATTER,
    is_advice=True,
    once_for=Scope.PROJECT,
)
@advice("Put the value in quotes.")
@example(
    bad={_SKILL: "---\ndescription: Use clay #4 for mugs\n---\n"},
    good={_SKILL: '---\ndescription: "Use clay #4 for mugs"\n---\n'},
)
def cut_frontmatter(store: Store) -> Iterator[Fault]:
    """YAML ends a `name`, `description` or `summary` early, at a `#`.

    The rest is read as a comment, so the agent chooses the note by half a sentence. It is a notice in Claude Code's
    topics and rules, where that client does not cut it or has no use for it, and then one stands for all. The
    fix quotes the whole value.
    """
    for page in store.markdown:
        for key, start, end in _cut_values(page.document) if not page.path.endswith(".mdc") else ():
            span = Span(start, end)
            text = page.document[span]
            lost = "#" + re.split(r"(?:^|\s)#", text, maxsplit=1)[1]
            fix = safe_edit(page, span, yaml_string(text), f"quote the value of `{key}`")
            message = f"YAML ends `{key}` early and drops {quote(lost, 60)}"
            fault = Fault(
                page.path, span, message, key, fix, replaces_in=(Related(page.path, page.document.line_at(start), ""),)
            )
            reader = frontmatter_reader(store, page)
            is_lenient = reader and reader.client and reader.client.frontmatter_failure
            # Its second try at broken YAML puts this value in quotes too.
            if reader and is_lenient and (not reader.cuts_at_hash or _frontmatter_error(page.document)):
                fault = fault._replace(message=f"{message}, which does not affect {reader.title}", severity=NOTICE)
            yield fault


@singledispatch
def json_problem(store: Store, page: Page) -> tuple[str, int] | None:
    """The problem and its offset."""
    return json_error(page.document) if page.path.endswith(".json") else None


@singledispatch
def schema_violations(store: Store, page: Page) -> Iterable[Violation]:
    return ()


@rule("invalid-json", ERROR, hides=DATA, hooks=(json_problem,))
@advice("Mend the file at this position, or restore it from a backup or from git.")
@example(
    bad={**WORKSPACE, "memory/beds.json": '{"north": "kale" "south": "peas"}\n'},
    good={"memory/beds.json": '{"north": "kale", "south": "peas"}\n'},
)
def invalid_json(store: Store) -> Iterator[Fault]:
    """A JSON file of a store does not parse.

    The program that reads it then has none of its data.
    """
    for page in store.pages.values():
        if error := json_problem(store, page):
            problem, offset = error
            span = Span(offset, min(offset + 1, page.document.line_at(offset).end))
            yield Fault(page.path, span, f"the file is not valid JSON: {problem}; mend it or restore a backup")


@rule("schema-violation", WARNING, reads=FRONTMATTER | DATA, hooks=(schema_violations,))
@advice("Give the value the form that the message names.")
@example(bad={**_INDEXED, _CLAY: TOPIC.replace("project", "gossip")}, good={_CLAY: TOPIC})
def schema_violation(store: Store) -> Iterator[Fault]:
    """A value breaks its JSON Schema.

    Unknown keys pass, and so does a file without frontmatter. Outside a vault, a known key in another letter case does
    not.
    """
    for page in store.pages.values():
        for violation in schema_violations(store, page):
            yield Fault(page.path, Span(violation.start, violation.end), violation.message, violation.subject)
