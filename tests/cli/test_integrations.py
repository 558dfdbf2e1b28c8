"""The shipped files for GitHub, editors and Claude Code, against real output."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from scratch import CHECKOUT, DEAD, QA

SHIPPED = CHECKOUT / "integrations"
ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())
FOLDER = "my café: 2"
EXPECTED = [
    (f"{FOLDER}/{QA}/MEMORY.md", 1, 1, "error", "dead-link"),
    (f"{FOLDER}/{QA}/MEMORY.md", 2, 3, "warning", "dead-anchor"),
    (f"{FOLDER}/{QA}/MEMORY.md", 3, 3, "notice", "dead-wikilink"),
]


@pytest.fixture
def output(repo):
    repo.write({f"{FOLDER}/{QA}/MEMORY.md": f"{DEAD}- [up](#a:1:2:)\n- [[later]]\n"})
    done = repo.run("check")
    return done.stdout + done.stderr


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


def test_the_actions_problem_matcher(output):
    (matcher,) = json.loads((SHIPPED / "github/memlint-matcher.json").read_bytes())["problemMatcher"]
    assert matched(matcher["pattern"][0], output) == EXPECTED


def test_the_vs_code_task(output):
    (task,) = json.loads((SHIPPED / "vscode/tasks.json").read_bytes())["tasks"]
    assert matched(task["problemMatcher"]["pattern"], output) == EXPECTED
    assert task["problemMatcher"]["severity"] == "info", "VS Code takes a word that it does not know for an error"


@pytest.mark.skipif(not shutil.which("vim"), reason="needs Vim")
def test_the_vim_compiler(repo, output):
    repo.write({"../out.txt": output, "../vim/compiler/memlint.vim": (SHIPPED / "vim/memlint.vim").read_bytes()})
    dump = (
        "call writefile([json_encode(map(getqflist(), '[bufname(v:val.bufnr), "
        "v:val.lnum, v:val.col, v:val.type]'))], '../list')"
    )
    steps = ("set encoding=utf-8 runtimepath+=../vim", "compiler! memlint", "cgetfile ../out.txt", dump, "qa!")
    command = ["vim", "-Nu", "NONE", "-i", "NONE", "-es", *(word for step in steps for word in ("-c", step))]
    subprocess.run(command, cwd=repo.root, env=repo.env, check=True, stdin=subprocess.DEVNULL, timeout=30)
    assert json.loads(repo.read("../list")) == [
        [path, line, column, severity[0]] for path, line, column, severity, _ in EXPECTED
    ]


def test_the_claude_settings_run_the_agent_hook_at_each_event():
    hooks = json.loads((SHIPPED / "claude/settings.json").read_bytes())["hooks"]
    assert {event: groups[0]["hooks"][0]["command"] for event, groups in hooks.items()} == dict.fromkeys(
        ("SessionStart", "PostToolUse", "Stop"), "memlint agent-hook"
    )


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


def test_inputs_reach_the_actions_shell_only_through_the_environment():
    assert [step["id"] for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []
    assert ACTION["runs"]["steps"][-1]["if"].startswith("${{ !cancelled() &&")


def test_the_docs_quote_the_shipped_files_as_they_are():
    docs = "".join(path.read_text(encoding="utf-8") for path in CHECKOUT.glob("docs/*.md"))
    quoted = (
        "github/memlint.yml",
        "github/housekeeping.yml",
        "claude/settings.json",
        "vim/memlint.vim",
        "neovim/memlint.lua",
        "helix/languages.toml",
        "vscode/tasks.json",
    )
    assert [name for name in quoted if Path(SHIPPED, name).read_text(encoding="utf-8") not in docs] == []
