"""Serena's memories: Markdown in `.serena/memories/`, which an agent opens by name."""

import os
from pathlib import PurePath

from memlint.model.layout import Layout
from memlint.model.project import Project
from memlint.model.store import Store


class SerenaStore(Store):
    layout = "serena"


def find(project: Project) -> list[Store]:
    listing = project.listing
    folders = listing.folders_called("memories")
    return [
        SerenaStore(project, folder)
        for folder in folders
        if f"{listing.context}{folder}".rstrip("/").endswith("/.serena/memories")
    ]


def root_at(folder: PurePath, steps: tuple[str, ...]) -> PurePath | None:
    """The project beside `.serena/`. The one in the user's home is for every project."""
    if steps[:1] != (".serena",):
        return None
    return folder / ".serena" if str(folder) == os.path.expanduser("~") else folder


LAYOUT = Layout(SerenaStore, find, root_at)
