"""Paths in a tree: relative to its root, with `/`. The root itself is the empty string."""

import os
import posixpath
import unicodedata
from collections.abc import Iterable, Iterator


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    return posixpath.splitext(basename(path))[0]


def join(folder: str, path: str) -> str:
    """The normal form, which starts with `..` if it leaves the root."""
    joined = f"{folder}/{path}" if folder else path
    if "./" in joined or "//" in joined or joined.endswith((".", "/")):
        joined = posixpath.normpath(joined)
    return "" if joined == "." else joined


def leaves_root(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/"))


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def below(path: str, folder: str) -> str:
    """The part of `path` inside `folder`."""
    return path[len(folder) + 1 :] if folder else path


def relative(path: str, folder: str) -> str:
    return posixpath.relpath("/" + path, "/" + folder)


def of_location(location: str, folder: str = ".") -> str:
    """The path from a folder to a place on the disk. No path leads to another Windows drive, so that stays absolute."""
    try:
        path = os.path.relpath(location, folder)
    except ValueError:
        path = location
    return path.replace(os.sep, "/")


def ancestors(path: str) -> Iterator[str]:
    """Innermost first, ending with the root."""
    while path:
        path = parent(path)
        yield path


def folders_of(paths: Iterable[str]) -> set[str]:
    folders = {""}
    for path in paths:
        while (path := parent(path)) not in folders:
            folders.add(path)
    return folders


def composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """Equal for names that differ only in letter case or Unicode form."""
    return composed(text).casefold()


def by_basename(paths: Iterable[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for path in paths:
        index.setdefault(composed(basename(path)), []).append(path)
    return index


def by_folded_name(paths: Iterable[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for path in sorted(paths):
        index.setdefault(folded(basename(path)), []).append(path)
    return index


def with_tail(index: dict[str, list[str]], tail: str) -> list[str]:
    """The paths of a `by_basename` index that end in these whole segments."""
    tail = composed(tail)
    return [path for path in index.get(basename(tail), ()) if f"/{composed(path)}".endswith("/" + tail)]
