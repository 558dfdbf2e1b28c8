"""Directory trees that no longer show the tree."""

from collections.abc import Iterator

from memlint.layouts.openclaw import MEMORY, OpenClawStore
from memlint.layouts.store import Page, Store
from memlint.parse.absence import is_sketch, remark_says_absent, says_absent
from memlint.parse.drawings import Drawing, Entry, drawings
from memlint.parse.mentions import has_extension, may_be_made_up
from memlint.parse.quoting import quote
from memlint.rules.base import HOUSEKEEPING, NOTICE, WARNING, Example, Fault, Step, rule
from memlint.rules.openclaw_edits import redraw
from memlint.tree import paths
from memlint.tree.base import Presence

_DRAWING = "```text\nsrc/\n├── clay.py\n├── glaze.py\n└── {}\n```\n"


@rule(
    "stale-tree",
    WARNING,
    fixes=(HOUSEKEEPING,),
    step=Step.REDRAW,
    needs_history=True,
    help="Remove the entry from the drawing, or correct it.",
    example=Example(
        bad={
            "CLAUDE.md": _DRAWING.format("oven.py"),
            **dict.fromkeys(("src/clay.py", "src/glaze.py", "src/kiln.py"), ""),
        },
        good={"CLAUDE.md": _DRAWING.format("kiln.py")},
    ),
)
def stale_tree(store: Store) -> Iterator[Fault]:
    """A directory tree drawn in a code block has an entry that does not exist.

    Only a drawing of which most exists is judged, since any other is a sketch, and in a file named as a plan or a
    template only entries that once existed. A missing folder is one finding, whatever it holds, and a notice if it may
    just be empty. In an OpenClaw `MEMORY.md` the fix redraws the tree without the missing entries, whose lines go to
    the archive.
    """
    for page in store.live:
        for drawing in drawings(page.document):
            missing = _missing_entries(store, page, drawing)
            can_redraw = missing and isinstance(store, OpenClawStore) and page.name == MEMORY
            fix = redraw(store, page, drawing, list(missing)) if can_redraw else None
            for entry, is_doubtful in missing.items():
                message = f"the tree shows {quote(entry.path)}, which does not exist"
                yield Fault(page.path, entry.name, message, entry.path, fix, NOTICE if is_doubtful else None)


def _missing_entries(store: Store, page: Page, drawing: Drawing) -> dict[Entry, bool]:
    """Each with whether it may be an empty folder, which git does not keep."""
    tree, document = store.project.tree, page.document
    entries = [entry for entry in drawing.entries if entry.path and not may_be_made_up(entry.path)]

    def hits(base: str) -> int:
        return sum(tree.look_up(paths.join(base, entry.path)).is_found for entry in entries)

    base = max(_possible_tops(store, page, drawing.top), key=hits)
    places = {entry: tree.locate(paths.join(base, entry.path)) for entry in entries}
    judged = sum(place.presence is not Presence.UNKNOWN for place in places.values())
    found = sum(place.is_found for place in places.values())
    if found < 2 or 2 * found <= judged or says_absent(document, drawing.entries[0].name):
        return {}
    holders = {entry.holder for entry in drawing.entries}
    missing: dict[Entry, bool] = {}
    for entry, place in places.items():
        name = document[entry.name]
        is_inside_missing = missing and paths.is_within(entry.path, next(reversed(missing)).path)
        if not place.is_missing or set(name) & set(" ,([") or is_inside_missing or store.comes_and_goes(name):
            continue
        has_history = store.project.history.spelling(place.path) is not None
        is_a_claim = has_history or ((has_extension(name) or name.endswith("/")) and not is_sketch(page.name))
        if is_a_claim and not remark_says_absent(document.text[entry.name.end : entry.line.end]):
            missing[entry] = not has_history and name.endswith("/") and entry.path not in holders
    return missing


def _possible_tops(store: Store, page: Page, top: str) -> list[str]:
    """The name above a drawing may be a folder here, or what its author calls the checkout."""
    bases = list(dict.fromkeys((paths.parent(page.path), store.root, "")))
    name = paths.join("", top.lstrip("/"))
    named = [paths.join(base, name) for base in bases] + paths.with_tail(store.project.tree.by_basename, name)[:20]
    mapped = store.map_absolute(f"{top.rstrip('/')}/")
    return [*([] if mapped is None else [mapped]), *named, *bases]
