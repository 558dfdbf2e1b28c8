"""The action's shell steps, on clones such as actions/checkout makes. `make test-action` runs all of it under act."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from scratch import CHECKOUT, CODE, DEAD, Repo

STEPS = {step["id"]: step for step in yaml.safe_load((CHECKOUT / "action.yml").read_bytes())["runs"]["steps"]}
MERGE = "refs/pull/1/merge"


class Done(NamedTuple):
    status: int
    log: str
    outputs: dict[str, str]
    summary: str


def step(repo, id, **env):
    files = {name: repo.root.parent / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    for file in files.values():
        file.write_text("")
    memlint = shutil.which("memlint", path=Path(sys.executable).parent)
    env = repo.env | files | {"RUNNER_TEMP": repo.root.parent, "MEMLINT": memlint} | env
    command = ["bash", "-eo", "pipefail", "-c", STEPS[id]["run"]]
    done = subprocess.run(command, cwd=repo.root, env=env, capture_output=True, encoding="utf-8", check=False)
    outputs, summary = (file.read_text(encoding="utf-8") for file in files.values())
    return Done(done.returncode, done.stdout, dict(line.split("=", 1) for line in outputs.splitlines()), summary)


@pytest.fixture
def commits(repo):
    """A pull request into a main that has moved on since its event, and GitHub's merge of the two."""
    repo.commit({"a.py": CODE})
    repo.git("tag", "base")
    repo.commit({"a.py": ""})
    repo.git("switch", "-qc", "topic")
    repo.commit({"b.py": "b = 1\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"CLAUDE.md": DEAD})
    repo.git("switch", "-q", "--detach")
    repo.git("merge", "-q", "--no-ff", "-m", "merge", "topic")
    repo.git("update-ref", MERGE, "HEAD")
    repo.git("config", "uploadpack.allowFilter", "true")
    return {name: repo.git("rev-parse", name).stdout.strip() for name in ("base", "main", "topic", MERGE)}


@pytest.fixture
def history(repo, commits, tmp_path):
    def history(*fetch_options, ref=MERGE, can_fetch=True, **env):
        clone = Repo(tmp_path / "clone", tmp_path / "home")
        clone.git("remote", "add", "origin", repo.root.as_uri())
        clone.git("fetch", "-q", "--no-tags", *fetch_options, "origin", ref)
        clone.git("checkout", "-q", "FETCH_HEAD")
        if not can_fetch:
            clone.git("remote", "set-url", "origin", str(tmp_path / "nowhere"))
        event = {"PULL_BASE": commits["base"], "PULL_HEAD": commits["topic"], "SINCE": commits["base"]}
        return step(clone, "history", **event | {"GITHUB_REF": MERGE, "GITHUB_SHA": commits[MERGE]} | env)

    return history


@pytest.mark.parametrize(
    "checkout",
    [{}, {"ref": "topic"}, {"GITHUB_REF": "refs/heads/main", "GITHUB_SHA": "main"}],
    ids=["the merge", "the head", "the merge for pull_request_target"],
)
def test_a_shallow_pull_request_is_compared_with_the_first_parent_of_its_merge(history, commits, checkout):
    assert history("--depth=1", **checkout) == (0, "", {"is-whole": "true", "parent": commits["main"]}, "")


@pytest.mark.parametrize("since", ["", "origin/main"])
def test_another_revision_or_none_is_left_as_it_is(history, since):
    assert history("--depth=1", SINCE=since).outputs == {"is-whole": "true", "parent": ""}


@pytest.mark.parametrize(
    ("option", "env", "status", "remedy"),
    [
        ("--depth=1", {}, 2, "`fetch-depth: 0`"),
        ("--depth=1", {"SINCE": ""}, 0, "`fetch-depth: 0`"),
        ("--depth=2", {}, 0, "`fetch-depth: 0`"),
        ("--filter=blob:none", {}, 0, "`filter`"),
    ],
)
def test_history_that_cannot_be_had_names_the_setting(history, option, env, status, remedy):
    done = history(option, can_fetch=False, **env)
    assert (done.status, "is-whole" in done.outputs) == (status, False)
    assert remedy in done.log and remedy in done.summary


def test_the_check_annotates_what_is_new_and_logs_everything(repo):
    repo.commit({"AGENTS.md": DEAD})
    repo.commit({"CLAUDE.md": "[up](#nowhere)\n"})
    done = step(repo, "check", SINCE="HEAD^", HAS_HISTORY="true")
    assert (done.status, [line.split(",")[0] for line in done.log.splitlines()]) == (1, ["::warning file=CLAUDE.md"])
    assert len(json.loads(Path(done.outputs["sarif-file"]).read_bytes())["runs"][0]["results"]) == 2
    verdict, audit = done.summary.split("<details>")
    assert verdict.startswith("## memlint failed\n\n    CLAUDE.md:1:1: warning:")
    assert ("gone.md" in verdict, "gone.md" in audit) == (False, True)


def test_without_history_there_is_no_log_to_upload(repo):
    repo.commit({"AGENTS.md": DEAD})
    done = step(repo, "check", FAIL_ON="never", HAS_HISTORY="")
    assert (done.status, done.outputs, done.summary.splitlines()[0]) == (0, {}, "## memlint passed")


def test_a_long_summary_is_cut_to_what_github_takes(repo, tmp_path):
    wordy = tmp_path / "wordy"
    wordy.write_text('#!/bin/sh\n[ "$3" = github ] || seq 500000\n')
    wordy.chmod(0o755)
    summary = step(repo, "check", MEMLINT=wordy).summary
    assert (len(summary.encode()) < 2**20, summary.count("(cut)")) == (True, 2)


@pytest.mark.parametrize(("is_fork", "cause"), [("true", "from a fork"), ("", "off for this repository")])
def test_a_refused_upload_is_explained_and_fails_nothing(repo, is_fork, cause):
    done = step(repo, "refusal", IS_FORK=is_fork)
    assert (done.status, cause in done.log, cause in done.summary) == (0, True, True)
    assert STEPS["upload"]["continue-on-error"] and STEPS["upload"]["if"].startswith("${{ !cancelled() &&")


def test_inputs_reach_the_shell_only_as_text(repo):
    assert [id for id, step in STEPS.items() if "${{" in step.get("run", "")] == []
    repo.commit({"AGENTS.md": DEAD})
    done = step(repo, "check", SINCE="$(touch made) --version", HAS_HISTORY="true")
    assert (done.status, (repo.root / "made").exists(), list(done.outputs)) == (2, False, ["sarif-file"])
    assert done.summary.startswith("## memlint could not run\n\n    memlint: ")
