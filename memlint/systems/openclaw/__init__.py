"""An OpenClaw workspace."""

import os
from collections.abc import Iterable
from pathlib import PurePath

from memlint.model.layout import Layout, holds
from memlint.model.store import Project
from memlint.systems.openclaw import copies, cron, notes, pruning, remarks, report, tiers, trees
from memlint.systems.openclaw.store import OpenClawStore
from memlint.systems.openclaw.workspace import MEMORY
from memlint.tree import paths
from memlint.tree.base import Tree


def find(project: Project) -> Iterable[OpenClawStore]:
    return [
        OpenClawStore(project, folder)
        for folder in sorted(project.listing.folders_with("SOUL.md"))
        if any(project.listing.has(folder, name) for name in ("AGENTS.md", MEMORY, "memory"))
    ]


def root_at(folder: PurePath, steps: tuple[str, ...]) -> PurePath | None:
    return folder if steps[:1] in ((), ("memory",), ("projects",)) and holds(folder, "SOUL.md") else None


def jobs_beside(tree: Tree, checkout: str) -> dict[str, str]:
    """The workspace is often a repository, and the folder around it is not."""
    beside = paths.join(paths.parent(checkout), "cron/jobs.json")
    is_there = tree.look_up(beside).path == beside and beside in tree.files
    return {"cron": os.path.join(tree.root, beside)} if is_there else {}


_MODULES = (cron, notes, tiers, trees, copies, pruning, remarks)
LAYOUT = Layout(OpenClawStore, find, root_at, "OpenClaw", _MODULES, report.report, options_inside=jobs_beside)
