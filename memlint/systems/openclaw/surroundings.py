"""The files of a workspace that are not memory."""

from functools import cached_property

from memlint.model.pages import Page, Role
from memlint.model.store import Surroundings
from memlint.parse.document import Document
from memlint.systems.openclaw.schedule import Schedule
from memlint.systems.openclaw.workspace import Workspace
from memlint.tree import paths

MAX_CURATED_BYTES = 50_000


class OtherFiles(Surroundings):
    def __init__(self, store: Workspace, schedule: Schedule) -> None:
        self.store, self._schedule = store, schedule

    @cached_property
    def bystanders(self) -> list[Page]:  # type: ignore[override]
        """The workspace's other Markdown and JSON, that of sub-agents included."""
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
        own = [page for page in self.store.pages.values() if page.path not in self._schedule.files]
        return [page for page in (*own, *self._unclaimed(".json")) if page.role is Role.LIVE and _is_curated(page)]

    @cached_property
    def indexes(self) -> list[Page]:  # type: ignore[override]
        """Any live Markdown may lead to other files, by a link or in a table."""
        return [page for page in self._unclaimed(".md") if page.role is Role.LIVE]

    @cached_property
    def unjudged(self) -> list[str]:
        """The paths of the Markdown and JSON, outside archives and software, whose references no rule has judged."""
        judged = {page.path for page in (*self.indexes, *self.data_files)}
        return [
            path for path, name in self._own.items() if path not in judged and self.store.role(name) is not Role.ARCHIVE
        ]

    @cached_property
    def _own(self) -> dict[str, str]:
        """The bystanders that belong to no store, and lie in no sub-agent's workspace."""
        store = self.store
        inner = [
            other.root
            for other in store.workspaces
            if other.root != store.root and paths.is_within(other.root, store.root)
        ]
        return {
            path: name
            for path, name in self._bystander_names.items()
            if path not in store.project.store_of and not any(paths.is_within(path, root) for root in inner)
        }

    def _unclaimed(self, ending: str) -> list[Page]:
        """What lies in a hidden folder is a tool's."""
        return self._read_bystanders(
            [path for path, name in self._own.items() if path.lower().endswith(ending) and "/." not in f"/{name}"]
        )


def _is_curated(page: Page) -> bool:
    """Larger JSON is a program's output, and tells what was there when the program ran."""
    return not page.document.is_markdown and len(page.document.content) <= MAX_CURATED_BYTES
