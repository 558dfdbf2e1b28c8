"""Readers for the files of task runners."""

from memlint.parse.data.json_data import relaxed_json
from memlint.parse.data.nodes import Parsed, as_mapping
from memlint.parse.data.yaml_data import parse_yaml
from memlint.parse.document import Document
from memlint.parse.manifests.record import Manifest, at, text_of
from memlint.patterns import regex

ANYTHING = "*"

_MAKE_RULE = regex(r"(?m)^(?![\t#]|\.PHONY)([^\n:=#]++)::?+(?!=)")
_MAKE_INCLUDE = regex(r"(?m)^ *+[-s]?include[ \t]++([^\n#]++)")
_MAKE_VARIABLE = regex(r"\$[({][^$(){}]*+[)}]|%")
_MAKE_ASSIGNMENT = regex(r"(?m)^ *+(?:(?:export|override) ++)?(\w++)[ \t]*+[:?+]*+=([^\n#]*+)")
_MAKE_CALL = regex(r"\$[({](?!\w++[)}]).*")
_JUST_RECIPE = regex(r"(?m)^(?:alias ++([\w-]++)|mod\?? ++([\w-]++)|@?([\w-]++)[^\n:]*+:(?!=))")
_JUST_IMPORT = regex(r"""(?m)^import\?? ++['"]([^'"\n]++)""")


def data_of(parsed: Parsed) -> dict[str, object]:
    if parsed.error:
        raise ValueError(parsed.error.problem)
    return as_mapping(parsed.root and parsed.root.value)


def makefile(text: str) -> Manifest:
    """A target that is a variable has the values that this file gives it. What a function computes may be anything."""
    text = text.replace("\\\n", " ")
    values: dict[str, list[str]] = {}
    for variable, value in _MAKE_ASSIGNMENT.findall(text):
        values.setdefault(f"$({variable})", []).extend(["%"] if _MAKE_CALL.search(value) else value.split())
    written = (target for names in _MAKE_RULE.findall(text) for target in names.split())
    targets = [target for one in dict.fromkeys(written) for target in values.get(one) or [one]]
    patterns = [_MAKE_VARIABLE.sub("*", target) for target in targets if "%" in target or "$" in target]
    if ".DEFAULT" in targets:
        patterns.append(ANYTHING)
    includes = [name for names in _MAKE_INCLUDE.findall(text) for name in names.split() if ".env" not in name]
    return Manifest(commands=dict.fromkeys(targets, ""), patterns=patterns, includes=includes)


def justfile(text: str) -> Manifest:
    found = _JUST_RECIPE.findall(text)
    return Manifest(
        commands={"".join(names): "" for names in found},
        patterns=[f"{module}::*" for _, module, _ in found if module],
        includes=_JUST_IMPORT.findall(text),
    )


def taskfile(text: str) -> Manifest:
    """The tasks of an included file are not read, so any name in its namespace counts as defined."""
    data = data_of(parse_yaml(text))
    tasks, included = at(data, "tasks"), at(data, "includes")
    patterns = [name for name in tasks if "*" in name]
    for namespace, options in included.items():
        spellings = (namespace, *aliases_of(options, "aliases"))
        patterns += (
            [ANYTHING] if at(options).get("flatten") else [f"{name}{end}" for name in spellings for end in ("", ":*")]
        )
    aliases = (alias for task in tasks.values() for alias in aliases_of(task, "aliases"))
    return Manifest(commands=dict.fromkeys((*tasks, *aliases), ""), patterns=patterns)


def aliases_of(task: object, key: str) -> list[str]:
    aliases = at(task).get(key)
    return [text_of(alias) for alias in (aliases if isinstance(aliases, list) else [aliases]) if alias]


def deno_json(text: str) -> Manifest:
    data = data_of(relaxed_json(Document(text.encode(), is_markdown=False)))
    tasks = {name: text_of(at(task).get("command", task)) for name, task in at(data, "tasks").items()}
    return Manifest(text_of(data.get("name")), text_of(data.get("version")), tasks)
