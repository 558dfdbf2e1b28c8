"""Finding the stores of a tree, and giving each file to one of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from memlint.model.layout import Layout
from memlint.model.loading.terms import Client
from memlint.model.store import Project, Store
from memlint.parse.document import is_markdown
from memlint.systems import FOR_LOOSE_FILES, FOR_THE_CONFIG, SYSTEMS, agent_clients, home_system
from memlint.tree import paths


class Discovery:
    """For one project. It loads only the systems that a file there wakes, or that the user names."""

    def __init__(self, awake: list[Layout] | None = None) -> None:
        self._awake = awake
        self._owned: set[str] = set()

    @classmethod
    def for_files_of(cls, project: Project) -> "Discovery":
        """For another project with the same file names, which wake the same systems."""
        assert isinstance(project.finder, cls)
        return cls(project.finder._layouts(project))

    def _layouts(self, project: Project) -> list[Layout]:
        if self._awake is None:
            listing = project.listing
            names = (*listing.files, *(f"{folder}/" for folder in listing.folders))
            present = listing.context + f"\n{listing.context}".join(names)
            self._awake = [system.layout for system in SYSTEMS.values() if system.wakes_for(present)]
        return self._awake

    def may_be_memory(self, path: str) -> bool:
        return any(system.wakes_for(f"/{path}") for system in SYSTEMS.values())

    def clients(self, project: Project) -> Sequence[Client]:
        if not project.root.is_home:
            return agent_clients()
        return [replace(client, kinds=(client.home_index,) if client.home_index else ()) for client in agent_clients()]

    def stores(self, project: Project) -> list[Store]:
        by_root = self._by_root(project)
        stores = [store for same_root in by_root.values() for store in same_root]
        self._share_out(project, by_root)
        for store in stores:
            for path in store.members_outside():
                self._give(store, path, paths.relative(path, store.root))
        for layout in self._layouts(project):
            if gathered := list(layout.gather(project)):
                stores.append(layout.store(project, ""))
                for path in gathered:
                    self._give(stores[-1], path, path)
        kept = [store for store in (*stores, *self._loose(project)) if store.members or store.counts_when_empty]
        if not kept and project.config.sync:
            return [FOR_THE_CONFIG.layout.store(project, "")]
        return sorted(kept, key=lambda store: (store.root, store.layout))

    def _by_root(self, project: Project) -> dict[str, list[Store]]:
        """A store that the user declares is the only one in its folder."""
        declared = _declared_stores(project)
        found = [store for layout in self._layouts(project) for store in layout.find(project)]
        by_root: dict[str, list[Store]] = {}
        for store in (*declared, *found):
            if not any(other in declared or other.layout == store.layout for other in by_root.get(store.root, ())):
                by_root.setdefault(store.root, []).append(store)
        return by_root

    def _share_out(self, project: Project, by_root: dict[str, list[Store]]) -> None:
        """Each file goes to the innermost store that claims it, by its own name before that of a symlink to it."""
        files = project.listing.files
        for folder, names in project.listing.by_folder:
            around = [store for above in paths.ancestors(f"{folder}/x".lstrip("/")) for store in by_root.get(above, ())]
            for name in names if around else ():
                for store in around:
                    if store.claims(inside := paths.below(name, store.root)):
                        self._give(store, files[name], inside)
                        break

    def _loose(self, project: Project) -> Iterable[Store]:
        """Stores for the Markdown files that the user names, and that no store has."""
        loose: dict[str, Store] = {}
        for named in filter(is_markdown, project.root.named):
            if (path := project.tree.look_up(named).path) in project.tree.files:
                folder, layout = paths.parent(path), SYSTEMS[project.request.layout or FOR_LOOSE_FILES.name].layout
                self._give(loose.setdefault(folder, layout.store(project, folder)), path, paths.basename(path))
        return loose.values()

    def _give(self, store: Store, path: str, name: str) -> None:
        if path not in self._owned and not store.project.is_excluded(path):
            self._owned.add(path)
            store.members[path] = name


def _declared_stores(project: Project) -> list[Store]:
    """The stores that `--layout` and the config name."""
    wanted = [(folder, SYSTEMS[name].layout) for folder, name in project.config.stores]
    if project.root.is_home:
        wanted = [("", SYSTEMS[home_system().LAYOUT_NAME].layout)]
    for named in project.root.named if project.request.layout and not project.root.is_home else ():
        layout, is_file = SYSTEMS[project.request.layout or ""].layout, named in project.tree.files
        if not (is_file and layout.takes_single_files):
            wanted.insert(0, (paths.parent(named) if is_file else named, layout))
    return [layout.store(project, layout.folder_for(project, folder)) for folder, layout in wanted]
