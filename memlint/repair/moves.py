"""Moving files, so that links and live paths follow."""

from collections.abc import Callable, Iterator

from memlint.errors import DeclinedError
from memlint.model.changes import Rewrite
from memlint.model.drawn import drawn_places
from memlint.model.pages import Page, Role
from memlint.model.references import split_target
from memlint.model.spelling import name_span, respell_link, respell_path
from memlint.model.store import Project, Store
from memlint.parse.document import Span
from memlint.parse.drawings import drawings
from memlint.parse.plain_paths import mentions
from memlint.parse.quoting import quote
from memlint.parse.shell import shell_paths
from memlint.repair.edits import readable
from memlint.repair.relocation import is_a_record, placed_links, retargets
from memlint.repair.writes import Write, edited
from memlint.tree import paths


def following(project: Project, moves: dict[str, str], can_write: Callable[[str], bool]) -> list[tuple[Store, Rewrite]]:
    """The new spelling of each reference to a moved file, and of each relative one in it."""
    pages = {page.path: (store, page) for store in project.stores for page in store.surroundings.bystanders}
    pages |= {page.path: (store, page) for store in project.stores for page in store.markdown}
    pages |= {page.path: (store, page) for store in project.stores for page in store.surroundings.data_files}
    data_files = {page.path for store in project.stores for page in store.surroundings.data_files}
    found = []
    for path, (store, page) in pages.items():
        if path in moves or path in data_files or (page.document.is_markdown and page.role is not Role.GENERATED):
            spellings = dict(_references(store, page, moves))
            # A drawing is no reason to keep a file where it is.
            if page.role is Role.LIVE and path in store.members and drawings(page.document) and can_write(path):
                spellings |= _drawn(store, page, moves)
            found += [(store, Rewrite(path, span, text)) for span, text in spellings.items()]
    return found


def move_writes(project: Project, moves: dict[str, str], rewrites: list[Rewrite]) -> list[Write]:
    """The copies first, then the references to them, and the removal of the originals last."""
    edits: dict[str, list[tuple[Span, str]]] = {path: [] for path in moves}
    for path, span, text in rewrites:
        edits.setdefault(path, []).append((span, text))
    copies, references, removals = [], [], []
    for path, own in edits.items():
        document = readable(project, path)
        before, after = document.content, edited(document, own)
        if path in moves:
            if moves[path] not in project.tree.files:
                copies.append(Write(moves[path], None, after))
            elif readable(project, moves[path]).content != after:  # Equal, as an interrupted move leaves it
                raise DeclinedError(f"{quote(moves[path])} exists already")
            removals.append(Write(path, before, None))
        elif after != before:
            references.append(Write(path, before, after))
    return [*copies, *references, *removals]


def _references(store: Store, page: Page, moves: dict[str, str]) -> Iterator[tuple[Span, str]]:
    """A later spelling of a span replaces an earlier one."""
    whole, folder = Span(0, len(page.document.text)), paths.parent(moves.get(page.path, page.path))
    if page.path in moves:
        yield from (rewrite[1:] for rewrite in retargets(store, page, whole, folder, leaves_file=False))
    for link, place in placed_links(store, page, whole):
        name, _ = split_target(link)
        new = moves.get(place.path) if name and place.is_found else None
        if new and not (link.kind == "wiki" and _still_names(name, place.path, new)):
            yield name_span(page, link), respell_link(store, page, link, new, folder)
    landed = page._replace(path=moves.get(page.path, page.path))
    for mention in (*mentions(page.document), *shell_paths(page.document)):
        if is_a_record(page, mention.start):
            continue
        place = store.references.resolve_path(page, mention.path)
        if place.is_found and place.path in moves and not _still_names(mention.path, place.path, moves[place.path]):
            yield mention.span, respell_path(store, landed, mention.path, place.path, moves[place.path])


def _still_names(written: str, old: str, new: str) -> bool:
    return "/" not in written and paths.basename(old) == paths.basename(new)


def _drawn(store: Store, page: Page, moves: dict[str, str]) -> Iterator[tuple[Span, str]]:
    """An entry keeps its line and its remark, and names the file from the folder that it hangs in."""
    for drawing in drawings(page.document):
        top, places = drawn_places(store, page, drawing)
        for entry, place in places.items():
            if place.is_found and place.path in moves:
                yield entry.name, paths.relative(moves[place.path], paths.join(top, entry.holder))
