"""The cache and the hook's early exit save time, and change no result."""

import json
import os
import random
import shutil
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint import build
from memlint.claims import archive, losses, writings
from memlint.claims.archive import Passage
from memlint.engine import catalogue, checker, early_exit
from memlint.engine.catalogue import all_rules
from memlint.model import sources, word_search
from memlint.model.rule import EXAMPLE_DAY, WARNING, Fault, Rule
from memlint.model.sources import Sources
from memlint.parse.code import declarations
from memlint.parse.schemas import validator
from memlint.systems.claude.store import is_usual_topic
from memlint.tree import diffs
from memlint.tree.git import split_patch
from memlint.tree.timeline import ALWAYS

from scratch import CODE, DEAD, QA, topic
from stores import AGENTS, noise, store

SEEDS = range(int(os.environ.get("MEMLINT_SEEDS", 6)))
DEV = f"{AGENTS}/dev"
NAMES = ("fire", "cool", "vent")
EXAMPLES = [rule.example for rule in all_rules().values() if not rule.id.endswith("secret")]
BY_AGE = "cog-hot-stale,cog-*-action,openclaw-cold-file,vault-stale-draft"
"""The hook reads no ages, so that time alone blocks no commit."""
NOTES = (
    ".rules",
    "sub/AGENTS.md",
    "CLAUDE.local.md",
    "docs/guide.md",
    f"{QA}/a.md",
    f"{DEV}/b.md",
    f"{DEV}/MEMORY.md",
    "memory-bank/c.md",
)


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
        f"Node {NAMES.index(name) + 18} runs `src/{name}.py:2` and `pnpm {name}`. [in](lib/{name}.py)",
        "- `src/fire.py`\n- `src/cool.py`\n- `src/vent.py`",
        "- Use the side door (until 2026-07)",
        f"{DEAD} <!-- memlint: ignore[dead-link] -->",
    ]
    return topic(rng.choice(NAMES), body="\n\n".join(rng.sample(lines, 5)) + "\n")


def source(name, value=1):
    return f"{name.upper()} = {value}\ndef {name}_it():\n    pass\n"


def random_change(rng, present):
    name, example, path = rng.choice(NAMES), rng.choice(EXAMPLES), rng.choice(sorted(present))
    changes = [
        (5, {f"src/{name}.py": rng.choice([source(name, 2), source(name), source(f"{name}ing"), CODE])}),
        (
            3,
            {
                rng.choice([f"src/{name}ing.py", f"{name}/new.py", "lib/other.py", "other.txt"]): source(
                    "dry", rng.random()
                )
            },
        ),
        (1, {f"src/{name}.py": None, f"{name}/new.py": rng.choice([source(name), CODE])}),
        (1, {rng.choice([f"src/{name}.py", f"{name}/new.py", "docs/guide.md"]): None}),
        (4, {rng.choice(NOTES): random_note(rng)}),
        (1, {path: None}),
        (2, {path: present[path] + b"\n"}),
        (2, rng.choice([example.bad, example.good])),
        (2, rng.choice([{"build/main.make": f"{name}:\n\ttrue\n"}, {".nvmrc": str(NAMES.index(name) + 18)}])),
        (1, {"conf/lint.toml": rng.choice(["", 'ignore = ["dead-link"]', "[rules.large-file]\nmax-tokens = 9"])}),
        (2, {rng.choice([f"src/{name}.png", f"{name}/a.yaml", "yarn.lock", "src/.nvmrc", "src/Makefile"]): "19\n"}),
        (1, {".gitignore": f"CLAUDE.local.md\n{name}.py\n"}),
    ]
    ((_, change),) = rng.choices(changes, [weight for weight, _ in changes])
    return {path: text for path, text in change.items() if text is not None or path in present}


def link(repo, name, target):
    (repo.root / name).unlink(missing_ok=True)
    (repo.root / name).symlink_to(target)


def toggle_a_submodule(repo):
    if repo.git("ls-files", "lib").stdout == "lib\n":
        repo.git("rm", "-qf", "--cached", "lib")
        shutil.rmtree(repo.root / "lib")
    elif not (repo.root / "lib").exists():
        (repo.root / "lib").mkdir()
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")


def start_a_merge(repo, rng):
    """Leaves a merge of two random changes uncommitted, with whatever conflicts it has."""
    repo.commit()
    repo.git("checkout", "-qB", "side")
    repo.commit(random_change(rng, repo.snapshot()))
    repo.git("checkout", "-q", "main")
    repo.commit(random_change(rng, repo.snapshot()))
    repo.git("merge", "-q", "--no-commit", "--no-ff", "side", check=False)


def random_repository(repo, rng):
    for example in rng.sample(EXAMPLES, 4):
        repo.write({path: text for path, text in (*example.earlier.items(), *example.bad.items()) if text is not None})
    repo.write({f"src/{name}.py": source(name) for name in NAMES} | {note: random_note(rng) for note in NOTES})
    repo.write({".gitignore": "CLAUDE.local.md\n", "build/main.make": "fire:\n", "conf/lint.toml": "", ".nvmrc": "18"})
    for name, target in {
        "CLAUDE.md": ".rules",
        "Makefile": "build/main.make",
        "memlint.toml": "conf/lint.toml",
    }.items():
        link(repo, name, target)
    repo.commit(date="2026-03-01")


@contextmanager
def without_shortcuts(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checker, "bears_on", lambda *_: True)
        patch.setattr(Passage, "horizon", ALWAYS)
        patch.setattr(archive, "are_alike", lambda *_: True)
        patch.setattr(sources, "removed_lines", lambda old, _: old)
        patch.setattr(declarations, "FEW_NAMES", 0)
        patch.setattr(diffs, "STEPS_PER_PROCESS", 1000)
        yield


@pytest.mark.parametrize("seed", SEEDS)
def test_the_search_for_a_witness_misses_nothing_behind_its_horizon(repo, seed, monkeypatch):
    """Notes and code change on two branches, at dates in any order."""
    rng = random.Random(seed)
    monkeypatch.setattr(writings, "MAX_NOTES_OF_A_RARE_WORD", seed % 3)
    repo.commit({"CLAUDE.md": "Be calm.\n", "guide.md": "Be kind.\n"}, date="2026-05-01")
    repo.git("branch", "side")
    for step in range(24):
        name, version = rng.choice(NAMES), rng.choice([18, 19])
        lines = [f"Call `{name}_it()`.", f"`{name.upper()} = 1`", f"Use Node {version}.", f"We need `{name}-kit`."]
        changes = [
            {rng.choice(["CLAUDE.md", "AGENTS.md", "guide.md"]): "\n\n".join(rng.sample(lines, 3)) + "\n"},
            {f"src/{name}.py": rng.choice([source(name), source(name), source(name, 2), CODE])},
            {".nvmrc": str(version), "package.json": json.dumps({"dependencies": {f"{name}-kit": "1"}})},
        ]
        branch, other = rng.sample(["main", "side"], 2)
        repo.git("checkout", "-q", branch)
        if rng.random() < 0.3:
            repo.git("merge", "-q", "--no-commit", "--no-ff", "-X", "theirs", other, check=False)
        elif rng.random() < 0.1:
            link(repo, "CLAUDE.md", rng.choice(["guide.md", "AGENTS.md"]))
        repo.commit(rng.choice(changes), date=f"2026-05-{step + rng.choice([1, 5, 5, 5]):02}")
        if branch == "main":
            quick = repo.findings()
            with without_shortcuts(monkeypatch):
                assert quick == repo.findings("--no-cache")


@pytest.mark.parametrize("seed", SEEDS)
def test_no_shortcut_changes_a_result_through_random_changes(repo, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(diffs, "STEPS_PER_PROCESS", 3)
    random_repository(repo, rng)
    day = ("--today", EXAMPLE_DAY)
    for _ in range(10):
        event = rng.random()
        if event < 0.08:
            start_a_merge(repo, rng)
        elif event < 0.14:
            toggle_a_submodule(repo)
        elif event < 0.2:
            link(repo, "CLAUDE.md", rng.choice([".rules", "docs/guide.md"]))
        else:
            repo.write(random_change(rng, repo.snapshot()))
        day = ("--today", "2026-09-01") if rng.random() < 0.1 else day
        whole = ("check", "--format", rng.choice(["json", "full"]), *day)
        quick = repo.run(*whole)
        with without_shortcuts(monkeypatch):
            assert vars(quick) | {"args": ()} == vars(repo.run(*whole, "--no-cache")) | {"args": ()}
        repo.git("add", "-A")
        hook = repo.hook(*day, "--ignore", BY_AGE)
        is_merge = (repo.root / ".git/MERGE_HEAD").exists()  # It answers to both parents, and `--since` to one.
        with without_shortcuts(monkeypatch):
            options = ("--no-cache", *day, "--ignore", BY_AGE)
            plain = repo.hook(*options) if is_merge else repo.run("check", "--staged", "--since", "HEAD", *options)
        assert (hook.returncode, told(hook)) == (plain.returncode, told(plain))
        if is_merge or rng.random() < 0.7:
            repo.commit()


def told(run):
    """The hook shows only the first ten notices."""
    lines = run.stdout.splitlines()
    return [line for line in lines if ": notice: " not in line], [line for line in lines if ": notice: " in line][:10]


@pytest.fixture
def exits(monkeypatch):
    """For each run of the hook, whether it exited early."""
    answers, is_safe = [], early_exit.EarlyExit.is_safe
    monkeypatch.setattr(early_exit.EarlyExit, "is_safe", lambda self: answers.append(is_safe(self)) or answers[-1])
    return answers


@pytest.fixture
def two_stores(repo):
    repo.write(store({"a.md": topic("a", body="# Top\n\nCall `fire_it()` in `src/fire.py`.\n")}))
    repo.write(store({"b.md": topic("b", body="Cool slowly.\n")}, DEV))
    repo.commit({"src/fire.py": source("fire"), "src/cool.py": source("cool"), "README.md": "Pots.\n"})
    assert repo.findings() == []


def after_a_full_run(repo, change):
    """What the hook says of a change, when it has a footprint of the last commit."""
    assert repo.hook().stdout == ""
    repo.write(change)
    repo.git("add", "-A")
    return repo.hook().stdout


@pytest.mark.parametrize(
    ("change", "is_early"),
    [
        ({"src/cool.py": CODE}, True),
        ({"src/fire.py": source("fire") + CODE}, True),
        ({"src/fire.py": source("fire").replace("it()", "it(kiln)")}, True),
        ({"src/new.py": CODE}, True),
        ({"README.md": DEAD}, True),
        ({"src/fire.py": CODE}, False),
        ({"src/cool.py": None}, False),
        ({"src/kiln.png": "new", "tests/firing.yaml": "new"}, True),
        ({"requirements-dev.txt": "new"}, False),
        ({"settings.json": "{}"}, False),
        ({"notes.md": "new"}, False),
        ({f"{DEV}/b.md": topic("b", body="Cool fast.\n")}, False),
    ],
)
def test_the_hook_exits_early_only_for_a_change_outside_the_footprint(repo, two_stores, exits, change, is_early):
    after_a_full_run(repo, change)
    assert exits == [False, is_early]


def test_a_footprint_outlives_commits_that_leave_it_alone_and_no_others(repo, two_stores, exits):
    after_a_full_run(repo, {"src/cool.py": CODE})
    repo.commit()
    assert (repo.hook().stdout, exits[-1]) == ("", True)
    repo.commit({f"{DEV}/b.md": topic("b", body="Call `fire()`.\n")})  # As a pull would, past the hook
    repo.write({"src/cool.py": ""})
    repo.git("add", "-A")
    assert "[stale-symbol]" in repo.hook().stdout


@pytest.mark.parametrize("was_committed", [False, True], ids=["tried again", "taken back"])
@pytest.mark.parametrize("added", ["src/dry.py", "src/dry/rack.py"])
def test_a_new_file_is_judged_although_the_footprint_was_taken_with_it(repo, added, was_committed):
    entries = [added.replace("dry", name) for name in NAMES]
    listing = "".join(f"- `{entry.removesuffix('rack.py')}`\n" for entry in entries)
    repo.commit({"CLAUDE.md": listing, **dict.fromkeys(entries, CODE)})
    first = after_a_full_run(repo, {added: CODE})
    if was_committed:
        repo.commit()
        assert repo.hook().stdout == ""
        repo.git("reset", "-q", "--soft", "HEAD^")
    assert "[stale-inventory]" in first and repo.hook().stdout == first


def test_each_command_line_has_its_own_footprint(repo, two_stores, exits):
    for options in ((), ("--select", "secret"), ("--fix",)) * 2:
        repo.hook(*options)
    assert exits == [False] * 3 + [True] * 3


@pytest.mark.parametrize("options", [("--format", "json"), ("--no-cache",), ("--unknown",), ("--today",)])
def test_a_hook_that_must_answer_in_full_never_exits_early(repo, two_stores, exits, options):
    first, second = (repo.hook(*options) for _ in range(2))
    assert (exits, first.stdout, first.returncode) == ([False, False], second.stdout, second.returncode)


def test_a_declaration_on_a_first_line_with_a_byte_order_mark_wakes_the_hook(repo):
    lines = [f"GLAZE_{number} = {number}\n" for number in range(20)]
    repo.commit({"CLAUDE.md": "Mind `TOP_CONE`.\n", "kiln.py": "\ufeffTOP_CONE = 6\n" + "".join(lines)})
    assert "[stale-symbol]" in after_a_full_run(repo, {"kiln.py": CODE})


@pytest.mark.parametrize(("text", "is_early"), [("Be calm.\n", True), ("- Use the side door (until 2026-07)\n", False)])
def test_a_footprint_outlives_its_day_unless_a_rule_asked_for_the_date(repo, exits, text, is_early):
    repo.commit({"CLAUDE.md": text})
    for day in ("2026-06-15", "2026-06-15", "2026-06-16"):
        repo.hook("--today", day)
    assert exits == [False, True, is_early]


def test_a_footprint_of_another_installation_is_not_used(repo, two_stores, exits, monkeypatch):
    repo.hook()
    monkeypatch.setattr(build, "source_files", lambda: [__file__])
    repo.hook()
    assert exits == [False, False]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda _: b"\xff\n" * 9, lambda whole: whole[:-1]])
def test_a_damaged_footprint_is_replaced(repo, two_stores, exits, damage):
    repo.hook()
    file = repo.root / ".git" / early_exit.FILE_NAME
    file.write_bytes(damage(file.read_bytes()))
    assert [repo.hook().returncode for _ in range(2)] == [0, 0]
    assert exits == [False, False, True]


@pytest.mark.parametrize("before", [{"kiln.cfg": "cold"}, {}], ids=["edited", "added"])
def test_a_rule_that_reads_any_file_wakes_the_hook_without_declaring_it(repo, monkeypatch, before):
    def check(store):
        if store.tree.content("kiln.cfg") == b"hot":
            yield Fault(store.anchor, None, "the kiln is hot")

    monkeypatch.setitem(catalogue.GENERAL, "hot-kiln", Rule("hot-kiln", WARNING, check, "Wait."))
    repo.commit({"CLAUDE.md": "Be calm.\n", **before})
    assert "[hot-kiln]" in after_a_full_run(repo, {"kiln.cfg": "hot"})


@pytest.mark.parametrize(
    ("files", "links", "change", "rule"),
    [
        ({".rules": "Be kind.\n"}, {"CLAUDE.md": ".rules"}, {".rules": DEAD}, "dead-link"),
        (
            {"CLAUDE.md": "Run `make check`.\n", "build/main.make": "check:\n"},
            {"Makefile": "build/main.make"},
            {"build/main.make": "test:\n"},
            "stale-command",
        ),
        (
            {"CLAUDE.md": "Hi.\n", "a.txt": "1\n", "b.txt": "1\n", "c": '[[sync]]\nfiles = ["a.txt", "b.txt"]\n'},
            {"memlint.toml": "c"},
            {"a.txt": "2\n"},
            "sync-mismatch",
        ),
        (
            {"CLAUDE.md": "Hi.\n", "local-overrides.md": "- `a.py` equals `b.py`\n", "a.py": "1\n", "b.py": "1\n"},
            {},
            {"a.py": "2\n"},
            "sync-mismatch",
        ),
        (
            {"SOUL.md": "Hi.\n", "AGENTS.md": "Root.\n", ".codex/config.toml": "", "sub/AGENTS.md": "A rule.\n" * 2500},
            {},
            {"AGENTS.md": "Another.\n" * 1600},
            "truncated-memory",
        ),
        ({"CLAUDE.md": "[vents](docs/kiln.md#vents)\n"}, {}, {"docs/kiln.md": "# Lids\n"}, "dead-anchor"),
    ],
)
def test_the_hook_sees_what_a_change_reaches_indirectly(repo, files, links, change, rule):
    for name, target in links.items():
        link(repo, name, target)
    repo.commit(files)
    assert f"[{rule}]" in after_a_full_run(repo, change)


def test_new_code_wakes_the_hook_where_a_rule_goes_through_all_files(repo, monkeypatch):
    def check(store):
        yield from (Fault(store.anchor, None, "sort it", path) for path in store.tree.files_within("heap"))

    monkeypatch.setitem(catalogue.GENERAL, "heap", Rule("heap", WARNING, check, "Sort."))
    repo.commit({"CLAUDE.md": "Be calm.\n", "heap/old/a.py": CODE})
    assert "[heap]" in after_a_full_run(repo, {"heap/old/b.py": CODE})


def test_a_file_that_is_saved_during_a_check_is_not_cached_as_the_committed_one(repo, tmp_path):
    repo.commit({"CLAUDE.md": "Call `fire_it()`.\n", "kiln.py": source("fire")})
    repo.commit({"kiln.py": CODE})
    wrapper = tmp_path / "bin/git"
    wrapper.parent.mkdir()
    saves = f'case "$*" in *diff-files*) echo "def fire_it(): pass" > "{repo.root}/kiln.py";; esac'
    wrapper.write_text(f'#!/bin/sh\n{shutil.which("git")} "$@"; status=$?\n{saves}\nexit $status\n')
    wrapper.chmod(0o755)
    assert repo.run("check", PATH=f"{wrapper.parent}:{os.environ['PATH']}").stdout == ""
    repo.git("checkout", "--", "kiln.py")
    assert repo.at("stale-symbol") == ["CLAUDE.md:1"]


def test_a_merge_of_two_removals_names_the_same_commit_with_and_without_the_cache(repo):
    repo.commit({"CLAUDE.md": "See `src/fire.py`.\n", "src/fire.py": CODE})
    for branch, day in (("one", "2026-06-02"), ("two", "2026-06-01")):
        repo.git("checkout", "-qb", branch, "main")
        repo.commit({"src/fire.py": None, branch: ""}, date=day)
        assert repo.at("stale-path") == ["CLAUDE.md:1"]
    repo.git("merge", "-q", "--no-edit", "one")
    assert repo.findings() == repo.findings("--no-cache") != []


def test_grafted_history_is_not_answered_from_the_cache(repo):
    repo.commit({"CLAUDE.md": "See `src/fire.py` and `fire()`.\n", "src/fire.py": CODE})
    repo.commit({"src/fire.py": None})
    assert len(repo.findings()) == 2
    repo.git("replace", "--graft", "HEAD")
    assert repo.findings() == repo.findings("--no-cache")
    assert [finding["rule"] for finding in repo.findings()] == ["unknown-path"]
    repo.git("replace", "-d", repo.git("rev-parse", "HEAD").stdout.strip())
    assert len(repo.findings()) == 2


@pytest.mark.parametrize("rule", [r for r in all_rules().values() if "secret" not in r.id], ids=lambda rule: rule.id)
def test_a_finding_is_told_alike_with_a_warm_cache(repo, rule):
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


def test_a_secret_of_another_store_is_masked_with_a_warm_cache(repo):
    value = noise(14, 3)
    repo.commit(store({"a.md": topic("a", body=f"[it]({value}.md)")}) | store({"b.md": topic("b")}, DEV))
    assert value in repo.run("check").stdout
    repo.write({f"{DEV}/b.md": topic("b", body=f"Password: {value}\n")})
    assert [value in repo.run("check").stdout for _ in range(2)] == [False, False]


@pytest.mark.parametrize(
    ("file", "target"),
    [("a b.png", "a%20b.png"), ("a_b.png", r"a\_b.png"), ("a&b.png", "a&amp;b.png"), ("Caf\xe9.png", "Cafe\u0301.png")],
)
def test_a_deletion_is_traced_to_a_name_however_it_is_spelled(repo, file, target):
    repo.commit({"AGENTS.md": f"![it]({target})\n", file: "x"})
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


def test_a_file_that_git_checks_out_with_other_line_endings_is_judged_again(repo):
    repo.commit({"memlint.toml": "[rules.truncated-memory]\nmax-chain-bytes = 100\n", "AGENTS.md": "Fire.\n" * 16})
    assert repo.findings() == []
    repo.git("config", "core.autocrlf", "true")
    repo.write({"AGENTS.md": None})
    repo.git("checkout", "AGENTS.md")
    assert repo.findings() == repo.findings("--no-cache") != []


def test_a_warm_check_reads_only_new_code_unless_a_note_has_a_new_name(repo, monkeypatch):
    repo.commit({"CLAUDE.md": "Call `fire_it()`.\n", **{f"src/{name}.py": source(name) for name in NAMES}})
    repo.findings()
    read, original = [], Sources.read
    monkeypatch.setattr(Sources, "read", lambda self, path: read.append(path) or original(self, path))
    repo.commit({"src/cool.py": source("cool", 2)})
    assert (repo.findings(), read) == ([], ["src/cool.py"])
    repo.commit({"CLAUDE.md": "Call `fire_it()` and `vent_it()`.\n"})
    assert (repo.findings(), len(read)) == ([], 4)
    assert (repo.findings(), len(read)) == ([], 4)


def test_code_that_git_cannot_vouch_for_is_searched_once_for_each_content(repo, monkeypatch):
    repo.commit({"CLAUDE.md": "Call `fire_it()`.\n", "src/fire.py": source("fire")})
    repo.commit({"src/fire.py": CODE})
    os.utime(repo.root / "src/fire.py", (1, 1))  # As copying the checkout would
    repo.write({"src/new.py": source("fire")})
    assert repo.findings() == []
    searched, original = [], word_search.names_among_words
    monkeypatch.setattr(word_search, "names_among_words", lambda *args: searched.append(args[1]) or original(*args))
    assert (repo.findings(), searched) == ([], [])
    repo.write({"src/new.py": "pass\n"})
    assert (repo.at("stale-symbol"), searched[0]) == (["CLAUDE.md:1"], b"pass\n")


def test_a_name_is_searched_for_only_in_the_commits_since_it_was_written(repo, monkeypatch):
    for number in range(5):
        repo.commit({"CLAUDE.md": "Be calm.\n", "src/fire.py": source("fire", number)})
    repo.commit({"CLAUDE.md": "Call `fire_it()`.\n"})
    repo.commit({"src/fire.py": CODE})
    asked = []
    monkeypatch.setattr(losses, "diffs_of", lambda *args: asked.extend(args[1]) or diffs.diffs_of(*args))
    assert (repo.at("stale-symbol"), len(asked)) == (["CLAUDE.md:1"], 1)


def test_git_is_asked_for_the_diffs_of_exactly_the_files_that_can_declare(repo, monkeypatch):
    files = ["a.js", "a.min.js", "src/a.d.ts", "vendor.js", "vendors/a.js", "my-vendor/a.js", "php/kiln.webp"]
    files += [f"{above}{folder}/kit/a.js" for above in ("", "web/") for folder in ("vendor", "node_modules")]
    repo.commit({"CLAUDE.md": "Call `fireIt()`.\n", **dict.fromkeys(files, "function fireIt() {}\n")})
    repo.commit(dict.fromkeys(files))
    diffed = []
    monkeypatch.setattr(losses, "names_dropped_by", lambda diff: diffed.extend(split_patch(diff)) or [])
    repo.findings()
    assert {path for path, *_ in diffed} == set(filter(declarations.can_declare, files))
