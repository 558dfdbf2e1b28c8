"""The shipped files for GitHub, editors and Claude Code, against real output."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from memlint.systems import INSTRUCTION_FILES, SYSTEMS

from scratch import CHECKOUT, CODE, DEAD, QA

SHIPPED = CHECKOUT / "integrations"
FOLDER = "my café: 2"
INDEX = f"{FOLDER}/{QA}/MEMORY.md"
SERIOUS = [
    *((INDEX, line, 1, "error", "dead-link") for line in range(1, 9)),
    (INDEX, 9, 3, "warning", "dead-anchor"),
    *((INDEX, line, 4, "warning", "stale-path") for line in (10, 11)),
]
NOTICE = (INDEX, 12, 3, "notice", "dead-wikilink")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@pytest.fixture
def faulty(repo):
    """Findings that a summary would fold: many of one rule, some that say the same, and two with one cause."""
    links = DEAD * 2 + "".join(f"[gone](gone-{number}.md)\n" for number in range(6))
    repo.commit({"old/a.py": CODE, "old/b.py": "", INDEX: "- `old/a.py`\n- `old/b.py`\n"})
    repo.git("mv", "old", "new")
    repo.write({INDEX: f"{links}- [up](#a:1:2:)\n- `old/a.py`\n- `old/b.py`\n- [[later]]\n"})
    repo.git("add", "-A")
    repo.env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), repo.env["PATH"]])
    repo.env |= {"TERM": "xterm", "NO_COLOR": ""}


def on_a_terminal(repo, command, **env):
    """All that a command shows on a pseudo-terminal."""
    pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    shown = b""
    with subprocess.Popen(command, cwd=repo.root, env=repo.env | env, **streams), open(screen, "rb", 0) as output:
        os.close(terminal)
        with suppress(OSError):  # Linux ends the output with an error.
            while chunk := output.read(65536):
                shown += chunk
    return shown.decode(errors="replace")


def matched(pattern, output):
    found = filter(None, (re.match(pattern["regexp"], line) for line in output.splitlines()))
    return [
        (
            m[pattern["file"]],
            int(m[pattern["line"]]),
            int(m[pattern["column"]]),
            m[pattern["severity"]],
            m[pattern["code"]],
        )
        for m in found
    ]


@pytest.mark.parametrize("command", ["check", "hook"])
def test_the_actions_problem_matcher_on_a_terminal(repo, faulty, command):
    """pre-commit gives a hook a terminal when it shows colour, and GitHub's runner removes the colour."""
    (matcher,) = json.loads((SHIPPED / "github/memlint-matcher.json").read_bytes())["problemMatcher"]
    shown = on_a_terminal(repo, ["memlint", command])
    assert COLOUR.search(shown)
    assert matched(matcher["pattern"][0], COLOUR.sub("", shown))[: len(SERIOUS)] == SERIOUS


def test_the_actions_problem_matcher_on_a_pipe(repo, faulty):
    (matcher,) = json.loads((SHIPPED / "github/memlint-matcher.json").read_bytes())["problemMatcher"]
    done = repo.run("check")
    assert matched(matcher["pattern"][0], done.stdout + done.stderr) == [*SERIOUS, NOTICE]


def test_the_vs_code_task_on_a_terminal(repo, faulty):
    (task,) = json.loads((SHIPPED / "vscode/tasks.json").read_bytes())["tasks"]
    assert task["args"] == ["check"], "people have copied the task, so it must work with no more than this"
    shown = on_a_terminal(repo, [task["command"], *task["args"]], **task["options"]["env"])
    assert matched(task["problemMatcher"]["pattern"], shown) == SERIOUS
    assert task["problemMatcher"]["severity"] == "info", "VS Code takes a word that it does not know for an error"


@pytest.mark.skipif(not shutil.which("vim"), reason="needs Vim")
def test_the_vim_compiler_on_a_terminal(repo, faulty):
    repo.write({"../home/.vim/compiler/memlint.vim": (SHIPPED / "vim/memlint.vim").read_bytes()})
    dump = (
        "call writefile([json_encode(map(getqflist(), '[bufname(v:val.bufnr), "
        "v:val.lnum, v:val.col, v:val.type]'))], '../list')"
    )
    steps = ("set encoding=utf-8", "compiler memlint", "silent make!", dump, "qa!")
    options = ["-Nu", "NONE", "-i", "NONE", *(word for step in steps for word in ("-c", step))]
    on_a_terminal(repo, ["vim", *options])
    assert json.loads(repo.read("../list")) == [
        [path, line, column, severity[0]] for path, line, column, severity, _ in (*SERIOUS, NOTICE)
    ]


def test_the_plugins_script_runs_from_a_checkout_with_autocrlf(repo):
    script = "integrations/claude-plugin/hooks/run.sh"
    repo.commit({name: (CHECKOUT / name).read_bytes() for name in (".gitattributes", script)})
    repo.git("clone", "-q", "--config", "core.autocrlf=true", ".", "../clone")
    env = repo.env | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), repo.env["PATH"]])}
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(repo.root)})
    repo.write({"CLAUDE.md": DEAD})
    done = subprocess.run(
        ["sh", f"../clone/{script}"], cwd=repo.root, env=env, input=event, capture_output=True, text=True, check=False
    )
    assert (done.returncode, "gone.md" in done.stdout) == (0, True), done.stderr


def test_the_plugin_has_the_events_of_the_claude_settings():
    def matchers(file):
        return {
            event: one.get("matcher") for event, (one,) in json.loads((SHIPPED / file).read_bytes())["hooks"].items()
        }

    assert matchers("claude-plugin/hooks/hooks.json") == matchers("claude/settings.json")


@pytest.mark.parametrize(
    ("schema", "pattern"),
    [
        ("github-actions", "action.yml"),
        ("github-workflows", ".github/workflows/*.yml"),
        ("github-workflows", "integrations/github/*.yml"),
    ],
)
def test_github_files_meet_their_schemas(schema, pattern):
    command = [
        sys.executable,
        "-m",
        "check_jsonschema",
        "--builtin-schema",
        f"vendor.{schema}",
        *CHECKOUT.glob(pattern),
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def alternatives(pattern):
    """A glob without its braces, as several."""
    if not (group := re.search(r"\{(.*?)\}", pattern)):
        return [pattern]
    return [pattern.replace(group[0], choice) for choice in group[1].split(",")]


def test_the_extension_starts_for_each_kind_of_memory_and_for_nothing_else():
    events = json.loads((SHIPPED / "vscode/package.json").read_bytes())["activationEvents"]
    globs = (glob for event in events for glob in alternatives(event.removeprefix("workspaceContains:")))
    files = {glob[2:].replace("**", "a.md") for glob in globs if glob.startswith("**/")} - {"/memlint.toml"}
    assert [name for name, system in SYSTEMS.items() if not any(map(system.wakes_for, files))] == []
    assert [file for file in files if not any(system.wakes_for(file) for system in SYSTEMS.values())] == []
    assert {f"/{name}" for name in INSTRUCTION_FILES} <= files


def test_the_extensions_lock_file_names_no_registry():
    packages = json.loads((SHIPPED / "vscode/package-lock.json").read_bytes())["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []


def test_the_docs_quote_the_shipped_files_as_they_are():
    docs = "".join(path.read_text(encoding="utf-8") for path in CHECKOUT.glob("docs/*.md"))
    quoted = (
        "github/memlint.yml",
        "github/housekeeping.yml",
        "claude/settings.json",
        "codex/hooks.json",
        "gemini/settings.json",
        "vim/memlint.vim",
        "neovim/memlint.lua",
        "helix/languages.toml",
        "vscode/tasks.json",
    )
    assert [name for name in quoted if Path(SHIPPED, name).read_text(encoding="utf-8") not in docs] == []
