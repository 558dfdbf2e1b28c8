"""A bounded store of JSON values in the user's cache folder. Every failure is a miss."""

import hashlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import platformdirs

from memlint.build import build_id

MAX_BYTES = 128 * 2**20
SECONDS_PER_DAY = 86_400
KEYS_PER_QUERY = 500


def digest(value: object) -> str:
    """A key that holds none of a plain value's text."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


class Cache:
    def __init__(self, *, enabled: bool) -> None:
        self.enabled = enabled
        self._known: dict[str, Any] = {}
        self._unsaved: dict[str, Any] = {}
        self._used_on_an_earlier_day: list[str] = []
        self._day = int(time.time()) // SECONDS_PER_DAY

    def get(self, key: str) -> Any:
        if key not in self._known:
            self._known[key] = self.get_many([key]).get(key)
        return self._known[key]

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        wanted = list(keys)
        found = {key: self._unsaved[key] for key in wanted if key in self._unsaved}
        wanted = [key for key in wanted if key not in found]
        if not (self.enabled and wanted):
            return found
        with self._database() as database:
            for first in range(0, len(wanted), KEYS_PER_QUERY):
                batch = wanted[first : first + KEYS_PER_QUERY]
                marks = ",".join("?" * len(batch))
                query = f"select key, day, checksum, value from entries where build = ? and key in ({marks})"
                for key, day, checksum, value in database.execute(query, [self._build, *batch]):
                    if isinstance(value, bytes) and zlib.crc32(value) == checksum:
                        found[key] = json.loads(value)
                        if day != self._day:
                            self._used_on_an_earlier_day.append(key)
        return found

    def put(self, key: str, value: Any) -> None:
        self._unsaved[key] = self._known[key] = value

    def forget(self) -> None:
        """Drop what is held in memory, saved or not."""
        self._known, self._unsaved, self._used_on_an_earlier_day = {}, {}, []

    def save(self) -> None:
        if not (self.enabled and (self._unsaved or self._used_on_an_earlier_day)):
            return
        encoded = ((key, json.dumps(value, separators=(",", ":")).encode()) for key, value in self._unsaved.items())
        with self._database() as database:
            database.executemany(
                "insert or replace into entries values (?, ?, ?, ?, ?)",
                ((self._build, key, self._day, zlib.crc32(value), value) for key, value in encoded),
            )
            database.executemany(
                "update entries set day = ? where build = ? and key = ?",
                ((self._day, self._build, key) for key in self._used_on_an_earlier_day),
            )
            while _bytes_in_use(database) > MAX_BYTES:
                oldest = "select rowid from entries order by day, rowid limit (select count(*) / 4 + 1 from entries)"
                if not database.execute(f"delete from entries where rowid in ({oldest})").rowcount:
                    break
        self._unsaved, self._used_on_an_earlier_day = {}, []

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        path = os.path.join(platformdirs.user_cache_dir("memlint"), "cache.sqlite")
        # An empty stand-in, so that callers need no second path for a cache that cannot be opened.
        database = sqlite3.connect(":memory:")
        try:
            with suppress(OSError, sqlite3.OperationalError):
                os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
                on_disk = sqlite3.connect(path, timeout=0.5)
                database.close()
                database = on_disk
            with database:
                _create_table(database, path)
                yield database
        except (sqlite3.Error, UnicodeError) as error:
            self.enabled = False
            if type(error) is sqlite3.DatabaseError:  # Damaged, rather than locked: the next run starts afresh.
                with suppress(OSError):
                    os.remove(path)
        finally:
            database.close()

    @cached_property
    def _build(self) -> str:
        return build_id()


def _create_table(database: sqlite3.Connection, path: str) -> None:
    try:
        database.execute("pragma synchronous = off")
        database.execute("create table if not exists entries (build, key, day, checksum, value, unique (build, key))")
    except sqlite3.OperationalError:
        pass  # Locked or read-only: the next statement fails too, and that is the miss.
    except sqlite3.DatabaseError:
        with suppress(OSError):
            os.remove(path)  # Damaged: the next run starts afresh.


def _bytes_in_use(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"pragma {name}").fetchone()[0]) for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size
