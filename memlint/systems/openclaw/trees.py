"""The directory tree that an OpenClaw `MEMORY.md` draws."""

from collections.abc import Iterator, Sequence

from memlint.claims.kinds.trees import redraw
from memlint.model.changes import HOUSEKEEPING, Fix, Insert, Relocate
from memlint.model.drawn import drawn_places
from memlint.model.pages import Page
from memlint.model.rule import NOTICE, Fault, Step, advice, rule
from memlint.model.store import Store
from memlint.parse.document import Span, apply_edits
from memlint.parse.drawings import Drawing, Entry, drawings
from memlint.parse.quoting import count, quote_all
from memlint.systems.openclaw.pruning import archive_spot
from memlint.systems.openclaw.store import OpenClawStore
from memlint.systems.openclaw.workspace import MEMORY
from memlint.tree import paths

_NOT_LAST = {"└": "├", "`": "|", "\\": "+"}


@redraw.register
def _redraw(store: OpenClawStore, page: Page, drawing: Drawing, missing: Sequence[Entry]) -> Fix | None:
    """In an OpenClaw `MEMORY.md`, the fix leaves out the missing entries, and the old drawing goes to the archive."""
    if page.name != MEMORY:
        return None
    document = page.document
    gone = {entry.path for entry in missing}
    dropped = [entry for entry in drawing.entries if not gone.isdisjoint((entry.path, *paths.ancestors(entry.path)))]
    kept = sorted(set(drawing.entries) - set(dropped))
    edits = [(document.whole_lines(entry.line), "") for entry in dropped]
    thinned = {entry.holder for entry in dropped}
    for entry in {entry.holder: entry for entry in kept}.values():
        if document.text[entry.branch.start] != "├" or entry.holder not in thinned:
            continue
        edits.append((Span(entry.branch.start, entry.branch.start + 1), "└"))
        column = entry.branch.start - entry.line.start
        below = (
            other.line.start + column
            for other in kept
            if other.line > entry.line and paths.is_within(other.path, entry.path)
        )
        edits += [(Span(at, at + 1), " ") for at in below if document.text[at] == "│"]
    block = document.whole_lines(drawing.block)
    spot = archive_spot(store, page, block)
    change = Relocate(page.path, block, spot, leaves=apply_edits(document[block], edits, block.start))
    reason = f"redraw the tree without {count(len(dropped), 'missing entry', 'missing entries')}"
    return Fix(HOUSEKEEPING, reason, (change,), spot.path)


@rule("openclaw-tree", NOTICE, fixes=(HOUSEKEEPING,), step=Step.REDRAW, is_chore=True)
@advice("Run `memlint fix --housekeeping`.")
def draw_new_files(store: OpenClawStore) -> Iterator[Fault]:
    """The tree in `MEMORY.md` lacks what this run has created."""
    page, new_files = store.page(MEMORY), store.tree.new_files
    for drawing in drawings(page.document) if page and new_files else ():
        assert page
        top, places = drawn_places(store, page, drawing)
        shown = {path for place in places.values() for path in (place.path, *paths.ancestors(place.path))}
        siblings: dict[str, list[Entry]] = {}
        for entry in places:
            siblings.setdefault(paths.join(top, entry.holder), []).append(entry)
        # Of a new file in a folder that is not drawn, the folder is added. One drawn without its files stays so.
        steps = {step for path in new_files for step in (path, *paths.ancestors(path))}
        added = sorted(step for step in steps - shown if paths.parent(step) in siblings and _is_new(store, step))
        if added:
            lines = (_line(page, siblings[paths.parent(path)], path, is_file=path in new_files) for path in added)
            reason = f"add {quote_all(map(paths.basename, added))} to the tree"
            yield Fault(
                page.path, drawing.block, "the tree lacks new files", fix=Fix(HOUSEKEEPING, reason, tuple(lines))
            )


def _is_new(store: Store, path: str) -> bool:
    tree = store.tree
    return all(file in tree.new_files for file in tree.files if paths.is_within(file, path))


def _line(page: Page, siblings: list[Entry], path: str, *, is_file: bool) -> Insert:
    """Insert an entry's line in the order of names, but never last, so that no other line has to change."""
    name, text = paths.basename(path) + ("" if is_file else "/"), page.document.text
    below = next((entry for entry in siblings if page.document[entry.name] > name), siblings[-1])
    corner = text[below.branch.start]
    branch = _NOT_LAST.get(corner, corner) + text[below.branch.start + 1 : below.branch.end]
    return Insert(page.path, below.line.start, f"{text[below.line.start : below.branch.start]}{branch} {name}\n")
