"""The one place that writes to a user's files.

Each write is atomic, and the whole list is noted in a journal first. So after a crash the next run finishes the same
job, instead of deciding afresh about a half-changed store. The journal of a finished run is kept, to undo it.
"""

import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import platformdirs

from memlint.errors import MemlintError
from memlint.parse.quoting import quote, quote_all
from memlint.repair.journal import Journal
from memlint.repair.writes import Write, net_changes
from memlint.tree import paths
from memlint.tree.git import Git

PRIVATE = 0o600
LAST_RUN, UNDOING = "last-run.json", "undoing.json"


class Record(NamedTuple):
    """A journal on the disk."""

    file: Path
    journal: Journal
    done: int | None
    """How many of its writes are made. None if someone has changed one of its files since."""

    @property
    def made(self) -> list[Write]:
        return self.journal.writes[: self.done]

    @property
    def left(self) -> list[Write]:
        return [] if self.done is None else self.journal.writes[self.done :]


class Writer:
    def __init__(self, root: str, git: Git | None) -> None:
        self._root = Path(root).resolve()
        name = hashlib.sha256(os.fsencode(self._root)).hexdigest()[:16]
        self._state = Path(git.git_dir, "memlint") if git else platformdirs.user_state_path("memlint") / name

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self._state.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(self._state / "lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise MemlintError(f"another `memlint fix` is running in {self._root}") from None
        try:
            yield
        finally:
            lock.release()

    def _read(self, file: Path) -> Record | None:
        journal = Journal.load(file.read_bytes(), str(file)) if file.exists() else None
        return journal and Record(file, journal, journal.progress(self._content))

    def interrupted(self) -> list[Record]:
        """There are several if a run that left one job alone was interrupted too."""
        return list(filter(None, map(self._read, sorted(self._state.glob("journal*.json")))))

    def commit(self, writes: Sequence[Write], run: int, request: object, taken_up: Sequence[Record] = ()) -> None:
        """`writes` begins with what the jobs that are `taken_up` had left."""
        for write in {write.path: write for write in reversed(writes)}.values():
            self._check_unchanged(write)
        resumed = [record for record in taken_up if record.done is not None]
        journal = self._journal([*(write for record in resumed for write in record.made), *writes], resumed)
        names = (self._state / f"journal{f'-{number}' if number else ''}.json" for number in count())
        file = taken_up[0].file if taken_up else next(name for name in names if not name.exists())
        with _explained("the next `memlint fix` finishes the job") as at:
            if journal.writes:
                _replace(file, journal._replace(run=run, request=request).dump(), PRIVATE)
            for record in taken_up[bool(journal.writes) :]:
                record.file.unlink()
            for write in writes:
                at(write.path)
                self._check_unchanged(write)
                self._perform(write)
            if journal.writes:
                (self._state / UNDOING).unlink(missing_ok=True)
                file.replace(self._state / LAST_RUN)

    def _journal(self, writes: list[Write], resumed: Sequence[Record]) -> Journal:
        touched = {write.path for write in writes}
        statuses = {path: (self._root / path).stat() for path in touched if (self._root / path).exists()}
        originals = {path: (stat.S_IMODE(status.st_mode), status.st_mtime_ns) for path, status in statuses.items()}
        new_folders = {folder for folder in paths.folders_of(touched) if not (self._root / folder).exists()}
        for record in resumed:
            originals |= record.journal.originals
            new_folders.update(record.journal.new_folders)
        return Journal(writes, originals=originals, new_folders=tuple(sorted(new_folders)))

    def last_run(self) -> Record | None:
        """The newest that changed something, finished or not."""
        records = [*filter(None, (self._read(self._state / name) for name in (UNDOING, LAST_RUN))), *self.interrupted()]
        # A journal without a time is from a release that kept no finished run, and so is the newest.
        return max(
            (r for r in records if r.done != 0 or r.file.name in (LAST_RUN, UNDOING)), key=_started, default=None
        )

    def last_run_time(self) -> int:
        """0 if there is none to take back. It reads none of the root's files."""
        file = self._state / LAST_RUN
        journal = Journal.load(file.read_bytes(), file.name) if file.exists() else None
        return journal.run if journal else 0

    def check_undoable(self, record: Record) -> None:
        if record.done is None or (record.file.name == LAST_RUN and record.left):
            last = {write.path: write.after for write in record.journal.writes}
            known = {(w.path, content) for w in record.journal.writes for content in (w.before, w.after)}
            changed = [path for path in sorted(last) if self._content(path) != last[path]]
            if record.file.name != LAST_RUN:
                changed = [path for path in changed if (path, self._content(path)) not in known] or changed
            raise MemlintError(f"nothing was undone, because {quote_all(changed)} changed after the last fix")

    def undo(self, record: Record) -> list[Write]:
        """Takes the writes back, last first, so that no text is ever in neither of two files."""
        originals = record.journal.originals
        with _explained("`memlint fix --undo` finishes the job") as at:
            file = record.file.replace(self._state / UNDOING)
            for path, before, after, _, _ in reversed(record.made):
                at(path)
                write = Write(path, after, before, mode=originals[path][0] if path in originals else PRIVATE)
                self._check_unchanged(write)
                self._perform(write)
            for path, (_, modified) in originals.items():  # Outside git, ages come from these.
                with suppress(FileNotFoundError):
                    os.utime(self._root / path, ns=(modified, modified))
            for folder in sorted(record.journal.new_folders, reverse=True):
                with suppress(OSError):  # It holds something else by now.
                    (self._root / folder).rmdir()
            file.unlink()
        return net_changes(record.made)

    def _content(self, path: str) -> bytes | None:
        location = self._root / path
        if not os.path.lexists(location):
            return None
        is_plain = location.is_file() and location.resolve() == location
        return location.read_bytes() if is_plain else b"\0"  # No text file has this content.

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
        mode = write.mode if write.before is None and write.mode else status and stat.S_IMODE(status.st_mode)
        _replace(location, write.after, mode, status and (status.st_uid, status.st_gid))


def _started(record: Record) -> float:
    return record.journal.run or float("inf")


@contextmanager
def _explained(remedy: str) -> Iterator[Callable[[str], None]]:
    """Turns a failed write into a message. The caller announces each file to the function that this yields."""
    written: list[str] = []
    try:
        yield written.append
    except OSError as error:
        name = quote(written[-1]) if written else "its journal"
        raise MemlintError(f"cannot write {name}: {error.strerror}; nothing is lost, and {remedy}") from error


def _replace(location: Path, content: bytes, mode: int | None, owner: tuple[int, int] | None = None) -> None:
    """The temporary name is fixed, so the run that repeats a write also clears what a crash left of it."""
    temporary = location.with_name(".memlint-partial")
    try:
        temporary.unlink(missing_ok=True)
        # Private from the start, or someone could open it before it has its mode.
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, PRIVATE if mode else 0o666)) as file:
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
