"""Nemp Memory."""

import os
from pathlib import PurePath

from memlint.model.layout import Layout
from memlint.model.store import Project, Store
from memlint.systems.nemp import entries, files, report
from memlint.systems.nemp.store import FOLDER, MEMORIES, NempStore
from memlint.tree import paths


def find(project: Project) -> list[Store]:
    return [NempStore(project, folder) for folder in project.listing.folders_called(FOLDER)]


def folder_for(project: Project, folder: str) -> str:
    is_the_store = project.listing.folder_name(folder) == FOLDER or project.listing.has(folder, MEMORIES)
    return folder if is_the_store else paths.join(folder, FOLDER)


def root_at(folder: PurePath, steps: tuple[str, ...]) -> PurePath | None:
    """The folder around `.nemp/`, which has its `CLAUDE.md`. The global store is its own root."""
    if folder.name != FOLDER:
        return None
    return folder if str(folder.parent) == os.path.expanduser("~") else folder.parent


LAYOUT = Layout(NempStore, find, root_at, "Nemp", (files, entries), report.report, folder_for)
