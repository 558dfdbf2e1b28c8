"""A folder of Markdown with no rules of its own."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from memlint.layouts.listing import Listing
from memlint.layouts.store import Store

if TYPE_CHECKING:
    from memlint.layouts.project import Project


class NotesStore(Store):
    layout = "notes"

    @classmethod
    def find(cls, project: "Project", listing: Listing) -> Iterable[Self]:
        return [cls(project, folder) for folder in listing.folders_called("memory-bank")]
