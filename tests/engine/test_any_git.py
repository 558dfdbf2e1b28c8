"""Results that no git setting, incomplete clone or cache may change."""

import json
import os
import sqlite3
from pathlib import Path

import pytest

from scratch import CODE, brief

TOKEN = "ghp" + "_" + "YrxPbCkhdVipy2eBI2" + "Y1rzw27jkooEKqazwJ"
LONG = "".join(f"line {n} of the firing code\n" for n in range(30))
HOT = {"memory/hot-memory.md": "# Hot\n\n- Keep the bees warm\n"}


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_says_that_it_sees_less_and_spoils_no_full_one(repo, kind):
    repo.commit({"CLAUDE.md": "See `src/oven.py`.\n", "src/oven.py": LONG})
    repo.commit({"src/oven.py": None, "src/kiln.py": LONG + "more\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", f"--filter={kind}", repo.root.as_uri(), "../partial")
    assert "this clone is partial" in repo.run("check", cwd="../partial").stderr
    assert "src/kiln.py" in repo.said("stale-path")[0]


@pytest.mark.parametrize("setting", ["color.diff=always", "diff.mnemonicPrefix=true", "diff.external=false"])
def test_line_ages_do_not_depend_on_a_setting_or_an_attribute(repo, setting):
    repo.commit({**HOT, ".gitattributes": "*.md -diff\n"}, date="2026-01-01")
    repo.git("config", "--global", *setting.split("="))
    assert repo.at("cog-hot-stale") == ["memory/hot-memory.md:3"]


def test_a_file_that_moved_unchanged_is_followed_where_git_converts_line_endings(repo):
    repo.commit({"CLAUDE.md": "See `src/oven.py`.\n", "src/oven.py": CODE})
    repo.write({"src/oven.py": None, "src/kiln.py": CODE.replace("\n", "\r\n").encode()})
    assert "src/kiln.py" in repo.said("stale-path")[0]


def test_references_from_outside_a_sparse_cone_count_and_are_not_written(repo):
    plan = "Read [the tool](../memory/tool.md) and [more](More.md).\n"
    files = {"SOUL.md": "Calm.\n", "MEMORY.md": "[Plan](projects/plan.md)\n", "memory/tool.md": "It works.\n"}
    repo.commit(files | {"projects/plan.md": plan, "projects/more.md": "More.\n"}, date="2026-01-01")
    whole = repo.findings()
    repo.git("sparse-checkout", "set", "memory")
    assert repo.findings() == whole
    assert "is not checked out" in repo.fix("--housekeeping").stderr
    assert repo.git("status", "--porcelain").stdout == ""


def test_the_hook_wakes_for_the_data_of_a_configured_store(repo):
    repo.commit({"memlint.toml": '[[stores]]\npath = "agent"\nlayout = "nemp"\n', "agent/memories.json": "[]"})
    repo.write({"agent/memories.json": "["})
    repo.git("add", "-A")
    assert "[invalid-json]" in repo.hook().stdout


def test_a_damaged_cache_is_rebuilt(repo):
    repo.commit({f"memory-bank/{n}.md": f"Shelf {n}.\n" * 50 for n in range(40)})
    repo.run("check")
    (file,) = Path(repo.env["HOME"]).rglob("cache.sqlite")
    file.write_bytes(file.read_bytes()[:4096] + b"\xff" * (os.path.getsize(file) - 4096))
    assert repo.findings() == repo.findings() == []
    assert sqlite3.connect(file).execute("pragma integrity_check").fetchone() == ("ok",)


@pytest.mark.parametrize("before", ["\n", "\t", "é", "token%3D"])
def test_a_token_after_an_escape_is_found_and_masked(repo, before):
    repo.commit({".nemp/memories.json": json.dumps({"ci": {"value": f"For the CI:{before}{TOKEN}"}})})
    assert repo.at("secret") == [".nemp/memories.json:1"]
    assert TOKEN[4:] not in repo.run("check", "--format", "full").stdout


def test_a_value_that_one_file_labels_is_masked_in_another(repo):
    value = "tV7qLx92" + "mKdR4w"
    repo.write({"memory-bank/a.md": f"Password: {value}\n", "memory-bank/b.md": f"[it]({value}.md)\n"})
    output = repo.run("check", "--format", "full").stdout
    assert "[dead-link]" in output and value not in output


def test_what_cannot_be_read_is_named(repo):
    table = "| Q2 | | |\n|---|---|---|\n| Artifact | Priority | Date |\n| [I] Old | volatile | 2026-01-02 |\n"
    repo.commit({"v/Projects/a/_context.md": f"## Active Reasoning Artifacts\n\n{table}", **HOT})
    repo.write({"memory/home/action-items.md": "- [ ] Renew it | added:11/22/25\n- [ ] Pay (added 2 Nov 25)\n"})
    repo.write({".nemp/memories.json": json.dumps([{}] * 50_001)})
    assert brief(repo.findings(), "vault-stale-artifact", "schema-violation", "unreadable-file") == [
        ".nemp/memories.json:1 error unreadable-file",
        *(f"memory/home/action-items.md:{line} warning schema-violation" for line in (1, 2)),
        "v/Projects/a/_context.md:6 warning vault-stale-artifact",
    ]


def test_a_config_that_leads_nowhere_or_cannot_be_decoded_is_named(repo):
    repo.write(
        {"memlint.toml": '[[stores]]\npath = "Notes"\nlayout = "notes"\n', "notes/a.md": "", "AGENTS.md": "Fire."}
    )
    assert "the folder is spelled `notes`" in repo.run("check").stderr
    repo.write({"memlint.toml": None, "pyproject.toml": "[tool.memlint]\n".encode("utf-16")})
    assert "pyproject.toml is not UTF-8" in repo.run("check").stderr


def test_an_excluded_file_is_not_read_for_its_anchors(repo):
    repo.write({"memlint.toml": 'exclude = ["a.md"]\n', "CLAUDE.md": "[a](a.md#gone)\n", "a.md": "# Here\n"})
    assert repo.findings() == []
