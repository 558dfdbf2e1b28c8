"""Memory that git ignores is read on disk, and stays out of all that other people see."""

import json
import os
from datetime import date

import pytest

from memlint.engine.session import Session
from memlint.model.request import Request

from scratch import DEAD, QA, topic

CLAW = {"SOUL.md": "Be calm.\n", "AGENTS.md": "Be brief.\n"}
COG = {"memory/domains.yml": "domains:\n  - id: home\n    path: home\n"}
VAULT = {"Projects/kiln/_context.md": "# Kiln\n"}
STORES = [
    (".claude/agent-memory/", {}, f"{QA}/MEMORY.md"),
    (".claude", {}, ".claude/memory/MEMORY.md"),
    (".claude/*", {}, ".claude/rules/style.md"),
    (".claude/", {}, "packages/web/.claude/CLAUDE.md"),
    ("CLAUDE.md", {}, "CLAUDE.md"),
    ("notes/", {"notes/MEMORY.md": "- [Clay](clay.md)\n", "notes/clay.md": topic("clay")}, "notes/glaze.md"),
    ("memory/", CLAW, "memory/beds.md"),
    ("memory/*\n!memory/.gitkeep", {**CLAW, "memory/.gitkeep": ""}, "memory/beds.md"),
    ("memory/own/", {**CLAW, "memory/beds.md": "Peas.\n"}, "memory/own/health.md"),
    ("MEMORY.md", CLAW, "MEMORY.md"),
    ("USER.md", CLAW, "USER.md"),
    ("projects/", CLAW, "projects/shed.md"),
    ("agent/", {"agent/SOUL.md": "Be calm.\n"}, "agent/MEMORY.md"),
    (".openclaw/", {".openclaw/workspace/SOUL.md": "Be calm.\n"}, ".openclaw/workspace/MEMORY.md"),
    ("memory/", COG, "memory/home/notes.md"),
    ("memory/home/", COG, "memory/home/notes.md"),
    ("_inbox/", VAULT, "_inbox/idea.md"),
    ("vault/", {"vault/Projects/kiln/_context.md": "# Kiln\n"}, "vault/Ideas/glaze.md"),
    (".serena/", {}, ".serena/memories/style.md"),
    ("memory-bank", {}, "memory-bank/progress.md"),
    ("lore/", {"memlint.toml": '[[stores]]\npath = "lore"\nlayout = "notes"\n'}, "lore/clay.md"),
]


@pytest.mark.parametrize(("pattern", "others", "note"), STORES)
def test_ignored_memory_is_read_on_disk_and_nowhere_else(repo, pattern, others, note):
    repo.commit({".gitignore": f"{pattern}\n", **others})
    repo.write({note: "[up](#gone)\n"})
    assert repo.at("dead-anchor") == [f"{note}:1"]
    assert repo.at("dead-anchor", "--since", "HEAD") == repo.at("dead-anchor", "--staged") == []
    assert all("#gone" not in repo.run("check", "--format", format).stdout for format in ("sarif", "github"))


@pytest.mark.parametrize(("pattern", "others", "note"), STORES[:8])
@pytest.mark.parametrize("file", [".git/info/exclude", "../home/.config/git/ignore", "../home/my rules"])
def test_memory_that_only_this_clone_or_user_ignores_is_as_private(repo, file, pattern, others, note):
    repo.write({file: f"\ufeff{pattern}\r\n", "../home/.gitconfig": "[core]\nexcludesFile = ~/my rules\n"})
    if ".config" in file:
        repo.write({"../home/.gitconfig": None})
    repo.commit(others)
    repo.write({note: "[up](#gone)\n"})
    assert repo.at("dead-anchor") == [f"{note}:1"]
    assert repo.at("dead-anchor", "--since", "HEAD") == []
    assert all("#gone" not in repo.run("check", "--format", format).stdout for format in ("sarif", "github"))


def test_a_linked_worktree_has_the_excludes_of_its_clone(repo):
    repo.commit({".git/info/exclude": "CLAUDE.local.md\n"})
    repo.git("worktree", "add", "-q", "../tree")
    repo.write({"../tree/CLAUDE.local.md": DEAD})
    said = [repo.run("check", "--format", format, cwd="../tree").stdout for format in ("text", "sarif")]
    assert ["gone.md" in text for text in said] == [True, False]


def test_gitignore_overrules_the_clone_and_the_clone_the_user(repo):
    repo.commit({"../home/.config/git/ignore": "*.md\n", ".git/info/exclude": "!AGENTS.md\n", ".gitignore": "!C*.md\n"})
    repo.write(dict.fromkeys(("AGENTS.md", "CLAUDE.md", "GEMINI.md"), DEAD))
    assert repo.at("dead-link", "--since", "HEAD") == ["AGENTS.md:1", "CLAUDE.md:1"]


def test_personal_excludes_neither_hide_a_dead_link_nor_make_one(repo):
    repo.commit({"CLAUDE.md": "[a](gone.txt)\n[b](mine.txt)\n"})
    repo.write({".git/info/exclude": "*.txt\n", "mine.txt": ""})
    assert repo.at("dead-link") == ["CLAUDE.md:1"]
    with Session(Request(date.today(), folder=str(repo.root), use_cache=False), buffers={}) as as_in_an_editor:
        assert [finding.region.line for finding in as_in_an_editor.findings()] == [1]


@pytest.mark.parametrize(
    "note",
    [
        "out/CLAUDE.md",
        "out/.claude/rules/style.md",
        "out/deep/memory-bank/progress.md",
        "dist/MEMORY.md",
        ".claude/skills/fire/SKILL.md",
        ".claude/worktrees/one/CLAUDE.md",
        "memory/node_modules/tool/CLAUDE.md",
        "memory/tool/CLAUDE.md",
        "projects/shed/AGENTS.md",
    ],
)
def test_a_stray_file_in_an_ignored_folder_is_skipped(repo, note):
    repo.commit({**CLAW, ".gitignore": "out/\ndist/\n.claude/\nmemory/\nprojects/\n"})
    repo.write({note: DEAD, "dist/SOUL.md": "Be calm.\n", "memory/tool/package.json": "{}"})
    assert repo.at("dead-link") == []


def test_no_ignored_tree_is_searched(repo, monkeypatch):
    repo.commit({**CLAW, ".gitignore": "cache/\n.next/\n", "memory/site/package.json": "{}"})
    repo.write({"cache/a/b/c.md": "", "memory/site/.next/d/e.md": ""})
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: (scandir(folder), listed.append(str(folder)))[0])
    repo.findings()
    assert any(folder.endswith("memory/site") for folder in listed)
    assert [folder for folder in listed if "repo/cache" in folder or ".next" in folder] == []


def test_a_tracked_file_tells_a_code_host_nothing_of_ignored_ones(repo):
    repo.commit({**CLAW, ".gitignore": "memory/\n", "MEMORY.md": "See [beds](memory/beds.md#peas).\n"})
    repo.write({"memory/beds.md": "# Pears\n"})
    assert repo.at("dead-anchor") == ["MEMORY.md:1"]
    assert repo.findings("--since", "HEAD") == []
    done = repo.run("check", "--format", "github", "--sarif", "../log.sarif")
    assert (done.returncode, done.stdout) == (0, "")
    assert "left out `memory`, which git ignores" in done.stderr
    assert json.loads(repo.read("../log.sarif"))["runs"][0]["results"] == []


def test_an_ignored_store_that_leads_elsewhere_is_named(repo):
    repo.commit({**CLAW, ".gitignore": "memory\n", "../private/beds.md": DEAD})
    (repo.root / "memory").symlink_to("../private")
    assert "skipped `memory`, which leads out of the root" in repo.run("check").stderr


@pytest.mark.parametrize("pattern", ["memory/", "memory/*\n!memory/.gitkeep"])
def test_links_and_housekeeping_work_inside_an_ignored_store(repo, pattern):
    notes = {"memory/2026-01-05.md": "Sowed peas.\n", "memory/beds.md": DEAD, "memory/.gitkeep": ""}
    repo.commit({**CLAW, ".gitignore": f"{pattern}\n", **notes})
    assert repo.at("dead-link") == ["memory/beds.md:1"]
    repo.fix("--housekeeping")
    assert repo.read("memory/archive/2026-01-05.md") == "Sowed peas.\n"


@pytest.mark.parametrize("pattern", ["memory/*.md", "memory/archive/"])
def test_no_note_moves_into_git_or_out_of_it(repo, pattern):
    notes = {"memory/2026-01-05.md": "Sowed peas.\n", "memory/archive/2025-01-05.md": "Dug.\n"}
    repo.commit({**CLAW, ".gitignore": f"{pattern}\n", **notes})
    before = repo.snapshot()
    assert "ignore" in repo.fix("--housekeeping").stderr
    assert repo.snapshot() == before


def test_a_tracked_index_does_not_quote_an_ignored_topic(repo):
    files = {f"{QA}/MEMORY.md": "- [Clay](clay.md) — Studio notes\n", f"{QA}/clay.md": topic("clay")}
    repo.commit({**files, ".gitignore": "own.md\n", f"{QA}/own.md": topic("own", "My rash")})
    assert "git ignores" in repo.fix().stderr
    assert "rash" not in repo.read(f"{QA}/MEMORY.md")


def test_an_agent_hears_of_a_fault_in_an_ignored_note_when_it_stops(repo):
    def hook(event):
        return repo.run("agent-hook", stdin=json.dumps({"hook_event_name": event, "session_id": "s"})).stdout

    repo.commit({".gitignore": ".claude/\n", "CLAUDE.md": "Be kind.\n", f"{QA}/MEMORY.md": "Mine.\n"})
    hook("SessionStart")
    repo.write({f"{QA}/MEMORY.md": DEAD})
    assert "gone.md" in hook("Stop")


def test_a_missing_git_is_named_only_where_there_is_a_repository(repo, folder):
    repo.commit({"CLAUDE.md": "Be kind.\n"})
    folder.write({"CLAUDE.md": "Be kind.\n"})
    missing = "`git` is not on the PATH"
    assert missing in repo.run("check", PATH="").stderr
    assert missing in repo.run("check", "--staged", PATH="").stderr
    assert f"skipped the repository `repo`, because {missing}" in repo.run("check", cwd="..", PATH="").stderr
    assert "git" not in folder.run("check", PATH="").stderr


@pytest.mark.parametrize(("pattern", "moves"), [("memory/*.md", False), ("memory/archive/", False), ("memory/", True)])
def test_fix_also_heeds_the_ignore_rules_of_one_clone(repo, pattern, moves):
    notes = {"memory/2026-01-05.md": "Sowed peas.\n", "memory/archive/2025-01-05.md": "Dug.\n"}
    repo.commit({**CLAW, ".git/info/exclude": f"{pattern}\n", **notes})
    assert ("ignore" not in repo.fix("--housekeeping").stderr) == moves
    assert ("memory/archive/2026-01-05.md" in repo.snapshot()) == moves


def test_an_ignored_nemp_store_updates_only_a_section_that_is_tracked_already(repo):
    repo.commit({".gitignore": ".nemp/\n", ".nemp/memories.json": '{"kiln": {"value": "gas"}}', "CLAUDE.md": "# A\n"})
    assert "git ignores `.nemp/memories.json`" in repo.fix("--housekeeping").stderr
    repo.commit({"CLAUDE.md": "## Project Context (via Nemp Memory)\n\n| Key | Value |\n|---|---|\n"})
    repo.fix()
    assert "gas" in repo.read("CLAUDE.md")
