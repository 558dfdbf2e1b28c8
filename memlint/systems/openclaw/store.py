"""An OpenClaw workspace with its cron jobs, and with all that refers to its files."""

from collections.abc import Iterable

from memlint.model.store import Project
from memlint.systems.openclaw.graph import Graph
from memlint.systems.openclaw.readers import Readers
from memlint.systems.openclaw.references import WorkspaceReferences
from memlint.systems.openclaw.schedule import Schedule
from memlint.systems.openclaw.surroundings import OtherFiles
from memlint.systems.openclaw.workspace import Workspace
from memlint.tree import paths


class OpenClawReferences(WorkspaceReferences):
    store: "OpenClawStore"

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


class OpenClawStore(Workspace):
    references_type = OpenClawReferences
    surroundings: OtherFiles

    def __init__(self, project: Project, root: str) -> None:
        super().__init__(project, root)
        self.cron = Schedule(self)
        self.surroundings = OtherFiles(self, self.cron)
        self.graph, self.readers = Graph(self, self.cron), Readers(self, self.cron)

    def covers(self, path: str) -> bool:
        return paths.is_within(path, self.root) or path in self.cron.files

    def members_outside(self) -> Iterable[str]:
        return self.cron.files
