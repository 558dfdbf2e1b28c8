"""The load model's data: which files each agent client reads, when, and how much of them. A kind of file is one row."""

from collections.abc import Callable, Mapping
from typing import Any

from memlint.model.loading.cuts import head_and_tail, shared_bytes, whole_index
from memlint.model.loading.terms import Client, ImportSyntax, Kind, Settings, When
from memlint.parse.data.nodes import as_mapping
from memlint.parse.imports import imports_after_white_space, imports_in_text_runs, imports_without_punctuation
from memlint.parse.lenient_frontmatter import lenient_failure
from memlint.tree import paths

Read = Callable[[str], Mapping[str, Any]]
START, PATH, DEMAND = When.START, When.PATH, When.DEMAND

_TEXT_TYPES = """
    md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts py pyi pyw rb erb
    rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf config
    properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj cljs cljc
    edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt rst adoc asciidoc org tex latex lock log
    diff patch
"""
_CLAUDE_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_CODEX_NAMES = ("AGENTS.override.md", "AGENTS.md")
_START_UP_FILES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md")


def _strings(value: object) -> tuple[str, ...]:
    return tuple(item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str) and item)


def _claude_settings(read: Read, home: str) -> Settings:
    files = (read(f".claude/{name}.json") for name in ("settings", "settings.local"))
    return Settings(excluded=tuple(glob for file in files for glob in _strings(file.get("claudeMdExcludes"))))


def _codex_settings(read: Read, home: str) -> Settings:
    config = read(".codex/config.toml")
    names = (*_CODEX_NAMES, *_strings(config.get("project_doc_fallback_filenames")))
    more = [Kind(name, hidden_by=names[:n], cutter=shared_bytes) for n, name in enumerate(names)][len(_CODEX_NAMES) :]
    return Settings({"max_chain_bytes": config.get("project_doc_max_bytes", 0)}, tuple(more))


def _gemini_settings(read: Read, home: str) -> Settings:
    names = _strings(as_mapping(read(".gemini/settings.json").get("context")).get("fileName"))
    return Settings(kinds=tuple(Kind(name, imports=True) for name in names))


def _openclaw_settings(read: Read, home: str) -> Settings:
    places = ("openclaw.json", ".openclaw/openclaw.json", "../openclaw.json", "../.openclaw/openclaw.json")
    agents = as_mapping(next(filter(None, map(read, places)), {}).get("agents"))
    listed = agents.get("list") if isinstance(agents.get("list"), list) else ()
    by_id = {as_mapping(agent).get("id"): agent for agent in listed or ()} | as_mapping(agents.get("entries"))
    chosen = as_mapping(agents.get("defaults"))
    for id, agent in by_id.items():
        default = "workspace" if id == "main" else f"workspace-{id}"
        if paths.basename(str(as_mapping(agent).get("workspace", default)).rstrip("/")) == paths.basename(home):
            chosen = chosen | as_mapping(agent)
    names = {"max_start_up_units": "bootstrapMaxChars", "max_total_units": "bootstrapTotalMaxChars"}
    limits = {limit: chosen[key] for limit, key in names.items() if key in chosen}
    each = limits.get("max_start_up_units")
    return Settings({"max_total_units": max(each if isinstance(each, int | float) else 0, 60_000)} | limits)


def _by_key(key: str, **modes: When) -> Callable[[Mapping[str, Any]], When | None]:
    return lambda fields: modes.get(str(fields.get(key)).lower())


_ON_USE = "when it is used; only its description loads at start"
_ON_REQUEST = "when the agent or the user asks for it"

CLIENTS = (
    Client(
        "claude",
        "Claude Code",
        "2.1.358",
        (
            *(Kind(name, imports=True) for name in _CLAUDE_NAMES[:2]),
            Kind("AGENTS.md", imports=True, hidden_by=_CLAUDE_NAMES, is_fallback=True),
            Kind(".claude/AGENTS.md", imports=True, hidden_by=_CLAUDE_NAMES, is_fallback=True),
            Kind(
                ".claude/rules/**/*.md",
                imports=True,
                scope_key="paths",
                schema="claude-rule",
                misnamed=".claude/rules/**/*.mdc",
            ),
            Kind("CLAUDE.local.md", imports=True),
            Kind(
                ".claude/skills/*/SKILL.md",
                DEMAND,
                _ON_USE,
                schema="claude-skill",
                misnamed=".claude/skills/*.md",
                is_tool=True,
            ),
            Kind(
                ".claude/agents/**/*.md",
                DEMAND,
                _ON_USE,
                required=("name", "description"),
                schema="claude-agent",
                is_tool=True,
            ),
            Kind(".claude/commands/**/*.md", DEMAND, _ON_USE, schema="claude-skill", is_tool=True),
            *(
                Kind(
                    f".claude/{folder}/*/MEMORY.md",
                    DEMAND,
                    "with its subagent",
                    refuses_links=True,
                    cutter=whole_index,
                    keeps_markup=True,
                    is_memory=True,
                )
                for folder in ("agent-memory", "agent-memory-local")
            ),
        ),
        ImportSyntax(
            imports_without_punctuation,
            4,
            frozenset(_TEXT_TYPES.split()),
            has_escapes=True,
            older=("2.1.296", imports_in_text_runs),
        ),
        frontmatter_failure=lenient_failure,
        strict_with_crlf="2.1.296",
        has_gitignore_globs=True,
        drops_markup=True,
        settings=_claude_settings,
        home_index=Kind("MEMORY.md", why="auto memory", cutter=whole_index, is_memory=True),
    ),
    Client(
        "codex",
        "Codex",
        "0.177.3",
        tuple(Kind(name, hidden_by=_CODEX_NAMES[:n], cutter=shared_bytes) for n, name in enumerate(_CODEX_NAMES)),
        loads_on_opening=False,
        settings=_codex_settings,
        signs=(".codex", ".agents", "AGENTS.override.md", "CODEX.md"),
    ),
    Client(
        "gemini",
        "Gemini CLI",
        "0.61.0",
        (Kind("GEMINI.md", imports=True),),
        ImportSyntax(imports_after_white_space, 5, replaces_failures=True),
        settings=_gemini_settings,
    ),
    Client(
        "openclaw",
        "OpenClaw",
        "2026.9.6",
        tuple(
            Kind(n, beside="SOUL.md", refuses_links=True, cutter=head_and_tail, is_memory=True) for n in _START_UP_FILES
        ),
        settings=_openclaw_settings,
    ),
    Client(
        "cursor",
        "Cursor",
        "",
        (
            Kind(
                ".cursor/rules/**/*.mdc",
                DEMAND,
                _ON_REQUEST,
                scope_key="globs",
                mode=_by_key("alwaysApply", true=START),
                misnamed=".cursor/rules/**/*.md",
            ),
            Kind(".cursorrules"),
            Kind("AGENTS.md"),
        ),
    ),
    Client(
        "copilot",
        "Copilot",
        "",
        (
            Kind(".github/copilot-instructions.md"),
            Kind(
                ".github/instructions/**/*.instructions.md",
                DEMAND,
                _ON_REQUEST,
                scope_key="applyTo",
                misnamed=".github/instructions/**/*.md",
            ),
            *(Kind(name) for name in ("AGENTS.md", *_CLAUDE_NAMES[:2])),
        ),
    ),
    Client(
        "windsurf",
        "Windsurf",
        "",
        (
            Kind(
                ".windsurf/rules/**/*.md",
                scope_key="globs",
                mode=_by_key("trigger", always_on=START, manual=DEMAND, model_decision=DEMAND),
            ),
            Kind(".windsurfrules"),
        ),
        is_listed=False,
    ),
    Client(
        "kiro",
        "Kiro",
        "",
        (
            Kind(
                ".kiro/steering/*.md",
                scope_key="fileMatchPattern",
                mode=_by_key("inclusion", always=START, manual=DEMAND, auto=DEMAND),
            ),
        ),
        is_listed=False,
    ),
    Client("cline", "Cline", "", (Kind(".clinerules/**/*.md"), Kind(".clinerules")), is_listed=False),
)
