"""Between an editor's URIs and real locations. Symlinks give one file several URIs, and each can have its own text."""

import os
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from pygls import uris


def _path(uri: str) -> str:
    return (uris.to_fs_path(uri) if uri.startswith("file:") else None) or ""


def location_of(uri: str) -> str:
    """The real location of a file. Empty for a buffer that has no place on the disk."""
    return os.path.realpath(path) if (path := _path(uri)) else ""


def entry_of(uri: str) -> str:
    """Like `location_of`, but a symlink stands for itself, as it does when it is renamed."""
    folder, name = os.path.split(_path(uri))
    return os.path.join(os.path.realpath(folder), name) if name else ""


class Buffer(NamedTuple):
    location: str
    text: bytes


class Addresses:
    def __init__(self) -> None:
        self._open: dict[str, Buffer] = {}
        """By URI, with the one that was used last at the end."""
        self._folders: dict[str, str] = {}
        """The editor's path for each folder of its workspace, by real location."""

    def set_folders(self, folder_uris: Iterable[str]) -> list[str]:
        """Returns their real locations."""
        self._folders = {location_of(uri): _path(uri) for uri in folder_uris if _path(uri)}
        return list(self._folders)

    def open(self, uri: str, buffer: Buffer) -> None:
        self.close(uri)
        self._open[uri] = buffer

    def close(self, uri: str) -> Buffer | None:
        return self._open.pop(uri, None)

    def buffer(self, uri: str) -> Buffer | None:
        return self._open.get(uri)

    @property
    def texts(self) -> dict[str, bytes]:
        """The text that counts for each open file: that of the buffer which was used last."""
        return dict(self._open.values())

    def uris(self, location: str) -> list[str]:
        """The open buffers that hold the text which counts, latest first, or else the file's URI in the workspace."""
        buffers = [(uri, buffer) for uri, buffer in reversed(self._open.items()) if buffer.location == location]
        if buffers:
            return [uri for uri, buffer in buffers if buffer == buffers[0][1]]
        place = PurePath(location)
        if folder := max(filter(place.is_relative_to, self._folders), key=len, default=None):
            place = PurePath(self._folders[folder], place.relative_to(folder))
        return [place.as_uri()]
