"""The registry of memory systems. The hook's early exit reads it, so it imports no system and little else."""

import os
import re
from functools import cached_property
from importlib import import_module

TYPE_CHECKING = False  # Importing `typing` would cost the hook a twentieth of its time.
if TYPE_CHECKING:
    from typing import Any

    from memlint.model.layout import Layout
    from memlint.model.loading.terms import Client
    from memlint.tree.ignored_stores import Habitat


class Option:
    """A command-line option that only one system reads, from `Request.options`."""

    def __init__(self, name: str, metavar: str | None, help: str, *, is_for_reports: bool = False) -> None:
        self.name, self.metavar, self.help, self.is_for_reports = name, metavar, help, is_for_reports


class System:
    def __init__(
        self,
        name: str,
        files: str,
        *,
        places: str = "",
        beside: dict[str, str] | None = None,
        section: str = "",
        option: Option | None = None,
        any_case: bool = False,
    ) -> None:
        """The module is the folder of that name.

        `files` are the endings of the paths that wake the system, where `*` is any text and a last `/` any file below.
        `places` are read in any folder even if git ignores them. `beside` has more, for folders that hold its key.
        `section` heads what it writes into other files.
        """
        self.name, self.files, self.places_by_sign = name, files.split(), {"": places, **(beside or {})}
        self.section, self.option, self._any_case = section, option, any_case

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        endings = (re.escape(file).replace(r"\*", ".*") + ("" if file.endswith("/") else "$") for file in self.files)
        return re.compile(f"/(?:{'|'.join(endings)})", re.MULTILINE | re.IGNORECASE * self._any_case)

    def wakes_for(self, paths: str) -> bool:
        """Whether any of these absolute paths, one to a line, is a file of this system."""
        return bool(self._pattern.search(paths))

    @property
    def layout(self) -> "Layout":
        return import_module(f"{__name__}.{self.name}").LAYOUT  # type: ignore[no-any-return]


INSTRUCTION_FILES = (
    "AGENTS.override.md",
    "AGENTS.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".cursorrules",
    ".clinerules",
)
_INSTRUCTIONS = f"""
    {" ".join(INSTRUCTION_FILES)} CLAUDE*.md .windsurfrules .github/*instructions*
    .claude/rules/ .claude/skills/*.md .claude/agents/ .claude/commands/ .cursor/rules/ .clinerules/ .windsurf/rules/
    .kiro/steering/ .claude/settings*.json .codex/config.toml .gemini/settings.json
"""
# Skills, subagents and commands are missing here: those that git ignores were installed, and are somebody else's.
_STANDING_INSTRUCTIONS = f"""
    {" ".join(INSTRUCTION_FILES)} .windsurfrules .github/*instructions* .claude/CLAUDE.md .claude/AGENTS.md
    .claude/rules .cursor/rules .windsurf/rules .kiro/steering
"""
_VAULT = "*.md Projects _inbox _meta Knowledge"
_NEMP_SECTION = "Project Context (via Nemp Memory)"
_GLOBAL = Option("global", None, "also read ~/.nemp/memories.json", is_for_reports=True)
_AGENT = Option("agent", "NAME", "only the Claude store of this name, or name ending", is_for_reports=True)
_CRON = Option("cron", "FILE", "OpenClaw jobs: jobs.json, `cron list --json` output or SQLite")

# Of two stores in one folder, the earlier system has first pick of the files.
_SYSTEMS = (
    System("nemp", ".nemp/ .nemp/*.json .nemp/*.log", places=".nemp", section=_NEMP_SECTION, option=_GLOBAL),
    System("cog", "domains.yml hot-memory.md", beside={"memory/domains.yml memory/hot-memory.md": "memory"}),
    System(
        "claude", "MEMORY.md .claude/*memory*/", places=".claude/*memory*", beside={"MEMORY.md": "*.md"}, option=_AGENT
    ),
    System(
        "openclaw",
        "SOUL.md openclaw.json jobs.json jobs-state.json memory/*.json",
        places="cron/jobs*.json .openclaw/cron/jobs*.json .openclaw/workspace*",
        beside={"SOUL.md": "*.md memory projects/*.md"},
        option=_CRON,
    ),
    System("vault", "_context.md Projects/", beside={"_context.md Projects/*/_context.md": _VAULT}),
    System("serena", ".serena/memories/", places=".serena/memories"),
    System("notes", "memory-bank/", places="memory-bank"),
    System("instructions", _INSTRUCTIONS, places=_STANDING_INSTRUCTIONS, any_case=True),
)
SYSTEMS = {system.name: system for system in _SYSTEMS}
SUFFIXES = tuple({os.path.splitext(file)[1] or ".md" for system in _SYSTEMS for file in system.files})
"""Of the files that wake a system."""
OPTIONS = [system.option for system in _SYSTEMS if system.option]
FOR_LOOSE_FILES, FOR_THE_CONFIG = SYSTEMS["notes"], SYSTEMS["instructions"]
"""Whose store holds a named file that is in no other, and the findings of the config where there is no store."""
CLIENT_WITH_AUTO_MEMORY = "claude"
CLIENTS_WITH_HOOKS = (CLIENT_WITH_AUTO_MEMORY, "codex", "gemini")
"""The agents that can run `agent-hook`, by their names in `agent_clients`."""


def may_be_memory(path: str) -> bool:
    """Whether a file is Markdown, or wakes a system. `path` may be absolute."""
    is_markdown = path.lower().endswith((".md", ".markdown", ".mdc"))
    return is_markdown or any(system.wakes_for(f"/{path}") for system in _SYSTEMS)


def habitats() -> "list[Habitat]":
    """Where to look for memory among the files that git ignores."""
    from memlint.tree.ignored_stores import Habitat

    rows = (row for system in _SYSTEMS for row in system.places_by_sign.items())
    return [Habitat(places.split(), signs.split()) for signs, places in rows if places]


def agent_clients() -> "tuple[Client, ...]":
    return import_module(f"{__name__}.clients").CLIENTS  # type: ignore[no-any-return]


def home_system() -> "Any":
    """The module that knows where an agent keeps memory in the user's home."""
    return import_module(f"{__name__}.homes")
