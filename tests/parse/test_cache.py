"""The cache changes how long a run takes, and nothing else."""

import sqlite3
from pathlib import Path

import pytest

from memlint import cache
from memlint.parse import blocks, library

from corpus import generate
from scratch import CODE, DEAD, QA, topic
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


def test_the_cache_is_bounded(repo, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 40_000)
    for round in range(6):
        repo.write({f"memory-bank/{n}.md": f"# {round} {n}\n" for n in range(20)})
        repo.findings()
    assert database_of(repo).stat().st_size < 120_000
    database = sqlite3.connect(database_of(repo))
    assert 0 < database.execute("select count(*) from entries").fetchone()[0] < 60
    database.close()
