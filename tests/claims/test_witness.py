"""A claim that held with its sentence and fails now is a warning. One that never held is at most a notice."""

import json

import pytest

from scratch import QA, Repo, brief, topic

OVEN = "def fire(load):\n    heat = len(load) * 40\n    return min(heat, 1220)\n"
CLAY = "def wedge(clay):\n    return [lump.strip() for lump in clay]\n"
SOURCES = {"src/oven.py": OVEN, "src/clay.py": CLAY}
LINE = "Firing starts in `src/oven.py`.\n"
WARNED, NOTICED = ["CLAUDE.md:1 warning stale-path"], ["CLAUDE.md:1 notice stale-path"]


def loud(repo, *args):
    return [f"{f['path']}:{f['line']}" for f in repo.findings(*args) if f["severity"] != "notice"]


def at_the_commit(repo, change):
    repo.write(change)
    repo.git("add", "-A")
    return loud(repo, "--staged", "--since", "HEAD")


def note(body, description="Firing", name="kiln"):
    """A store with one topic, whose body starts on line 6."""
    return {f"{QA}/MEMORY.md": f"- [Notes]({name}.md)\n", f"{QA}/{name}.md": topic(name, description, body)}


@pytest.mark.parametrize(
    "line",
    [
        "`src/oven.py` is used to parse the config.",
        "`src/oven.py` raises when the user is not found.",
        "`src/oven.py` strips the suffix, and will be removed.",
        "Gelöschte Konten räumt `src/oven.py` auf; was entfernt ist, bleibt entfernt.",
        "`src/oven.py` 删除过期的记录。",
    ],
)
def test_no_word_silences_a_line_that_is_older_than_the_removal(repo, line):
    repo.commit({"CLAUDE.md": f"{line}\n", **SOURCES})
    assert at_the_commit(repo, {"src/oven.py": None}) == ["CLAUDE.md:1"]
    repo.commit()
    commit = repo.git("rev-parse", "HEAD").stdout[:7]
    assert [(f["severity"], f["message"]) for f in repo.findings()] == [
        ("warning", f"`src/oven.py` was removed in {commit} (`step`)")
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (LINE, "We got rid of `src/oven.py` in the spring."),
        (LINE, "`src/oven.py` on poistettu käytöstä."),
        (LINE, "Firing started in `src/oven.py`."),
        (LINE, f"~~{LINE.strip()}~~"),
        ("- `src/oven.py`\n", "- `src/oven.py` → `src/clay.py`"),
        ("## Code\n\n- `src/oven.py`\n", "## Weg\n\n- `src/oven.py`"),
        ("| a | b |\n|-|-|\n| `src/oven.py` | fires |\n", "| a | b |\n|-|-|\n| `src/oven.py` | weg |"),
    ],
)
def test_a_line_that_is_rewritten_with_the_removal_passes_in_any_words(repo, old, new):
    repo.commit({"CLAUDE.md": old, **SOURCES})
    assert at_the_commit(repo, {"src/oven.py": None, "CLAUDE.md": f"{new}\n"}) == []
    repo.commit()
    assert loud(repo) == []


@pytest.mark.parametrize(
    "new",
    [
        "- Firing, at cone 6,\n  starts in `src/oven.py` and `src/clay.py`.",
        "Be calm. **Firing**, at cone 10, starts in `src/oven.py` and [`b`](src/clay.py). Go on.",
        "\ufeff> 1. Firing, at cone 6, starts in `src/oven.py` and src/clay.py.\r",
    ],
)
def test_wrapping_markup_and_other_claims_are_no_rewrite(repo, new):
    repo.commit({"CLAUDE.md": "Firing, at cone 6, starts in `src/oven.py` and `src/old.py`.\n", **SOURCES})
    repo.commit({"src/oven.py": None})
    assert at_the_commit(repo, {"CLAUDE.md": f"{new}\n".encode()}) == []
    repo.commit()
    assert [f["severity"] for f in repo.findings("--select", "stale-path")] == ["warning"]


@pytest.mark.parametrize("text", ["See `src/oven.py`.", "Call `fire()`.", "Run `make fire`."])
def test_a_line_that_came_before_its_code_has_a_witness(repo, text):
    repo.commit({"CLAUDE.md": f"{text}\n", "src/clay.py": CLAY, "Makefile": "all:\n"})
    repo.commit({"src/oven.py": OVEN, "Makefile": "all:\nfire:\n"})
    repo.commit({"src/oven.py": None, "Makefile": "all:\n"})
    assert loud(repo) == ["CLAUDE.md:1"]


def test_a_line_that_is_written_after_a_rename_is_a_notice_without_a_fix(repo):
    repo.commit(SOURCES)
    repo.commit({"src/oven.py": None, "src/kiln.py": OVEN})
    repo.commit({"CLAUDE.md": "Calling it `src/oven.py` breaks the loader, and `fire_it()` too.\n"})
    assert [(f["severity"], f["fix"]) for f in repo.findings()] == [("notice", None)]


@pytest.mark.parametrize(
    "text",
    [
        "Next step: rename `src/oven.py` to `src/kiln.py`.",
        "`src/oven.py` is too vague a name.\nI would call it kiln.py.",
        "- [ ] Tidy up\n  - `src/oven.py` first",
    ],
)
def test_no_fix_where_the_successor_is_named_or_in_an_open_task(repo, text):
    repo.commit({"CLAUDE.md": f"{text}\n", **SOURCES})
    repo.commit({"src/oven.py": None, "src/kiln.py": OVEN})
    assert [(f["severity"], f["fix"]) for f in repo.findings()] == [("warning", None)]


@pytest.mark.parametrize(
    ("name", "description", "expected"),
    [
        ("kiln", "Size scan of 2026-03-02", []),
        ("scan-march-2026", "Sizes", []),
        ("kiln", "Sizes, updated 2026-03-02", ["warning"]),
        ("marketing-2026", "Mail", ["warning"]),
    ],
)
def test_a_dated_topic_is_a_record(repo, name, description, expected):
    repo.commit(SOURCES | note(LINE, description, name))
    repo.commit({"src/oven.py": None})
    assert [f["severity"] for f in repo.findings()] == expected


@pytest.mark.parametrize(
    ("file", "text"), [("CLAUDE.md", "# Pots 2026-03-02\n"), (".claude/commands/changelog.md", "")]
)
def test_a_file_that_a_client_loads_is_no_record_by_its_title_or_name(repo, file, text):
    repo.commit({file: text + LINE, **SOURCES})
    repo.commit({"src/oven.py": None})
    assert len(loud(repo)) == 1


# A stale claim stays reported until it is mended


def test_a_fix_to_the_same_line_does_not_hide_a_stale_name(repo):
    repo.commit({"CLAUDE.md": "Call `wedge()` before `src/oven.py` runs.\n", **SOURCES})
    repo.commit({"src/clay.py": None})
    repo.commit({"src/oven.py": None, "src/kiln.py": OVEN})
    repo.fix()
    repo.commit()
    assert "src/kiln.py" in repo.read("CLAUDE.md") and repo.at("stale-symbol") == ["CLAUDE.md:1"]


def test_a_stale_name_follows_its_note_and_its_paragraph_and_blocks_neither_move(repo):
    repo.commit(SOURCES | note("Call `wedge()` first.\n"))
    repo.commit({"src/clay.py": None})
    repo.commit({f"{QA}/kiln.md": None} | note("Call `wedge()` first.\n", name="cooling"))
    assert brief(repo.findings()) == [f"{QA}/cooling.md:6 notice stale-symbol"]
    assert at_the_commit(repo, note("Wait.\n", name="cooling") | {"CLAUDE.md": "- Call `wedge()`\n  first.\n"}) == []
    repo.commit()
    assert brief(repo.findings()) == ["CLAUDE.md:1 warning stale-symbol"]


def test_moving_a_package_with_an_old_stale_path_is_no_fault(repo):
    repo.commit({"web/AGENTS.md": LINE, "web/src/oven.py": OVEN, "web/src/clay.py": CLAY})
    repo.commit({"web/src/oven.py": None})
    repo.git("mv", "web", "site")
    assert (repo.hook().stdout, loud(repo)) == ("", ["site/AGENTS.md:1"])


def test_a_merge_answers_to_its_first_parent_for_what_its_branch_wrote_and_broke(repo):
    repo.commit(SOURCES)
    repo.git("checkout", "-qb", "side")
    repo.commit({"CLAUDE.md": "Call `fire()` first.\n"})
    repo.commit({"src/oven.py": None})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-commit", "--no-ff", "side")
    assert loud(repo, "--staged", "--since", "HEAD") == ["CLAUDE.md:1"]
    repo.commit()
    assert loud(repo, "--rev", "HEAD", "--since", "HEAD^") == ["CLAUDE.md:1"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("KILN_URL", {"a.py": 'url = os.environ.get("KILN_URL")\n'}, {"a.py": "class Settings:\n    kiln_url: str\n"}),
        ("KilnCard", {"a.tsx": "export function KilnCard() {}\n"}, {"a.tsx": None, "KilnCard.vue": "<p/>\n"}),
    ],
)
def test_a_name_that_may_live_on_without_its_spelling_is_a_notice(repo, name, old, new):
    repo.commit({"CLAUDE.md": f"Use `{name}`.\n", **old})
    repo.commit(new)
    assert brief(repo.findings()) == ["CLAUDE.md:1 notice stale-symbol"]


def test_a_note_that_became_a_symlink_still_witnesses_its_sentences(repo):
    repo.commit({"CLAUDE.md": LINE, **SOURCES})
    repo.commit({"src/oven.py": None})
    repo.git("mv", "CLAUDE.md", "AGENTS.md")
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit()
    assert loud(repo) == ["AGENTS.md:1"]


def test_a_second_copy_of_a_stale_line_is_new_and_the_first_is_not(repo):
    repo.commit({"CLAUDE.md": LINE, **SOURCES})
    repo.commit({"src/oven.py": None})
    assert at_the_commit(repo, {"CLAUDE.md": f"{LINE}\n- {LINE}"}) == ["CLAUDE.md:3"]


# Histories


@pytest.fixture
def forked(repo):
    """A line is written on the branch `notes`, and a day later `main` removes its file."""
    repo.commit(SOURCES, date="2026-06-01")
    repo.git("checkout", "-qb", "notes")
    repo.commit({"CLAUDE.md": LINE}, date="2026-06-02")
    repo.git("checkout", "-q", "main")
    repo.commit({"src/oven.py": None}, date="2026-06-03")
    return repo.git("rev-parse", "HEAD").stdout[:7]


@pytest.mark.parametrize(("into", "other"), [("main", "notes"), ("notes", "main")])
def test_a_line_from_a_parallel_branch_has_a_witness_and_names_the_removal(repo, forked, into, other):
    repo.git("checkout", "-q", into)
    repo.git("merge", "-q", "--no-commit", other)
    assert repo.hook().returncode == 1
    repo.commit()
    assert brief(repo.findings()) == WARNED and forked in repo.said("stale-path")[0]


def test_a_line_that_is_rebased_past_the_removal_has_a_witness_by_its_date(repo, forked):
    repo.git("rebase", "-q", "main", "notes")
    assert brief(repo.findings()) == WARNED


def test_a_squash_merge_loses_the_witness_of_its_own_lines(repo, forked):
    repo.git("merge", "-q", "--squash", "notes")
    repo.commit()
    assert brief(repo.findings()) == NOTICED


def test_a_squash_merge_that_breaks_an_older_line_is_its_cause(repo):
    repo.commit({"CLAUDE.md": LINE, **SOURCES})
    repo.git("checkout", "-qb", "work")
    repo.commit({"src/oven.py": None})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "work")
    repo.commit(date="2026-06-16")
    assert repo.git("rev-parse", "HEAD").stdout[:7] in repo.said("stale-path")[0] and loud(repo)


def test_a_shallow_clone_judges_what_the_change_shows_and_says_so_once(repo, tmp_path):
    repo.commit({"CLAUDE.md": f"{LINE}\nCall `wedge()` in `src/clay.py`.\n", "src/a.py": "", **SOURCES})
    repo.commit({"src/oven.py": None})
    clone = Repo(tmp_path / "clone", tmp_path / "home", git=False)
    clone.git("clone", "-q", "--depth", "1", repo.root.as_uri(), ".")
    assert brief(clone.findings()) == ["CLAUDE.md:1 notice unknown-path"]
    assert clone.run("check").stderr.count("shallow") == 1
    assert at_the_commit(clone, {"src/clay.py": None}) == ["CLAUDE.md:3"] * 2


def test_outside_git_a_claim_is_a_notice_and_the_run_says_why_once(folder):
    folder.write({"CLAUDE.md": f"{LINE}Run `make fire`.\n", "src/clay.py": CLAY, "Makefile": "all:\n"})
    assert loud(folder) == [] and len(folder.findings()) == 2
    assert folder.run("check").stderr.count("no git history") == 1


@pytest.mark.parametrize(("text", "expected"), [(LINE, ["CLAUDE.local.md:1"]), ("We removed `src/oven.py`.\n", [])])
def test_untracked_text_has_a_witness_if_the_claim_ever_held_and_wording_may_silence_it(repo, text, expected):
    repo.commit({".gitignore": "CLAUDE.local.md\n", **SOURCES})
    repo.commit({"src/oven.py": None})
    repo.write({"CLAUDE.local.md": text})
    assert loud(repo) == expected


def test_the_agent_hears_of_a_claim_that_it_wrote_and_that_never_held(repo):
    repo.commit({"CLAUDE.md": "Be calm.\n", "Makefile": "all:\n"})
    repo.write({"CLAUDE.md": "Run `make fire`.\n"})
    assert "make fire" in repo.run("agent-hook", stdin=json.dumps({"hook_event_name": "Stop"})).stdout


# A claim is about the thing that it meant

PACKAGES = {"shop/src/cli.ts": OVEN, "yard/src/cli.ts": CLAY}


def test_a_namesake_in_another_package_keeps_no_path_alive(repo):
    repo.commit(PACKAGES | {"shop/AGENTS.md": "See `src/cli.ts`, `cli.ts`.\n", "AGENTS.md": "Each has `src/cli.ts`.\n"})
    assert at_the_commit(repo, {"shop/src/cli.ts": None, "shop/src/main.ts": OVEN}) == ["shop/AGENTS.md:1"] * 2
    repo.commit()
    assert at_the_commit(repo, {"yard/src/cli.ts": None}) == ["AGENTS.md:1"]  # The shop's are old faults by now.
    repo.fix()
    assert repo.read("shop/AGENTS.md") == "See `src/main.ts`, `main.ts`.\n"


def test_a_namesake_at_the_root_keeps_no_path_of_a_package_alive(repo):
    repo.commit({"web/AGENTS.md": "See `vite.config.ts`.\n", "web/vite.config.ts": OVEN, "vite.config.ts": CLAY})
    assert at_the_commit(repo, {"web/vite.config.ts": None}) == ["web/AGENTS.md:1"]


@pytest.mark.parametrize(("written", "old"), [("cli.ts", "cli.ts"), ("src/cli.ts", "shop/src/cli.ts")])
def test_a_name_that_still_describes_its_file_after_a_move_holds(repo, written, old):
    repo.commit({"AGENTS.md": f"See `{written}`.\n", old: OVEN})
    assert at_the_commit(repo, {old: None, "apps/shop/src/cli.ts": OVEN}) == loud(repo) == []


def test_a_stray_that_came_and_went_is_not_what_an_older_line_meant(repo):
    repo.commit({"AGENTS.md": "See `core/oven.py`.\n", "shop/core/oven.py": OVEN})
    repo.commit({"core/oven.py": CLAY})
    assert at_the_commit(repo, {"core/oven.py": None}) == []
    repo.commit()
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Split the tests, e.g. into `test_oven.py`.\n", []),
        ("Name files after their subject: `test_oven.py`.\n", []),
        ("Split the tests, e.g. into `shop/tests/test_oven.py`.\n", WARNED),
        ("The fixtures are in `test_oven.py`.\n", WARNED),
    ],
)
def test_a_sample_name_that_a_deep_file_happened_to_have_is_silent(repo, line, expected):
    repo.commit({"CLAUDE.md": line, "shop/tests/test_oven.py": OVEN})
    repo.commit({"shop/tests/test_oven.py": None})
    assert brief(repo.findings()) == expected


@pytest.mark.parametrize(("at_first", "expected"), [({}, []), ({"work/report.md": "Fired.\n"}, ["warning"])])
def test_what_a_skill_named_before_it_existed_may_be_its_output(repo, at_first, expected):
    skill = "---\nname: fire\ndescription: Fires the kiln\n---\nThe report is `work/report.md`.\n"
    repo.commit({".claude/skills/fire/SKILL.md": skill, **at_first})
    repo.commit({"work/report.md": "Fired again.\n"})
    repo.commit({"work/report.md": None})
    assert [f["severity"] for f in repo.findings()] == expected


@pytest.mark.parametrize(("program", "expected"), [('save("beta-list.json")\n', []), ("beta = 1\n", WARNED)])
def test_a_data_file_that_the_code_still_names_may_come_back(repo, program, expected):
    repo.commit({"CLAUDE.md": "Testers are in `beta-list.json`.\n", "beta-list.json": "[]\n", "a.py": program})
    repo.commit({"beta-list.json": None})
    assert brief(repo.findings()) == expected


@pytest.mark.parametrize(
    ("file", "found"),
    [("docs/board.html", []), ("src/board.py", ["warning"]), (".claude/skills/dip/SKILL.md", ["warning"])],
)
def test_a_document_that_came_with_its_skill_may_be_its_output(repo, file, found):
    repo.commit(SOURCES)
    skill = f"---\nname: fire\ndescription: Fires the kiln\n---\nThe board is `{file}`.\n"
    repo.commit({".claude/skills/fire/SKILL.md": skill, file: "board = 1\n"})
    repo.commit({file: None})
    assert [f["severity"] for f in repo.findings()] == found


@pytest.mark.parametrize(
    ("line", "is_told"),
    [("Share them in a `tools.py`.", False), ("See each kiln's `tools.py`.", False), ("See `tools.py`.", True)],
)
def test_a_name_that_stands_as_a_common_noun_meant_no_deep_file(repo, line, is_told):
    repo.commit({"CLAUDE.md": f"{line}\n", "src/gas/burner/tools.py": OVEN, **SOURCES})
    repo.commit({"src/gas/burner/tools.py": None})
    assert loud(repo) == ["CLAUDE.md:1"] * is_told


def test_a_name_that_each_package_had_was_a_convention(repo):
    files = {"src/gas/burner/tools.py": OVEN, "src/wood/grate/tools.py": CLAY}
    repo.commit({"CLAUDE.md": "Each package has a `tools.py`.\n", **files, **SOURCES})
    assert at_the_commit(repo, dict.fromkeys(files)) == ["CLAUDE.md:1"]


def test_a_skill_that_goes_as_a_plugin_comes_is_a_notice(repo):
    skill = {".claude/skills/fire/SKILL.md": "Go.\n", ".claude/skills/fire/run.py": CLAY}
    repo.commit({"CLAUDE.md": "Start with `/fire`, which calls `wedge()`.\n", **skill})
    repo.commit(dict.fromkeys(skill) | {".claude/settings.json": '{"enabledPlugins": {"kiln@studio": true}}'})
    repo.git("clean", "-fdq")
    assert brief(repo.findings()) == ["CLAUDE.md:1 notice stale-symbol"] * 2


def test_a_plugin_that_was_on_before_excuses_no_skill_that_goes(repo):
    settings = '{"model": "%s", "enabledPlugins": {"kiln@studio": true}}'
    repo.commit({"CLAUDE.md": "Start with `/fire`.\n", ".claude/skills/fire/SKILL.md": "Go.\n"})
    repo.commit({".claude/settings.json": settings % "small"})
    repo.commit({".claude/skills/fire/SKILL.md": None, ".claude/settings.json": settings % "large"})
    repo.git("clean", "-fdq")
    assert brief(repo.findings()) == ["CLAUDE.md:1 warning stale-symbol"]


def test_a_link_that_never_worked_in_a_plan_is_a_notice(repo):
    repo.commit(note("See [the guide](references/guide.md).\n", name="skill-plan"))
    assert brief(repo.findings()) == [f"{QA}/skill-plan.md:6 notice dead-link"]


def test_a_name_below_an_item_about_naming_is_a_sample(repo):
    repo.commit({"CLAUDE.md": "1. Naming:\n   - Verbs: `wedge()`\n2. Order:\n   - First `fire()`\n", **SOURCES})
    assert at_the_commit(repo, dict.fromkeys(SOURCES)) == ["CLAUDE.md:4"]


def test_what_moves_behind_a_symlink_into_an_installed_package_is_not_gone(repo):
    repo.commit({"CLAUDE.md": "Read `rules/oven.md`.\n", "rules/oven.md": "Be slow.\n", ".gitignore": "vendored/\n"})
    repo.git("rm", "-q", "rules/oven.md")
    (repo.root / "rules").symlink_to("vendored/rules")
    (repo.root / "AGENTS.md").symlink_to("vendored/AGENTS.md")
    repo.commit()
    assert repo.findings() == []


def test_a_name_that_only_a_committed_bundle_declared_is_not_gone(repo):
    repo.commit({"CLAUDE.md": "Use `useKiln()`.\n", "bundle/app.js": "function useKiln() {}\n"})
    assert at_the_commit(repo, {"bundle/app.js": None, ".gitignore": "bundle/\n"}) == []


def test_a_name_without_a_slash_is_no_slash_command(repo):
    repo.commit({"CLAUDE.md": "Run `cool-down`.\n\nOr `/cool-down`.\n", ".claude/commands/cool-down.md": "Go.\n"})
    assert at_the_commit(repo, {".claude/commands/cool-down.md": None}) == ["CLAUDE.md:3"]


def test_a_file_that_is_split_into_a_folder_is_not_followed_to_one_piece(repo):
    repo.commit({"CLAUDE.md": LINE, **SOURCES})
    repo.commit({"src/oven.py": None, "src/oven/base.py": OVEN, "src/oven/door.py": "OPEN = 1\n"})
    assert [(f["fix"], f["message"].partition("; ")[2]) for f in repo.findings()] == [
        (None, "there is a folder `src/oven/`")
    ]


def test_a_branch_that_ends_some_path_by_chance_is_no_path(repo):
    repo.commit({"AGENTS.md": "Merge `origin/main`.\n", "tests/repo/refs/origin/main": "1\n"})
    assert at_the_commit(repo, {"tests/repo/refs/origin/main": None}) == []


# Links


def test_a_link_that_an_agent_can_follow_from_the_root_is_not_judged(repo):
    repo.commit(SOURCES | note("See [the oven](src/oven.py).\n"))
    assert repo.findings() == []


def test_the_links_that_a_file_gives_as_examples_are_one_notice(repo):
    repo.commit(SOURCES | note("Link to decisions, e.g. [one](adr/one.md) or [two](adr/two.md).\n"))
    assert brief(repo.findings()) == [f"{QA}/kiln.md:6 notice dead-link"]
    (message,) = repo.said("dead-link")
    assert message.endswith("`--select dead-link` lists 1 more in this file")


@pytest.mark.parametrize("line", ["For example, a test of `src/a.py` is short.", "Give a path like `src/a.py` here."])
def test_a_path_that_never_held_and_is_given_as_an_example_is_silent(repo, line):
    repo.commit({"CLAUDE.md": f"{line}\n", **SOURCES})
    assert repo.findings() == []


def test_the_hook_fixes_every_link_that_one_notice_stands_for(repo):
    links = "[the oven](../../../src/oven.py) and [clay](../../../src/clay.py)\n"
    repo.commit(SOURCES | note(links, name="changelog"))
    repo.git("mv", "src", "lib")
    assert repo.hook("--fix").returncode == 1
    assert repo.read(f"{QA}/changelog.md").endswith(links.replace("src", "lib"))


def test_a_link_from_the_root_is_an_error_at_the_commit_that_removes_its_file(repo):
    repo.commit(SOURCES | note("See [the oven](src/oven.py).\n"))
    assert at_the_commit(repo, {"src/oven.py": None}) == [f"{QA}/kiln.md:6"]


def test_a_row_of_an_index_needs_no_witness(repo):
    repo.commit(SOURCES | {"a.py": ""})
    repo.commit({"src/oven.py": None, "src/kiln.py": OVEN})
    repo.commit({"CLAUDE.md": "| File |\n|---|\n| `src/clay.py` |\n| `a.py` |\n| `src/oven.py` |\n"})
    assert [(f["severity"], f["fix"]) for f in repo.findings()] == [("warning", "safe")]


def test_a_table_of_names_that_only_some_deep_folder_has_is_no_index(repo):
    rows = "".join(f"| `{name}` | made for each firing |\n" for name in ("plan.md", "curve.csv", "photo.png"))
    made = {f"firings/first/{name}": "x\n" for name in ("plan.md", "curve.csv")}
    repo.commit({"CLAUDE.md": f"| File | Job |\n|---|---|\n{rows}", **made})
    assert repo.findings() == []


def test_a_personal_file_is_not_expected_in_a_clone(repo):
    repo.commit({"CLAUDE.md": "Keys go in `src/kiln.local.toml`.\n", **SOURCES})
    assert repo.findings() == []


# Successors


def test_a_moved_folder_is_followed_although_it_once_lost_files(repo):
    repo.commit(
        {"src/old/y.py": "Y = 1\n", "src/old/z.py": "Z = 1\n", "src/old/a.py": OVEN, "CLAUDE.md": "`src/old/`\n"}
    )
    repo.commit({"src/old/y.py": None, "src/old/z.py": None})
    repo.commit({"src/old/a.py": None, "src/new/a.py": OVEN})
    repo.git("clean", "-fdq")
    repo.fix()
    assert repo.read("CLAUDE.md") == "`src/new/`\n"


@pytest.mark.parametrize(
    "steps",
    [
        [{"old/a.py": None, "one/a.py": OVEN}, {"old/b.py": None, "two/b.py": CLAY}],
        [
            {f"full/{n}.py": str(n) for n in range(3)},
            {"old/a.py": None, "old/b.py": None, "full/a.py": OVEN, "full/b.py": CLAY},
        ],
        [
            {f"full/{n}.py": f"CONE = {n}\n" for n in range(3)},
            {"old/a.py": None, "old/b.py": None, "both/a.py": OVEN, "both/b.py": CLAY}
            | {f"full/{n}.py": None for n in range(3)}
            | {f"both/{n}.py": f"CONE = {n}\n" for n in range(3)},
        ],
    ],
    ids=["split", "emptied into another", "merged with another"],
)
def test_a_folder_that_was_not_renamed_is_not_followed(repo, steps):
    repo.commit({"old/a.py": OVEN, "old/b.py": CLAY, "CLAUDE.md": "See `old/`.\n"})
    for step in steps:
        repo.commit(step)
    repo.git("clean", "-fdq")
    assert [(f["severity"], f["fix"]) for f in repo.findings()] == [("warning", None)]


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.py", OVEN + "\n\n" + CLAY),
        ("a.ts", "export function fire(load: Pot[]) {\n  return fire(load.slice(1));\n}\n"),
        ("a.rb", "class Kiln\n  def fire(load)\n    load.each(&:heat)\n  end\nend\n"),
    ],
)
def test_a_declaration_that_is_renamed_in_place_is_followed_through_several_commits(repo, file, code):
    repo.commit({file: code, "CLAUDE.md": "Start with `kiln.fire()`.\n"})
    repo.commit({file: code.replace("fire", "bake")})
    repo.write({file: code.replace("fire", "roast")})
    repo.fix()
    assert repo.read("CLAUDE.md") == "Start with `kiln.roast()`.\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (OVEN, OVEN.replace("fire", "bake").replace("40", "50")),
        (OVEN, OVEN.replace("fire", "bake") + OVEN.replace("fire", "roast")),
        ("def fire(self):\n    return None\n", "def bake(self):\n    return None\n"),
    ],
    ids=["another body", "two with the body", "a body that says nothing"],
)
def test_a_declaration_is_not_followed_without_the_proof_of_its_body(repo, old, new):
    repo.commit({"a.py": old, "CLAUDE.md": "Start with `fire()`.\n"})
    repo.commit({"a.py": new})
    assert [(f["rule"], f["fix"]) for f in repo.findings()] == [("stale-symbol", None)]


@pytest.mark.parametrize(
    ("arrivals", "hint"),
    [
        ({"src/oven/__init__.py": "A = 1\n"}, "there is a folder `src/oven/`"),
        ({"lib/oven.py": "B = 2\n"}, "there is a `lib/oven.py`"),
    ],
)
def test_a_likely_successor_is_named_and_not_followed(repo, arrivals, hint):
    repo.commit({"CLAUDE.md": LINE, **SOURCES})
    repo.commit({"src/oven.py": None, **arrivals})
    (finding,) = repo.findings()
    assert finding["message"].endswith(hint) and finding["fix"] is None


def test_a_topic_in_a_sibling_store_is_named(repo):
    sibling = {".claude/agent-memory/dev/MEMORY.md": "[a](glaze.md)\n", ".claude/agent-memory/dev/glaze.md": topic("a")}
    repo.commit({f"{QA}/MEMORY.md": "[a](glaze.md)\n", "docs/glaze.md": "Dip.\n", **sibling})
    assert repo.said("dead-link")[0].endswith("there is a `.claude/agent-memory/dev/glaze.md`")


# Notes of which most is gone

STAGES = {f"old/{name}.py": f"STAGE = '{name}'\n" for name in ("wedge", "throw", "trim", "dry", "bisque", "dip")}
ABOUT_STAGES = "".join(f"- See `{path}`.\n" for path in STAGES)


def test_a_note_of_which_most_is_gone_is_one_finding_that_says_since_when(repo):
    repo.commit(STAGES | SOURCES | note(ABOUT_STAGES + LINE), date="2026-03-01")
    assert at_the_commit(repo, dict.fromkeys(STAGES)) == [f"{QA}/kiln.md:1"] and repo.hook().returncode == 1
    repo.commit(date="2026-04-02")
    for options in ((), ("--select", "stale-note")):
        assert [f["message"].partition(":")[0] for f in repo.findings(*options)] == [
            "6 of the 7 things that this note names are gone, most of them since 2026-04-02"
        ]
    assert len(repo.findings("--select", "stale-path")) == 6


@pytest.mark.parametrize("kept", [1, 4, 5])
def test_a_partial_mend_never_blocks(repo, kept):
    repo.commit(STAGES | note(ABOUT_STAGES))
    repo.commit(dict.fromkeys(STAGES))
    assert at_the_commit(repo, note("".join(ABOUT_STAGES.splitlines(keepends=True)[:kept]))) == []


def test_a_note_keeps_its_single_findings_if_half_is_there_or_the_files_only_moved(repo):
    others = {f"src/{number}.py": str(number) for number in range(6)}
    repo.commit(STAGES | others | {"CLAUDE.md": ABOUT_STAGES + "".join(f"- `{path}`\n" for path in others)})
    repo.commit(dict.fromkeys(STAGES))
    assert {f["rule"] for f in repo.findings()} == {"stale-path"}
    repo.commit(dict.fromkeys(others) | {path.replace("src", "lib"): text for path, text in others.items()})
    assert {f["rule"] for f in repo.findings()} == {"stale-path"}


def test_a_fold_of_notices_does_not_stop_the_commit(repo):
    names = [f"run_{path[4:-3]}" for path in STAGES]
    repo.commit({"a.py": "".join(f"def {name}():\n    pass\n" for name in names)})
    repo.commit(note("".join(f"- Call `{name}()`.\n" for name in names)))
    repo.write({"a.py": ""})
    repo.git("add", "-A")
    done = repo.hook()
    assert "[stale-note]" in done.stdout and done.returncode == 0


def test_a_sentence_dates_from_its_own_commit_and_not_from_the_merge_that_brought_it(repo):
    """A skill that named a file before it existed is not judged, and in the merge the file is gone already."""
    skill = ".claude/commands/fire.md"
    repo.commit({"src/kiln.py": "RAMP = 60\n"})
    repo.git("checkout", "-qb", "side")
    repo.commit({skill: "The ramp is set in `src/kiln.py`.\n"})
    repo.commit({"src/kiln.py": None})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    assert repo.at("stale-path") == [f"{skill}:1"]


def test_a_removal_that_was_undone_before_the_sentence_is_never_its_cause(repo):
    """The package goes a second time only in a merge. A search of all history must not blame the first removal."""
    having, lacking = ({"package.json": text} for text in ('{"dependencies": {"vent-kit": "1"}}', "{}"))
    repo.commit({"CLAUDE.md": "Be calm.\n", **having})
    repo.git("branch", "side")
    repo.commit(lacking)
    repo.commit(having)
    repo.commit({"CLAUDE.md": "We need `vent-kit`.\n"})
    repo.git("checkout", "-q", "side")
    repo.commit({"AGENTS.md": "Be kind.\n"})
    repo.git("merge", "-q", "--no-commit", "main")
    repo.commit(lacking)
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("suffix", "batches", "is_told"), [("md", "ab c", False), ("md", "a bc", True), ("py", "ab c", True)]
)
def test_a_folder_that_documents_have_passed_through_is_only_empty(repo, suffix, batches, is_told):
    rule = "---\npaths: [orders/**, src/**]\n---\nOpen orders wait in `orders/`.\n"
    repo.commit({".claude/rules/a.md": rule, "src/a.py": CLAY, **{f"orders/{n}.{suffix}": n for n in "abc"}})
    for batch in batches.split():
        repo.commit({f"orders/{name}.{suffix}": None for name in batch})
    repo.git("clean", "-fdq")
    assert [finding["rule"] for finding in repo.findings()] == (["dead-glob", "stale-path"] if is_told else [])


@pytest.mark.parametrize(("code", "found"), [('open("stock.duckdb")\n', []), ("pass\n", ["CLAUDE.md:1"])])
def test_a_data_file_of_any_type_may_be_made_again_by_code_that_names_it(repo, code, found):
    repo.commit({"CLAUDE.md": "The stock is in `shop/stock.duckdb`.\n", "shop/stock.duckdb": "1", "shop/a.py": code})
    repo.commit({"shop/stock.duckdb": None})
    assert repo.at("stale-path") == found
