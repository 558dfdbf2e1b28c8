"""SARIF, point by point as GitHub code scanning and the standard ask for it."""

import json
import os
import re
from pathlib import Path

import jsonschema
import pytest

from memlint.output import sarif

from scratch import DEAD, QA, TODAY, topic

TIP = "- Order {0} spare elements before the busy season starts\n"
FILES = {
    "my café #1/CLAUDE.md": "Größe — 😀 [map](nope.md)\n[up](#nowhere)\n",
    "AGENTS.md": b"\xef\xbb\xbf[a](Guide.md)\r\n",
    "guide.md": "",
    f"{QA}/MEMORY.md": f"- [[later]]\n{TIP}",
    f"{QA}/clay.md": topic("clay", body=TIP),
    "GEMINI.md": b"\xff",
    "memlint.toml": '[rules.unreadable-file]\nseverity = "warning"\n',
}


def log_of(repo):
    return json.loads(repo.run("check", "--format", "sarif", "--today", TODAY).stdout)


@pytest.fixture
def log(repo):
    repo.write(FILES)
    return log_of(repo)


def result_for(log, rule):
    return next(result for result in log["runs"][0]["results"] if result["ruleId"] == rule)


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names the official schema")
def test_the_log_meets_the_official_schema(log):
    jsonschema.Draft4Validator(json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())).validate(log)


def test_the_run_has_what_github_requires_and_nothing_that_misleads_it(log, repo):
    (run,) = log["runs"]
    assert (log["version"], run["columnKind"], run["tool"]["driver"]["name"]) == (
        "2.1.0",
        "unicodeCodePoints",
        "memlint",
    )
    assert log["$schema"].endswith("sarif-schema-2.1.0.json")
    assert "automationDetails" not in run
    assert "uri" not in run["originalUriBaseIds"]["%SRCROOT%"]
    assert str(repo.root) not in json.dumps(log)


def test_every_rule_has_its_help_within_the_limits(log):
    rules = {rule["id"]: rule for rule in log["runs"][0]["tool"]["driver"]["rules"]}
    for rule in rules.values():
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))
        assert rule["help"]["text"]
        assert "Remedy" in rule["help"]["markdown"]
        assert rule["defaultConfiguration"]["level"] in ("error", "warning", "note")
        assert rule["properties"]["problem.severity"] in ("error", "warning", "recommendation")
        assert not re.search(
            r"[{}]", re.sub(r"\{\{|\}\}", "", rule["help"]["markdown"] + rule["fullDescription"]["text"])
        )
    assert (rules["secret"]["properties"]["security-severity"], rules["secret"]["properties"]["tags"][-1]) == (
        "9.1",
        "security",
    )


def test_every_result_has_a_level_a_full_region_and_our_own_fingerprint(log):
    (run,) = log["runs"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert list(result["partialFingerprints"]) == ["memlint/v1"]
        assert set(result["locations"][0]["physicalLocation"]["region"]) == {
            "startLine",
            "startColumn",
            "endLine",
            "endColumn",
        }
    assert [result_for(log, rule)["level"] for rule in ("dead-link", "unreadable-file", "dead-wikilink")] == [
        "error",
        "warning",
        "note",
    ]


def test_uris_are_escaped_and_columns_count_code_points(log):
    place = log["runs"][0]["results"][-2]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "my%20caf%C3%A9%20%231/CLAUDE.md", "uriBaseId": "%SRCROOT%"}
    assert place["region"] == {"startLine": 1, "startColumn": 11, "endLine": 1, "endColumn": 25}


def test_braces_are_doubled_and_a_related_location_is_linked(log):
    assert "Order {{0}} spare" in result_for(log, "duplicate-content")["message"]["text"]
    result = result_for(log, "duplicate-content")
    assert result["message"]["text"].endswith("See [the first copy](1).")
    assert [(r["id"], r["physicalLocation"]["region"]["startLine"]) for r in result["relatedLocations"]] == [(1, 2)]


def test_a_safe_fix_is_a_replacement_that_does_not_count_the_byte_order_mark(log):
    (replacement,) = result_for(log, "dead-link")["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"] == {"text": "guide.md"}
    assert (replacement["deletedRegion"]["startColumn"], replacement["deletedRegion"]["endColumn"]) == (5, 13)


def test_fingerprints_survive_edits_and_tell_copies_apart(repo):
    def fingerprints(text):
        repo.write({"CLAUDE.md": text})
        return [result["partialFingerprints"]["memlint/v1"] for result in log_of(repo)["runs"][0]["results"]]

    (first,) = fingerprints(DEAD)
    moved, second = fingerprints(f"# Rules\n\nSee {DEAD}{DEAD}")
    assert first == moved != second


def test_a_clean_or_suppressed_run_has_an_empty_list_of_results(repo):
    repo.write({"CLAUDE.md": f"<!-- memlint: ignore[dead-link] -->\n{DEAD}"})
    assert log_of(repo)["runs"][0]["results"] == []


@pytest.mark.parametrize("limits", [{"MAX_RESULTS": 3}, {"MAX_GZIPPED_BYTES": 45_000}], ids=["count", "size"])
def test_over_githubs_limits_the_most_severe_are_kept_and_the_cut_is_told(repo, monkeypatch, limits):
    for name, value in {"RESULTS_GITHUB_SHOWS": 2, **limits}.items():
        monkeypatch.setattr(sarif, name, value)
    repo.write({"AGENTS.md": "".join(f"[up](#no-{n})\n" for n in range(900)), "CLAUDE.md": DEAD})
    done = repo.run("check", "--format", "sarif")
    (run,) = json.loads(done.stdout)["runs"]
    assert (run["results"][0]["level"], len(run["results"]) < 901) == ("error", True)
    assert "were cut" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    assert "were cut" in done.stderr
