"""Replacing a file while other programs may write to it.

No lock binds an agent, and a look at a file before its replacement is always too early. So the old file is not
deleted. It is swapped out under a spare name and read again, and what it gained goes back into the user's file.
"""

import hashlib
import os
import time
from collections.abc import Collection
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from memlint.repair import filesystem
from memlint.repair.filesystem import Owner

SPARE = ".memlint-partial"
GRACE_SECONDS = 0.03
"""For a program that had found a file by its name, and had not yet opened it, when it was swapped out."""


class ConflictError(Exception):
    """A file was left as another program wants it. The message completes "the file ..."."""

    def __init__(self, cause: str = "changed during the run") -> None:
        super().__init__(cause)


class _SwappedOut(NamedTuple):
    spare: Path
    location: Path
    content: bytes
    """As much as is accounted for."""


def content_of(location: Path) -> bytes | None:
    """None if there is no such file."""
    if not os.path.lexists(location):
        return None
    is_plain = location.is_file() and location.resolve() == location
    return location.read_bytes() if is_plain else b"\0"  # No text file has this content.


def appended(earlier: bytes | None, later: bytes | None) -> bytes | None:
    """The lines that a file has gained at its end. None if it changed in any other way."""
    if earlier == later:
        return b""
    if earlier is None or later is None or not later.startswith(earlier):
        return None
    gained = later[len(earlier) :]
    starts_a_line = not earlier or earlier.endswith(b"\n") or gained.startswith((b"\n", b"\r\n"))
    # An indented line belongs to the one above it, which the fix may take away.
    return gained if starts_a_line and not gained.lstrip(b"\r\n").startswith((b" ", b"\t", b"\0")) else None


class Swaps:
    """The replacements of one run. Lines that are appended meanwhile end up as if they had come just after it."""

    def __init__(self) -> None:
        self._swapped_out: list[_SwappedOut] = []
        self._numbers = count()

    def replace(
        self, location: Path, before: bytes | None, after: bytes | None, mode: int | None, owner: Owner | None
    ) -> None:
        """None stands for no file. After a `ConflictError`, the file is as the other program left it."""
        present = content_of(location)
        if (gained := appended(before, present)) is None:
            raise ConflictError
        new = (after or b"") + _continuation(after or b"", gained) if gained else after
        spare = location.with_name(f"{_spare_prefix(location)}{next(self._numbers)}")
        if new is not None:
            filesystem.write_new(spare, new, mode, owner)
        try:
            _swap(spare, location, is_creation=present is None)
        except BaseException:
            clear_leftovers(location, [version for version in (present, new) if version is not None], spare.name)
            raise
        if present is not None:
            self._swapped_out.append(_SwappedOut(spare, location, present))
            self._check_swapped_out(new)
        filesystem.sync_folder(location.parent)

    def _check_swapped_out(self, new: bytes | None) -> None:
        """Saves what the last file gained, or puts it back if its other writer did more than append and close."""
        spare, location, known = self._swapped_out[-1]
        is_open, found = filesystem.stays_open_for_writing(spare), content_of(spare) or b""
        if not is_open and (gained := appended(known, found)) is not None:
            _append(location, gained, spare)
            self._swapped_out[-1] = _SwappedOut(spare, location, found)
            return
        if filesystem.rename_if_free(spare, location):
            self._swapped_out.pop()
        else:
            filesystem.exchange(spare, location)
            self._swapped_out[-1] = _SwappedOut(spare, location, new or b"")
        raise ConflictError("is open for writing in another program") if is_open else ConflictError()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._swapped_out:
            time.sleep(GRACE_SECONDS)
        for spare, location, known in self._swapped_out:
            filesystem.stays_open_for_writing(spare)
            if (found := content_of(spare)) is None:
                continue
            if found.startswith(known):
                _append(location, found[len(known) :], spare)
                spare.unlink()
            else:
                _keep_beside(location, spare)


def _swap(spare: Path, location: Path, *, is_creation: bool) -> None:
    """Without a spare file, this removes the user's."""
    try:
        if is_creation:
            if not filesystem.rename_if_free(spare, location):
                raise ConflictError
        elif spare.exists():
            filesystem.exchange(spare, location)
        else:
            location.rename(spare)
    except FileNotFoundError:
        raise ConflictError from None


def clear_leftovers(location: Path, versions: Collection[bytes], prefix: str = "") -> None:
    """Removes the spare files that a killed run left of a file, and saves what only they have.

    `versions` are the contents that the run knew the file to have, or meant to give it.
    """
    for spare in sorted(location.parent.glob(f"{prefix or _spare_prefix(location)}*")):
        found, present = content_of(spare) or b"", content_of(location) or b""
        known = [version for version in versions if found.startswith(version)]
        if any(version.startswith(found) for version in (*versions, present)):
            spare.unlink()
        elif known:
            saved = set(present.splitlines())
            gained = found[max(map(len, known)) :].splitlines(keepends=True)
            _append(location, b"".join(line for line in gained if line.rstrip(b"\r\n") not in saved), spare)
            spare.unlink()
        else:
            _keep_beside(location, spare)
    if os.path.lexists(only_spare := location.with_name(SPARE)):  # Releases up to 0.2 wrote through this one name.
        only_spare.unlink()


def _spare_prefix(location: Path) -> str:
    return f"{SPARE}-{hashlib.sha256(os.fsencode(location.name)).hexdigest()[:12]}-"


def _continuation(content: bytes, lines: bytes) -> bytes:
    """The lines as they can follow the content."""
    is_joined = content and not content.endswith(b"\n") and not lines.startswith((b"\n", b"\r\n"))
    return b"\n" + lines if is_joined else lines


def _append(location: Path, lines: bytes, model: Path) -> None:
    """A file that the run has removed comes back for these lines, with the mode and the owner of `model`."""
    if not lines:
        return
    if not os.path.lexists(location):
        empty = model.with_name(f"{model.name}-empty")
        filesystem.write_new(empty, b"", model.stat().st_mode & 0o777, filesystem.owner_of(model))
        if not filesystem.rename_if_free(empty, location):
            empty.unlink()
    with open(location, "ab", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NOFOLLOW", 0))) as file:
        file.write(_continuation(content_of(location) or b"", lines))
        file.flush()
        os.fsync(file.fileno())


def _keep_beside(location: Path, spare: Path) -> None:
    """For a version that someone else wrote, and that cannot be joined with the file."""
    names = (location.with_name(f"{location.stem}.conflict-{number}{location.suffix}") for number in count(1))
    while not filesystem.rename_if_free(spare, next(names)):
        pass
