"""Where the cron jobs of a workspace are kept, and which of them are its own."""

import os
from functools import cached_property

from memlint.errors import UnreadableError
from memlint.parse.data.json_data import relaxed_json
from memlint.parse.data.nodes import Node
from memlint.parse.library import parse
from memlint.systems.openclaw.cron_database import is_database, jobs_as_json
from memlint.systems.openclaw.jobs import JOBS, STATE, Job, read_jobs
from memlint.systems.openclaw.workspace import Workspace
from memlint.tree import paths
from memlint.tree.base import read_file


class Schedule:
    def __init__(self, store: Workspace) -> None:
        self.store = store
        named = store.project.request.options.get("cron")
        self._named_file: str | None = named and os.path.abspath(named)

    @cached_property
    def files(self) -> list[str]:
        """The jobs, and their state if it has a file of its own."""
        if location := self._named_file:
            return self._named_files(location)
        files = self.store.project.listing.files
        above = [self.store.root, paths.parent(self.store.root)]
        for folder in (paths.join(base, name) for base in above for name in ("cron", ".openclaw/cron")):
            if f"{folder}/{JOBS}" in files:
                return [files[path] for name in (JOBS, STATE) if (path := f"{folder}/{name}") in files]
        return []

    def _named_files(self, location: str) -> list[str]:
        found = []
        for file in filter(os.path.isfile, dict.fromkeys((location, os.path.join(os.path.dirname(location), STATE)))):
            path = paths.of_location(os.path.realpath(file), os.path.realpath(self.store.tree.root))
            try:
                loaded = parse(JOBS, jobs_as_json(file) if is_database(file) else read_file(file))
            except UnreadableError as error:
                loaded = error
            self.store.project.documents.add(path, loaded)
            found.append(path)
        return found

    @property
    def is_readable(self) -> bool:
        return self.data(0) is not None

    @cached_property
    def has_positions(self) -> bool:
        location = self._named_file
        return not (location and is_database(location))

    def data(self, number: int) -> Node | None:
        document = self.store.project.document(self.files[number]) if number < len(self.files) else None
        return relaxed_json(document).root if document else None

    @cached_property
    def every_job(self) -> list[Job]:
        if not self.files:
            return []
        return list(read_jobs(self.files[0], self.data(0), self.data(1), has_positions=self.has_positions))

    @cached_property
    def jobs(self) -> list[Job]:
        """This agent's cron jobs. The store that holds the file also gets those of agents with no workspace."""
        store_of = self.store.project.store_of
        return [job for job in self.every_job if (self._workspace_of(job) or store_of.get(job.path)) is self.store]

    def _workspace_of(self, job: Job) -> Workspace | None:
        return next(
            (store for store in self.store.workspaces if store.name in (job.agent, f"workspace-{job.agent}")), None
        )

    def runs_here(self, job: Job) -> bool:
        """False for the job of an agent whose workspace is not in the tree."""
        if job.agent in ("", "main") or self._workspace_of(job) is self.store:
            return True
        return len(self.store.workspaces) == 1 and all(other.agent == job.agent for other in self.jobs)
