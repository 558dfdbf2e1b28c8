"""Run the documented workflow under act, with GitHub's own checkout and upload steps, against a stand-in for GitHub.

It needs Linux, act and Node. After the wheels are downloaded, nothing but loopback can be reached.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from github_api import REPOSITORY, TOKEN, GitHub
from isolated import enter_namespace

CHECKOUT = Path(__file__).resolve().parent.parent
WHEELS = CHECKOUT / "build/wheels"
PACKAGED = ("action.yml", "memlint", "schemas", "pyproject.toml", "README.md", "LICENSE")
SET_UP_PYTHON = {
    "name": "Stands in for actions/setup-python, which would download Python",
    "inputs": {"python-version": {}, "update-environment": {}},
    "outputs": {"python-path": {"value": sys.executable}},
    "runs": {"using": "composite", "steps": [{"shell": "bash", "run": "true"}]},
}
ON_MAIN = ["dead-link", "stale-path"]
"""What main broke after the pull request's event was made."""
CODE_SCANNING_IS_OFF = "Code Security must be enabled for this repository to use code scanning."
TOKEN_MAY_NOT = "Resource not accessible by integration"


@dataclass
class Case:
    passes: bool
    uploaded: list[str] | None
    """The rules of the uploaded findings. None if nothing may be uploaded."""
    summary: str
    """What the job summary must say."""
    event: str = "pull_request"
    breaks_a_note: bool = False
    checkout: dict[str, object] = field(default_factory=dict)
    refusal: str = ""
    head_repository: str = REPOSITORY


NO_CREDENTIALS = {"persist-credentials": False}
CASES = {
    "clean": Case(True, ON_MAIN, "nothing new"),
    "faulty": Case(False, [*ON_MAIN, "stale-path"], "`src/glaze.py` was removed", breaks_a_note=True),
    "whole-history": Case(True, ON_MAIN, "nothing new", checkout={"fetch-depth": 0, **NO_CREDENTIALS}),
    "head-commit": Case(True, ["stale-path"], "memlint passed", checkout={"ref": "topic"}),
    "push": Case(False, ON_MAIN, "`gone.md` does not exist", event="push"),
    "cannot-fetch": Case(False, None, "Set `fetch-depth: 0`", checkout=NO_CREDENTIALS),
    "two-commits": Case(True, None, "Set `fetch-depth: 0`", checkout={"fetch-depth": 2, **NO_CREDENTIALS}),
    "partial-clone": Case(True, None, "Remove `filter`", checkout={"filter": "blob:none"}),
    "scanning-off": Case(True, None, "it is off for this repository", refusal=CODE_SCANNING_IS_OFF),
    "scanning-off-faulty": Case(False, None, "alone decides", breaks_a_note=True, refusal=CODE_SCANNING_IS_OFF),
    "fork": Case(True, None, "comes from a fork", refusal=TOKEN_MAY_NOT, head_repository="guest/kiln"),
}


def make_repository(root: Path, case: Case) -> dict[str, str]:
    """A pull request whose base has moved on twice, and GitHub's merge of it. Returns the commits by name."""

    def git(*words: str) -> str:
        identity = ("-c", "user.name=t", "-c", "user.email=t@example.com")
        return subprocess.check_output(["git", *identity, *words], cwd=root, text=True).strip()

    def commit(files: dict[str, str], removed: str = "") -> str:
        for name, text in files.items():
            (root / name).write_text(text)
        if removed:
            (root / removed).unlink()
        git("add", "--all")
        git("commit", "--quiet", "--message", "step")
        return git("rev-parse", "HEAD")

    (root / "src").mkdir(parents=True)
    git("init", "--quiet", "--initial-branch", "main")
    git("config", "uploadpack.allowFilter", "true")
    code = {f"src/{name}.py": f"{name} = 1\n" for name in ("oven", "glaze", "clay")}
    commits = {"base": commit({"CLAUDE.md": "Firing is in `src/oven.py`.\n\nGlazes are in `src/glaze.py`.\n", **code})}
    commit({}, removed="src/oven.py")
    git("switch", "--quiet", "--create", "topic")
    commits["head"] = commit({"src/clay.py": "clay = 2\n"}, removed="src/glaze.py" if case.breaks_a_note else "")
    git("switch", "--quiet", "main")
    commits["main"] = commit({"AGENTS.md": "See [the chart](gone.md).\n"})
    git("switch", "--quiet", "--detach")
    git("merge", "--quiet", "--no-ff", "--message", "merge", "topic")
    git("update-ref", "refs/pull/1/merge", "HEAD")
    commits["merge"] = git("rev-parse", "HEAD")
    git("switch", "--quiet", "--detach", "main" if case.event == "push" else "HEAD")
    return commits


def event_of(case: Case, commits: dict[str, str]) -> dict[str, object]:
    if case.event == "push":
        return {"ref": "refs/heads/main", "after": commits["main"]}
    head = {"ref": "topic", "sha": commits["head"], "repo": {"full_name": case.head_repository}}
    return {"number": 1, "pull_request": {"number": 1, "base": {"ref": "main", "sha": commits["base"]}, "head": head}}


def make_actions(folder: Path, workflow: dict, arguments: argparse.Namespace) -> dict[str, Path]:
    """The folder that stands for each action, by the name and version with which it is used."""
    (folder / "python").mkdir()
    (folder / "python/action.yml").write_text(yaml.safe_dump(SET_UP_PYTHON))
    (folder / "memlint").mkdir()
    for name in PACKAGED:
        copy = shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy
        copy(CHECKOUT / name, folder / "memlint" / name)
    places = {
        "actions/checkout": arguments.checkout,
        "actions/setup-python": folder / "python",
        "github/codeql-action": arguments.codeql_action,
        "OWNER/memlint": folder / "memlint",
    }
    own_steps = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())["runs"]["steps"]
    used = (step["uses"].split("@") for step in (*workflow["jobs"]["memlint"]["steps"], *own_steps) if "uses" in step)
    repositories = (("/".join(name.split("/")[:2]), version) for name, version in used)
    return {f"{name}@{version}": places[name] for name, version in repositories}


def run(case: Case, folder: Path, arguments: argparse.Namespace) -> tuple[list[str], str]:
    """How the run differs from what the case expects, and its log."""
    commits = make_repository(folder / "repository", case)
    workflow = yaml.load((CHECKOUT / "integrations/github/memlint.yml").read_bytes(), yaml.BaseLoader)
    workflow["jobs"]["memlint"]["steps"][0]["with"] = case.checkout
    (folder / "workflow.yml").write_text(yaml.safe_dump(workflow))
    (folder / "event.json").write_text(json.dumps(event_of(case, commits)))
    actions = make_actions(folder, workflow, arguments)
    with GitHub(folder / "repository/.git", case.refusal) as github:
        variables = {"GITHUB_SERVER_URL": github.url, "GITHUB_API_URL": github.url, "GITHUB_REPOSITORY": REPOSITORY}
        variables |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(WHEELS)}
        command = [arguments.act, case.event, "--json", "--no-skip-checkout", "--action-offline-mode"]
        command += ["--no-cache-server", "--platform=ubuntu-latest=-self-hosted", f"--secret=GITHUB_TOKEN={TOKEN}"]
        command += [f"--workflows={folder / 'workflow.yml'}", f"--eventpath={folder / 'event.json'}"]
        command += (f"--local-repository={name}={place}" for name, place in actions.items())
        command += (f"--env={name}={value}" for name, value in variables.items())
        done = subprocess.run(
            command,
            cwd=folder / "repository",
            env={"HOME": str(folder), "PATH": os.environ["PATH"], "ACT_DISABLE_VERSION_CHECK": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
            check=False,
        )
        github.shutdown()
    entries = [json.loads(line) if line.startswith("{") else {"msg": line} for line in done.stdout.splitlines()]
    summary = "".join(entry["content"] for entry in entries if entry.get("command") == "summary")
    uploaded = [sorted(result["ruleId"] for result in log["runs"][0]["results"]) for log in github.uploads]
    differences = {
        f"it exited {done.returncode}": (done.returncode == 0) != case.passes,
        f"it uploaded {uploaded}": uploaded != ([] if case.uploaded is None else [case.uploaded]),
        f"{github.refused} uploads were refused": bool(github.refused) != bool(case.refusal),
        f"its summary lacks {case.summary!r}": case.summary not in summary,
    }
    return [text for text, holds in differences.items() if holds], "\n".join(entry["msg"].rstrip() for entry in entries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=os.path.realpath, help="a copy of actions/checkout")
    parser.add_argument("codeql_action", type=os.path.realpath, help="a copy of github/codeql-action")
    parser.add_argument("--act", default="act")
    parser.add_argument("--case", action="append", choices=CASES, help="run only this, and show its log")
    arguments = parser.parse_args()
    if len(socket.if_nameindex()) > 1:
        download = ["download", "--quiet", "--disable-pip-version-check", "--dest", WHEELS, CHECKOUT, "setuptools"]
        subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    enter_namespace()
    has_failed = False
    for name in arguments.case or CASES:
        with tempfile.TemporaryDirectory() as folder:
            differences, log = run(CASES[name], Path(folder), arguments)
        if differences or arguments.case:
            print(log)
        print(f"{name}: {'; '.join(differences) or 'as expected'}", flush=True)
        has_failed |= bool(differences)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
