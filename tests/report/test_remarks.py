"""What only the report says: remarks on a store, and an OpenClaw workspace's shared topics."""

import json

import pytest

from stores import sized

CLAW = {"SOUL.md": "Be calm.\n", "AGENTS.md": "Wedge the clay.\n", "MEMORY.md": "# Memory\n"}
SKILL = "---\nname: fire\ndescription: Fires the kiln\n---\nGo.\n"
REPORTS = {f"{name}-survey.md": "Done.\n" for name in ("clay", "glaze", "kiln", "wheel")}


def remarks(repo):
    return [remark["text"] for remark in json.loads(repo.report("--format", "json"))["remarks"]]


def test_nested_agents_files_that_claude_never_loads_and_the_remedy(repo):
    repo.commit({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Be kind.\n", "api/AGENTS.md": "Use REST.\n"})
    assert "Claude Code never loads 1 nested `AGENTS.md` file" in repo.report().partition("## Stores")[0]
    assert remarks(repo)[0].endswith("`api/AGENTS.md`") and repo.findings() == []
    repo.write({"api/CLAUDE.md": "@AGENTS.md\n"})
    assert remarks(repo) == []


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": "Be kind.\n"},
        {"CLAUDE.md": "@api/AGENTS.md\n"},
        {"CLAUDE.md": "Read `api/AGENTS.md` before you work there.\n"},
        {"CLAUDE.md": "Be kind.\n", "api/CLAUDE.md": "Use REST, Claude.\n"},
    ],
)
def test_a_nested_file_that_reaches_claude_or_was_seen_to(repo, files):
    repo.commit({"api/AGENTS.md": "Use REST.\n", **files})
    assert remarks(repo) == []


@pytest.mark.parametrize(
    ("entry", "padding", "is_a_log"),
    [
        ("## Heartbeat 2026-05-{day} 08:00\n\n- Inbox is empty.\n\n", 0, True),
        ("- **2026-05-{day}** hourly run done: {word}\n- 14:{day} UTC check is fine\n", 0, True),
        ("## 2026-05-{day} 09:30\n\n巡检正常\n\n", 0, True),
        ("## Heartbeat 2026-05-{day} 08:00\n\n- Inbox is empty.\n\n", 5000, False),
        ("- 2026-05-{day}: {word} matters to her\n", 0, False),
        ("## 2026-05-{day}\n\n- Learned about {word}.\n\n", 0, False),
        ("- Keep the shelf for {word} dry\n", 0, False),
    ],
)
def test_a_memory_file_that_has_become_a_log(repo, entry, padding, is_a_log):
    words = "ash bisque clay dust earth flux grog heat iron jar kiln lid"
    log = "".join(entry.format(day=day, word=word) for day, word in enumerate(words.split(), 10))
    repo.commit({**CLAW, "MEMORY.md": f"# Memory\n\n{sized(padding) if padding else ''}\n\n{log}"})
    assert ["has become a log" in text for text in remarks(repo)] == ([True] if is_a_log else [])


@pytest.mark.parametrize(
    ("more", "day", "is_told"),
    [
        ({}, "2026-05-01", True),
        ({"clay-survey.md": "See `kiln-survey.md`.\n"}, "2026-05-01", True),
        ({}, "2026-06-10", False),
        ({"MEMORY.md": "See `kiln-survey.md`.\n"}, "2026-05-01", False),
    ],
)
def test_a_root_full_of_finished_reports(repo, more, day, is_told):
    repo.commit({**CLAW, **REPORTS, "README.md": "Hi.\n", "TOOLS.md": "A rib.\n", **more}, date=day)
    assert ["root holds 4 documents" in text for text in remarks(repo)] == ([True] if is_told else [])


@pytest.mark.parametrize(
    ("files", "flaw"),
    [
        ({"skills/fire/SKILL.md": SKILL}, ""),
        ({"skills/fire/SKILL.md": f"\ufeff{SKILL}".replace("\n", "\r\n").encode()}, ""),
        ({"skills/fire/SKILL.md": SKILL.replace("name: fire\n", "")}, ""),
        ({"skills/fire/SKILL.md": SKILL.replace("Fires", "Use it: fires")}, ""),
        ({"skills/fire/SKILL.md": SKILL.replace("Fires", "|\n  Fires")}, ""),
        ({"skills/fire/SKILL.md": SKILL, "skills/fire/sample/SKILL.md": "# A sample\n"}, ""),
        ({"docs/fire/SKILL.md": "# Fire\n"}, ""),
        ({"skills/fire/SKILL.md": "# Fire\n"}, "no frontmatter"),
        ({"skills/hot/fire/SKILL.md": f"\n{SKILL}".encode()}, "no frontmatter"),
        ({".agents/skills/fire/SKILL.md": "---\nname: fire\n---\n"}, "no `description`"),
        ({"skills/fire/SKILL.md": "---\ndescription:\nname: fire\n---\n"}, "no `description`"),
        ({"skills/fire/SKILL.md": SKILL.replace("name: fire", "name: a: b")}, "frontmatter that is not valid"),
        ({"skills/fire/SKILL.md": SKILL.replace("---\nGo", "Go")}, "frontmatter that is not valid"),
        ({"skills/fire/skill.md": SKILL}, "a name other than"),
        ({"skills/fire/SKILL.md": SKILL + sized(256_000)}, "over 256,000 bytes"),
    ],
)
def test_a_skill_that_openclaw_cannot_load(repo, files, flaw):
    repo.commit(CLAW | files)
    told = remarks(repo)
    assert [text.startswith(f"OpenClaw cannot load 1 skill: {flaw}") for text in told] == ([True] if flaw else [])


@pytest.mark.parametrize(
    ("ours", "theirs", "told"),
    [
        (
            "- Gas\n- We always fire the big kiln to cone 6 at night\n",
            "- Gas\n- We always fire the big kiln to cone 9 at night\n",
            "`MEMORY.md:3` has `… big kiln to cone 6 at night`, but `USER.md:3` has `… big kiln to cone 9 at night`",
        ),
        ("- Gas\n- Wood\n", "- Gas\n- Wood\n- Raku\n", "only `USER.md:4` has `Raku`"),
        ("In Leeds\n", "It moved to York\n", "`MEMORY.md:2` has `In Leeds`, but `USER.md:2` has `It moved to York`"),
        ("- Gas\n- Wood\n", "* wood\n* **Gas**\n", ""),
        ("- Never open it hot\n- Log each firing\n", "- She owns two of them\n- Both are electric\n", ""),
        ("See `USER.md`.\n", "In Leeds\n", ""),
    ],
)
def test_a_shared_topic_shows_the_difference_and_is_no_coincidence(repo, ours, theirs, told):
    repo.commit({**CLAW, "MEMORY.md": f"## Kilns\n{ours}", "USER.md": f"## Kilns\n{theirs}"})
    lines = repo.report().partition("## Shared topics\n\n")[2].partition("\n\n")[0]
    assert lines == (f"- `Kilns`: {told}" if told else "")


def test_a_remark_on_many_files_names_a_few_at_the_top_and_all_below(repo):
    repo.commit(CLAW | {f"skills/s{number}/SKILL.md": "# A skill\n" for number in range(6)})
    top, _, below = repo.report().partition("## Worth knowing")
    assert "`skills/s2/SKILL.md` and 3 more" in top and "`skills/s5/SKILL.md`" in below
