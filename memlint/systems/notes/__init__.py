"""A folder of Markdown with no rules of its own."""

from memlint.model.layout import Layout
from memlint.model.store import Store


class NotesStore(Store):
    layout = "notes"


LAYOUT = Layout(
    NotesStore,
    lambda project: [NotesStore(project, folder) for folder in project.listing.folders_called("memory-bank")],
    lambda folder, steps: folder if folder.name == "memory-bank" else None,
    takes_single_files=True,
)
