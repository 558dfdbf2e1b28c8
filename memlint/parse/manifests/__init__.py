"""The table of manifests: which file has which format, and which runner takes its commands from it."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from fnmatch import translate
from functools import lru_cache
from typing import NamedTuple

from memlint.errors import UnreadableError
from memlint.parse.manifests import packages, runners, toolchains
from memlint.parse.manifests.record import Manifest
from memlint.patterns import regex
from memlint.tree import paths


class Format(NamedTuple):
    names: str
    """File names or globs, with spaces between. One may start with its folder's name. Messages use the first."""
    read: Callable[[str], Manifest]
    """Raises `ValueError` for a text that does not parse."""
    runner: str = ""


FORMATS = (
    Format("package.json", packages.package_json, "npm"),
    Format("pnpm-workspace.yaml", packages.pnpm_workspace),
    Format("pyproject.toml", packages.pyproject, "uv"),
    Format("requirements*.txt *-requirements.txt requirements*.in requirements/*.txt", packages.requirements_txt),
    Format("Pipfile", packages.pipfile),
    Format("Cargo.toml", packages.cargo_toml, "cargo"),
    Format("go.mod", packages.go_mod),
    Format("Gemfile Gemfile.*_dependencies *.gemspec", packages.gemfile),
    Format("composer.json", packages.composer_json, "composer"),
    Format("libs.versions.toml", packages.gradle_catalogue),
    Format("*.csproj *.fsproj *.vbproj Directory.*.props", packages.msbuild_project),
    Format("Makefile makefile GNUmakefile Makefile.* *.mk", runners.makefile, "make"),
    Format("justfile Justfile .justfile *.just", runners.justfile, "just"),
    Format("Taskfile.yml [Tt]askfile*.yml [Tt]askfile*.yaml", runners.taskfile, "task"),
    Format("deno.json deno.jsonc", runners.deno_json, "deno"),
    Format("mise.toml .mise.toml mise/config.toml .mise/config.toml", toolchains.mise_toml, "mise"),
    Format(".tool-versions", toolchains.tool_versions),
    Format(".nvmrc .node-version", toolchains.version_of("node")),
    *(
        Format(f".{tool}-version", toolchains.version_of(tool))
        for tool in ("python", "ruby", "go", "java", "bun", "php")
    ),
    Format("rust-toolchain.toml rust-toolchain", toolchains.rust_toolchain),
    Format("global.json", toolchains.global_json),
    Format("gradle-wrapper.properties", toolchains.gradle_wrapper),
)
_NAMES = [name for one in FORMATS for name in one.names.split()]
_ANY_NAME = regex(
    "|".join(f"(?P<row{number}>{'|'.join(map(translate, one.names.split()))})" for number, one in enumerate(FORMATS))
)
_FOLDERS = set(map(paths.parent, _NAMES))
_ENDINGS = tuple(name.rpartition("*")[2] for name in _NAMES if not name.endswith("*"))
_STARTS = tuple(name.removesuffix("*") for name in _NAMES if name.endswith("*"))


def format_of(path: str) -> Format | None:
    """It is asked of every file of a tree, so the usual answer needs no pattern."""
    folder, _, name = path.rpartition("/")
    if not (path.endswith(_ENDINGS) or name.startswith(_STARTS)):
        return None
    folder = paths.basename(folder)
    found = _ANY_NAME.match(name) or (_ANY_NAME.match(f"{folder}/{name}") if folder in _FOLDERS else None)
    return FORMATS[int(found.lastgroup.removeprefix("row"))] if found and found.lastgroup else None


@lru_cache(maxsize=2048)
def read_manifest(format: Format, content: bytes) -> Manifest | None:
    """None for one that does not parse."""
    encoding = "utf-16" if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return format.read(content.decode(encoding).replace("\r\n", "\n"))
    except (ValueError, RecursionError, UnreadableError):
        return None
