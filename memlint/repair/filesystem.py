"""What the writer needs of the operating system: atomic steps, owners, and who else has a file open."""

import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

Owner = tuple[int, int]
"""A user's ID and a group's."""

PRIVATE = 0o600
PATIENCE_SECONDS = 0.5
"""How long another program may take to close a file."""
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def owner_of(location: Path) -> Owner:
    status = location.stat()
    return status.st_uid, status.st_gid


def inherited_owner(location: Path) -> Owner | None:
    """For what root creates, the owner of its folder, who could otherwise not change it. None for other users."""
    return owner_of(location.parent) if sys.platform != "win32" and os.geteuid() == 0 else None


def give(file: Path | int, owner: Owner | None) -> None:
    """Sets the owner of a path or an open file, as far as this user may."""
    if owner and sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(file, *owner, follow_symlinks=isinstance(file, int))


def make_folder(location: Path, mode: int = 0o777) -> None:
    """With the folders above it."""
    if not location.is_dir():
        make_folder(location.parent)
        location.mkdir(mode, exist_ok=True)
        give(location, inherited_owner(location))


def write_new(location: Path, content: bytes, mode: int | None, owner: Owner | None) -> None:
    """Creates a file and waits until it is on the disk. A failure leaves none of it."""
    # Private from the start, or someone could open it before it has its mode.
    with open(location, "xb", opener=lambda name, flags: os.open(name, flags, PRIVATE if mode else 0o666)) as file:
        try:
            give(file.fileno(), owner or inherited_owner(location))
            if mode is not None:
                os.chmod(file.fileno() if os.chmod in os.supports_fd else location, mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        except BaseException:
            with suppress(OSError):  # Closing tries the failed write again.
                file.close()
            location.unlink()
            raise


def sync_folder(folder: Path) -> None:
    """Otherwise a power cut could keep the removal of a source and forget its new home."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def rename_if_free(source: Path, destination: Path) -> bool:
    """False if the name is taken, and then nothing has changed."""
    try:
        os.link(source, destination)
    except OSError:  # The name is taken, or the file system has no hard links.
        if os.path.lexists(destination):
            return False
        source.rename(destination)
    else:
        source.unlink()
    return True


def exchange(spare: Path, location: Path) -> None:
    """Gives each of two files the other's name. `location` names one of them at every moment."""
    if not _exchange_in_one_step(spare, location):
        old = spare.with_name(f"{spare.name}-old")
        try:
            os.link(location, old)
        except OSError:
            shutil.copy2(location, old)
        spare.replace(location)
        old.replace(spare)


def _exchange_in_one_step(one: Path, other: Path) -> bool:
    """False where the system or the file system cannot."""
    if sys.platform != "linux":
        return False
    import ctypes

    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    return rename is not None and rename(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE) == 0


def stays_open_for_writing(location: Path) -> bool:
    """Waits briefly for other programs to close a file. Only Linux can tell, so elsewhere this is always False."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while _is_open_for_writing(location):
        if time.monotonic() > deadline:
            return True
        time.sleep(0.001)
    return False


def _is_open_for_writing(location: Path) -> bool:
    """Linux grants a read lease only on a file that nobody has open for writing."""
    if sys.platform != "linux" or not location.is_file():
        return False
    import fcntl

    try:
        with open(location, "rb") as file:
            # Whoever opens the file during the lease causes a signal. The usual one would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError) and _grants_leases(location.parent)
    return False


def _grants_leases(folder: Path) -> bool:
    """A network file system refuses a lease as it would for a writer, although there is none."""
    import fcntl
    from tempfile import TemporaryFile

    try:
        with TemporaryFile(dir=folder) as unshared:
            fcntl.fcntl(unshared, fcntl.F_SETLEASE, fcntl.F_WRLCK)
    except OSError:
        return False
    return True
