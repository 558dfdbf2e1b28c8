"""Finding the stores of a tree, and giving each file to one of them."""

from typing import TYPE_CHECKING

from memlint.layouts.claude import ClaudeStore
from memlint.layouts.cog import CogStore
from memlint.layouts.instructions import InstructionsStore, home_of
from memlint.layouts.nemp import NempStore
from memlint.layouts.notes import NotesStore
from memlint.layouts.openclaw import OpenClawStore
from memlint.layouts.store import Store
from memlint.layouts.vault import VaultStore
from memlint.parse.document import is_markdown
from memlint.parse.markdown import Link
from memlint.parse.mentions import has_extension, import_candidates, is_placeholder
from memlint.tree import paths
from memlint.tree.base import Place

if TYPE_CHECKING:
    from memlint.layouts.project import Project

# Of two stores in one folder, the earlier layout has first pick of the files.
LAYOUTS: dict[str, type[Store]] = {
    kind.layout: kind
    for kind in (NempStore, CogStore, ClaudeStore, OpenClawStore, VaultStore, NotesStore, InstructionsStore)
}


def find_stores(project: "Project") -> list[Store]:
    listing, tree = project.listing, project.tree
    declared = _declared_stores(project)
    found = [store for kind in LAYOUTS.values() for store in kind.find(project, listing)]
    instructions = InstructionsStore(project, "")
    by_root: dict[str, list[Store]] = {}
    for store in (*declared, *found):
        if not any(other in declared or other.layout == store.layout for other in by_root.get(store.root, ())):
            by_root.setdefault(store.root, []).append(store)
    owners: dict[str, Store] = {}

    def give(store: Store, path: str, name: str) -> None:
        if path not in owners and not project.is_excluded(path):
            owners[path] = store
            store.members[path] = name

    # A file's own name has first say, before the names of symlinks to it.
    names = sorted(listing.files, key=lambda name: (listing.files[name] != name, name))
    for name in names:
        around = (store for folder in paths.ancestors(name) for store in by_root.get(folder, ()))
        if owner := next((store for store in around if store.claims(paths.below(name, store.root))), None):
            give(owner, listing.files[name], paths.below(name, owner.root))
    stores = [store for same_root in by_root.values() for store in same_root]
    for store in stores:
        for path in store.members_outside(listing):
            give(store, path, paths.relative(path, store.root))
    for name in names:
        if (home := home_of(listing, name)) is not None and listing.may_start(home) and is_markdown(name):
            give(instructions, listing.files[name], listing.files[name])
    for path in project.imports:
        give(instructions, path, path)
    loose: dict[str, Store] = {}
    for named in project.setting.named:
        place = tree.look_up(named)
        if place.path in tree.files and is_markdown(named):
            folder, kind = paths.parent(place.path), LAYOUTS[project.setting.layout or "notes"]
            give(loose.setdefault(folder, kind(project, folder)), place.path, paths.basename(place.path))
    kept = [store for store in (*stores, instructions, *loose.values()) if store.members or store.counts_when_empty]
    if not kept and project.config.sync:
        return [instructions]  # Some store has to carry the findings of `[[sync]]`.
    return sorted(kept, key=lambda store: (store.root, store.layout))


def _declared_stores(project: "Project") -> list[Store]:
    """From `--layout` and the config."""
    setting, tree = project.setting, project.tree
    wanted = list(project.config.stores)
    if setting.layout:
        is_a_folder_of_equals = setting.layout in ("notes", "instructions")
        for named in setting.named:
            if named not in tree.files or not is_a_folder_of_equals:
                wanted.insert(0, (paths.parent(named) if named in tree.files else named, setting.layout))
    return [LAYOUTS[layout].at(project, project.listing, folder) for folder, layout in wanted]


def read_imports(project: "Project") -> dict[str, list[tuple[Link, Place]]]:
    tree = project.tree
    imports: dict[str, list[tuple[Link, Place]]] = {}
    waiting = list(project.import_roots)
    while waiting:
        path = waiting.pop()
        if path in imports:
            continue
        imports[path] = []
        document = project.document(path)
        for link in import_candidates(document) if document else ():
            name = link.target.partition("#")[0]
            if not name or name.startswith(("/", "~")):
                continue
            place = tree.locate(paths.join(paths.parent(path), name))
            is_file = place.is_found and place.path in tree.files
            if is_file or ((name.startswith(("./", "../")) or has_extension(name)) and not is_placeholder(name)):
                imports[path].append((link, place))
            if is_file and is_markdown(place.path):
                waiting.append(place.path)
    return imports
