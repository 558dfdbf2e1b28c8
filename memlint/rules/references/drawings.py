"""Directory trees that no longer show the tree."""

from collections.abc import Iterator, Sequence
from functools import singledispatch

from memlint.model.changes import HOUSEKEEPING, Fix
from memlint.model.drawn import drawn_places
from memlint.model.pages import Page
from memlint.model.rule import CLOCK, HISTORY, LISTING, NOTICE, TARGETS, WARNING, Fault, Step, advice, example, rule
from memlint.model.store import Store
from memlint.parse.claims.absence import is_sketch, remark_says_absent
from memlint.parse.claims.mentions import has_extension, may_be_made_up
from memlint.parse.claims.tense import Tense, tense
from memlint.parse.dates import parse_date
from memlint.parse.drawings import Drawing, Entry, drawings
from memlint.parse.quoting import quote
from memlint.rules.references.paths import as_a_record
from memlint.tree import paths

_DRAWING = "```text\nsrc/\n├── clay.py\n├── glaze.py\n└── {}\n```\n"


@singledispatch
def redraw(store: Store, page: Page, drawing: Drawing, missing: Sequence[Entry]) -> Fix | None:
    return None


@rule(
    "stale-tree",
    WARNING,
    fixes=(HOUSEKEEPING,),
    step=Step.REDRAW,
    reads=LISTING | TARGETS | HISTORY | CLOCK,
    hooks=(redraw,),
)
@advice("Remove the entry from the drawing, or correct it.")
@example(
    bad={"CLAUDE.md": _DRAWING.format("oven.py"), **dict.fromkeys(("src/clay.py", "src/glaze.py", "src/kiln.py"), "")},
    good={"CLAUDE.md": _DRAWING.format("kiln.py")},
)
def stale_tree(store: Store) -> Iterator[Fault]:
    """A directory tree drawn in a code block has an entry that does not exist.

    Only a drawing of which most exists is judged, since any other is a sketch, and in a file named as a plan or a
    template only entries that once existed. The same goes for a name with a date, which is usually a sample. A missing
    folder is one finding, whatever it holds, and a notice if it may just be empty.
    """
    for page in store.live:
        for drawing in drawings(page.document):
            missing = _missing_entries(store, page, drawing)
            when = tense(page.name, page.document, drawing.entries[0].name) if missing else Tense.ABSENT
            if when is Tense.ABSENT:
                continue
            gone = [entry for entry, (_, is_doubtful) in missing.items() if not is_doubtful]
            fix = redraw(store, page, drawing, gone) if gone and when is Tense.PRESENT else None
            for entry, (path, is_doubtful) in missing.items():
                message = f"the tree shows {quote(path)}, which does not exist"
                fault = Fault(
                    page.path, entry.name, message, entry.path, missing=store.codebase.history.spelling(path) or ""
                )
                fault = fault._replace(severity=NOTICE) if is_doubtful else fault._replace(fix=fix)
                yield fault if when is Tense.PRESENT else as_a_record(fault)


def _missing_entries(store: Store, page: Page, drawing: Drawing) -> dict[Entry, tuple[str, bool]]:
    """The missing entries, each with its path and whether it may be an empty folder, which git does not keep."""
    document = page.document
    top, places = drawn_places(store, page, drawing)
    if not places:
        return {}
    holders = {entry.holder for entry in drawing.entries}
    missing: dict[Entry, tuple[str, bool]] = {}
    for entry, place in places.items():
        name = document[entry.name]
        is_inside_missing = missing and paths.is_within(entry.path, next(reversed(missing)).path)
        if not place.is_missing or set(name) & set(" ,([") or is_inside_missing or store.references.is_transient(name):
            continue
        has_history = store.codebase.history.spelling(place.path) is not None
        is_a_sample = may_be_made_up(name) or parse_date(name) or is_sketch(page.name) or store.gives_examples(page)
        is_a_claim = has_history or ((has_extension(name) or name.endswith("/")) and not is_a_sample)
        if is_a_claim and not remark_says_absent(document.text[entry.name.end : entry.line.end]):
            may_be_empty = not has_history and name.endswith("/") and entry.path not in holders
            missing[entry] = paths.join(top, entry.path), may_be_empty
    return missing
