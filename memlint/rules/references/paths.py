"""Plain paths that name nothing."""

from collections.abc import Iterator
from functools import singledispatch

from memlint.model.changes import SAFE
from memlint.model.pages import Page
from memlint.model.references import tail_of
from memlint.model.rule import HISTORY, LISTING, NOTICE, WARNING, Fault, Related, advice, example, rule
from memlint.model.spelling import respell_path
from memlint.model.store import Store
from memlint.model.writing import safe_edit
from memlint.parse.claims.absence import is_sketch, may_be_a_sample, says_absent
from memlint.parse.claims.mentions import Mention, has_extension, may_be_made_up, mentions
from memlint.parse.document import Span
from memlint.parse.markdown import links, starting_in, tables, unmarked
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Presence

_CODE = "def fire():\n    return 'cone six'\n"
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".css": (".scss",)}
_SENTENCE_GOES_ON = regex(r"[*_`]*,? [^\W\d_]+ ")


def _former_paths(store: Store, page: Page, mention: Mention) -> list[str]:
    """What the mention named while it still resolved."""
    history, written = store.codebase.history, mention.path
    if "*" in written:
        return []
    is_file = has_extension(written)
    if not (is_file or mention.is_code or written.endswith("/")):
        return []
    for path in store.references.candidate_paths(page, written):
        if known := history.spelling(store.codebase.tree.look_up(path).path):
            return [known]
    tail = tail_of(written)
    if is_file and "/" in tail and not written.startswith(("/", "~")):
        return paths.with_tail(history.by_basename, tail)
    return []


@singledispatch
def describes_codebase(store: Store, page: Page, offset: int) -> bool:
    """False where paths are copied from elsewhere, or speak of another repository."""
    return not store.is_generated_at(page, offset)


def _is_claimed(store: Store, page: Page, mention: Mention) -> bool:
    """Whether the text presents the path as part of this tree today."""
    return describes_codebase(store, page, mention.start) and not says_absent(page.document, mention.span)


@rule("stale-path", WARNING, fixes=(SAFE,), replaces=("dead-index-entry",), reads=LISTING | HISTORY, drawn_as="dead")
@advice("Name the file's present path, or say that it was removed.")
@example(
    earlier={"src/oven.py": _CODE},
    bad={"CLAUDE.md": "Firing starts in `src/oven.py`.\n", "src/oven.py": None, "src/kiln.py": _CODE},
    good={"CLAUDE.md": "Firing starts in `src/kiln.py`.\n"},
)
def stale_path(store: Store) -> Iterator[Fault]:
    """A note names a path that the repository had and no longer has.

    A path resolves from the root, from the file's folder or its store, as the tail of a deeper path, or through a
    symlinked folder, once `:12` or `::name` is stripped. The rule is silent where the sentence, its heading or the line
    that leads into its list says that the path was removed, renamed or is only planned. So it is in an entry or a
    section that starts with a date, which records that day, and for paths that git ignores. In a store's data files, a
    JSON string that is a path counts too. The fix follows a git rename.
    """
    tree = store.codebase.tree
    for page in (*store.live, *store.surroundings.data_files):
        for mention in store.references.missing_paths(page):
            former = _former_paths(store, page, mention)
            if former and not any(map(tree.is_ignored, former)) and _is_claimed(store, page, mention):
                yield _stale_path(store, page, mention, former)


def _stale_path(store: Store, page: Page, mention: Mention, former: list[str]) -> Fault:
    history = store.codebase.history
    commits = {history.removing_commit(path) for path in former}
    homes = {history.new_home(path) for path in former}
    commit = commits.pop() if len(commits) == 1 else ""
    new = homes.pop() if len(homes) == 1 else None
    when = f" in {commit[:7]}" if commit else ""
    subject = mention.path.rstrip("/")
    if new is None:
        return Fault(page.path, mention.span, f"{quote(mention.path)} was removed{when}", subject)
    text = respell_path(store, page, mention.path, former[0], new)
    is_one_word = " " not in text or mention.is_code
    fix = safe_edit(page, mention.span, text, f"follow the rename to {quote(text)}") if is_one_word else None
    related = (Related(new, None, "its new path"),) if new in store.codebase.tree.files else ()
    return Fault(
        page.path, mention.span, f"{quote(mention.path)} moved to {quote(new)}{when}", subject, fix, related=related
    )


@rule("unknown-path", NOTICE, reads=LISTING | HISTORY)
@advice("Correct the path, or say that the file is planned or in another repository.")
@example(
    bad={"CLAUDE.md": "Firing starts in `src/kilm.py`.\n", "src/kiln.py": _CODE},
    good={"CLAUDE.md": "Firing starts in `src/kiln.py`.\n"},
)
def unknown_path(store: Store) -> Iterator[Fault]:
    """A note names a file that never existed, in a folder that does.

    Only a path with a file extension counts. Routes, packages, branches, globs and placeholders are not paths. Plans,
    templates, and lists of outputs or naming samples are not judged.
    """
    for page in (*store.live, *(page for page in store.surroundings.data_files if page.path in store.members)):
        for mention in store.references.missing_paths(page):
            *folders, _ = mention.path.split("/")
            if not (folders and has_extension(mention.path)) or any(map(has_extension, folders)):
                continue
            if any(mark in mention.path for mark in " []") or not _starts_in_the_tree(store, page, mention.path):
                continue
            if may_be_a_sample(page.document, mention.span) or _former_paths(store, page, mention):
                continue
            if _is_missing_for_good(store, page, mention):
                place = store.references.resolve_path(page, mention.path)
                hint = f"; the file is spelled {quote(place.path)}" if place.presence is Presence.OTHER_CASE else ""
                yield Fault(page.path, mention.span, f"{quote(mention.path)} does not exist{hint}", mention.path)


def _starts_in_the_tree(store: Store, page: Page, written: str) -> bool:
    """Whether the path's first folder exists. An absolute path that the store maps says so itself."""
    if written.startswith(("/", "~")):
        return store.references.map_absolute(written) is not None
    first = next((folder for folder in written.split("/")[:-1] if folder.strip(".")), None)
    folders = (
        store.references.candidate_paths(page, written[: written.index(first + "/") + len(first)]) if first else ()
    )
    return any(store.codebase.tree.look_up(folder).is_found for folder in folders)


def _is_missing_for_good(store: Store, page: Page, mention: Mention) -> bool:
    """Whether a missing path is not made up, ignored, built from a source of its name, or said to be absent."""
    tree = store.codebase.tree
    candidates = store.references.candidate_paths(page, mention.path)
    plausible = [path for path in candidates if paths.parent(path) in tree.folders] or candidates[-1:]
    stem, dot, suffix = mention.path.rpartition(".")
    sources = (stem + source for source in _COMPILED_FROM.get(dot + suffix, ()))
    return (
        not (may_be_made_up(mention.path) or is_sketch(page.name) or tree.is_ignored(plausible[-1]))
        and all(store.references.resolve_path(page, source).is_missing for source in sources)
        and _is_claimed(store, page, mention)
    )


_INDEX = "| File | Job |\n|---|---|\n| `kiln.py` | fires |\n| `clay.py` | wedges |\n"


@rule("dead-index-entry", WARNING, replaces=("unknown-path",), reads=LISTING, counts_as="stale-path", drawn_as="dead")
@advice("Correct the row, or remove it.")
@example(
    bad={"CLAUDE.md": _INDEX + "| `glaze.py` | mixes |\n", "kiln.py": _CODE, "clay.py": _CODE},
    good={"CLAUDE.md": _INDEX},
)
def dead_index_entry(store: Store) -> Iterator[Fault]:
    """A table that lists files has a row for one that is missing.

    The column counts as a list of files when most of its other cells, and at least two, are paths that resolve. A
    cell in which a sentence goes on from the path is prose, and lists nothing.
    """
    for page in (*store.live, *store.surroundings.indexes):
        missing = store.references.missing_paths(page)
        for table in tables(page.document) if missing and "|" in page.document.text else ():
            for column in range(len(table.columns)) if starting_in(missing, table.span) else ():
                cells = [cell for row in table.rows if page.document[cell := row.cell(column)]]
                yield from _dead_cells(store, page, cells)


def _dead_cells(store: Store, page: Page, cells: list[Span]) -> Iterator[Fault]:
    document = page.document
    listed = [
        mention
        for cell in cells
        for mention in starting_in(mentions(document), cell)[:1]
        if (text := unmarked(document[cell])).startswith(mention.path)
        and not _SENTENCE_GOES_ON.match(text, len(mention.path))
    ]
    places = [store.references.resolve_path(page, mention.path) for mention in listed]
    linked = sum(
        link.span == cell and "://" not in link.target for cell in cells for link in starting_in(links(document), cell)
    )
    resolved = linked + sum(
        not place.is_missing and not m.path.startswith(("/", "~")) for m, place in zip(listed, places, strict=True)
    )
    if resolved < 2 or 2 * resolved <= len(cells) - 1:
        return
    missing = set(store.references.missing_paths(page))
    for mention in listed:
        is_path = has_extension(mention.path) or mention.path.endswith("/")
        if mention in missing and is_path and _is_missing_for_good(store, page, mention):
            yield Fault(
                page.path,
                mention.span,
                f"the table lists {quote(mention.path)}, which does not exist",
                mention.path.rstrip("/"),
            )
