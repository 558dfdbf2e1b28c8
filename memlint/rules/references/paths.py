"""Plain paths that name nothing."""

from collections.abc import Iterator
from functools import singledispatch

from memlint.model.changes import SAFE
from memlint.model.pages import Page
from memlint.model.references import tail_of
from memlint.model.rule import HISTORY, LISTING, NOTICE, TARGETS, WARNING, Fault, Related, advice, example, rule
from memlint.model.spelling import respell_path
from memlint.model.store import Store
from memlint.model.writing import safe_edit
from memlint.parse.claims.absence import is_sketch, may_be_a_sample
from memlint.parse.claims.mentions import Mention, has_extension, may_be_made_up, mentions
from memlint.parse.claims.shell import shell_paths
from memlint.parse.claims.tense import Tense, tense
from memlint.parse.document import Span
from memlint.parse.markdown import code_spans, enclosing, links, starting_in, tables, unmarked
from memlint.parse.quoting import count, quote
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Presence
from memlint.tree.blame import Passage

CONTEXT = 12
"""Characters on each side of a name. An edit further away does not make the name newly written."""
_CODE = "def fire():\n    return 'cone six'\n"
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".css": (".scss",)}
_MADE_AT_RUN_TIME = regex(
    r"(?:^|/)\.?(?:caches?|data|logs?|te?mp|out(?:puts?)?|build|dist|uploads|results)/?$|-memory/"
)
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


def tense_at(store: Store, page: Page, span: Span) -> Tense:
    """Whether the text presents a name as part of this tree today."""
    return tense(page.name, page.document, span) if describes_codebase(store, page, span.start) else Tense.ABSENT


@rule(
    "stale-path",
    WARNING,
    fixes=(SAFE,),
    replaces=("dead-index-entry",),
    reads=LISTING | TARGETS | HISTORY,
    drawn_as="dead",
)
@advice("Name the file's present path, or say that it was removed.")
@example(
    earlier={"src/oven.py": _CODE},
    bad={"CLAUDE.md": "Firing starts in `src/oven.py`.\n", "src/oven.py": None, "src/kiln.py": _CODE},
    good={"CLAUDE.md": "Firing starts in `src/kiln.py`.\n"},
)
def stale_path(store: Store) -> Iterator[Fault]:
    """A note names a path that the repository had and no longer has.

    A path resolves from the root, from the file's folder or its store, as the tail of a deeper path, or through a
    symlinked folder, once `:12` or `::name` is stripped. Paths that the commands of a shell block read count too, and
    in a store's data files so does a JSON string that is a path. Paths that git ignores are not judged. A file named
    without its folder is a notice, if one of that name existed when the line was written and none does now. So is a
    folder such as `logs/` that may be made at run time. A whole check gives the records of the past in one file one
    notice. The fix follows a git rename: it writes the new path, or its tail if the note had a tail and the new one is
    unique.
    """
    tree, history = store.codebase.tree, store.codebase.history
    bare = []
    for page in (*store.live, *store.surroundings.data_files):
        in_records = []
        in_shell = store.references.missing_among(page, shell_paths(page.document))
        for mention in (*store.references.missing_paths(page), *in_shell):
            former = _former_paths(store, page, mention)
            is_bare = not former and "/" not in mention.path
            former = history.by_basename.get(mention.path, []) if is_bare else former
            if not former or (not is_bare and any(map(tree.is_ignored, former))):
                continue
            when = tense_at(store, page, mention.span)
            if is_bare and when in (Tense.PRESENT, Tense.DATED):
                bare.append((page, mention, former))
            elif not is_bare and when is Tense.RECORD and not store.project.request.compares:
                in_records.append((mention, former))
            elif not is_bare and when is not Tense.ABSENT:
                yield _stale_path(store, page, mention, former, when)
        if in_records:
            fault = _stale_path(store, page, *in_records[0], Tense.RECORD)
            others = len({mention.path for mention, _ in in_records}) - 1
            more = f", and this file's records name {count(others, 'more such path')}" if others else ""
            yield fault._replace(message=fault.message + more)
    yield from _stale_file_names(store, bare)


def _stale_file_names(store: Store, bare: list[tuple[Page, Mention, list[str]]]) -> Iterator[Fault]:
    written = store.codebase.blame.commits([passage_at(page, mention.span) for page, mention, _ in bare])
    told = set()
    for (page, mention, former), commits in zip(bare, written, strict=True):
        existed = [p for p in former if store.codebase.blame.witness({c: store.codebase.had(c, p) for c in commits})]
        existed = existed or (former if commits and store.codebase.blame.is_sampled else [])
        if existed and not any(map(store.codebase.tree.is_ignored, existed)) and (page.path, mention.path) not in told:
            told.add((page.path, mention.path))
            fault = _stale_path(store, page, mention, existed, tense_at(store, page, mention.span))
            yield fault._replace(severity=NOTICE, asks_agent=True)


def passage_at(page: Page, name: Span) -> Passage:
    line = page.document.line_at(name.start)
    around = Span(max(line.start, name.start - CONTEXT), min(line.end, name.end + CONTEXT))
    return Passage(page.path, page.document[line], page.document[around])


def _stale_path(store: Store, page: Page, mention: Mention, former: list[str], when: Tense) -> Fault:
    history = store.codebase.history
    commits = {history.removing_commit(path) for path in former}
    homes = {history.new_home(path) for path in former}
    commit = next(iter(commits)) if len(commits) == 1 else ""
    new = homes.pop() if len(homes) == 1 else None
    what = f"moved to {quote(new)}" if new else "was removed"
    message = f"{quote(mention.path)} {what}{f' in {commit[:7]}' if commit else ''}"
    related = (Related(new, None, "its new path"),) if new and new in store.tree.files else ()
    fault = Fault(page.path, mention.span, message, mention.path.rstrip("/"), related=related, missing=former[0])
    # Whoever removes a file and writes of it in the same commit nearly always tells of the removal.
    is_told_with_it = former[0] in history.removed_files and len(commits) == 1
    if when is not Tense.PRESENT or (
        is_told_with_it and store.codebase.blame.was_written_by(commit, passage_at(page, mention.span))
    ):
        return as_a_record(fault)
    if new is None and _MADE_AT_RUN_TIME.search(mention.path) and former[0] not in history.removed_files:
        return fault._replace(severity=NOTICE)
    text = respell_path(store, page, mention.path, former[0], new) if new else ""
    if text and (
        " " not in text or enclosing(code_spans(page.document), mention.start) or not page.document.is_markdown
    ):
        return fault._replace(fix=safe_edit(page, mention.span, text, f"follow the rename to {quote(text)}"))
    return fault


def as_a_record(fault: Fault) -> Fault:
    """A notice without a fix, since a new name would make the record say what never happened."""
    help = "Leave it if it only tells of the past. If an agent may act on it, bring it up to date."
    return fault._replace(severity=NOTICE, fix=None, help=help)


@rule("unknown-path", NOTICE, reads=LISTING | TARGETS | HISTORY)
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
        not (
            may_be_made_up(mention.path)
            or is_sketch(page.name)
            or store.gives_examples(page)
            or tree.is_ignored(plausible[-1])
        )
        and all(store.references.resolve_path(page, source).is_missing for source in sources)
        and tense_at(store, page, mention.span) is not Tense.ABSENT
    )


_INDEX = "| File | Job |\n|---|---|\n| `kiln.py` | fires |\n| `clay.py` | wedges |\n"


@rule(
    "dead-index-entry",
    WARNING,
    replaces=("unknown-path",),
    reads=LISTING | TARGETS,
    counts_as="stale-path",
    drawn_as="dead",
)
@advice("Correct the row, or remove it.")
@example(
    bad={"CLAUDE.md": _INDEX + "| `glaze.py` | mixes |\n", "kiln.py": _CODE, "clay.py": _CODE},
    good={"CLAUDE.md": _INDEX},
)
def dead_index_entry(store: Store) -> Iterator[Fault]:
    """A table that lists files has a row for one that is missing.

    The column counts as a list of files when most of its other cells, and at least two, are paths that resolve. A cell
    in which a sentence goes on from the path is prose, and lists nothing. A folder or a cache is a notice, since it may
    be empty or made when needed.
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
            message = f"the table lists {quote(mention.path)}, which does not exist"
            fault = Fault(page.path, mention.span, message, mention.path.rstrip("/"))
            if mention.path.endswith("/") or "cache" in mention.path:  # Git keeps no empty folder.
                fault = fault._replace(severity=NOTICE)
            yield fault if tense_at(store, page, mention.span) is Tense.PRESENT else as_a_record(fault)
