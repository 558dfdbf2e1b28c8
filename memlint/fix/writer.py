"""The one place that writes to a user's files.

Each write is atomic, and the whole list is noted in a journal first. So after a crash the next run finishes the same
job, instead of deciding afresh about a half-changed store.
"""

import base64
import hashlib
import json
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from memlint.errors import MemlintError
from memlint.fix.writes import Write
from memlint.parse.quoting import quote
from memlint.tree.git import Git

JOURNAL_VERSION = 1
PRIVATE = 0o600


def is_read_only(root: str, path: str) -> bool:
    """By its mode too, which marks the owner's wish even for a user who may override it."""
    location = Path(root, path)
    folder = next(folder for folder in location.parents if folder.exists())
    return any(
        not (place.stat().st_mode & stat.S_IWUSR and os.access(place, os.W_OK))
        for place in (location, folder)
        if place.exists()
    )


class Writer:
    def __init__(self, root: str, git: Git | None) -> None:
        self._root = Path(root).resolve()
        name = hashlib.sha256(os.fsencode(self._root)).hexdigest()[:16]
        self._state = Path(git.git_dir, "memlint") if git else platformdirs.user_state_path("memlint") / name
        self._journal = self._state / "journal.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self._state.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._state / "lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise MemlintError(f"another `memlint fix` is running in {self._root}") from None
        try:
            yield
        finally:
            lock.release()

    def unfinished(self) -> list[Write]:
        """What an interrupted run still had to write. Nothing, if someone has changed one of its files since."""
        try:
            journal = json.loads(self._journal.read_bytes())
            rows = journal["writes"] if journal["version"] == JOURNAL_VERSION else []
            writes = [
                Write(path, _decode(before), _decode(after), mode_from) for path, before, after, mode_from in rows
            ]
        except (OSError, ValueError, LookupError, TypeError):
            return []
        on_disk = {write.path: self._content(write.path) for write in writes}
        expected = {write.path: write.before for write in reversed(writes)}
        for done, write in enumerate(writes):
            if expected == on_disk:
                return writes[done:]
            expected[write.path] = write.after
        return []

    def commit(self, writes: Sequence[Write]) -> None:
        for write in {write.path: write for write in reversed(writes)}.values():
            self._check_unchanged(write)
        name = "its journal"
        try:
            if writes:
                rows = [[write.path, _encode(write.before), _encode(write.after), write.mode_from] for write in writes]
                _replace(self._journal, json.dumps({"version": JOURNAL_VERSION, "writes": rows}).encode(), PRIVATE)
            for write in writes:
                name = quote(write.path)
                self._check_unchanged(write)
                self._perform(write)
            self._journal.unlink(missing_ok=True)
        except OSError as error:
            cause = f"cannot write {name}: {error.strerror}"
            raise MemlintError(f"{cause}; nothing is lost, and the next `memlint fix` finishes the job") from error

    def _content(self, path: str) -> bytes | None:
        location = self._root / path
        if not os.path.lexists(location):
            return None
        return location.read_bytes() if location.is_file() else b"\0"  # No text file has this content.

    def _check_unchanged(self, write: Write) -> None:
        location = self._root / write.path
        if location.resolve() != location or self._content(write.path) != write.before:
            raise MemlintError(
                f"{quote(write.path)} changed during the run and was left alone; run `memlint fix` again"
            )

    def _perform(self, write: Write) -> None:
        location = self._root / write.path
        if write.after is None:
            location.unlink()
            return
        location.parent.mkdir(parents=True, exist_ok=True)
        model = self._root / (write.mode_from or write.path)
        status = model.stat() if model.exists() else None
        _replace(
            location, write.after, status and stat.S_IMODE(status.st_mode), status and (status.st_uid, status.st_gid)
        )


def _replace(location: Path, content: bytes, mode: int | None, owner: tuple[int, int] | None = None) -> None:
    """The temporary name is fixed, so the run that repeats a write also clears what a crash left of it."""
    temporary = location.with_name(".memlint-partial")
    try:
        temporary.unlink(missing_ok=True)
        with open(temporary, "xb") as file:
            if owner and hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(temporary, *owner)
            if mode is not None:
                temporary.chmod(mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, location)
    finally:
        temporary.unlink(missing_ok=True)
    # Otherwise a power cut could keep the removal of a source and forget its new home.
    with suppress(OSError):
        folder = os.open(location.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _encode(content: bytes | None) -> str | None:
    return None if content is None else base64.b64encode(content).decode()


def _decode(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text)
