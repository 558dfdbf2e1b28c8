"""The one answer to "what can this change affect?": what the last run was seen to ask of its tree.

Rules are pure functions of a tree. If a change touches nothing that they asked for, they would ask the same again and
find the same. So no rule has to declare a file, and none can be forgotten.
The hook runs this first, so it imports little.
"""

import os
import zlib

from memlint.parse.code.declarations import can_declare
from memlint.systems import SUFFIXES, may_be_memory
from memlint.tree import paths

TYPE_CHECKING = False  # Importing `typing` would cost the hook a twentieth of its time.
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memlint.model.store import Project

READ, MISSING, NAME, FOLDER, ENTRY, WALK, CODE = "RMNFEWC"
"""What was asked: a file's content, a missing path, a name in any folder, a folder's entries, all the files below a
folder, a name of code."""


class Footprint:
    def __init__(self, marks: "Iterable[str]", day: str) -> None:
        self.marks = set(marks)
        """A checksum for each question, so that no text of a note is stored. A collision only costs a run."""
        self.day = day
        """The one day for which it holds, if a rule asked for the date."""

    @classmethod
    def of(cls, project: "Project") -> "Footprint":
        """That of a project on which all rules have run."""
        seen = project.tree.seen
        asked = {
            READ: seen.readers,
            MISSING: seen.missing,
            NAME: seen.names,
            FOLDER: seen.listed,
            ENTRY: [entry for entries in seen.listed.values() for entry in entries],
            WALK: seen.walked,
            CODE: project.names,
        }
        marks = (_mark(question, text) for question, texts in asked.items() for text in texts)
        return cls(marks, str(seen.day) if seen.day else "")

    def _has(self, question: str, text: str) -> bool:
        return _mark(question, text) in self.marks

    def depends_on_content(self, path: str) -> bool:
        return self._has(READ, path)

    def depends_on_name(self, name: str) -> bool:
        """Whether a note gives a name of code."""
        return self._has(CODE, name)

    def depends_on_absence(self, root: str, path: str) -> bool:
        """Whether a new file can matter.

        The whole listing is searched for memory, settings and manifests. Any other file matters only if someone looked
        for it, or for a folder that it brings along.
        """
        if "/." in f"/{path}" or may_be_memory(f"{root}/{path}") or _is_searched_for(path):
            return True
        if any(self._has(WALK, folder) for folder in paths.ancestors(path)):
            return True
        steps = [step for step in (path, *paths.ancestors(path)) if step]
        return self._has(NAME, paths.basename(path)) or any(
            self._has(MISSING, step) or (self._has(FOLDER, paths.parent(step)) and not self._has(ENTRY, step))
            for step in steps
        )


def _is_searched_for(path: str) -> bool:
    """Whether a file may hold settings or a memory system's data, or is a manifest."""
    if can_declare(path):
        return False
    from memlint.parse.manifests import format_of

    return path.lower().endswith(SUFFIXES) or format_of(path) is not None


def _mark(question: str, text: str) -> str:
    return f"{zlib.crc32(os.fsencode(question + paths.folded(text))):x}"
