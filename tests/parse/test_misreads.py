"""Text as people really write it is read, or named with its cause."""

import json
from datetime import date

import pytest

from memlint.parse.dates import parse_last_day
from memlint.parse.document import Document
from memlint.parse.markdown import below_its_title, tables

from scratch import QA, brief

HOT = {"memory/hot-memory.md": "# Hot\n\n- Keep the bees warm\n"}
CONTEXT = "Projects/kiln/_context.md"
HEADING, HEAD, RULE = "## Active Reasoning Artifacts", "| Artifact | Priority | Date |", "|---|---|---|"
ROW = "| [I] Cool slowly | volatile | 2026-01-02 |"


@pytest.mark.parametrize(
    "lines",
    [
        (HEADING, "| Q2 | | |", RULE, "| | | |", HEAD, ROW),
        (HEADING, HEAD, RULE, "| **Firing** | | |", HEAD, "| --- | --- | --- |", ROW),
        (HEADING, "| Artefact | Priority (1-3): | Date added |", RULE, ROW),
        (HEADING, "| Artifact | Tier | Created |", RULE, ROW),
        ("## 🧠 Reasoning Artefacts:", HEAD, RULE, ROW),
        ("## 2. Active reasoning-artifacts (keep short)", HEAD, RULE, ROW),
    ],
)
def test_an_artifact_table_is_read_however_it_is_headed(repo, lines):
    repo.write({CONTEXT: "\n".join(lines) + "\n"})
    assert brief(repo.findings()) == [f"{CONTEXT}:{len(lines)} warning vault-stale-artifact"]


def test_a_column_of_states_is_not_taken_for_priorities(repo):
    repo.write({CONTEXT: f"{HEADING}\n| Artifact | State | Date |\n{RULE}\n| [D] Gas | resolved | 2026-01-02 |\n"})
    assert repo.findings() == []


def test_a_nemp_index_is_read_below_its_title(repo):
    index = "| Memories | |\n|---|---|\n| Key | Preview |\n| cone | six |\n"
    repo.write({".nemp/memories.json": '{"cone": "six"}', ".nemp/MEMORY.md": index})
    assert repo.at("nemp-index-drift") == []


def test_a_nemp_value_is_the_same_in_either_unicode_form(repo):
    section = "## Project Context (via Nemp Memory)\n\n| Key | Value |\n|---|---|\n| **shop** | Cafe\u0301 |\n"
    repo.write({".nemp/memories.json": '{"shop": "Caf\xe9"}', "CLAUDE.md": section})
    assert repo.at("nemp-stale-section") == []


@pytest.mark.parametrize(
    ("written", "day"),
    [
        *(
            (text, 15)
            for text in ("2026-Jan-15", "2026 Jan 15", "15th of January 2026", "15. Jan 2026", "2026年1月15日")
        ),
        ("01/2026", 31),
    ],
)
def test_a_date_is_read_in_any_order_that_leaves_no_doubt(written, day):
    assert parse_last_day(written) == date(2026, 1, day)


@pytest.mark.parametrize("written", ["15/01/26", "26-01-15", "15 Jan 26", "Jan 15, '26", "20260115", "02/03/2026"])
def test_a_date_that_leaves_a_doubt_is_named_wherever_it_counts(repo, written):
    repo.write({"CLAUDE.md": f"- Use the side door (until {written})\n", **HOT})
    repo.write({"memory/home/observations.md": f"- {written} [bees]: Fed them\n"})
    repo.write({f"v/{CONTEXT}": f"---\ntype: experiment-context\nteardown: {written}\n---\n"})
    named = {finding["rule"] for finding in repo.findings() if "names no certain day" in finding["message"]}
    assert named == {"expired-entry", "schema-violation", "vault-expired-experiment"}


def test_a_daily_note_with_a_short_year_is_named_and_not_renamed(repo):
    repo.commit({"SOUL.md": "Calm.\n", "MEMORY.md": "Bees.\n", "memory/26-06-14.md": "- Fed them\n"})
    assert repo.said("openclaw-note-name") == ["`26-06-14.md` names no certain day"]
    repo.fix("--housekeeping")
    assert "memory/26-06-14.md" in repo.snapshot()


def test_a_vault_reads_keys_in_any_letter_case_and_adds_none_twice(repo):
    repo.write(
        {CONTEXT: f"{HEADING}\n{HEAD}\n{RULE}\n", "Knowledge/a.md": "---\nStatus: draft\nUpdated: 2026-01-01\n---\n"}
    )
    repo.commit({"_inbox/b.md": "---\nProject: kiln\n---\nIt sticks.\n"})
    assert brief(repo.findings(), "vault-stale-draft", "schema-violation") == [
        "Knowledge/a.md:3 notice vault-stale-draft"
    ]
    repo.fix("--housekeeping")
    assert repo.read("Projects/kiln/Notes/b.md").lower().count("project:") == 1


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (".claude/rules/a.md", "---\nPaths: src/*\n---\n", "`Paths` is not read; the key is spelled `paths`"),
        (".claude/agents/a.md", "---\nName: a\ndescription: b\n---\n", "write that in lower case"),
        (f"{QA}/a.md", "---\nName: a\ndescription: b\n---\n", "`Name` is in the wrong letter case"),
        (f"{QA}/a.md", "---\nname: a\ndescription: b\nType: user\n---\n", "`Type` is not read"),
        (".nemp/memories.json", '[{"key": "a", "value": "b", "Updated": "2026-01-01"}]', "`Updated` is not read"),
        ("memory/domains.yml", "domains:\n  - id: a\n    Path: work/a\n", "`Path` is"),
    ],
)
def test_a_key_that_a_program_passes_over_for_its_case_is_named(repo, path, text, cause):
    repo.write({path: text, **HOT})
    assert cause in repo.run("check").stdout


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".codex/config.toml", "project_doc_max_bytes =\n", "`.codex/config.toml` is not valid TOML"),
        (".codex/config.toml", 'project_doc_max_bytes = "9"\n', "have the text `9` for a limit"),
        (".claude/settings.json", '{\n"a" 1}', "`.claude/settings.json` is not valid JSON (line 2"),
        (".gemini/settings.json", "{}".encode("utf-16"), "`.gemini/settings.json` is not UTF-8"),
        ("package.json", '{"scripts": {},}', "`package.json` cannot be read"),
    ],
)
def test_a_setting_or_a_manifest_that_cannot_be_read_is_named_in_every_run(repo, path, content, cause):
    repo.commit({"AGENTS.md": "Run `npm run fire`.\n", path: content})
    assert [cause in repo.run("check").stderr for _ in range(2)] == [True, True]


def test_a_limit_may_have_a_decimal_point(repo):
    settings = '{"agents": {"defaults": {"bootstrapMaxChars": 1000.0}}}'
    repo.write({"SOUL.md": "Calm.\n", "MEMORY.md": "clay " * 300, "openclaw.json": settings})
    assert repo.at("truncated-memory") == ["MEMORY.md:1"]


def test_what_cannot_be_read_is_named(repo):
    table = "| Q2 | | |\n|---|---|---|\n| Artifact | Priority | Date |\n| [I] Old | volatile | 2026-01-02 |\n"
    repo.commit({"v/Projects/a/_context.md": f"## Active Reasoning Artifacts\n\n{table}", **HOT})
    repo.write({"memory/home/action-items.md": "- [ ] Renew it | added:11/22/25\n- [ ] Pay (added 2 Nov 25)\n"})
    repo.write({".nemp/memories.json": json.dumps([{}] * 50_001)})
    assert brief(repo.findings(), "vault-stale-artifact", "schema-violation", "unreadable-file") == [
        ".nemp/memories.json:1 error unreadable-file",
        *(f"memory/home/action-items.md:{line} warning schema-violation" for line in (1, 2)),
        "v/Projects/a/_context.md:6 warning vault-stale-artifact",
    ]


def test_a_config_that_leads_nowhere_or_cannot_be_decoded_is_named(repo):
    repo.write(
        {"memlint.toml": '[[stores]]\npath = "Notes"\nlayout = "notes"\n', "notes/a.md": "", "AGENTS.md": "Fire."}
    )
    assert "the folder is spelled `notes`" in repo.run("check").stderr
    repo.write({"memlint.toml": None, "pyproject.toml": "[tool.memlint]\n".encode("utf-16")})
    assert "pyproject.toml is not UTF-8" in repo.run("check").stderr


def test_an_excluded_file_is_not_read_for_its_anchors(repo):
    repo.write({"memlint.toml": 'exclude = ["a.md"]\n', "CLAUDE.md": "[a](a.md#gone)\n", "a.md": "# Here\n"})
    assert repo.findings() == []


def test_a_row_below_full_headings_is_not_taken_for_the_headings():
    document = Document(b"| Word | Means |\n|---|---|\n| Key | Opens the shed |\n")
    (table,) = tables(document)
    assert below_its_title(document, table, "key") == table
