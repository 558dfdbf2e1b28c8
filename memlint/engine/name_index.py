"""Which staged Markdown files name a piece of code, found without the parser. The hook wakes only for a hit."""

import os
import re
import zlib
from collections.abc import Collection

from memlint.cache import Cache
from memlint.errors import UnreadableError
from memlint.parse.code.declarations import words_in
from memlint.parse.document import is_markdown
from memlint.tree.base import MAX_FILE_BYTES
from memlint.tree.committed import index_entries
from memlint.tree.git import Git

_FROM_FIRST_TO_LAST_BACKTICK = re.compile(rb"`[^\n]*`")


def notes_naming(git: Git, names: Collection[str], *, use_cache: bool) -> list[str]:
    """It may give too many. The index is kept by blob, so only new content is read."""
    cache, key = Cache(enabled=use_cache), f"name index {zlib.crc32(os.fsencode(git.git_dir))}"
    known: dict[str, str] = cache.get(key) or {}
    blobs = {path: blob for _, _, blob, path in index_entries(git) if is_markdown(path)}
    try:
        git.read_ahead([blob for blob in blobs.values() if blob not in known], MAX_FILE_BYTES)
        index = {blob: known[blob] if blob in known else _entry(git, blob) for blob in blobs.values()}
    except UnreadableError:
        return list(blobs)
    finally:
        git.close()
    if index != known:
        cache.put(key, index)
        cache.save()
    wanted = [_code(name.encode()) for name in names]
    return [path for path, blob in blobs.items() if any(code in index[blob] for code in wanted)]


def _entry(git: Git, blob: str) -> str:
    quoted = b" ".join(_FROM_FIRST_TO_LAST_BACKTICK.findall(git.read_blob(blob, MAX_FILE_BYTES)))
    return "".join(map(_code, words_in(quoted)))


def _code(word: bytes) -> str:
    """A hash, since a word may be a secret."""
    return f"{zlib.crc32(word):08x} "
