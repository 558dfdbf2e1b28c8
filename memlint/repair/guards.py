"""Where a fix may write."""

from collections.abc import Collection

from memlint.errors import DeclinedError
from memlint.model.changes import SAFE, DropCopy
from memlint.model.store import Project, Store
from memlint.parse.quoting import quote
from memlint.parse.residue import conflicts
from memlint.parse.secrets import spells_any
from memlint.repair.access import Access
from memlint.repair.batch import Job
from memlint.repair.conservation import check_claim
from memlint.systems import SYSTEMS
from memlint.tree import paths
from memlint.tree.base import Presence


class Guards:
    """For one state of the tree."""

    def __init__(self, project: Project, access: Access, reserved: Collection[str]) -> None:
        """`reserved` are the files of an interrupted job that this run leaves alone."""
        self._project = project
        self._access = access
        self._reserved = reserved
        self._obstacles: dict[str, str] = {}

    def check(self, job: Job) -> None:
        """All that can be told about a job without applying it."""
        if job.fix.doubts:
            raise DeclinedError(job.fix.doubts[0].cause)
        if job.moves and (unseen := self._project.tree.outside_cone.intersection(job.finding.store.unreadable)):
            raise DeclinedError(f"{quote(min(unseen))} is not in this clone, and may refer to it")
        for path in sorted({*job.receivers, *(move.destination for move in job.moves)}):
            self._check_destination(job.finding.store, path)
        for path in sorted(job.touched):
            self.check_writable(path)
        self._check_readers(job)
        for change in job.fix.changes:
            check_claim(job.finding.store, change)

    def _check_readers(self, job: Job) -> None:
        """Refuse to show text to more people than can read it now, or to take it out of git."""
        updates_export = job.fix.kind is SAFE and bool(SYSTEMS[job.finding.store.layout].section)
        for source, destination in sorted(job.flows | job.quotations):
            is_new = destination not in self._project.tree.files
            self._access.check_privacy(source, destination, is_new=is_new, is_exported=updates_export)
        copies = {(change.path, change.original) for change in job.fix.changes if isinstance(change, DropCopy)}
        for source, destination in sorted(job.flows | copies):
            self._access.check_stays_in_git(source, destination)

    def _check_destination(self, store: Store, path: str) -> None:
        """Refuse a destination outside the store. Its name comes from memory text, and cannot be trusted."""
        tree = self._project.tree
        place = tree.locate(path)
        if path not in tree.files and spells_any(path, self._project.documents.known_secrets()):
            raise DeclinedError("the new file's name would hold a secret")
        if place.presence is Presence.UNKNOWN:
            raise DeclinedError(f"{quote(path)} is ignored by git or outside the root")
        is_in_store = path in store.members or paths.is_within(path, store.root) or store.covers(path)
        if place.path != path or not is_in_store:
            raise DeclinedError(f"{quote(path)} leads to {quote(place.path)}")
        if path in tree.folders or any(folder in tree.files for folder in paths.ancestors(path)):
            raise DeclinedError(f"the name {quote(path)} is taken")

    def can_write(self, path: str) -> bool:
        if path not in self._obstacles:
            self._obstacles[path] = self._obstacle(path)
        return not self._obstacles[path]

    def check_writable(self, path: str) -> None:
        if not self.can_write(path):
            raise DeclinedError(f"{quote(path)} {self._obstacles[path]}")

    def _obstacle(self, path: str) -> str:
        document = self._project.document(path)
        if document and conflicts(document):
            return "has conflict markers"
        if path in self._project.tree.outside_cone:
            return "is not checked out"
        if self._project.is_excluded(path):
            return "is excluded"
        if path in self._reserved:
            return "belongs to an interrupted job, which a plain `memlint fix` finishes"
        if self._access.is_read_only(path):
            return "is read-only"
        return "is open for writing in another program" if self._access.is_held_open(path) else ""
