"""Readers for the manifests of packages."""

import json
import re
from collections.abc import Iterable
from typing import Any

import tomli

from memlint.parse.data.nodes import as_mapping
from memlint.parse.data.yaml_data import parse_yaml
from memlint.parse.manifests.record import Manifest, at, pin, text_of, versions_in
from memlint.parse.manifests.runners import aliases_of, data_of
from memlint.patterns import regex

_NPM_TABLES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_CARGO_TABLES = ("build-dependencies", "dev-dependencies", "dependencies")
_REQUIREMENT = regex(
    r"(?:[^#]*+#egg=)?\s*+([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+\(?((?:[<>=!~][^;#\\)]*+)?)(?=[;#\\)@]|$)"
)
_GO_REQUIREMENT = regex(r"(?m)^(?:require)?[ \t]++([\w.-]++/[^\s]++) v(\S++)(.*)")
_GO_VERSION = regex(r"(?m)^go (\S++)")
_GO_MODULE = regex(r"(?m)^module (\S++)")
_GEM = regex(r"""(?m)^[ \t]*+(?:gem|\w++\.add_\w*dependency)[ (]++["']([\w.-]++)["'](?:, *+["']([^"']++))?""")
_RUBY = regex(r"""(?m)^[ \t]*+(?:ruby[ (]++|\w++\.required_ruby_version *+= *+)["']([^"']++)""")


def package_json(text: str) -> Manifest:
    data = as_mapping(json.loads(text))
    manager, _, version = text_of(data.get("packageManager")).partition("@")
    tools = versions_in(at(data, "engines") | at(data, "volta")) | (
        {manager: version.partition("+")[0]} if manager else {}
    )
    tables = (*(at(data, key) for key in _NPM_TABLES), *_catalogues(data), *_catalogues(at(data, "workspaces")))
    return Manifest(
        text_of(data.get("name")),
        text_of(data.get("version")),
        {name: text_of(body) for name, body in at(data, "scripts").items()},
        dependencies=_in_any(tables),
        tools=tools,
    )


def pnpm_workspace(text: str) -> Manifest:
    return Manifest(dependencies=_in_any(_catalogues(data_of(parse_yaml(text)))))


def _catalogues(data: object) -> list[dict[str, Any]]:
    return [at(data, "catalog"), *map(at, at(data, "catalogs").values())]


def _in_any(tables: Iterable[dict[str, Any]]) -> dict[str, str]:
    """A package in several tables has all their versions, as one that is both a peer and installed for the tests."""
    specs: dict[str, list[str]] = {}
    for table in tables:
        for name, spec in versions_in(table).items():
            specs.setdefault(name, []).append(spec)
    return {name: " || ".join(dict.fromkeys(every)) for name, every in specs.items()}


def pyproject(text: str) -> Manifest:
    data = tomli.loads(text)
    project, poetry = at(data, "project"), at(data, "tool", "poetry")
    lists = (
        at(data, "build-system").get("requires"),
        at(data, "tool", "uv").get("dev-dependencies"),
        *at(data, "dependency-groups").values(),
        *at(project, "optional-dependencies").values(),
        project.get("dependencies"),
    )
    tables = (
        *(at(group, "dependencies") for group in (*at(poetry, "group").values(), poetry)),
        at(poetry, "dev-dependencies"),
    )
    dependencies = _requirements(line for lines in lists if isinstance(lines, list) for line in lines)
    dependencies |= {name: spec for table in tables for name, spec in versions_in(table).items()}
    python = dependencies.pop("python", "") or text_of(project.get("requires-python"))
    scripts = at(poetry, "scripts") | at(project, "gui-scripts") | at(project, "scripts")
    return Manifest(
        text_of((poetry | project).get("name")),
        text_of((poetry | project).get("version")),
        {name: text_of(body) for name, body in scripts.items()},
        dependencies=dependencies,
        tools=pin("python", python),
    )


def requirements_txt(text: str) -> Manifest:
    return Manifest(dependencies=_requirements(text.splitlines()))


def _requirements(lines: Iterable[object]) -> dict[str, str]:
    found = (_REQUIREMENT.match(line) for line in lines if isinstance(line, str))
    return {match[1]: match[2].strip() for match in found if match}


def pipfile(text: str) -> Manifest:
    data = tomli.loads(text)
    python = text_of(at(data, "requires").get("python_version"))
    packages = versions_in(at(data, "dev-packages") | at(data, "packages"))
    return Manifest(dependencies=packages, tools=pin("python", python))


def cargo_toml(text: str) -> Manifest:
    data = tomli.loads(text)
    package = at(data, "workspace", "package") | {k: v for k, v in at(data, "package").items() if isinstance(v, str)}
    holders = (*at(data, "target").values(), data, at(data, "workspace"))
    tables = (at(holder, key) for holder in holders for key in _CARGO_TABLES)
    dependencies = {name: spec for table in tables for name, spec in versions_in(table).items()}
    name, rust = text_of(package.get("name")), text_of(package.get("rust-version"))
    return Manifest(
        name,
        text_of(package.get("version")),
        {name: ""} if name else {},
        dependencies=dependencies,
        tools=pin("rust", rust and f">={rust}"),
    )


def go_mod(text: str) -> Manifest:
    """What only another module needs is listed too, but with no version, since the project did not choose it."""
    required = _GO_REQUIREMENT.findall(text)
    return Manifest(
        "".join(_GO_MODULE.findall(text)[:1]),
        dependencies={
            re.sub(r"/v\d++$", "", path): "" if "indirect" in remark else version for path, version, remark in required
        },
        tools=pin("go", *(f">={version}" for version in _GO_VERSION.findall(text))),
    )


def gemfile(text: str) -> Manifest:
    """A Gemfile is a Ruby program, so only its plain declarations are read."""
    return Manifest(dependencies=dict(_GEM.findall(text)), tools=pin("ruby", *_RUBY.findall(text)))


def composer_json(text: str) -> Manifest:
    data = as_mapping(json.loads(text))
    dependencies = versions_in(at(data, "require-dev") | at(data, "require"))
    php = dependencies.pop("php", "")
    aliases = (alias for name in at(data, "scripts") for alias in aliases_of(at(data, "scripts-aliases"), name))
    return Manifest(
        text_of(data.get("name")),
        text_of(data.get("version")),
        dict.fromkeys(aliases, "") | {name: json.dumps(body) for name, body in at(data, "scripts").items()},
        dependencies=dependencies,
        tools=pin("php", php),
    )


def gradle_catalogue(text: str) -> Manifest:
    """The names under `[versions]` count as tools, since notes call Kotlin or Compose by them."""
    data = tomli.loads(text)
    versions = versions_in(at(data, "versions"))
    libraries = (_gradle_library(library, versions) for library in at(data, "libraries").values())
    return Manifest(dependencies=dict(libraries), tools=versions)


def _gradle_library(library: Any, versions: dict[str, str]) -> tuple[str, str]:
    if isinstance(library, str):
        group, name, version, *_ = (*library.split(":"), "", "")
        return f"{group}:{name}", version
    table = at(library)
    module = text_of(table.get("module")) or f"{table.get('group')}:{table.get('name')}"
    return module, versions.get(text_of(at(table, "version").get("ref")), text_of(table.get("version")))


def msbuild_project(text: str) -> Manifest:
    from xml.etree import ElementTree

    try:
        elements = [(element.tag.rpartition("}")[2], element) for element in ElementTree.fromstring(text).iter()]
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error
    packages = (element for tag, element in elements if tag in ("PackageReference", "PackageVersion"))
    frameworks = " ".join(element.text or "" for tag, element in elements if tag.startswith("TargetFramework"))
    return Manifest(
        dependencies={one.get("Include", ""): one.get("Version") or one.findtext("Version") or "" for one in packages},
        tools=pin("dotnet", *re.findall(r"\bnet(?:coreapp)?(\d++\.\d++)", frameworks)),
    )
