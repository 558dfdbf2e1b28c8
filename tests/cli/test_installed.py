"""memlint as users get it: from a wheel, through pre-commit and through the action. These need a package index."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from scratch import CHECKOUT, CODE, DEAD, QA, Repo, topic

PACKAGED = ("memlint", "schemas", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")
# pip finds its index through the real home.
PIP_SETTINGS = {name: value for name, value in os.environ.items() if name == "HOME" or name.startswith("XDG_CONFIG")}


@pytest.fixture
def source(tmp_path):
    """A git repository of the package as it is in the work tree."""
    copy = Repo(tmp_path / "source", tmp_path / "home")
    for name in PACKAGED:
        if (CHECKOUT / name).is_dir():
            shutil.copytree(CHECKOUT / name, copy.root / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(CHECKOUT / name, copy.root)
    copy.commit()
    return copy


def call(repo, *command, **env):
    return subprocess.run(
        command, cwd=repo.root, env=repo.env | env, capture_output=True, encoding="utf-8", check=False
    )


def test_the_wheel_ships_the_schemas(repo, source, tmp_path):
    pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source.root], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    subprocess.run(
        [*pip, "--python", tmp_path / "venv/bin/python", "install", *tmp_path.glob("agent_memlint-*.whl")], check=True
    )
    shutil.rmtree(source.root)
    repo.write({f"{QA}/MEMORY.md": "- [Clay](clay.md)\n", f"{QA}/clay.md": topic("clay").replace("project", "gossip")})
    assert call(repo, tmp_path / "venv/bin/memlint").stdout == (
        f"{QA}/clay.md:4:7: warning: `type` must be one of user, feedback, "
        "project, reference, not `gossip` [schema-violation]\n"
    )


def test_a_checkout_runs_without_being_installed(repo, source):
    repo.write({f"{QA}/MEMORY.md": "- [Clay](clay.md)\n", f"{QA}/clay.md": topic("clay").replace("project", "gossip")})
    # Without `site`, Python finds the dependencies but no editable install.
    path = os.pathsep.join((str(source.root), sysconfig.get_path("purelib")))
    assert "[schema-violation]" in call(repo, sys.executable, "-S", "-m", "memlint", PYTHONPATH=path).stdout


def test_real_commits_through_pre_commit(repo, source, tmp_path):
    hooks = {
        "repo": source.root.as_uri(),
        "rev": source.git("rev-parse", "HEAD").stdout.strip(),
        "hooks": [{"id": "memlint-fix"}, {"id": "memlint"}],
    }
    repo.commit({".pre-commit-config.yaml": yaml.safe_dump({"repos": [hooks]}), "AGENTS.md": DEAD})
    repo.commit({"src/oven.py": CODE, "CLAUDE.md": "Firing starts in `src/oven.py`.\n"})
    repo.env["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")
    pre_commit = (sys.executable, "-m", "pre_commit")
    assert call(repo, *pre_commit, "install").returncode == 0
    installed = call(repo, *pre_commit, "install-hooks", **PIP_SETTINGS)
    assert installed.returncode == 0, installed.stdout

    repo.git("mv", "src/oven.py", "src/kiln.py")
    assert repo.git("commit", "-m", "rename", check=False).returncode == 1
    assert repo.read("CLAUDE.md") == "Firing starts in `src/kiln.py`.\n"
    assert repo.git("commit", "-am", "rename", check=False).returncode == 0

    repo.git("rm", "-q", "src/kiln.py")
    blocked = repo.git("commit", "-m", "delete", check=False)
    assert (blocked.returncode, "[stale-path]" in blocked.stderr, "gone.md" in blocked.stderr) == (1, True, False)

    repo.git("reset", "-q", "--hard")
    everything = call(repo, *pre_commit, "run", "memlint", "--all-files")
    assert (everything.returncode, "gone.md" in everything.stdout) == (1, True)


def test_the_action_installs_memlint(repo, source, tmp_path):
    steps = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())["runs"]["steps"]
    (script,) = (step["run"] for step in steps if step["id"] == "install")
    places = {"RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": tmp_path / "outputs", "GITHUB_ACTION_PATH": source.root}
    done = call(repo, "bash", "-eo", "pipefail", "-c", script, PYTHON=sys.executable, **places, **PIP_SETTINGS)
    assert done.returncode == 0, done.stderr
    repo.write({"CLAUDE.md": DEAD})
    assert "[dead-link]" in call(repo, repo.read("../outputs").strip().removeprefix("memlint=")).stdout
