"""Which files of code have a name as a word. A run reads only the blobs that are new, unless a name is."""

import hashlib
import os
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

from memlint.parse.code.declarations import is_code, names_among_words
from memlint.tree.base import Tree
from memlint.tree.log import Log

BLOB_DIGITS = 16


class WordSearch:
    def __init__(self, tree: Tree, log: Log, read: Callable[[str], bytes], *, is_saved: bool) -> None:
        """What is saved replaces what the last run found, so a run that asks for only a few names saves nothing."""
        self._log, self._read, self._key = log, read, f"holders {log.repository}"
        self._is_saved = is_saved and log.cache.enabled
        self._paths = sorted(filter(is_code, tree.versions))
        # In a checkout that was copied, git vouches for no file until the next `git status`.
        self._blobs = [(tree.versions[path] or tree.blob_id(path))[:BLOB_DIGITS] for path in self._paths]
        self._found: dict[str, list[int]] = {}
        """By `name_key`, the numbers of the files."""
        self._earlier: dict[str, Any] = log.cache.get(self._key) or {"blobs": [], "names": {}}

    def holders(self, names: Collection[str]) -> dict[str, list[str]]:
        keys = {name.encode(): name_key(name) for name in names}
        earlier = self._earlier["names"]
        found = {name: [n for old in earlier.get(key, ()) for n in self._heirs[old]] for name, key in keys.items()}
        every, unknown = set(keys), {name for name, key in keys.items() if key not in earlier}
        for number in range(len(self._paths)) if unknown else self._new_files:
            content = self._read(self._paths[number])
            for name in names_among_words(every if number in self._new_files else unknown, content):
                found[name].append(number)
            if self._is_saved and not self._is_blob(content, self._blobs[number]):
                self._blobs[number] = ""
        self._found |= {keys[name]: numbers for name, numbers in found.items()}
        if self._is_saved and (unknown or any(self._blobs[number] for number in self._new_files)):
            self._log.cache.put(self._key, {"blobs": self._blobs, "names": self._found})
        return {name.decode(): [self._paths[n] for n in sorted(numbers)] for name, numbers in found.items()}

    @cached_property
    def _heirs(self) -> list[list[int]]:
        """For each file of the earlier search, the files that have its content now."""
        by_blob: dict[str, list[int]] = {}
        for number, blob in enumerate(self._blobs):
            by_blob.setdefault(blob, []).append(number)
        return [by_blob.pop(blob, []) if blob else [] for blob in self._earlier["blobs"]]

    @cached_property
    def _new_files(self) -> set[int]:
        return set(range(len(self._paths))).difference(*self._heirs)

    def _is_blob(self, content: bytes, blob: str) -> bool:
        """Whether a file is what git said. It may have been saved since, and must not be cached under the old ID."""
        object_id = self._log.git.object_id
        if object_id("blob", content)[:BLOB_DIGITS] == blob:
            return True
        return object_id("blob", content.replace(b"\r\n", b"\n"))[:BLOB_DIGITS] == blob


def name_key(name: str) -> str:
    """Stands for a name in the cache, which holds no text of a note that may have a secret."""
    return hashlib.blake2b(os.fsencode(name), digest_size=6).hexdigest()
