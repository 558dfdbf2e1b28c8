"""Once found, a secret stands in no output and in no file name."""

import json

import pytest

from scratch import QA, TODAY, topic

TOKEN = "ghp" + "_" + "YrxPbCkhdVipy2eBI2" + "Y1rzw27jkooEKqazwJ"
VALUE = "pW3nZc81" + "hJtB6y"
COMMANDS = [
    *(("check", "--format", format) for format in ("full", "json", "sarif", "github", "grouped")),
    *(("report", "--format", format) for format in ("markdown", "html", "json")),
    *(("graph", "--format", format) for format in ("mermaid", "json")),
    ("context",),
    ("mentions", "src/a.py"),
    ("fix", "--housekeeping", "--diff"),
    ("fix", "--housekeeping", "--report"),
]


def stores_with(value):
    """Each system has the value where its report, its findings or its file names would repeat it."""
    section = f"## Kiln {value} repair\n\nThe lid of kiln {{}} was mended with wire and a new hinge.\n"
    observations = "".join(f"- 2026-06-01 [{value}]: Bed {n} has {value}\n" for n in range(60))
    table = f"| Artifact | Priority | Date |\n|---|---|---|\n| [D] Use {value} | settled | 2025-01-01 |\n"
    return {
        "claw": {
            "SOUL.md": "Calm.\n",
            "MEMORY.md": f"- Use {value} (until 2026-01)\n- {value} lasts (until 2026-06-17)\n",
            **{f"memory/2026-06-1{n}.md": section.format(n) for n in range(4)},
        },
        "cog": {
            "memory/hot-memory.md": f"# Hot\n\n- [x] Send {value}\n",
            "memory/home/observations.md": observations,
            "memory/home/action-items.md": f"- [ ] Send {value} | due:2026-01-02 | added:2026-01-01\n",
        },
        "vault": {"Projects/kiln/_context.md": f"## Active Reasoning Artifacts\n\n{table}"},
        "nemp": {".nemp/memories.json": json.dumps([{"key": "ci", "value": f"Use {value}"}])},
        "claude": {
            f"{QA}/MEMORY.md": f"[it]({value}.md) `src/a.py` {value}\n",
            f"{QA}/a.md": topic("a", f"Use {value}"),
            ".claude/rules/a.md": f"---\npaths: {value}/*\n---\n",
        },
    }


@pytest.mark.parametrize("system", stores_with(""))
@pytest.mark.parametrize("value", [TOKEN, VALUE], ids=["token", "labelled elsewhere"])
def test_no_command_prints_a_secret_or_makes_it_a_file_name(repo, system, value):
    repo.commit(stores_with(value)[system] | {"AGENTS.md": f"Password: {value}\n", "src/a.py": ""})
    for command in COMMANDS:
        done = repo.run(*command, "--today", TODAY)
        assert done.returncode < 2, done.stderr
        assert value[4:].lower() not in (done.stdout + done.stderr).lower(), command
    assert value[4:].lower() not in " ".join(repo.snapshot()).lower()


@pytest.mark.parametrize("before", ["\n", "\t", "é", "token%3D"])
def test_a_token_after_an_escape_is_found_and_masked(repo, before):
    repo.commit({".nemp/memories.json": json.dumps({"ci": {"value": f"For the CI:{before}{TOKEN}"}})})
    assert repo.at("secret") == [".nemp/memories.json:1"]
    assert TOKEN[4:] not in repo.run("check", "--format", "full").stdout


def test_a_value_that_one_file_labels_is_masked_in_another(repo):
    repo.write({"memory-bank/a.md": f"Password: {VALUE}\n", "memory-bank/b.md": f"[it]({VALUE}.md)\n"})
    output = repo.run("check", "--format", "full").stdout
    assert "[dead-link]" in output and VALUE not in output


@pytest.mark.parametrize("command", [("check", "--format", "full"), ("report", "--format", "html")])
def test_the_edge_of_an_excerpt_shows_no_part_of_a_secret(repo, command):
    lines = "".join(f"{'clay ' * 40}{VALUE}{' ' * gap}[it](gone{gap}.md)\n\n" for gap in range(24, 66, 2))
    repo.write({"memory-bank/a.md": f"Password: {VALUE}\n", "memory-bank/b.md": lines})
    output = repo.run(*command).stdout
    assert "gone24.md" in output and VALUE[-5:] not in output
