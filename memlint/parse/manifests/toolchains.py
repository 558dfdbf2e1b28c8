"""Readers for the files that pin a runtime or a tool."""

import json
import re
from collections.abc import Callable

import tomli

from memlint.parse.manifests.record import Manifest, at, pin, text_of, versions_in
from memlint.parse.manifests.runners import aliases_of


def _rows(text: str) -> list[list[str]]:
    return [words for line in text.splitlines() if (words := line.partition("#")[0].split())]


def version_of(tool: str) -> Callable[[str], Manifest]:
    """The reader for a file that holds only a version of one tool, such as `.nvmrc`."""
    return lambda text: Manifest(tools=pin(tool, *(row[0].removeprefix(f"{tool}-") for row in _rows(text))))


def tool_versions(text: str) -> Manifest:
    return Manifest(tools={tool: " || ".join(versions) for tool, *versions in _rows(text)})


def mise_toml(text: str) -> Manifest:
    data = tomli.loads(text)
    tasks = at(data, "tasks")
    aliases = (alias for task in tasks.values() for alias in aliases_of(task, "alias"))
    tools = {re.split("[:/]", name)[-1]: version for name, version in versions_in(at(data, "tools")).items()}
    patterns = ("*",) if "includes" in at(data, "task_config") else ()  # Its tasks are then in files of any name.
    return Manifest(commands=dict.fromkeys((*tasks, *aliases), ""), patterns=patterns, tools=tools)


def rust_toolchain(text: str) -> Manifest:
    channel = text_of(at(tomli.loads(text), "toolchain").get("channel")) if "[" in text else text.strip()
    return Manifest(tools=pin("rust", channel))


def global_json(text: str) -> Manifest:
    version = text_of(at(json.loads(text), "sdk").get("version"))
    return Manifest(tools=pin("dotnet", version))


def gradle_wrapper(text: str) -> Manifest:
    return Manifest(tools=pin("gradle", *re.findall(r"/gradle-(\d[\d.]*+)-", text)))
