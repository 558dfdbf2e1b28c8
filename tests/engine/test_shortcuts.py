"""Cached findings, the hook's early exit and narrowed stores save time, and change no result."""

import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.engine import checker, lint
from memlint.engine.catalogue import all_rules
from memlint.model.rule import EXAMPLE_DAY
from memlint.parse.data.schema import validator
from memlint.parse.library import Library
from memlint.systems.claude.store import is_usual_topic
from memlint.tree import blame

from scratch import CODE, DEAD, QA, topic
from stores import AGENTS, noise, store

SEEDS = range(int(os.environ.get("MEMLINT_SEEDS", 6)))
DEV = f"{AGENTS}/dev"
NAMES = ("fire", "cool", "vent")
EXAMPLES = [rule.example for rule in all_rules().values() if not rule.id.endswith("secret")]
BY_AGE = "cog-hot-stale,cog-*-action,openclaw-cold-file,vault-stale-draft"
"""The hook reads no ages, so that time alone blocks no commit."""
NOTES = ("CLAUDE.md", "docs/guide.md", f"{QA}/a.md", f"{DEV}/b.md", f"{DEV}/MEMORY.md", "memory-bank/c.md")


def random_note(rng):
    name = rng.choice(NAMES)
    lines = [
        f"Call `{name}_it()`.",
        f"See `src/{name}.py`.",
        f"In `{name}.py` and `{name}/`.",
        f"`{name.upper()} = 1`",
        f"[code](../../../src/{name}.py) [code](src/{name}.py) [guide](docs/guide.md#{name})",
        f"[[{name}]] [a](../qa/a.md#{name}) [[guide]]",
        f"# {name}",
        f"@docs/guide.md `make {name}`",
        "- Use the side door (until 2026-07)",
        f"{DEAD} <!-- memlint: ignore[dead-link] -->",
    ]
    return topic(rng.choice(NAMES), body="\n\n".join(rng.sample(lines, 5)) + "\n")


def source(name, value=1):
    return f"{name.upper()} = {value}\ndef {name}_it():\n    pass\n"


def random_change(rng, present):
    name, example, path = rng.choice(NAMES), rng.choice(EXAMPLES), rng.choice(sorted(present))
    changes = [
        {f"src/{name}.py": rng.choice([source(name, 2), source(name), source(f"{name}ing"), CODE])},
        {f"src/{name}.py": None, f"{name}/new.py": rng.choice([source(name), CODE])},
        {rng.choice([f"src/{name}.py", f"{name}/new.py", "docs/guide.md"]): None},
        {rng.choice(NOTES): random_note(rng)},
        {path: None},
        {path: present[path] + b"\n"},
        rng.choice([example.bad, example.good]),
        {"Makefile": f"{name}:\n\ttrue\n"},
        {"memlint.toml": rng.choice(["", 'ignore = ["dead-link"]', "[rules.large-file]\nmax-tokens = 9"])},
        {".gitignore": f"{name}.py\n"},
    ]
    (change,) = rng.choices(changes, [3, 2, 3, 4, 2, 1, 2, 1, 1, 1])
    return {path: text for path, text in change.items() if text is not None or path in present}


@pytest.mark.parametrize("seed", SEEDS)
def test_no_shortcut_changes_a_result_through_random_changes(repo, seed, monkeypatch):
    rng = random.Random(seed)
    for example in rng.sample(EXAMPLES, 4):
        repo.write({path: text for path, text in (*example.earlier.items(), *example.bad.items()) if text is not None})
    repo.write({f"src/{name}.py": source(name) for name in NAMES} | {note: random_note(rng) for note in NOTES})
    repo.commit(date="2026-03-01")
    day = ("--today", EXAMPLE_DAY)
    for _ in range(10):
        repo.write(random_change(rng, repo.snapshot()))
        day = ("--today", "2026-09-01") if rng.random() < 0.1 else day
        whole = ("check", "--format", rng.choice(["json", "full"]), *day)
        assert vars(repo.run(*whole)) | {"args": ()} == vars(repo.run(*whole, "--no-cache")) | {"args": ()}
        repo.git("add", "-A")
        hook = repo.hook(*day, "--ignore", BY_AGE)
        with monkeypatch.context() as patch:
            patch.setattr(checker, "within_reach", lambda stores, *_: stores)
            patch.setattr(checker, "bears_on", lambda *_: True)
            staged = repo.run("check", "--staged", "--since", "HEAD", "--no-cache", *day, "--ignore", BY_AGE)
        assert (hook.returncode, told(hook)) == (staged.returncode, told(staged))
        if rng.random() < 0.4:
            repo.commit()


def told(run):
    """The hook shows only the first ten notices."""
    lines = run.stdout.splitlines()
    return [line for line in lines if ": notice: " not in line], [line for line in lines if ": notice: " in line][:10]


@pytest.fixture
def linted(monkeypatch):
    """The roots of the stores on which a rule ran."""
    roots, run = set(), lint._run
    monkeypatch.setattr(lint, "_run", lambda store, *rest: roots.add(store.root) or run(store, *rest))
    return roots


@pytest.fixture
def loaded(monkeypatch):
    paths, load = set(), Library.load
    monkeypatch.setattr(Library, "load", lambda self, tree, wanted: paths.update(wanted) or load(self, tree, wanted))
    return paths


@pytest.fixture
def two_stores(repo):
    repo.write(store({"a.md": topic("a", body="# Top\n\nCall `fire_it()` in `src/fire.py`.\n")}))
    repo.write(store({"b.md": topic("b", body="Cool slowly.\n")}, DEV))
    repo.commit({"src/fire.py": source("fire"), "src/cool.py": source("cool")})
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("change", "roots"),
    [
        ({}, set()),
        ({"src/cool.py": CODE}, set()),
        ({"src/fire.py": CODE}, {QA}),
        ({f"{DEV}/b.md": topic("b", body=DEAD)}, {DEV}),
        ({"src/new.py": CODE}, {QA, DEV}),
    ],
)
def test_only_a_store_whose_evidence_changed_is_linted_again(repo, two_stores, linted, change, roots):
    repo.write(change)
    linted.clear()
    found = repo.findings()
    assert linted == roots
    assert found == repo.findings("--no-cache")


@pytest.mark.parametrize("rule", [r for r in all_rules().values() if "secret" not in r.id], ids=lambda rule: rule.id)
def test_a_cached_finding_is_told_as_a_fresh_one_is(repo, rule):
    repo.commit(rule.example.earlier, date="2026-03-07")
    repo.commit(rule.example.bad)
    fresh, cached = (repo.run("check", "--format", "sarif", "--today", EXAMPLE_DAY).stdout for _ in range(2))
    assert cached == fresh and f'"ruleId": "{rule.id}"' in cached


@pytest.mark.parametrize(
    ("body", "edited"), [("[a](../qa/a.md#firing)", topic("a")), ("[[kiln]]", topic("oven", body="# Firing\n"))]
)
def test_an_edit_to_what_another_store_refers_to_reaches_that_store(repo, body, edited):
    repo.commit(store({"a.md": topic("kiln", body="# Firing\n")}) | store({"b.md": topic("b", body=body)}, DEV))
    assert repo.findings() == []
    repo.write({f"{QA}/a.md": edited})
    assert [finding["path"] for finding in repo.findings()] == [f"{DEV}/b.md"]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_seen(repo, two_stores, flag):
    repo.git("update-index", flag, f"{DEV}/b.md", "src/fire.py")
    repo.write({f"{DEV}/b.md": topic("b", body=DEAD), "src/fire.py": CODE})
    assert [finding["rule"] for finding in repo.findings()] == ["dead-link", "stale-symbol"]


def test_a_secret_is_masked_in_a_cached_finding_of_another_store(repo):
    value = noise(14, 3)
    repo.commit(store({"a.md": topic("a", body=f"[it]({value}.md)")}) | store({"b.md": topic("b")}, DEV))
    assert value in repo.run("check").stdout
    repo.write({f"{DEV}/b.md": topic("b", body=f"Password: {value}\n")})
    assert [value in repo.run("check").stdout for _ in range(2)] == [False, False]


def test_a_deletion_parses_only_the_notes_that_name_the_file(repo, two_stores, loaded):
    repo.git("rm", "-q", "src/fire.py")
    loaded.clear()
    assert repo.hook().returncode == 1
    assert {path for path in loaded if not path.endswith("MEMORY.md")} == {f"{QA}/a.md"}


@pytest.mark.parametrize(
    ("file", "link"),
    [("a b.png", "a%20b.png"), ("a_b.png", r"a\_b.png"), ("a&b.png", "a&amp;b.png"), ("Caf\xe9.png", "Cafe\u0301.png")],
)
def test_a_deletion_is_traced_to_a_name_however_it_is_spelled(repo, file, link):
    repo.commit({"AGENTS.md": f"![it]({link})\n", file: "x"})
    repo.git("rm", "-q", file)
    assert "[dead-link]" in repo.hook().stdout


def test_an_old_fault_in_an_untouched_note_does_not_excuse_a_deletion(repo):
    repo.commit({"AGENTS.md": "See `src/fire.py`.\n\n```\nopen\n", "src/fire.py": CODE})
    repo.git("rm", "-q", "src/fire.py")
    assert repo.hook().returncode == repo.run("check", "--since", "HEAD", "--select", "*").returncode == 1


_VALUES = st.sampled_from(
    ["", " ", "\x1c", "\x85", "kiln", "project", None, 1, True, [], {}, {"type": "user"}, {"type": 1}]
)


@given(st.dictionaries(st.sampled_from(["name", "description", "type", "Type", "metadata"]), _VALUES | st.just("user")))
def test_frontmatter_that_is_spared_the_validator_is_valid(fields):
    assert not is_usual_topic(fields) or validator("claude-topic", names_case=True).is_valid(fields)


@pytest.mark.parametrize(("step", "asks"), [("other file", False), ("the note", True), ("rewritten", True)])
def test_the_history_of_a_note_is_read_again_only_if_it_may_have_changed(repo, monkeypatch, step, asks):
    repo.commit({"CLAUDE.md": "Call `fire_it()`.\n", "src/fire.py": source("fire")})
    repo.commit({"src/fire.py": CODE})
    assert repo.at("stale-symbol") == ["CLAUDE.md:1"]
    if step == "rewritten":
        repo.git("checkout", "-q", "--orphan", "anew")
    repo.commit({"CLAUDE.md": "Now call `fire_it()` twice.\n"} if step == "the note" else {"a.txt": ""})
    wanted, patches = [], blame._patches
    monkeypatch.setattr(blame, "_patches", lambda *args: wanted.extend(args[2]) or patches(*args))
    found = repo.findings()
    assert bool(wanted) == asks
    assert found == repo.findings("--no-cache")


def test_with_too_much_uncommitted_code_a_store_with_names_is_linted_each_time(repo, two_stores, linted, monkeypatch):
    monkeypatch.setattr("memlint.model.sources.MAX_UNCOMMITTED", 0)
    repo.write({"src/cool.py": CODE})
    for _ in range(2):
        linted.clear()
        assert repo.findings() == [] and linted == {QA}


def test_a_file_that_git_checks_out_with_other_line_endings_is_judged_again(repo):
    repo.commit({"memlint.toml": "[rules.truncated-memory]\nmax-chain-bytes = 100\n", "AGENTS.md": "Fire.\n" * 16})
    assert repo.findings() == []
    repo.git("config", "core.autocrlf", "true")
    repo.write({"AGENTS.md": None})
    repo.git("checkout", "AGENTS.md")
    assert repo.findings() == repo.findings("--no-cache") != []
