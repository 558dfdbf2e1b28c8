"""Serena's memories: Markdown in `.serena/memories/`, which an agent opens by name."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from memlint.model.layout import Layout
from memlint.model.pages import Page
from memlint.model.references import References
from memlint.model.store import Project, Store
from memlint.parse.markdown import Link
from memlint.parse.memory_links import MEMORY_LINK, memory_links
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place

GUIDE = "memory_maintenance.md"
"""Serena writes it into each project. Its references are samples."""


class SerenaReferences(References):
    def more_links(self, page: Page) -> Sequence[Link]:
        return () if page.name == GUIDE else memory_links(page.document)

    def _resolve_link(self, page: Page, link: Link) -> Place:
        """A memory's name is its path in the store. Those under `global/` are in the user's home."""
        if link.kind != MEMORY_LINK:
            return super()._resolve_link(page, link)
        if link.target.startswith("global/"):
            return UNKNOWN
        return self.store.tree.locate(paths.join(self.store.root, f"{link.target.removesuffix('.md')}.md"))

    def own_spelling(self, link: Link, path: str) -> str | None:
        if link.kind != MEMORY_LINK:
            return None
        name = paths.relative(path, self.store.root)
        return name if link.target.endswith(".md") else name.removesuffix(".md")


class SerenaStore(Store):
    layout = "serena"
    references_type = SerenaReferences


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
