"""Which files a drawn directory tree shows."""

from collections.abc import Callable

from memlint.model.pages import Page
from memlint.model.store import Store
from memlint.parse.drawings import Drawing, Entry
from memlint.parse.plain_paths import may_be_made_up
from memlint.tree import paths
from memlint.tree.base import Place, Presence, Snapshot

MAX_TOPS = 20


def drawn_places(
    store: Store, page: Page, drawing: Drawing, tree: Snapshot | None = None
) -> tuple[str, dict[Entry, Place]]:
    """The folder at the top, and where each entry leads. A drawing of which little exists is a sketch, and has none."""
    present = store.codebase.tree
    asked = tree or present
    entries = [entry for entry in drawing.entries if entry.path and not may_be_made_up(entry.path)]

    def hits(top: str) -> int:
        return sum(asked.look_up(paths.join(top, entry.path)).is_found for entry in entries)

    top = max(possible_tops(store, page, drawing, asked.ending_in), key=hits)
    locate = present.locate if asked is present else asked.look_up
    places = {entry: locate(paths.join(top, entry.path)) for entry in entries}
    judged = sum(place.presence is not Presence.UNKNOWN for place in places.values())
    found = sum(place.is_found for place in places.values())
    return top, places if found >= 2 and 2 * found > judged else {}


def possible_tops(store: Store, page: Page, drawing: Drawing, ending_in: Callable[[str], list[str]]) -> list[str]:
    """The name above a drawing may be a folder here, or what its author calls the checkout."""
    bases = store.references.bases(page)
    name = paths.join("", drawing.top.lstrip("/"))
    named = [paths.join(base, name) for base in bases] + sorted(ending_in(name))[:MAX_TOPS]
    mapped = store.references.map_absolute(f"{drawing.top.rstrip('/')}/")
    return list(dict.fromkeys([*([] if mapped is None else [mapped]), *named, *bases]))
