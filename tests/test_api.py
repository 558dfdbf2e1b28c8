"""The Python interface."""

import dataclasses
import json
import os
import subprocess
import sys
from datetime import date

import pytest

import memlint

from scratch import CODE, DEAD, TODAY


@pytest.fixture(autouse=True)
def _in_the_repository(repo, monkeypatch, capsys):
    monkeypatch.setattr(os, "environ", repo.env)
    monkeypatch.chdir(repo.root)
    yield
    assert capsys.readouterr() == ("", "")


def test_check_gives_what_the_json_output_has(repo):
    repo.commit({"CLAUDE.md": DEAD})
    result, output = memlint.check(today=TODAY), json.loads(repo.run("check", "--format", "json").stdout)
    assert [dataclasses.asdict(finding) for finding in result.findings] == output["findings"] != []
    assert [dataclasses.asdict(store) for store in result.stores] == output["stores"]
    assert {type(value) for value in vars(result.findings[0]).values()} <= {str, int, type(None)}
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.findings[0].line = 2


def test_passed_follows_the_exit_code(repo):
    repo.commit({"CLAUDE.md": f"{DEAD}\nRead `src/kiln.py`.\n", "src/kiln.py": CODE, "src/clay.py": ""})
    assert not memlint.check(repo.root).passed
    assert memlint.check(["CLAUDE.md"], ignore="dead-*", today=date(2026, 6, 15)).passed
    assert memlint.check(since="HEAD").passed
    repo.write({"src/kiln.py": None})
    assert [finding.rule for finding in memlint.check(since="HEAD").findings] == ["stale-path"]
    assert not memlint.check(since="HEAD").passed
    assert memlint.check(select=["stale-path"]).passed


def test_fix_returns_its_changes_and_can_be_undone(repo):
    repo.commit({"CLAUDE.md": "[a](Guide.md)\n", "guide.md": "Fire.\n"})
    planned = memlint.fix(dry_run=True)
    assert [(change.rule, change.path) for change in planned] == [("dead-link", "CLAUDE.md")]
    assert repo.read("CLAUDE.md") == "[a](Guide.md)\n"
    assert memlint.fix() == planned
    assert (repo.read("CLAUDE.md"), len(memlint.fix())) == ("[a](guide.md)\n", 0)
    assert (memlint.undo(), repo.read("CLAUDE.md")) == (("CLAUDE.md",), "[a](Guide.md)\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"paths": "nowhere"}, "does not exist"),
        ({"since": "nothing"}, "nothing"),
        ({"select": ["ded-link"]}, "dead-link"),
        ({"today": "June"}, "not a date"),
        ({"layout": "diary"}, "unknown layout"),
        ({"fail_on": "all"}, "fail_on"),
        ({"cron": "none.json"}, "does not exist"),
    ],
)
def test_a_failure_is_raised_with_its_cause(repo, arguments, cause):
    repo.commit({"CLAUDE.md": DEAD})
    with pytest.raises(memlint.MemlintError, match=cause):
        memlint.check(**arguments)


def test_importing_the_package_loads_nothing_else():
    probe = "import sys, memlint; print(*(name for name in sys.modules if 'memlint.' in name[:8]))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).split() == []
