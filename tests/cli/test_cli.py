"""Configuration, suppression, exit codes and output."""

import json
import re

from scratch import DEAD, brief
from stores import sized


def test_config_excludes_ignores_and_tunes_rules(repo):
    repo.write({"CLAUDE.md": DEAD + "[up](#nowhere)\n", "AGENTS.md": DEAD, "examples/a/CLAUDE.md": DEAD})
    repo.write({"memory-bank/at.md": sized(400), "memory-bank/over.md": sized(404)})
    repo.write(
        {
            "memlint.toml": """
        exclude = ["examples/**"]
        ignore = ["dead-anchor"]

        [per-file-ignores]
        "AGENTS.md" = ["dead-link"]

        [rules.large-file]
        severity = "warning"
        max-tokens = 100
        """
        }
    )
    found = brief(repo.findings(), "dead-link", "dead-anchor", "large-file")
    assert found == ["CLAUDE.md:1 error dead-link", "memory-bank/over.md:1 warning large-file"]


def test_pyproject_is_used_only_when_there_is_no_memlint_toml(repo):
    repo.write({"CLAUDE.md": DEAD + "[up](#nowhere)\n", "pyproject.toml": '[tool.memlint]\nignore = ["dead-link"]\n'})
    assert brief(repo.findings()) == ["CLAUDE.md:2 warning dead-anchor"]
    repo.write({"memlint.toml": 'ignore = ["dead-anchor"]\n'})
    assert brief(repo.findings()) == ["CLAUDE.md:1 error dead-link"]


def test_an_unknown_config_key_or_rule_stops_the_run_and_names_the_nearest(repo):
    for config, nearest in (('exclde = ["a"]\n', "exclude"), ('ignore = ["dead-lnik"]\n', "dead-link")):
        repo.write({"CLAUDE.md": "Be brief.\n", "memlint.toml": config})
        done = repo.run("check")
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
        assert nearest in done.stderr


def test_a_suppression_covers_its_line_the_next_line_or_the_file_and_must_be_used(repo):
    repo.write({"AGENTS.md": f"{DEAD}\n<!-- memlint: ignore-file[dead-link] built later -->\n"})
    repo.write(
        {
            "CLAUDE.md": """
        [a](a.md) <!-- memlint: ignore[dead-link] built later -->
        [b](b.md)

        <!-- memlint: ignore[dead-link, dead-anchor] built later -->

        [c](c.md) [up](#nowhere)
        [d](d.md)

        All is well. <!-- memlint: ignore[dead-link] was broken -->

        Still well. <!-- memlint: ignore[no-such-rule] -->
        """
        }
    )
    assert brief(repo.findings()) == [
        "CLAUDE.md:2 error dead-link",
        "CLAUDE.md:7 error dead-link",
        "CLAUDE.md:9 notice unused-suppression",
        "CLAUDE.md:11 notice unused-suppression",
    ]


def test_select_and_ignore_take_lists_and_globs(repo):
    repo.write({"CLAUDE.md": DEAD + "[up](#nowhere)\nBe \u202ekind.\nOpen late (until 2026-01).\n"})
    found = repo.findings("--select", "dead-*,expired-entry", "--ignore", "dead-link")
    assert brief(found) == ["CLAUDE.md:2 warning dead-anchor", "CLAUDE.md:4 warning expired-entry"]


def test_only_errors_fail_a_whole_check_unless_fail_on_says_otherwise(repo):
    repo.write({"CLAUDE.md": "[up](#nowhere)\n"})
    assert [
        repo.run("check", *args).returncode for args in ([], ["--fail-on", "warning"], ["--fail-on", "notice"])
    ] == [0, 1, 1]
    repo.write({"CLAUDE.md": DEAD})
    assert [repo.run("check", *args).returncode for args in ([], ["--fail-on", "never"])] == [1, 0]


def test_a_run_that_cannot_start_exits_2_with_one_line_that_names_the_cause(repo):
    repo.write({"CLAUDE.md": "Be brief.\n"})
    for args in (["no-such-folder"], ["--config", "no-such.toml"], ["--format", "no-such-format"]):
        done = repo.run("check", *args)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), args
        assert args[-1] in done.stderr


def test_text_is_sorted_and_relative_to_the_working_directory(repo):
    repo.write({"web/CLAUDE.md": "[up](#nowhere) " + DEAD, "web/AGENTS.md": "# Web\n\n- " + DEAD})
    done = repo.run("check", cwd="web")
    assert [re.sub(r"(: \w+): .+ \[", r"\1 [", line) for line in done.stdout.splitlines()] == [
        "AGENTS.md:3:3: error [dead-link]",
        "CLAUDE.md:1:1: warning [dead-anchor]",
        "CLAUDE.md:1:16: error [dead-link]",
    ]
    assert done.stderr.strip(), "the summary goes to stderr"


def test_json_is_relative_to_the_root_and_counts_columns_in_code_points(repo):
    repo.write({"web/CLAUDE.md": "Größe — 😀 [map](nope.md)\n"})
    result = json.loads(repo.run("check", "--format", "json", cwd="web").stdout)
    assert (result["version"], brief(result["findings"])) == (1, ["web/CLAUDE.md:1 error dead-link"])
    finding = result["findings"][0]
    assert (finding["column"], finding["end_line"], finding["fix"]) == (11, 1, None)
    assert finding["end_column"] > 11 and finding["help"] and finding["fingerprint"]
    assert "nope.md" in finding["message"]
