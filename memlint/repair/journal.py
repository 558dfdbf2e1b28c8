"""The record of a run's writes. It finishes the job after a crash, and undoes it afterwards."""

import base64
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from memlint.errors import MemlintError
from memlint.repair.writes import Write

VERSION = 1


class Journal(NamedTuple):
    writes: list[Write]
    request: Any = None
    """What the run was narrowed to. None if it was not, or if that is not known."""
    run: int = 0
    """When the run started, in nanoseconds. A run over several roots has one journal in each."""
    originals: dict[str, tuple[int, int]] = {}  # noqa: RUF012
    """The mode and the modification time, in nanoseconds, that each file had before the run."""
    new_folders: tuple[str, ...] = ()
    owners: dict[str, tuple[int, int]] = {}  # noqa: RUF012
    """The user and the group that each file had before the run."""

    def dump(self) -> bytes:
        rows = [[write.path, _encode(write.before), _encode(write.after), write.mode_from] for write in self.writes]
        modes = {write.path: write.mode for write in self.writes if write.mode is not None}
        return json.dumps({"version": VERSION, **self._asdict(), "writes": rows, "modes": modes}).encode()

    @classmethod
    def load(cls, content: bytes, name: str) -> "Journal | None":
        """The journal in a file, or None if it is damaged."""
        try:
            found = json.loads(content)
            if found["version"] != VERSION:
                raise MemlintError(f"{name} is from a newer memlint; use that one, or delete the file")
            modes = found.get("modes", {})
            writes = [
                Write(path, _decode(before), _decode(after), mode_from, modes.get(path) if before is None else None)
                for path, before, after, mode_from in found["writes"]
            ]
            return cls(writes, **{key: found[key] for key in cls._fields[1:] if key in found})
        except (ValueError, LookupError, TypeError, AttributeError):
            return None

    def progress(self, content_of: Callable[[str], bytes | None]) -> int | None:
        """How many of the writes are made. None if the files fit no point of the job, because someone changed one."""
        present = {write.path: content_of(write.path) for write in self.writes}
        last = {write.path: write.after for write in self.writes}
        differing = {path for path, content in last.items() if content != present[path]}
        for done in range(len(self.writes), 0, -1):
            if not differing:
                return done
            write = self.writes[done - 1]
            (differing.discard if write.before == present[write.path] else differing.add)(write.path)
        return None if differing else 0


def _encode(content: bytes | None) -> str | None:
    return None if content is None else base64.b64encode(content).decode()


def _decode(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text)
