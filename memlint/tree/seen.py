"""A record of everything that a run asked of a tree. A change to anything else cannot alter the run's result."""

from collections.abc import Hashable
from datetime import date

from memlint.tree import paths

EVERYONE = None
"""The reader of what is worked out once for all stores."""
NO_RULE = ""
"""The reader of files that are only loaded ahead."""


class Seen:
    def __init__(self) -> None:
        self.reader: Hashable = EVERYONE
        """Who is asking at the moment."""
        self.readers: dict[str, set[Hashable]] = {}
        """For each file whose content was asked for, who asked."""
        self.missing: set[str] = set()
        """The paths that were looked up in vain."""
        self.names: set[str] = set()
        """The file names that were searched for in every folder."""
        self.listed: dict[str, set[str]] = {}
        """The folders whose entries were asked for, with those entries."""
        self.walked: set[str] = set()
        """The folders of which every file was asked for, at any depth."""
        self.day: date | None = None
        """Today, if anyone asked for it."""

    def note_read(self, path: str) -> None:
        self.readers.setdefault(path, set()).add(self.reader)


class NameIndex(dict[str, list[str]]):
    """Paths by their last name. It notes which names are asked for."""

    def __init__(self, index: dict[str, list[str]], seen: Seen) -> None:
        super().__init__(index)
        self._seen = seen

    def get(self, name: str, default: object = None) -> list[str]:
        self._seen.names.add(paths.folded(name))
        return super().get(name, default)  # type: ignore[arg-type]
