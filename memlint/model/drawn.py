"""Which files a drawn directory tree shows."""

from memlint.model.pages import Page
from memlint.model.store import Store
from memlint.parse.claims.mentions import may_be_made_up
from memlint.parse.drawings import Drawing, Entry
from memlint.tree import paths
from memlint.tree.base import Place, Presence


def drawn_places(store: Store, page: Page, drawing: Drawing) -> tuple[str, dict[Entry, Place]]:
    """The folder at the top, and where each entry leads. A drawing of which little exists is a sketch, and has none."""
    tree = store.codebase.tree
    entries = [entry for entry in drawing.entries if entry.path and not may_be_made_up(entry.path)]

    def hits(top: str) -> int:
        return sum(tree.look_up(paths.join(top, entry.path)).is_found for entry in entries)

    top = max(_possible_tops(store, page, drawing.top), key=hits)
    places = {entry: tree.locate(paths.join(top, entry.path)) for entry in entries}
    judged = sum(place.presence is not Presence.UNKNOWN for place in places.values())
    found = sum(place.is_found for place in places.values())
    return top, places if found >= 2 and 2 * found > judged else {}


def _possible_tops(store: Store, page: Page, top: str) -> list[str]:
    """The name above a drawing may be a folder here, or what its author calls the checkout."""
    bases = list(dict.fromkeys((paths.parent(page.path), store.root, "")))
    name = paths.join("", top.lstrip("/"))
    named = [paths.join(base, name) for base in bases] + paths.with_tail(store.codebase.tree.by_basename, name)[:20]
    mapped = store.references.map_absolute(f"{top.rstrip('/')}/")
    return [*([] if mapped is None else [mapped]), *named, *bases]
