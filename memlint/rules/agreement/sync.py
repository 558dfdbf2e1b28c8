"""Files and sections that are declared equal."""

from collections.abc import Iterator
from itertools import zip_longest

from memlint.model.rule import NOTICE, WARNING, Fault, advice, example, normalised, rule
from memlint.model.store import Project, Store
from memlint.parse.anchors import loose_title
from memlint.parse.document import Document, Span
from memlint.parse.markdown import code_spans, enclosing, headings, items, paragraphs, section, starting_in, tables
from memlint.parse.outline import outer_items
from memlint.parse.plain_paths import has_extension, is_placeholder, mentions
from memlint.parse.quoting import quote
from memlint.parse.secrets import redact, secret_values
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import UNKNOWN

OVERRIDES = "local-overrides.md"
_SYNTAX = "Name two files of the workspace in backticks, each as `path` or `path#Heading`."
_OVERRIDES_FOLDER = regex(r"|references|skills/[^/]+/references")


@rule("sync-mismatch", WARNING)
@advice("Make the two agree, or remove the declaration.")
@example(
    bad={
        "memlint.toml": '[[sync]]\nfiles = ["CLAUDE.md#Rota", "AGENTS.md#Rota"]\n',
        "CLAUDE.md": "## Rota\n\nFire on Mondays.\n",
        "AGENTS.md": "## Rota\n\nFire on Fridays.\n",
    },
    good={"AGENTS.md": "## Rota\n\nFire on Mondays.\n"},
)
def sync_mismatch(store: Store) -> Iterator[Fault]:
    """Two files or sections that are declared equal differ, or one is missing.

    Declare them with `[[sync]]` in the config, or with a list item that has two backticked `path#Heading` values in a
    `local-overrides.md` at the store's root or under `skills/*/references/`. Blank lines and trailing space are
    ignored. An override in any other form is a notice, since it was not checked.
    """
    project = store.project
    for group in project.config.sync:
        files = [paths.join("", name.partition("#")[0]) for name in group]
        owner = next((project.store_of[file] for file in files if file in project.store_of), project.stores[0])
        for other in group[1:] if owner is store else ():
            if problem := _problem(project, "", group[0], other):
                yield Fault(*_declaration(store, other), problem, f"{group[0]} {other}")
    if next(other for other in project.stores if other.root == store.root) is store:
        for path in override_files(store):
            yield from _overrides(store, path)


def override_files(store: Store) -> list[str]:
    found = (path for path in store.tree.by_basename.get(OVERRIDES, ()) if paths.is_within(path, store.root))
    return sorted(path for path in found if _OVERRIDES_FOLDER.fullmatch(paths.parent(paths.below(path, store.root))))


def _declaration(store: Store, name: str) -> tuple[str, Span | None]:
    source = store.project.config.source
    document = store.project.document(source)
    if document is None:
        return store.anchor, None
    start = document.text.find(name, max(document.text.find("sync"), 0))
    return source, Span(start, start + len(name)) if start >= 0 else None


def _overrides(store: Store, path: str) -> Iterator[Fault]:
    document = store.project.document(path)
    if document is None:
        yield Fault(path, None, "the overrides cannot be read, and were not checked", severity=NOTICE)
        return
    lines = [*(item.text_span for item in items(document)), *(row.span for t in tables(document) for row in t.rows)]
    lines += [paragraph.span for paragraph in paragraphs(document) if paragraph.item < 0]
    for span in lines:
        values = [document[code].strip("` ") for code in starting_in(code_spans(document), span)]
        names = [
            value for value in values if has_extension(file := value.partition("#")[0]) and not is_placeholder(file)
        ]
        if len(names) == 2 and all(_is_readable_or_missing(store, name) for name in names):
            if problem := _problem(store.project, store.root, *names):
                yield Fault(path, span, problem, " ".join(names))
        elif names or starting_in(mentions(document), span) or _is_a_lone_item(document, span):
            message = f"the override {quote(document[span], 60)} was not understood, and so not checked"
            yield Fault(path, span, message, normalised(document[span]), severity=NOTICE, help=_SYNTAX)


def _is_a_lone_item(document: Document, span: Span) -> bool:
    item = enclosing(outer_items(document), span.start)
    return item is not None and item.text_span == span and item.end == span.end > span.start


def _is_readable_or_missing(store: Store, name: str) -> bool:
    file = name.partition("#")[0]
    place = UNKNOWN if file.startswith(("/", "~")) else store.tree.locate(paths.join(store.root, file))
    return place.is_missing or store.project.document(place.path) is not None


def _problem(project: Project, base: str, first: str, second: str) -> str | None:
    sides = []
    for name in (first, second):
        file, _, title = name.partition("#")
        place = project.tree.locate(paths.join(base, file)) if not file.startswith(("/", "~")) else None
        if place and place.is_missing:
            return f"{quote(file)} does not exist, so {quote(first)} and {quote(second)} cannot agree"
        if place is None or (document := project.document(place.path)) is None:
            return None
        heading = next((found for found in headings(document) if loose_title(found.text) == loose_title(title)), None)
        if title and heading is None:
            return f"{quote(file)} has no heading {quote(title)}, so {quote(first)} and {quote(second)} cannot agree"
        text = document[section(document, heading)] if title and heading else document.text
        sides.append([(line.rstrip(), document) for line in text.split("\n") if line.strip()])
    for ours, theirs in zip_longest(*sides):
        if not (ours and theirs) or ours[0] != theirs[0]:
            line, document = theirs or ours
            return (
                f"{quote(first)} and {quote(second)} differ, first at "
                f"{quote(redact(line, secret_values(document)), 60)}"
            )
    return None
