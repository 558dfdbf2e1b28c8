"""An Obsidian vault in the manner of Memento OS."""

from collections.abc import Iterable
from pathlib import PurePath

from memlint.model.layout import Layout, holds
from memlint.model.store import Project
from memlint.systems.vault import artifacts, inbox, notes, report
from memlint.systems.vault.store import CONTEXT, INBOX, PROJECTS, VaultStore
from memlint.systems.vault.syntax import artifact_tables
from memlint.tree import paths


def find(project: Project) -> Iterable[VaultStore]:
    listing = project.listing
    contexts = sorted(listing.folders_with(CONTEXT))
    with_context = {paths.parent(folder) for folder in contexts}
    roots = [
        paths.parent(folder)
        for folder in listing.folders_called(PROJECTS)
        if folder and (folder in with_context or listing.has(paths.parent(folder), INBOX))
    ]
    yield from (VaultStore(project, root) for root in roots)
    for folder in contexts:
        if not any(paths.is_within(folder, root) for root in roots):
            document = project.document(listing.files[paths.join(folder, CONTEXT)])
            if document and artifact_tables(document):
                lone = VaultStore(project, folder)
                lone.shares_folder_with_code = not folder and listing.tree.git is not None
                roots += [] if lone.shares_folder_with_code else [folder]
                yield lone


def root_at(folder: PurePath, steps: tuple[str, ...]) -> PurePath | None:
    is_part = steps[:1] in ((), (PROJECTS,)) or holds(folder, INBOX, ".obsidian")
    return folder if is_part and holds(folder, f"{PROJECTS}/*/{CONTEXT}") else None


LAYOUT = Layout(VaultStore, find, root_at, "Vault", (artifacts, inbox, notes), report.report)
