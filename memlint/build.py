"""The files that make up this memlint, by which stored results are told from those of another build."""

import os
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder

PARSERS = {
    "markdown_it": "markdown_it_py-",
    "yaml": "pyyaml-",
    "tomli": "tomli-",
    "jsonschema": "jsonschema-",
    "pathspec": "pathspec-",
}
"""How the name of each one's `.dist-info` starts. It has the version, which `importlib.metadata` is slow to give."""

_PACKAGE = os.path.dirname(__file__)


def schema_folder() -> str:
    """Inside the package once it is installed, and beside it in a checkout."""
    installed = os.path.join(_PACKAGE, "schemas")
    return installed if os.path.isdir(installed) else os.path.join(os.path.dirname(_PACKAGE), "schemas")


def source_files() -> list[str]:
    return [*sorted(_sources(_PACKAGE)), *sorted(_sources(schema_folder()))]


def _sources(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.name.endswith((".py", ".json")):
            yield entry.path
        elif entry.is_dir() and entry.name not in ("__pycache__", "schemas"):
            yield from _sources(entry.path)


def _parser_files() -> list[str]:
    return [spec.origin for spec in map(PathFinder.find_spec, PARSERS) if spec and spec.origin]


def build_id() -> str:
    """Changes whenever memlint, Python or a parser does, and not with where they are installed."""
    import hashlib

    build = hashlib.sha256(ascii(sys.version_info[:2]).encode())
    for source in source_files():
        with open(source, "rb") as file:
            build.update(file.read())
    for folder in dict.fromkeys(os.path.dirname(os.path.dirname(file)) for file in _parser_files()):
        installed = (name for name in os.listdir(folder) if name.lower().startswith(tuple(PARSERS.values())))
        build.update(ascii(sorted(installed)).encode())
    return build.hexdigest()[:16]


def installation_id() -> str:
    """Like `build_id`, but from the files' sizes and times. It is quicker, and holds for one installation only."""
    statuses = map(os.stat, (*source_files(), *_parser_files()))
    return f"{sys.hexversion} {sum(status.st_size + status.st_mtime_ns for status in statuses)}"
