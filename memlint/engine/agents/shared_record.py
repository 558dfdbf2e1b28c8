"""What conversations that run side by side know of each other: who saved a file, and who was told of a fault."""

import os
import time
from collections.abc import Collection, Iterable

from memlint.cache import Cache, digest


def stamp_of(location: str) -> str:
    """Changes whenever a file does."""
    try:
        status = os.lstat(location)
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size}"


class SharedRecord:
    """One conversation's access to the record. It lies in the cache, and without a session ID nothing is kept."""

    def __init__(self, session_id: str, *, use_cache: bool) -> None:
        self.cache = Cache(enabled=use_cache and bool(session_id))
        self.own_key = f"conversation {digest(session_id)}"
        self.now = time.time()
        self._has_id = bool(session_id)

    def sign(self, locations: Iterable[str]) -> None:
        """Note that this conversation left these files as they are now."""
        for location in locations:
            self.cache.put(_author_key(location), [self.own_key, stamp_of(location), self.now])

    def authors(self, locations: Collection[str], since: float) -> dict[str, str]:
        """The conversation that left each file as it is now, if one has signed for that since some time."""
        entries = self.cache.get_many(map(_author_key, locations))
        found = {}
        for location in locations:
            author, stamp, signed = entries.get(_author_key(location), ("", None, 0))
            if signed >= since and stamp == stamp_of(location):
                found[location] = author
        return found

    def note_if_untold(self, fault: object, subagent: str, since: float) -> bool:
        """Whether nobody was told of a fault since some time. What only a subagent heard is news to its parent."""
        key = f"told {digest(fault)}"
        conversation, listener, told = self.cache.get(key) or ("", "", 0)
        if told > since and (conversation != self.own_key or listener in ("", subagent)):
            return False
        self.cache.put(key, [self.own_key, subagent, self.now])
        return True

    def save(self) -> None:
        self.cache.put(f"saved {self.own_key}", self.now)
        self.cache.save()

    @property
    def is_lost(self) -> bool:
        """Whether what was saved did not reach the disk, as in a home folder that cannot be written."""
        on_disk = Cache(enabled=self.cache.enabled)
        return self._has_id and (on_disk.get(f"saved {self.own_key}") or 0) < self.now


def _author_key(location: str) -> str:
    return f"author {digest(location)}"
