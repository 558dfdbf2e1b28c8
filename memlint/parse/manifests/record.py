"""What memlint knows of a manifest, whatever its format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from memlint.parse.data.nodes import as_mapping

_MAIN_PACKAGES = ("core", "framework", "kit")
_USUAL_NAMES = {
    "golang": "go",
    "net": "dotnet",
    "tailwind": "tailwindcss",
    "rustc": "rust",
    "msrv": "rust",
    "jdk": "java",
}
OWN_VERSION = "version"
"""The name under which a note gives the version of the project itself."""


@dataclass(frozen=True)
class Manifest:
    name: str = ""
    """That of its own package."""
    version: str = ""
    commands: Mapping[str, str] = field(default_factory=dict)
    """Each script, target or task, with its body where that is known."""
    patterns: Sequence[str] = ()
    """Globs for the commands that it defines by rule."""
    includes: Sequence[str] = ()
    """The files from which it takes more commands."""
    dependencies: Mapping[str, str] = field(default_factory=dict)
    """Each package, with the version that is asked for."""
    tools: Mapping[str, str] = field(default_factory=dict)
    """Each runtime or tool that it pins, with the version."""

    @cached_property
    def versions(self) -> dict[str, tuple[str, ...]]:
        """Each runtime, tool and package, its own included, under every `loose_name` by which a note may call it."""
        packages = (*self.dependencies.items(), (self.name, self.version))
        found: dict[str, tuple[str, ...]] = {}
        for name, spec in (
            *((loose_name(tool), spec) for tool, spec in self.tools.items()),
            *([(OWN_VERSION, self.version)] if self.version else ()),
            *((name, spec) for package, spec in packages for name in _names_of(package, package == self.name)),
        ):
            found[name] = (*found.get(name, ()), spec)
        return found


@lru_cache(maxsize=4096)
def _names_of(package: str, is_own: bool) -> set[str]:
    """`@angular/core` is called Angular, and `github.com/go-chi/chi` chi. `@types/node` is not Node."""
    *vendor, short = re.split("[/:]", package)
    if vendor and short in _MAIN_PACKAGES:
        short = vendor[-1]
    elif package.startswith("@") and not is_own:
        short = ""
    return {loose_name(package), loose_name(short), loose_name(without_host(package))} - {""}


def without_host(package: str) -> str:
    """`gorilla/mux` for `github.com/gorilla/mux`."""
    return "/".join(package.split("/")[-2:])


def loose_name(name: str) -> str:
    """Equal for `Next.js` and `next`, for `Tailwind CSS` and `tailwindcss`, and for `.NET` and `dotnet`."""
    letters = re.sub(r"[^a-z0-9]", "", name.lower())
    letters = letters.removesuffix("js") if len(letters) > 4 else letters
    return _USUAL_NAMES.get(letters, letters)


def at(data: object, *keys: str) -> dict[str, Any]:
    """The table under some keys. It is empty if the data has another shape."""
    for key in keys:
        data = as_mapping(data).get(key)
    return as_mapping(data)


def text_of(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def versions_in(table: Mapping[str, object]) -> dict[str, str]:
    """For a table whose values are a version, or a table with one."""
    return {name: one if isinstance(one, str) else text_of(at(one).get("version", one)) for name, one in table.items()}


def pin(tool: str, *versions: str) -> dict[str, str]:
    """A tool with the versions that are allowed for it, or nothing if none is given."""
    return {tool: " || ".join(versions)} if any(versions) else {}
