"""Cog."""

from collections.abc import Iterable
from pathlib import PurePath

from memlint.model.layout import Layout, holds
from memlint.model.store import Project
from memlint.systems.cog import accountability, annotations, bridge, domains, entities, glacier, hot, indexes, report
from memlint.systems.cog.store import DOMAINS, HOT, CogStore
from memlint.tree import paths


def find(project: Project) -> Iterable[CogStore]:
    listing = project.listing
    folders = {*listing.folders_with(DOMAINS), *listing.folders_with(HOT)}
    return [CogStore(project, folder) for folder in folders if listing.folder_name(folder) == "memory"]


def folder_for(project: Project, folder: str) -> str:
    has = project.listing.has
    return (
        paths.join(folder, "memory")
        if has(folder, "memory") and not (has(folder, DOMAINS) or has(folder, HOT))
        else folder
    )


def root_at(folder: PurePath, steps: tuple[str, ...]) -> PurePath | None:
    return folder if folder.name == "memory" and holds(folder, DOMAINS, HOT) else None


_MODULES = (glacier, hot, accountability, entities, annotations, indexes, bridge, domains)
LAYOUT = Layout(CogStore, find, root_at, "Cog", _MODULES, report.report, folder_for)
