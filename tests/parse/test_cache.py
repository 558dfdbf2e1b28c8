"""The cache changes how long a run takes, and nothing else."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from memlint import cache
from memlint.parse import blocks, library, secrets

from corpus import generate
from scratch import CHECKOUT, CODE, DEAD, QA, topic
from stores import noise


def database_of(repo):
    (path,) = Path(repo.env["HOME"]).rglob("cache.sqlite")
    return path


def test_cached_and_uncached_results_are_equal_through_every_kind_of_change(repo):
    def rename():
        repo.git("mv", "src/oven.py", "src/kiln.py")

    steps = [
        lambda: repo.commit({"src/oven.py": CODE, "src/tax.py": "RATE = 7\n", f"{QA}/MEMORY.md": "[a](a.md#top)\n"}),
        lambda: repo.write({f"{QA}/a.md": topic("a", body="`src/oven.py`, `src/tax.py` (until 2026-06)\n")}),
        lambda: repo.write({f"{QA}/a.md": repo.read(f"{QA}/a.md").replace("project", "gossip") + DEAD}),
        rename,
        repo.commit,
        lambda: repo.commit({"src/tax.py": None}),
        lambda: repo.git("reset", "-q", "--hard", "HEAD^"),
        lambda: repo.write({"memlint.toml": "[rules.large-file]\nmax-tokens = 1\n"}),
        lambda: repo.git("mv", f"{QA}/a.md", "CLAUDE.md"),
    ]
    seen = set()
    for step in steps:
        step()
        for today in ("2026-06-15", "2026-07-01"):
            fresh = repo.findings("--no-cache", today=today)
            assert repo.findings(today=today) == repo.findings(today=today) == fresh
            seen.add(str(fresh))
    assert len(seen) >= len(steps)


def test_a_warm_run_parses_nothing(repo, monkeypatch):
    repo.write({"CLAUDE.md": DEAD})
    cold = repo.findings()
    monkeypatch.delattr(blocks, "read_structure")
    assert repo.findings() == cold


def test_workers_give_the_same_result_as_one_process(repo, monkeypatch):
    generate(repo.root / "many", stores=1, notes=45)
    repo.write({f"many/{QA}/MEMORY.md": b"\xff", f"many/{QA}/a.md": topic("a", "b: c", DEAD)})
    alone = repo.findings("many", "--no-cache")
    monkeypatch.setattr(library, "PARALLEL_ABOVE_BYTES", 0)
    assert repo.findings("many", "--no-cache") == alone != []


@pytest.mark.parametrize("damage", ["garbage", "row", "folder"])
def test_a_damaged_or_unwritable_cache_is_a_miss(repo, damage):
    repo.write({"CLAUDE.md": DEAD})
    expected = repo.findings()
    path = database_of(repo)
    if damage == "row":
        database = sqlite3.connect(path)
        with database:
            database.execute("update entries set value = cast('[1]' as blob)")
        database.close()
    elif damage == "garbage":
        path.write_bytes(b"not a database" * 100)
    else:
        path.unlink()
        path.parent.rmdir()
        path.parent.write_text("a file in the way")
    assert repo.findings() == repo.findings() == expected


def test_a_secret_is_not_cached(repo):
    value = noise(36, 9)
    repo.write({"AGENTS.md": DEAD, "CLAUDE.md": f"# gh{'p_'}{value}\n[a](gh{'p_'}{value}.md)\n"})
    assert len(repo.at("secret")) == 2
    assert value.lower().encode() not in database_of(repo).read_bytes().lower()


def test_a_file_with_a_secret_is_searched_for_it_only_once(repo, monkeypatch):
    repo.write({"CLAUDE.md": f"gh{'p_'}{noise(36, 9)}\n"})
    cold = repo.findings()
    monkeypatch.setattr(secrets, "find_secrets", lambda text: [])
    assert repo.findings() == cold != []


def test_the_cache_is_bounded(repo, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 40_000)
    for round in range(6):
        repo.write({f"memory-bank/{n}.md": f"# {round} {n}\n" for n in range(20)})
        repo.findings()
    assert database_of(repo).stat().st_size < 120_000
    database = sqlite3.connect(database_of(repo))
    assert 0 < database.execute("select count(*) from entries").fetchone()[0] < 60
    database.close()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_workers_end_with_a_parent_that_is_terminated(repo):
    generate(repo.root / "many", stores=6, notes=100)
    command = [sys.executable, "-m", "memlint", "check", "--no-cache", "many"]
    with subprocess.Popen(command, cwd=repo.root, env=repo.env, stdout=subprocess.PIPE) as parent:
        children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
        while len(children.read_text().split()) < min(os.cpu_count(), 2) or not _has_threads(parent.pid):
            assert parent.poll() is None
        parent.terminate()
        # The workers hold the pipe too, so it closes only when the last has ended.
        assert parent.communicate(timeout=10) == (b"", None)
    assert parent.returncode == -signal.SIGTERM


def _has_threads(pid):
    """The pool starts one, and git does not."""
    return len(os.listdir(f"/proc/{pid}/task")) > 1


def test_the_key_of_the_cache_is_the_same_wherever_memlint_is_installed(tmp_path):
    shutil.copytree(CHECKOUT / "memlint", tmp_path / "memlint", copy_function=shutil.copy)
    shutil.copytree(CHECKOUT / "schemas", tmp_path / "memlint/schemas")
    probe = [sys.executable, "-c", "from memlint import cache; print(cache.__file__, cache.Cache(enabled=True)._build)"]
    here = cache.Cache(enabled=True)._build
    assert subprocess.check_output(probe, cwd=tmp_path, text=True).split() == [str(tmp_path / "memlint/cache.py"), here]
    (tmp_path / "memlint/errors.py").write_text("")
    assert subprocess.check_output(probe, cwd=tmp_path, text=True).split()[1] != here
