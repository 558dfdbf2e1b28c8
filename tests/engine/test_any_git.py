"""Results that no git setting, incomplete clone or cache may change."""

import os
import sqlite3
from pathlib import Path

import pytest

from scratch import CODE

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


def test_a_clone_that_lost_an_object_says_so(repo):
    repo.commit({"CLAUDE.md": "Call `fire()`.\n", "kiln.py": CODE})
    blob = repo.git("rev-parse", "HEAD:kiln.py").stdout.strip()
    repo.commit({"kiln.py": LONG})
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert "git cannot read all of this clone" in repo.run("check").stderr


def test_a_lost_object_hides_only_the_commits_that_need_it(repo):
    repo.commit({"CLAUDE.md": "Call `fire()`.\n\nCall `cool()`.\n", "a.py": CODE, "b.py": LONG, "c.py": "def cool():"})
    blob = repo.git("rev-parse", "HEAD:b.py").stdout.strip()
    for file in ("a.py", "b.py", "c.py"):
        repo.commit({file: "pass\n"})
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    for _ in range(2):
        assert repo.at("stale-symbol") == ["CLAUDE.md:1", "CLAUDE.md:3"]
        assert "git cannot read all of this clone" in repo.run("check").stderr
