"""The package manager that a command uses, and the flags that it gives to a script."""

import pytest
from manifest_changes import package, told

YARN, PNPM = (
    {"package.json": package(scripts=["dev"]), "yarn.lock": "#\n"},
    {"yarn.lock": None, "pnpm-lock.yaml": "a: 1\n"},
)


def test_a_package_manager_that_the_project_left_is_one_finding_for_each_note(repo):
    assert told(repo, "Run `yarn install`, then `yarn dev`.", YARN, PNPM) == [
        "warning stale-command: the project uses `pnpm` now, not `yarn`; `yarn.lock` was removed"
    ]


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("Customers run `yarn add studio`, or `npm install -g studio`.", PNPM),
        ("Use `pnpm install`, never `yarn install`.", PNPM),
        ("Run `yarn install`.", {"pnpm-lock.yaml": "a: 1\n"}),
        ("Run `yarn install`.", {"yarn.lock": None, "docs/pnpm-lock.yaml": "a: 1\n"}),
    ],
)
def test_what_is_no_change_of_package_manager(repo, line, after):
    assert told(repo, line, YARN, after) == []


SCRIPT = 'parser.add_argument("--cone")\nparser.add_argument("--soak-time")\n'
WITHOUT_SOAK = 'parser.add_argument("--cone")\n'


@pytest.mark.parametrize(
    "command",
    [
        "uv run --no-sync python tools/plan.py \\\n  --soak-time=2",
        "./tools/plan.py --soak-time",
        "python -m tools.plan --soak-time",
    ],
)
def test_a_flag_that_its_script_dropped(repo, command):
    assert told(
        repo, f"```sh\n{command} --cone 6 --help\n```", {"tools/plan.py": SCRIPT}, {"tools/plan.py": WITHOUT_SOAK}
    ) == ["warning stale-command: the flag `--soak-time` was removed from `tools/plan.py`"]


@pytest.mark.parametrize(
    "after",
    [
        {"tools/plan.py": "def main(soak_time: int): ...\n"},
        {"tools/plan.py": "parser.parse_known_args()\n"},
        {"tools/plan.py": "import options\n", "tools/options.py": SCRIPT},
        {"tools/plan.py": "import shared\n", "tools/shared.py": SCRIPT},
    ],
)
def test_a_flag_that_may_be_taken_in_another_way(repo, after):
    assert (
        told(repo, "`python tools/plan.py --soak-time 2`", {"tools/plan.py": SCRIPT, "tools/options.py": "A\n"}, after)
        == []
    )


@pytest.mark.parametrize(
    ("flag", "now"), [("--no-cache", '"--cache", action=BooleanOptionalAction'), ("--out", '"--output"')]
)
def test_a_flag_that_argparse_derives(repo, flag, now):
    steps = ({"a.py": f"parser.add_argument({arguments})\n"} for arguments in (f'"{flag}"', now))
    assert told(repo, f"`python a.py {flag}`", *steps) == []
