"""Every rule's own examples, and the files that are generated from the rules."""

import json
from datetime import date, timedelta

import jsonschema
import pytest

from memlint.engine.catalogue import all_rules
from memlint.model.rule import EXAMPLE_DAY

from generate import generated_files
from scratch import CHECKOUT

RULES = all_rules()


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_bad_example_is_reported_and_the_good_one_is_not(repo, rule):
    repo.commit(rule.example.earlier, date=str(date.fromisoformat(EXAMPLE_DAY) - timedelta(100)))
    repo.commit(rule.example.bad)
    found = [f for f in repo.findings(today=EXAMPLE_DAY) if f["rule"] == rule.id]
    assert [f["severity"] for f in found] == [rule.severity]
    assert found[0]["fix"] in (None, *rule.fixes)
    # A rule that read the disk behind its tree's back would leave no footprint, and the hook would skip it.
    repo.write(dict.fromkeys(repo.snapshot()))
    assert [f for f in repo.findings("--rev", "HEAD", today=EXAMPLE_DAY) if f["rule"] == rule.id] == found
    repo.git("checkout", ".")
    repo.commit(rule.example.good)
    assert repo.at(rule.id, today=EXAMPLE_DAY) == []


def test_generated_files_are_current():
    stale = [path.name for path, text in generated_files().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `make generate`"


def test_rules_refer_only_to_rules_that_exist_and_explain_themselves():
    for rule in RULES.values():
        assert set(rule.replaces) <= RULES.keys()
        assert [text.endswith(".") for text in (rule.summary, rule.explanation, rule.help)] == [True] * 3, rule.id


@pytest.mark.parametrize("path", sorted(CHECKOUT.glob("schemas/*.json")), ids=lambda path: path.name)
def test_a_schema_is_valid_and_describes_its_keys(path):
    schema = json.loads(path.read_bytes())
    jsonschema.Draft202012Validator.check_schema(schema)
    assert schema["description"]
    assert [key for key, value in schema.get("properties", {}).items() if "description" not in value] == []


def test_rules_lists_and_explains(repo):
    listed = json.loads(repo.run("rules", "--format", "json").stdout)["rules"]
    assert {"id": "dead-link", "severity": "error", "fix": "safe", "summary": RULES["dead-link"].summary} in listed
    assert len(listed) == len(repo.run("rules").stdout.splitlines()) == len(RULES)
    assert "`max-tokens = 4000`" in repo.run("rules", "large-file").stdout
    assert "`dead-link`" in repo.run("rules", "ded-link").stderr


@pytest.mark.parametrize("layout", ["claude", "cog", "nemp", "openclaw", "vault"])
def test_each_example_is_found_and_has_faults(folder, layout):
    source = CHECKOUT / "examples" / layout
    folder.write({str(path.relative_to(source)): path.read_bytes() for path in source.rglob("*") if path.is_file()})
    result = json.loads(folder.run("check", "--format", "json", "--today", EXAMPLE_DAY).stdout)
    assert layout in {store["layout"] for store in result["stores"]}
    assert len(result["findings"]) >= 5
