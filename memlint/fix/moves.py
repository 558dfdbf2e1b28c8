"""Moving files, so that every reference follows."""

from collections.abc import Iterator

from memlint.fix.writes import DeclinedError, Write, edited
from memlint.layouts.project import Project
from memlint.layouts.references import name_span, resolve_path, resolved_links, respell_link, respell_path, split_target
from memlint.layouts.store import Page, Role, Store
from memlint.parse.document import Span
from memlint.parse.mentions import mentions
from memlint.parse.quoting import quote
from memlint.rules.edits import relocated_links
from memlint.tree import paths


def move_writes(project: Project, moves: dict[str, str]) -> list[Write]:
    """The copies first, then the references to them, and the removal of the originals last."""
    pages = {page.path: (store, page) for store in project.stores for page in store.bystanders}
    pages |= {page.path: (store, page) for store in project.stores for page in store.markdown}
    copies, references, removals = [], [], []
    for path, (store, page) in pages.items():
        if path not in moves and (page.role is Role.GENERATED or not page.document.is_markdown):
            continue
        before = page.document.content
        edits = dict(_following(store, page, moves))
        after = edited(page.document, edits.items()) if edits else before
        if path in moves:
            there = project.document(moves[path])
            if there is None:
                copies.append(Write(moves[path], None, after, mode_from=path))
            elif there.content != after:
                raise DeclinedError(f"{quote(moves[path])} exists already")
            removals.append(Write(path, before, None))
        elif after != before:
            references.append(Write(path, before, after))
    return [*copies, *references, *removals]


def _following(store: Store, page: Page, moves: dict[str, str]) -> Iterator[tuple[Span, str]]:
    """A later edit of a span replaces an earlier one."""
    folder = paths.parent(moves.get(page.path, page.path))
    if page.path in moves:
        yield from relocated_links(store, page, Span(0, len(page.document.text)), folder, leaves_file=False)
    for link, place in resolved_links(store, page):
        name, _ = split_target(link)
        new = moves.get(place.path) if name and place.is_found else None
        if new and not (link.kind == "wiki" and _still_names(name, place.path, new)):
            yield name_span(page, link), respell_link(store, page, link, new, folder)
    for mention in mentions(page.document):
        place = resolve_path(store, page, mention.path)
        if place.is_found and place.path in moves and not _still_names(mention.path, place.path, moves[place.path]):
            yield mention.span, respell_path(store, page, mention.path, place.path, moves[place.path])


def _still_names(written: str, old: str, new: str) -> bool:
    return "/" not in written and paths.basename(old) == paths.basename(new)
