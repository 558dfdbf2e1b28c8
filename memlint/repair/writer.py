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
from memlint.repair import filesystem
from memlint.repair.filesystem import PRIVATE, Owner
from memlint.repair.journal import Journal
from memlint.repair.swapping import SPARE, ConflictError, Swaps, appended, clear_leftovers, content_of
from memlint.repair.writes import Write, net_changes
from memlint.tree import paths
from memlint.tree.git import Git

LAST_RUN, UNDOING = "last-run.json", "undoing.json"
_AGAIN = "run `memlint fix` again"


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
        self._swaps = Swaps()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out, and clears up after one that was killed."""
        from filelock import FileLock, Timeout

        filesystem.make_folder(self._state, 0o700)
        lock = FileLock(self._state / "lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise MemlintError(f"another `memlint fix` is running in {self._root}") from None
        try:
            for location in (self._state, *self._state.iterdir()):
                filesystem.give(location, filesystem.inherited_owner(location))
            self._clear_leftovers()
            yield
        finally:
            lock.release()

    def _clear_leftovers(self) -> None:
        (self._state / SPARE).unlink(missing_ok=True)
        versions: dict[str, set[bytes]] = {}
        for record in filter(None, (*self.interrupted(), self._read(self._state / UNDOING))):
            for write in record.journal.writes:
                versions.setdefault(write.path, set()).update(v for v in (write.before, write.after) if v is not None)
        for path, known in versions.items():
            if (location := self._root / path).resolve() == location:
                clear_leftovers(location, known)

    def _read(self, file: Path) -> Record | None:
        journal = Journal.load(file.read_bytes(), str(file)) if file.exists() else None
        return journal and Record(file, journal, journal.progress(self._content))

    def interrupted(self) -> list[Record]:
        """There are several if a run that left one job alone was interrupted too."""
        return list(filter(None, map(self._read, sorted(self._state.glob("journal*.json")))))

    def commit(self, writes: Sequence[Write], run: int, request: object, taken_up: Sequence[Record] = ()) -> None:
        """`writes` begins with what the jobs that are `taken_up` had left."""
        for write in {write.path: write for write in reversed(writes)}.values():
            if appended(write.before, self._content(write.path)) is None:
                raise _left_alone(write.path, ConflictError(), _AGAIN)
        resumed = [record for record in taken_up if record.done is not None]
        journal = self._journal([*(write for record in resumed for write in record.made), *writes], resumed)
        names = (self._state / f"journal{f'-{number}' if number else ''}.json" for number in count())
        file = taken_up[0].file if taken_up else next(name for name in names if not name.exists())
        with _explained("the next `memlint fix` finishes the job", _AGAIN) as at:
            if journal.writes:
                _save(file, journal._replace(run=run, request=request))
            for record in taken_up[bool(journal.writes) :]:
                record.file.unlink()
            with Swaps() as self._swaps:
                for write in writes:
                    at(write.path)
                    self._perform(write)
            if journal.writes:
                (self._state / UNDOING).unlink(missing_ok=True)
                file.replace(self._state / LAST_RUN)

    def _journal(self, writes: list[Write], resumed: Sequence[Record]) -> Journal:
        touched = {write.path for write in writes}
        statuses = {path: (self._root / path).stat() for path in touched if (self._root / path).exists()}
        originals = {path: (stat.S_IMODE(status.st_mode), status.st_mtime_ns) for path, status in statuses.items()}
        owners = {path: (status.st_uid, status.st_gid) for path, status in statuses.items()}
        new_folders = {folder for folder in paths.folders_of(touched) if not (self._root / folder).exists()}
        for record in resumed:
            originals |= record.journal.originals
            owners |= record.journal.owners
            new_folders.update(record.journal.new_folders)
        return Journal(writes, originals=originals, new_folders=tuple(sorted(new_folders)), owners=owners)

    def last_run(self) -> Record | None:
        """The newest that changed something, finished or not."""
        records = [*filter(None, (self._read(self._state / name) for name in (UNDOING, LAST_RUN))), *self.interrupted()]
        # A journal without a time is from a release that kept no finished run, and so is the newest.
        return max(
            (r for r in records if r.done != 0 or r.file.name in (LAST_RUN, UNDOING)), key=_started, default=None
        )

    def cancel_unstarted(self) -> None:
        """Forgets the jobs that were interrupted before their first write, so that no later run carries them out."""
        for record in self.interrupted():
            if record.done == 0:
                self._remove_new_folders(record.journal)
                record.file.unlink()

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
        with _explained("`memlint fix --undo` finishes the job", "nothing is lost, but the undo is not complete") as at:
            file = record.file.replace(self._state / UNDOING)
            with Swaps() as self._swaps:
                for made in reversed(record.made):
                    at(made.path)
                    mode = originals[made.path][0] if made.path in originals else PRIVATE
                    owner = record.journal.owners.get(made.path)
                    self._perform(Write(made.path, made.after, made.before, mode=mode, owner=owner))
            first = {write.path: write.before for write in reversed(record.journal.writes)}
            for path, (_, modified) in originals.items():  # Outside git, ages come from these.
                if first[path] is not None and self._content(path) == first[path]:
                    os.utime(self._root / path, ns=(modified, modified))
            self._remove_new_folders(record.journal)
            file.unlink()
        return net_changes(record.made)

    def _remove_new_folders(self, journal: Journal) -> None:
        for folder in sorted(journal.new_folders, reverse=True):
            with suppress(OSError):  # It holds something else by now.
                (self._root / folder).rmdir()

    def _content(self, path: str) -> bytes | None:
        return content_of(self._root / path)

    def _perform(self, write: Write) -> None:
        location = self._root / write.path
        if location.resolve() != location:
            raise ConflictError
        filesystem.make_folder(location.parent)
        model = self._root / (write.mode_from or write.path)
        status = model.stat() if model.exists() else None
        mode = write.mode if write.before is None and write.mode else status and stat.S_IMODE(status.st_mode)
        owner: Owner | None = (status.st_uid, status.st_gid) if status else write.owner
        self._swaps.replace(location, write.before, write.after, mode, owner)


def _started(record: Record) -> float:
    return record.journal.run or float("inf")


def _left_alone(path: str, conflict: ConflictError, remedy: str) -> MemlintError:
    return MemlintError(f"{quote(path)} {conflict} and was left alone; {remedy}")


@contextmanager
def _explained(after_failure: str, after_conflict: str) -> Iterator[Callable[[str], None]]:
    """Turns a failed write into a message. The caller announces each file to the function that this yields."""
    written: list[str] = []
    try:
        yield written.append
    except ConflictError as conflict:
        raise _left_alone(written[-1], conflict, after_conflict) from None
    except OSError as error:
        name = quote(written[-1]) if written else "its journal"
        raise MemlintError(f"cannot write {name}: {error.strerror}; nothing is lost, and {after_failure}") from error


def _save(file: Path, journal: Journal) -> None:
    spare = file.with_name(SPARE)
    filesystem.write_new(spare, journal.dump(), PRIVATE, None)
    spare.replace(file)
    filesystem.sync_folder(file.parent)
