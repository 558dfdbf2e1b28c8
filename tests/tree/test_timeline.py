"""The timeline answers as git does, on random histories with merges, imports and skewed dates."""

import os
import random
import subprocess

import pytest

from memlint.cache import Cache
from memlint.tree import diffs
from memlint.tree.git import Git
from memlint.tree.log import Log
from memlint.tree.past import PastTree
from memlint.tree.timeline import ancestry

SEEDS = range(int(os.environ.get("MEMLINT_SEEDS", 6)))
PATHS = ("a", "b", "a/x", "a/y", "a/x/deep", "b/x", "c/é", "link", "link/x")
COMMITS = 30


def random_history(repo, rng):
    stream = []
    for number in range(1, COMMITS + 1):
        is_root = number == 1 or rng.random() < 0.05
        recent = range(max(number - 4, 1), number)
        parents = [] if is_root else rng.sample(recent, min(rng.choice([1, 1, 2]), len(recent)))
        date = 1_700_000_000 + 100 * number + rng.choice([0, 0, 0, -700, 700])
        stream.append(
            f"commit refs/heads/n{number}\nmark :{number}\ncommitter t <t@example.com> {date} +0000\ndata 0\n"
        )
        stream += (f"{word} :{parent}\n" for word, parent in zip(("from", "merge"), parents, strict=False))
        for path in rng.sample(PATHS, 2):
            mode, text = ("120000", rng.choice("ab")) if path == "link" else ("100644", rng.choice("123"))
            stream.append(f"D {path}\n" if rng.random() < 0.4 else f"M {mode} inline {path}\ndata 1\n{text}\n")
    command = ["git", "fast-import", "--quiet"]
    subprocess.run(command, cwd=repo.root, env=repo.env, input="".join(stream).encode(), check=True)


@pytest.fixture(params=SEEDS)
def history(repo, request, monkeypatch):
    monkeypatch.setattr(diffs, "STEPS_PER_PROCESS", 4)
    random_history(repo, random.Random(request.param))
    git = Git(str(repo.root), repo.env)
    log = Log(git, Cache(enabled=False))
    yield log, log.timeline([git.commit(f"n{COMMITS}"), git.commit(f"n{COMMITS - 1}")])
    git.close()


def test_an_old_commit_is_seen_as_its_listing_shows_it(history):
    log, timeline = history
    commits = list(timeline.commits.values())
    for commit in random.Random(0).sample(commits, len(commits)):
        past, listed = PastTree(log, timeline, commit), log.tree(commit.id)
        for path in ("c", *PATHS):
            assert past.look_up(path) == listed.look_up(path)
            assert past.content(path) == listed.content(path)
            assert past.entries(path) == listed.entries(path)


def test_what_lies_behind_the_horizon_is_older_in_history_and_by_date(history):
    _, timeline = history
    commits = list(timeline.commits.values())
    for later in commits:
        before = ancestry([later])
        is_imported = any(not commit.parents and not commit.leads_to(commits[-1]) for commit in before)
        for old in (commit for commit in commits if commit.arrival <= timeline.horizon([later])):
            assert old.authored <= later.authored
            assert old in before or is_imported
