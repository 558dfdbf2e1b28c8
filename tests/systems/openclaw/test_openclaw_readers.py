"""A file stays while someone may read it, a record stays as written, and the audit covers the workspace."""

import json

import pytest

from scratch import TODAY

CLAW = {"SOUL.md": "Be brief.\n", "MEMORY.md": "# Memory\n"}
OLD = "2026-03-01"
NOTE, TOPIC = "memory/2026-03-01.md", "memory/people/birthdays.md"


def jobs(message="Say hello", **fields):
    return {"cron/jobs.json": json.dumps({"jobs": [{"name": "brief", "payload": {"message": message}, **fields}]})}


def readers(name):
    folder, _, file = name.rpartition("/")
    return [
        jobs(f"Read /data/workspace/{name}"),
        jobs("Read C:\\claw\\" + name.replace("/", "\\")),
        jobs(f"Read $WORKSPACE/{name}", enabled=False),
        jobs(f"Read {name}", agentId="elsewhere"),
        jobs(f"Read {folder}/{file[:7]}*.md"),
        {"cron/jobs.json": f'{{"jobs": [{{"message": "Read {name}"'},
        {"cron/jobs.json": b"\0GITCRYPT\0"},
        {"scripts/brief.py": f'open(os.path.join(home, "{file}"))\n'},
        {"skills/brief/SKILL.md": f"先读{file}。\n"},
        {"HEARTBEAT.md": f"Read /srv/claw/{name}\n"},
        {"TOOLS.md": f'```python\nopen("{name}")\n```\n'},
        {"TOOLS.md": f"> She said: keep it in {name}\n"},
        {"data/state.json": json.dumps({"next": f"read {name} first"})},
    ]


@pytest.mark.parametrize(("name", "files"), [(name, files) for name in (NOTE, TOPIC) for files in readers(name)])
def test_a_file_that_may_have_a_reader_stays(repo, name, files):
    repo.commit({**CLAW, name: "- Ann\n", **files}, date=OLD)
    before = repo.snapshot()
    repo.fix("--housekeeping")
    assert repo.snapshot() == before


@pytest.mark.parametrize(
    "files",
    [
        jobs("Look through the birthdays file"),
        jobs("Read all in /data/memory/people"),
        {"scripts/brief.py": 'glob(os.path.join(home, "memory", "people", "*"))\n'},
    ],
)
def test_a_topic_that_is_read_by_its_subject_or_folder_is_not_cold(repo, files):
    repo.commit({**CLAW, TOPIC: "- Ann\n", **files}, date=OLD)
    assert repo.findings() == []


def test_a_symlink_is_a_reader(repo):
    (repo.root / "latest").symlink_to(NOTE)
    repo.commit({**CLAW, NOTE: "- Ann\n"}, date=OLD)
    assert "`latest` may read it" in repo.fix("--housekeeping").stderr


def test_readers_of_other_files_keep_nothing(repo):
    others = {
        **jobs("Sum up memory/2026-*.md of this week"),
        "scripts/a.sh": "cat memory/2026-03-02.md\n",
        "MEMORY.md": f"See docs/birthdays.md\n<!-- from {NOTE} -->\n",
        "docs/birthdays.md": "",
    }
    repo.commit({**CLAW, NOTE: "- Ann\n", TOPIC: "- Bob\n", **others}, date=OLD)
    repo.fix("--housekeeping")
    assert {"memory/archive/2026-03-01.md", "memory/archive/people/birthdays.md"} <= repo.snapshot().keys()


def test_a_note_that_a_job_reads_keeps_its_odd_name(repo):
    repo.commit({**CLAW, "memory/2026_06_14.md": "- Ann\n", **jobs("Read /data/memory/2026_06_14.md")})
    assert "a cron job names it [openclaw-note-name]" in repo.fix("--housekeeping").stderr


def test_links_follow_a_moved_note_and_the_prose_of_records_does_not(repo):
    prose = f"Wrote `{NOTE}` and ../SOUL.md.\n\n```sh\ncat {NOTE}\n```\n\n"
    drawing = "```\nmemory/\n├── 2026-03-01.md\n├── 2026-03-02.md\n└── 2026-06-14.md\n```\n"
    files = dict.fromkeys(("memory/2026-03-02.md", "memory/2026-06-14.md"), f"{prose}[Then](2026-03-01.md)\n")
    repo.commit({**CLAW, NOTE: "- Ann\n", "MEMORY.md": f"See {NOTE}\n", "docs/mock-up.md": drawing, **files})
    repo.fix("--housekeeping")
    assert repo.read("memory/archive/2026-03-02.md") == f"{prose}[Then](2026-03-01.md)\n"
    assert repo.read("memory/2026-06-14.md") == f"{prose}[Then](archive/2026-03-01.md)\n"
    assert (repo.read("MEMORY.md"), repo.read("docs/mock-up.md")) == ("See memory/archive/2026-03-01.md\n", drawing)


@pytest.mark.parametrize(
    "text",
    [
        f"user: Store it in {NOTE}\n",
        f"user: Where?\n\nassistant: Well.\n\nIn {NOTE}\n",
        f"## From [2026-03-01](2026-03-01.md)\n\nWrote {NOTE}\n",
    ],
)
def test_what_a_live_file_quotes_is_not_reworded(repo, text):
    repo.commit({**CLAW, NOTE: "- Ann\n", "memory/chat.md": text})
    assert "`memory/chat.md` may read it" in repo.fix("--housekeeping").stderr
    assert repo.read("memory/chat.md") == text


def test_demotion_leaves_one_bare_pointer_and_the_file_never_turns_cold(repo):
    memory = "## Family\n- Gran takes warfarin, doses in memory/gran.md\n- Her nurse is named in memory/gran.md\n"
    repo.commit({**CLAW, "MEMORY.md": memory, "memory/gran.md": "# Gran\n5 mg\n"}, date=OLD)
    repo.fix("--housekeeping")
    assert repo.read("MEMORY.md") == "## Family\n- [Gran](memory/gran.md)\n"
    repo.commit()
    assert repo.findings(today="2027-01-01") == []
    assert "bare link in `MEMORY.md`: `memory/gran.md`" in repo.report(today="2027-01-01")


@pytest.mark.parametrize("item", ["- Gran: memory/gran.md", "- [All about my dear gran](memory/gran.md)"])
def test_a_bare_pointer_is_not_demoted(repo, item):
    repo.commit({**CLAW, "MEMORY.md": f"{item}\n", "memory/gran.md": "# Gran\n"}, date=OLD)
    assert repo.findings() == []


def test_a_finished_item_is_pruned_and_not_demoted(repo):
    repo.commit(
        {**CLAW, "MEMORY.md": "- [x] List the doses in memory/gran.md\n", "memory/gran.md": "# Gran\n"}, date=OLD
    )
    assert [f["rule"] for f in repo.findings()] == ["openclaw-finished-entry"]


def test_an_item_is_not_demoted_while_a_job_may_read_its_file(repo):
    files = {"MEMORY.md": "- Gran takes warfarin, doses in memory/gran.md\n", "memory/gran.md": "# Gran\n"}
    repo.commit({**CLAW, **files, **jobs("Read /data/memory/gran.md")}, date=OLD)
    assert repo.findings() == []


def test_an_announced_tier_change_is_not_undone_by_an_earlier_step(repo):
    repo.commit({**CLAW, "memory/shed.md": "- [x] Sweep it\n- It is blue\n"}, date=OLD)
    notes = {f"memory/2026-06-1{n}.md": f"## Baking\nLoaf {n}, from memory/recipes.md\n" for n in (2, 3, 4)}
    repo.commit({"memory/recipes.md": "# Recipes\n", **notes})
    repo.fix("--housekeeping")
    assert "recipes" in repo.read("MEMORY.md") and "memory/archive/shed.md" in repo.snapshot()


def test_a_topic_that_recent_notes_write_about_is_not_cold(repo):
    repo.commit({**CLAW, "memory/heater.md": "# Frost heater\n"}, date=OLD)
    repo.commit({"memory/2026-06-14.md": "## Frost heater\n- Ran\n"})
    assert repo.at("openclaw-cold-file") == []


def test_the_headings_of_a_template_are_no_topics(repo):
    text = "## Overnight\n- Quiet {0}\n\n## Infrastructure\n- Up {0}\n"
    repo.commit({**CLAW, **{f"memory/2026-06-1{n}.md": text.format(n) for n in (2, 3, 4)}})
    assert repo.findings() == []


def test_finished_items_of_the_todo_file_are_pruned(repo):
    repo.commit({**CLAW, "TODO.md": "# Todo\n## Post\n- [x] Buy stamps\n- [ ] Call the bank\n"})
    repo.fix("--housekeeping")
    assert "- [x] Buy stamps" in repo.read("memory/archive/pruned-todo.md")
    assert repo.read("TODO.md") == "# Todo\n## Post\n- [ ] Call the bank\n"


def test_links_are_judged_once_in_the_whole_workspace_and_its_sub_agents(repo):
    names = ("agents/a/docs/guide.md", "agents/b/notes.md", "docs/guide.md")
    skipped = ("skills/a/guide.md", "docs/archive/guide.md", "docs/2026-01-01.md", ".tool/guide.md")
    sub_agent = {"agents/a/SOUL.md": "", "agents/a/MEMORY.md": ""}
    repo.commit({**CLAW, **sub_agent, **dict.fromkeys((*names, *skipped), "[Set-up](setup.md)\n")})
    assert repo.at("dead-link") == [f"{name}:1" for name in names]
    assert "2 records and files of tools: `.tool/guide.md`, `docs/2026-01-01.md`" in repo.report()


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        ("USER.md", "Every reference holds."),
        ("docs/guide.md", "links and file tables of 1 other file."),
        ("docs/2026-01-01.md", "No reference is broken in what was checked."),
    ],
)
def test_the_report_vouches_only_for_what_was_judged(repo, other, verdict):
    repo.commit({**CLAW, other: "Plain words.\n"})
    assert verdict in repo.report()


@pytest.mark.parametrize("fields", [{"status": "ERROR"}, {"state": {"lastRunStatus": "Error"}}])
def test_a_cron_status_counts_in_capitals(repo, fields):
    repo.commit({**CLAW, **jobs(**fields)})
    assert repo.said("openclaw-cron-error") == ["job `brief` failed its last run"]


def test_a_job_that_is_disabled_in_capitals_is_not_judged(repo):
    repo.commit({**CLAW, **jobs("Read memory/gone.md", status="DISABLED")})
    assert repo.at("openclaw-cron-path") == []


def test_tables_drift_whatever_their_padding(repo):
    table = "| Who | Phone |\n|---|---|\n| Ann | 111 |\n| Bob | {} |\n| Cy | 333 |\n| Di | 444 |\n"
    repo.commit({**CLAW, "MEMORY.md": table.format(222), "USER.md": table.format(999).replace(" | ", "   |")})
    assert repo.said("content-drift") == [
        "the table differs from one in `MEMORY.md`; only here: `Bob | 999`; only there: `Bob | 222`"
    ]


def test_a_drift_message_shows_a_difference_at_the_end_of_a_long_item(repo):
    text = f"- apples\n- pears\n- plums\n- Water the {'very ' * 30}young seedlings every {{}}\n"
    repo.commit({**CLAW, "MEMORY.md": text.format("Monday"), "USER.md": text.format("Friday")})
    assert repo.said("content-drift")[0].endswith("`Water the … every Friday`; only there: `Water the … every Monday`")


@pytest.mark.parametrize(
    ("files", "remedy"), [(CLAW, "move its text into"), ({"SOUL.md": "", "AGENTS.md": ""}, "name it")]
)
def test_the_remedy_for_a_misnamed_file_overwrites_nothing(repo, files, remedy):
    repo.commit({**files, "memory.md": "- The potter is left-handed.\n"})
    assert [f"{remedy} `MEMORY.md`" in f["message"] for f in repo.findings() if f["path"] == "memory.md"] == [True]


def test_each_announced_cleaning_is_done_or_declined_with_a_cause(repo):
    line = "- The north tap drips when it is turned too far\n"
    table = "| Code | Until |\n|---|---|\n| 4471 | expires: 2026-06-01 |\n"
    repo.commit({**CLAW, "MEMORY.md": f"{line}\n{table}", "USER.md": line, "memory/03-04-2026.md": "- Ann\n"})
    told = repo.run("fix", "--housekeeping", "--today", TODAY).stderr
    rules = {f["rule"] for f in repo.findings()}
    assert rules == {"duplicate-content", "expired-entry", "openclaw-note-name"}
    assert [rule for rule in rules if f"[{rule}]" not in told] == []


@pytest.mark.parametrize(
    ("file", "is_judged"),
    [
        ("memory/backups/spring/MEMORY.md", False),
        ("SOUL-v2-backup.md", False),
        ("memory/backups/drives.md", True),
        ("backup-plan.md", True),
    ],
)
def test_a_backup_inside_a_workspace_is_an_archive_if_it_repeats_a_name(repo, file, is_judged):
    repo.commit({**CLAW, file: "See [the chart](cones.md).\n"})
    assert repo.at("dead-link") == [f"{file}:1"] * is_judged
    assert repo.at("dead-link", file) == [f"{file}:1"]
