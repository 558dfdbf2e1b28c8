"""The commands that a `package.json`, Makefile or justfile defines."""

import json
import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from memlint.parse.data.nodes import as_mapping
from memlint.patterns import regex

_MAKE_RULE = regex(r"^(?![\t#])([^\n:=#]++)::?+(?!=)", re.MULTILINE)
_MAKE_INCLUDE = regex(r"^ *+[-s]?include[ \t]++([^\n#]++)", re.MULTILINE)
_MAKE_VARIABLE = regex(r"\$[({][^$(){}]*+[)}]|%")
_JUST_RECIPE = regex(r"^(?:alias ++([\w-]++)|mod\?? ++([\w-]++)|@?([\w-]++)[^\n:]*+:)", re.MULTILINE)
_JUST_IMPORT = regex(r"""^import\?? ++['"]([^'"\n]++)""", re.MULTILINE)
ANYTHING = "*"


class Manifest(NamedTuple):
    names: set[str]
    patterns: list[str]
    includes: list[str]
    programs: frozenset[str] = frozenset()
    """What a package's dependencies probably install. `yarn run` and `bun run` start those too."""

    def defines(self, name: str) -> bool:
        return name in self.names or any(fnmatchcase(name, pattern) for pattern in self.patterns)


def runner_of(name: str) -> str | None:
    """The tool that a file of this name holds commands for."""
    lowered = name.lower()
    if lowered in ("makefile", "gnumakefile") or lowered.endswith(".mk") or lowered.startswith("makefile."):
        return "make"
    if lowered in ("justfile", ".justfile") or lowered.endswith(".just"):
        return "just"
    return "npm" if name == "package.json" else None


def read_manifest(runner: str, text: str) -> Manifest | None:
    """None for one that does not parse."""
    if runner == "npm":
        return _package(text)
    if runner == "just":
        return Manifest({"".join(found) for found in _JUST_RECIPE.findall(text)}, [], _JUST_IMPORT.findall(text))
    text = text.replace("\\\n", " ")
    targets = [target for names in _MAKE_RULE.findall(text) for target in names.split()]
    patterns = [_MAKE_VARIABLE.sub("*", target) for target in targets if "%" in target or "$" in target]
    includes = [name for names in _MAKE_INCLUDE.findall(text) for name in names.split()]
    return Manifest(set(targets), patterns + [ANYTHING] * (".DEFAULT" in targets), includes)


def _package(text: str) -> Manifest | None:
    try:
        package = as_mapping(json.loads(text))
    except (ValueError, RecursionError):
        return None
    installed = [name for key in ("dependencies", "devDependencies", "bin") for name in as_mapping(package.get(key))]
    programs = frozenset({"tsc", *(part for name in installed for part in name.lstrip("@").split("/"))})
    return Manifest(set(as_mapping(package.get("scripts"))), [], [], programs)
