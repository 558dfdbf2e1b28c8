"""How references resolve in a workspace, and which files beside the memory have them."""

from functools import cached_property
from typing import TYPE_CHECKING

from memlint.model.pages import Page, Role
from memlint.model.references import References
from memlint.model.store import Surroundings
from memlint.parse.document import Document
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place

if TYPE_CHECKING:
    from memlint.systems.openclaw.store import OpenClawStore

MAX_CURATED_BYTES = 50_000
_WORKSPACE_PATH = regex(r"/\.(?:openclaw|clawdbot|moltbot)(?:-[\w-]+)?/(workspace(?:-[\w-]+)?)/(.*)")
_REPLY_DIRECTIVE = regex(r"reply_to|audio_as_voice$|/?tts\b|[a-z_]+:")


class OpenClawReferences(References):
    store: "OpenClawStore"

    def is_transient(self, written: str) -> bool:
        return paths.basename(written) in ("BOOTSTRAP.md", "heartbeat-state.json")

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        return UNKNOWN if _REPLY_DIRECTIVE.match(name) else super().resolve_wikilink(page, name)

    def map_absolute(self, path: str) -> str | None:
        own = f"{self.store.project.listing.context}{self.store.root}".rstrip("/")
        if path.startswith(f"{own}/"):  # A workspace may be anywhere.
            return None if paths.leaves_root(mapped := paths.join(self.store.root, path[len(own) + 1 :])) else mapped
        found = _WORKSPACE_PATH.search(path)
        if found is None:
            return None
        named = [store for store in self.store.workspaces if store.name == found[1]]
        unnamed = [
            store for store in self.store.workspaces if found[1] == "workspace" and not store.name.startswith(found[1])
        ]
        inside = next((paths.join(store.root, found[2]) for store in (*named, *unnamed)), None)
        return None if inside is None or paths.leaves_root(inside) else inside

    def edges(self) -> dict[str, set[str]]:
        store, graph = self.store, self.store.graph
        data = (
            page for page in store.pages.values() if page.name.startswith("memory/") and not page.document.is_markdown
        )
        found = super().edges() | {page.path: graph.targets(page) for page in data}
        for page in store.surroundings.bystanders:
            if targets := graph.targets(page) & store.members.keys():
                found[page.path] = targets
        for job in store.cron.jobs:
            found.setdefault(job.path, set()).update(graph.job_targets(job))
        return found


class Workspace(Surroundings):
    def __init__(self, store: "OpenClawStore") -> None:
        self.store = store

    @cached_property
    def bystanders(self) -> list[Page]:  # type: ignore[override]
        """The workspace's other Markdown and JSON, which only supplies references."""
        return self._read_bystanders(list(self._bystander_names))

    @cached_property
    def _bystander_names(self) -> dict[str, str]:
        project = self.store.project
        names = {
            path: paths.below(path, self.store.root)
            for path in sorted(project.tree.files)
            if path.lower().endswith((".md", ".json"))
            and paths.is_within(path, self.store.root)
            and path not in self.store.members
        }
        return {
            path: name
            for path, name in names.items()
            if not (self.store.is_software(name) or project.is_excluded(path))
        }

    def _read_bystanders(self, wanted: list[str]) -> list[Page]:
        names, loaded = self._bystander_names, self.store.project.documents.load(wanted).items()
        return [
            Page(path, names[path], self.store.role(names[path]), doc)
            for path, doc in loaded
            if isinstance(doc, Document)
        ]

    @cached_property
    def data_files(self) -> list[Page]:  # type: ignore[override]
        own = [page for page in self.store.pages.values() if page.path not in self.store.cron.files]
        return [page for page in (*own, *self._unclaimed(".json")) if page.role is Role.LIVE and _is_curated(page)]

    @cached_property
    def indexes(self) -> list[Page]:  # type: ignore[override]
        return [page for page in self._unclaimed("readme.md") if page.role is Role.LIVE]

    def _unclaimed(self, ending: str) -> list[Page]:
        """The bystanders that belong to no store and to no tool's hidden folder."""
        found = (path for path in self._bystander_names if path.lower().endswith(ending))
        names = self._bystander_names
        return self._read_bystanders(
            [p for p in found if p not in self.store.project.store_of and "/." not in f"/{names[p]}"]
        )


def _is_curated(page: Page) -> bool:
    """Larger JSON is a program's output, and tells what was there when the program ran."""
    return not page.document.is_markdown and len(page.document.content) <= MAX_CURATED_BYTES
