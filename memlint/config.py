"""`memlint.toml`, or `[tool.memlint]` in `pyproject.toml`."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from memlint.errors import MemlintError, UnreadableError
from memlint.parse.data.nodes import as_mapping
from memlint.parse.document import Document, rare_fact
from memlint.parse.library import Library
from memlint.parse.quoting import quote
from memlint.parse.schemas import explain, validator
from memlint.tree import paths
from memlint.tree.base import Tree, read_file
from memlint.tree.ignore import Patterns

OWN_FILE, PYPROJECT = "memlint.toml", "pyproject.toml"


class Config:
    def __init__(self, table: dict[str, Any], source: str = "") -> None:
        self.source = source
        self.table = table
        self.select: list[str] | None = table.get("select")
        self.ignore: list[str] = table.get("ignore", [])
        self.fail_on: str | None = table.get("fail-on")
        self.per_file_ignores: dict[str, list[str]] = table.get("per-file-ignores", {})
        self.stores = [(self._inside_root(store["path"]), store["layout"]) for store in table.get("stores", ())]
        self.sync: list[list[str]] = [group["files"] for group in table.get("sync", ())]
        for group in self.sync:
            for name in group:
                self._inside_root(name.partition("#")[0])

    @cached_property
    def exclude(self) -> Patterns:
        return Patterns(self.table.get("exclude", ()))

    def for_notes_elsewhere(self) -> "Config":
        """Without the keys that name the project's own files."""
        return Config({k: v for k, v in self.table.items() if k not in ("stores", "sync", "exclude")}, self.source)

    def severity(self, rule: str) -> str | None:
        severity: str | None = self.table.get("rules", {}).get(rule, {}).get("severity")
        return severity

    def options(self, rule: str) -> dict[str, Any]:
        settings = self.table.get("rules", {}).get(rule, {})
        return {name.replace("-", "_"): value for name, value in settings.items() if name != "severity"}

    def _inside_root(self, path: str) -> str:
        normal = paths.join("", path.replace("\\", "/"))
        if paths.leaves_root(normal) or normal.startswith("~") or normal[1:2] == ":":
            raise MemlintError(f"{self.source}: the path {quote(path)} is outside the root")
        return normal


def load_config(tree: Tree, library: Library, named_file: str | None) -> Config:
    source = named_file or ""
    try:
        if named_file:
            return _config(Document(read_file(named_file), is_markdown=False), named_file)
        # Without its NUL bytes, a file in UTF-16 shows whether it is meant for memlint, and is then refused by name.
        for source in (OWN_FILE, PYPROJECT):
            place = tree.look_up(source)
            if place.is_found and (source == OWN_FILE or b"memlint" in tree.read(place.path).replace(b"\0", b"")):
                loaded = library.load(tree, [place.path])[place.path]
                if isinstance(loaded, UnreadableError):
                    raise loaded
                return _config(loaded, source)
    except UnreadableError as error:
        raise MemlintError(f"the config file {source} {error}") from error
    return Config({})


def _config(document: Document, source: str) -> Config:
    table, problem = (_pyproject_table if os.path.basename(source) == PYPROJECT else _own_table)(document)
    if problem:
        raise MemlintError(f"{source}: {problem}")
    return Config(table, source)


@rare_fact
def _own_table(document: Document) -> tuple[dict[str, Any], str]:
    return _validated(document, ())


@rare_fact
def _pyproject_table(document: Document) -> tuple[dict[str, Any], str]:
    return _validated(document, ("tool", "memlint"))


def _validated(document: Document, keys: tuple[str, ...]) -> tuple[dict[str, Any], str]:
    import tomli

    try:
        table = tomli.loads(document.text)
    except (ValueError, RecursionError) as cause:
        return {}, f"not valid TOML: {cause}"
    for key in keys:
        table = as_mapping(table.get(key))
    for error in validator("config").iter_errors(table) if table else ():
        if error.validator != "additionalProperties":
            return {}, explain(error)
        known = as_mapping(error.schema)["properties"]
        unknown = next(key for key in as_mapping(error.instance) if key not in known)
        return {}, unknown_name("rule" if list(error.path) == ["rules"] else "key", unknown, known)
    return table, ""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    return f"unknown {kind} {quote(name)}; the nearest is `{get_close_matches(name, list(known), 1, 0)[0]}`"
