"""OpenClaw workspaces: cron jobs, tiers, hygiene, agreement, graph and report. Today is 2026-06-15."""

import json
import re
import sqlite3

import pytest

from scratch import brief

ROOT_FILES = {"SOUL.md": "# Soul\n\nBe brief and kind.\n", "AGENTS.md": "# Agents\n\nAsk before buying.\n"}
FAILED = {"lastRunStatus": "error", "lastError": "timeout", "consecutiveErrors": 2}
TREE = """
    # Memory

    ```text
    workspace/
    ├── SOUL.md
    ├── MEMORY.md
    ├── memory/
    │   ├── beds.md
    │   └── pond.md
    └── projects/
        └── plan.md
    ```

    Water before sunrise.
    """


def workspace(files, under=""):
    return {under + name: text for name, text in {**ROOT_FILES, **files}.items()}


def topics(*names):
    return {f"memory/{name}.md": f"# {name.title()}\n\nCare of the {name}.\n" for name in names}


def job(name, prompt="Say good morning", **fields):
    schedule = {"kind": "cron", "expr": "15 4 * * *", "tz": "UTC"}
    payload = {"kind": "agentTurn", "message": prompt}
    return {
        "id": name,
        "name": name,
        "enabled": True,
        "schedule": schedule,
        "sessionTarget": "isolated",
        "wakeMode": "now",
        "payload": payload,
        **fields,
    }


def jobs(*rows):
    """One job to a line, the first on line 2."""
    return '{"version": 1, "jobs": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]}\n"


def text_of(units, letter="a"):
    """Lines of exactly this many UTF-16 units in all, with no trailing whitespace."""
    line = letter * (98 // (len(letter.encode("utf-16-le")) // 2)) + ".\n"
    lines, rest = divmod(units - 1, 100)
    return line * lines + "z" * (rest + 1)


def found(repo, rule, *args):
    return [f for f in repo.findings(*args) if f["rule"] == rule]


def places(findings):
    return [f"{f['path']}:{f['line']} {f['severity']}" for f in findings]


def holders(repo, text):
    """The files that hold this text."""
    return sorted(name for name, content in repo.snapshot().items() if text.encode() in content)


def archived(repo, text):
    """Whether this text is in one file only, and that file is in the archive."""
    return [name.startswith("memory/archive/") for name in holders(repo, text)] == [True]


def test_healthy_workspace_is_silent_until_something_breaks(repo):
    files = {
        "MEMORY.md": "# Memory\n\n- [Beds](memory/beds.md) are watered at dawn\n",
        "USER.md": "# User\n\n<!-- observed: 2026-03-02 | status: active -->\n- Prefers metric units\n",
        "TODO.md": "# To do\n\n- [ ] Oil the gate\n",
        "memory/2026-06-14.md": "# 2026-06-14\n\n## Notes\n\n- Sowed radishes\n",
        "memory/2026-06-14-seed-swap.md": "# Seed swap\n\n- Traded beans for peas\n",
        "memory/heartbeat-state.json": '{"lastChecks": {}}\n',
        "memory/archive/2026-01-05.md": "# 2026-01-05\n\n- [x] Read [the old plan](gone.md)\n",
        "projects/plan.md": "# Plan\n\nBuild a cold frame.\n",
        "skills/weather/SKILL.md": "# Weather\n\nSee [the guide](guide.md).\n",
        **topics("beds"),
    }
    digest = job("digest", "Summarise projects/plan.md", state={"lastRunStatus": "ok"})
    repo.commit({**workspace(files, under="workspace/"), "cron/jobs.json": jobs(digest)})
    assert repo.findings() == []

    repo.write({"workspace/TODO.md": "# To do\n\n- [ ] Oil the [gate](projects/gate.md)\n"})
    done = repo.run("check", "--format", "json", "--today", "2026-06-15")
    result = json.loads(done.stdout)
    assert places(result["findings"]) == ["workspace/TODO.md:3 error"]
    assert [(s["layout"], s["root"]) for s in result["stores"]] == [("openclaw", "workspace")]
    assert done.returncode == 1


def test_enabled_job_that_reads_a_missing_workspace_file(repo):
    rows = jobs(
        job("present", "Summarise projects/plan.md"),
        job("missing", "Summarise projects/budget.md"),
        job("disabled", "Summarise projects/costs.md", enabled=False),
        job("dated", "Read memory/YYYY-MM-DD.md for today"),
        job("writer", "Create projects/digest.md with the totals"),
        job("absolute", "Read /home/agent/.openclaw/workspace/projects/plan.md"),
        job("home", "Read ~/.openclaw/workspace/projects/rota.md"),
        job("elsewhere", "Read /srv/reports/latest.md"),
        job("event", sessionTarget="main", payload={"kind": "systemEvent", "text": "Review projects/seeds.md"}),
    )
    repo.commit({**workspace({"projects/plan.md": "# Plan\n"}, under="workspace/"), "cron/jobs.json": rows})
    missing = found(repo, "openclaw-cron-path")
    assert places(missing) == ["cron/jobs.json:3 warning", "cron/jobs.json:8 warning", "cron/jobs.json:10 warning"]
    assert "projects/budget.md" in missing[0]["message"]


def test_enabled_job_whose_last_run_failed(repo):
    rows = jobs(
        job("fine", state={"lastRunStatus": "ok"}),
        job("failed", state=FAILED),
        job("disabled", enabled=False, state=FAILED),
        job("skipped", state={"lastRunStatus": "skipped"}),
        job("never-run"),
    )
    repo.commit(workspace({"cron/jobs.json": rows}))
    assert places(found(repo, "openclaw-cron-error")) == ["cron/jobs.json:3 warning"]
    assert repo.run("check", "--today", "2026-06-15").returncode == 0


def test_job_state_is_read_from_the_file_beside_the_jobs(repo):
    state = """
        {"version": 1, "jobs": {
        "fine": {"state": {"lastRunStatus": "ok"}},
        "failed": {"state": {"lastRunStatus": "error", "lastError": "timeout"}}
        }}
        """
    rows = jobs(job("fine", state={}), job("failed", state={}))
    repo.commit(workspace({".openclaw/cron/jobs.json": rows, ".openclaw/cron/jobs-state.json": state}))
    assert repo.at("openclaw-cron-error") == [".openclaw/cron/jobs.json:3"]


def test_cron_option_reads_saved_list_output_and_the_sqlite_file(repo):
    repo.commit(workspace({"projects/plan.md": "# Plan\n"}, under="workspace/"))
    rows = [
        job("a", "Read projects/plan.md", state=FAILED),
        job("b", "Read projects/budget.md", state={"lastRunStatus": "ok"}),
    ]
    repo.write(
        {
            "listed.json": json.dumps(
                {"jobs": rows, "total": 2, "offset": 0, "limit": 50, "hasMore": False, "nextOffset": None}
            )
        }
    )
    database = sqlite3.connect(repo.root / "openclaw.sqlite")
    database.execute("create table cron_jobs (job_id text primary key, job_json text, state_json text)")
    for row in rows:
        database.execute(
            "insert into cron_jobs values (?, ?, ?)",
            (row["id"], json.dumps({**row, "state": {}}), json.dumps(row["state"])),
        )
    database.commit()
    database.close()
    before = repo.snapshot()
    for source in ("listed.json", "openclaw.sqlite"):
        rules = sorted(f["rule"] for f in repo.findings("--cron", source, "--select", "openclaw-cron-*"))
        assert rules == ["openclaw-cron-error", "openclaw-cron-path"], source
    assert repo.snapshot() == before


def test_notes_over_seven_days_old_give_one_finding_with_the_count(repo):
    names = ["2026-05-20-frost", "2026-06-01", "2026-06-07", "2026-06-08", "2026-06-15", "archive/2026-01-05"]
    repo.commit(workspace({f"memory/{name}.md": "- Weeded\n" for name in names}))
    old = found(repo, "openclaw-old-notes")
    assert places(old) == ["memory/2026-05-20-frost.md:1 notice"]
    assert re.search(r"\b3\b", old[0]["message"])


def test_note_whose_date_is_spelled_another_way(repo):
    names = ["2026_06_12", "20260613", "2026-06-14", "2026-06-14-seed-swap", "2026-06-14-0930"]
    repo.commit(workspace({f"memory/{name}.md": "- Weeded\n" for name in names}))
    assert sorted(places(found(repo, "openclaw-note-name"))) == [
        "memory/20260613.md:1 notice",
        "memory/2026_06_12.md:1 notice",
    ]


def test_specific_heading_in_three_daily_notes_is_a_split_topic(repo):
    heater = {f"memory/2026-06-{day}.md": f"## Greenhouse heater\n\n- Ran {day} minutes\n" for day in (10, 11, 12)}
    twice = {f"memory/2026-06-{day}-pond.md": f"## Pond pump\n\n- Ran {day} minutes\n" for day in (13, 14)}
    generic = {
        f"memory/2026-06-{day}.md": f"## Notes\n\n- Picked {day}\n\n## Summary\n\n- Kept {day}\n"
        for day in (13, 14, 15)
    }
    repo.commit(workspace({**heater, **twice, **generic}))
    split = found(repo, "openclaw-split-topic")
    assert [(f["path"] in heater, f["severity"]) for f in split] == [(True, "notice")]


def test_ticked_or_struck_item_in_live_memory_is_finished(repo):
    files = {
        "MEMORY.md": "# Memory\n\n- [ ] Oil the gate\n- [x] Mend the hose\n\n```markdown\n- [x] A sample task\n```\n",
        "memory/beds.md": "# Beds\n\n- ~~Net the cabbages~~\n- Mulch in autumn\n",
        "memory/2026-06-14.md": "- [x] Sow radishes\n",
        "memory/archive/spring.md": "- [x] Prune the pear\n",
        "TODO.md": "- [x] Buy twine\n",
    }
    repo.commit(workspace(files))
    assert places(found(repo, "openclaw-finished-entry")) == [
        "MEMORY.md:4 notice",
        "TODO.md:1 notice",
        "memory/beds.md:3 notice",
    ]


def test_file_named_by_three_recent_notes_and_not_by_memory_is_promoted(repo):
    files = {
        "MEMORY.md": "# Memory\n\n- [Beds](memory/beds.md)\n",
        "memory/2026-06-07.md": "- Swept, see [shed](shed.md)\n",
        "memory/2026-06-09.md": "- Updated `memory/pond.md` and `memory/beds.md`\n",
        "memory/2026-06-12.md": (
            "- Read [pond](pond.md), [beds](beds.md), [shed](shed.md)\n- Left [shed](shed.md) open\n"
        ),
        "memory/2026-06-15.md": "- Tidied [shed](shed.md), [beds](beds.md), [pond](pond.md)\n",
    }
    repo.commit(workspace({**files, **topics("beds", "pond", "shed")}))
    assert places(found(repo, "openclaw-promote")) == ["memory/pond.md:1 notice"]


def test_item_that_points_to_one_file_idle_for_over_thirty_days_is_demoted(repo):
    memory = """
        # Memory

        - [Beds](memory/beds.md) changed a day later
        - [Pond](memory/pond.md) lies idle
        - [Shed](memory/shed.md) is named by a note
        - [Hens](memory/hens.md) is named by a job
        - [Bees](memory/bees.md) and [hives](memory/hives.md) are two files
        """
    repo.commit(workspace(topics("pond", "shed", "hens", "bees", "hives")), date="2026-05-15")
    repo.commit({"MEMORY.md": memory, **topics("beds")}, date="2026-05-16")
    repo.commit(
        {
            "memory/2026-06-10.md": "- Swept the [shed](shed.md)\n",
            "cron/jobs.json": jobs(job("eggs", "Read memory/hens.md")),
        }
    )
    assert places(found(repo, "openclaw-demote")) == ["MEMORY.md:4 notice"]


def test_memory_file_idle_and_unnamed_for_over_thirty_days_is_cold(repo):
    old = {"memory/2026-05-15.md": "- Fed the [bees](bees.md)\n", "projects/fence.md": "# Fence\n"}
    repo.commit(workspace({**old, **topics("bees", "hens", "hives", "pond", "shed")}), date="2026-05-15")
    repo.commit(topics("beds"), date="2026-05-16")
    repo.commit(
        {
            "TODO.md": "- [ ] Sweep the [shed](memory/shed.md)\n",
            "memory/2026-06-10.md": "- Counted the [hens](hens.md)\n",
            "cron/jobs.json": jobs(job("honey", "Read memory/hives.md")),
        }
    )
    assert places(found(repo, "openclaw-cold-file")) == ["memory/bees.md:1 notice", "memory/pond.md:1 notice"]
    assert repo.at("orphan-file") == ["memory/beds.md:1", "projects/fence.md:1"]


def test_file_that_nothing_refers_to_is_an_orphan(repo):
    files = {
        "MEMORY.md": "# Memory\n\n- The plan is in `projects/plan.md`\n",
        "TODO.md": "- [ ] Oil the gate\n",
        "projects/plan.md": "# Plan\n",
        "projects/rota.md": "# Rota\n",
        "projects/fence.md": "# Fence\n",
        "memory/2026-06-14-seed-swap.md": "- Traded beans\n",
        "memory/heartbeat-state.json": "{}\n",
        "memory/dreaming/light/2026-06-14.md": "- Beans again\n",
        "skills/weather/SKILL.md": "# Weather\n",
        "tools/meter/package.json": '{"name": "meter"}\n',
        "tools/meter/docs/usage.md": "# Usage\n",
    }
    repo.commit({**workspace(files, under="workspace/"), "cron/jobs.json": jobs(job("rota", "Read projects/rota.md"))})
    orphans = found(repo, "orphan-file")
    assert places(orphans) == ["workspace/projects/fence.md:1 notice"]
    assert orphans[0]["fix"] is None


def test_start_up_file_past_its_limit_in_utf16_units_is_truncated(repo):
    repo.commit(workspace({"MEMORY.md": text_of(20_000, "é"), "USER.md": text_of(4_001), "TODO.md": text_of(25_000)}))
    assert [(f["path"], f["severity"]) for f in found(repo, "truncated-memory")] == [("USER.md", "error")]
    repo.commit({"MEMORY.md": text_of(20_001, "🌱"), "USER.md": text_of(4_000)})
    assert [(f["path"], f["severity"]) for f in found(repo, "truncated-memory")] == [("MEMORY.md", "error")]


def test_start_up_set_past_sixty_thousand_units_cuts_memory(repo):
    repo.commit(
        {
            "AGENTS.md": text_of(19_000),
            "SOUL.md": text_of(19_000, "b"),
            "IDENTITY.md": text_of(12_000, "c"),
            "MEMORY.md": text_of(10_000, "d"),
        }
    )
    assert repo.at("truncated-memory") == []
    repo.commit({"MEMORY.md": text_of(10_001, "d")})
    assert [(f["path"], f["severity"]) for f in found(repo, "truncated-memory")] == [("MEMORY.md", "error")]


def test_missing_entry_of_a_tree_that_mostly_exists(repo):
    sketch = "# Plan\n\n```text\nshop/\n├── prices.md\n├── stock.md\n└── orders/\n    └── june.md\n```\n"
    repo.commit(workspace({"MEMORY.md": TREE, "projects/plan.md": sketch, **topics("beds")}, under="workspace/"))
    assert places(found(repo, "stale-tree")) == ["workspace/MEMORY.md:9 warning"]


def test_missing_path_in_an_index_table_gives_one_finding(repo):
    index = """
        # Index

        | File | Kept |
        |---|---|
        | memory/beds.md | spring/summer |
        | `memory/hens.md` | yes/no |
        | memory/pond.md | n/a |
        | memory/shed.md | weekly |
        """
    repo.commit(workspace({"README.md": index, **topics("beds", "hens", "shed")}))
    in_index = [f for f in repo.findings() if f["path"] == "README.md"]
    assert places(in_index) == ["README.md:7 warning"]
    assert in_index[0]["rule"] == "dead-index-entry"


@pytest.mark.parametrize(
    ("cell", "is_listed"),
    [
        ("`pond.md`", True),
        ("`pond.md` (kept by hand)", True),
        ("`pond.md` - the water levels", True),
        ("`pond.md`, `beds.md`", True),
        ("`pond.md`, or a file that you name", False),
        ("`pond.md` in any folder", False),
    ],
)
def test_sentence_in_a_cell_is_no_index_entry(repo, cell, is_listed):
    table = f"| Topic | File |\n|---|---|\n| Beds | `beds.md` |\n| Hens | `hens.md` |\n| Pond | {cell} |\n"
    repo.commit({"CLAUDE.md": table, "beds.md": "Peas.\n", "hens.md": "Six.\n"})
    assert [finding["rule"] for finding in repo.findings()] == ["dead-index-entry"] * is_listed


def test_item_of_eight_words_that_stands_twice_is_a_duplicate(repo):
    files = {
        "memory/beds.md": "- The north tap drips when turned too far\n- Sowed peas\n- The south gate sticks in rain\n",
        "memory/taps.md": "- The south gate sticks in rain\n- Sowed kale\n- the North tap  drips when turned too far\n",
    }
    repo.commit(workspace(files))
    copies = found(repo, "duplicate-content")
    assert places(copies) == ["memory/taps.md:3 notice"]
    assert "beds.md" in copies[0]["message"]


def test_lists_of_four_that_share_over_half_have_drifted(repo):
    lists = {
        "MEMORY.md": "basil chives dill fennel",
        "memory/herbs.md": "basil chives dill sorrel",
        "memory/tools.md": "rake hoe spade fork",
        "memory/shed.md": "rake hoe twine sieve",
        "memory/hens.md": "speckle russet pepper",
        "memory/coop.md": "speckle russet clover",
    }
    repo.commit(workspace({name: "".join(f"- {item}\n" for item in items.split()) for name, items in lists.items()}))
    drift = found(repo, "content-drift")
    assert [(f["path"] in ("MEMORY.md", "memory/herbs.md"), f["severity"]) for f in drift] == [(True, "notice")]
    assert re.search("fennel|sorrel", drift[0]["message"])


def test_sections_declared_equal_must_match_and_exist(repo):
    files = {
        "local-overrides.md": "# Overrides\n\n- `MEMORY.md#Rota` must match `projects/plan.md#Rota`\n",
        "MEMORY.md": "# Memory\n\n## Rota\n\nWater on Mondays.\n\n## Tools\n\nA rake.\n",
        "projects/plan.md": "# Plan\n\n## Rota\n\nWater on Mondays.\n\n## Costs\n\nLow.\n",
    }
    repo.commit(workspace(files))
    assert repo.at("sync-mismatch") == []
    for plan in ("# Plan\n\n## Rota\n\nWater on Fridays.\n", "# Plan\n\n## Costs\n\nLow.\n"):
        repo.commit({"projects/plan.md": plan})
        assert [f["severity"] for f in found(repo, "sync-mismatch")] == ["warning"], plan


def test_graph_maps_each_file_to_the_files_it_refers_to(repo):
    files = {
        "MEMORY.md": (
            "- [Beds](memory/beds.md)\n- The plan is in `projects/plan.md`\n\n<!-- [Pond](memory/pond.md) -->\n"
        ),
        "projects/plan.md": (
            "# Plan\n\nDig the [pond](../memory/pond.md#pond), as on [this page](https://example.com/pond.md).\n"
        ),
    }
    repo.commit(workspace({**files, **topics("beds", "pond")}))
    done = repo.run("graph", "--format", "json")
    assert done.returncode == 0
    edges = {name: sorted(targets) for name, targets in json.loads(done.stdout)["edges"].items() if targets}
    assert edges == {"MEMORY.md": ["memory/beds.md", "projects/plan.md"], "projects/plan.md": ["memory/pond.md"]}


def test_report_covers_dependencies_tiers_sync_and_cron_health_and_writes_nothing(repo):
    memory = "# Memory\n\n- [Shed](memory/shed.md)\n- [Gate](projects/gate.md)\n\n## Rota\n\nMondays.\n"
    repo.commit(workspace({"MEMORY.md": memory, **topics("shed")}), date="2026-04-01")
    repo.commit(
        {
            "projects/fence.md": "# Fence\n",
            "projects/plan.md": "# Plan\n\n## Rota\n\nFridays.\n",
            "local-overrides.md": "- `MEMORY.md#Rota` and `projects/plan.md#Rota`\n",
            "cron/jobs.json": jobs(
                *(job(f"job-{letter}", state=FAILED if letter < "r" else {}) for letter in "abcdefghijklmnopqrstuvw")
            ),
            **{f"memory/2026-06-{day}.md": f"- Skimmed the [pond](pond.md) {day} times\n" for day in (12, 13, 14)},
            **topics("pond"),
        }
    )
    before = repo.snapshot()
    report = repo.report()
    parts = {
        "broken": "gate.md",
        "orphan": "fence.md",
        "promote": "pond.md",
        "demote": "shed.md",
        "sync": "Rota",
        "jobs": "23",
        "failed": "17",
    }
    assert [part for part, value in parts.items() if value not in report] == []
    assert repo.snapshot() == before


def test_fix_archives_old_notes_only_as_housekeeping_and_references_follow(repo):
    files = {
        "MEMORY.md": "# Memory\n\nFrost is covered in [that note](memory/2026-06-07.md#frost).\n",
        "memory/2026-06-07.md": "## Frost\n\n- Covered the [beds](beds.md) overnight\n",
        "memory/2026-06-08.md": "- Milder than [yesterday](2026-06-07.md)\n",
    }
    repo.commit(workspace({**files, **topics("beds")}))
    before = repo.snapshot()
    repo.fix()
    assert repo.run("fix", "--housekeeping", "--diff", "--today", "2026-06-15").returncode == 1
    assert repo.snapshot() == before

    repo.fix("--housekeeping")
    assert holders(repo, "## Frost\n\n- Covered the [beds](../beds.md) overnight\n") == ["memory/archive/2026-06-07.md"]
    assert "memory/2026-06-07.md" not in repo.snapshot()
    assert (
        repo.read("MEMORY.md") == "# Memory\n\nFrost is covered in [that note](memory/archive/2026-06-07.md#frost).\n"
    )
    assert repo.read("memory/2026-06-08.md") == "- Milder than [yesterday](archive/2026-06-07.md)\n"


def test_fix_renames_notes_but_never_guesses_a_date_or_overwrites(repo):
    kept = {
        "memory/06-07-2026.md": "- Staked the beans\n",
        "memory/2026-06-12.md": "- Turned the compost\n",
        "memory/archive/2026-06-01.md": "- Limed the soil\n",
    }
    clashing = {"memory/2026_06_12.md": "- Thinned the carrots\n", "memory/2026-06-01.md": "- Raked the path\n"}
    repo.commit(
        workspace(
            {**kept, **clashing, "memory/20260613.md": "- Sowed kale\n", "TODO.md": "See [kale](memory/20260613.md).\n"}
        )
    )
    repo.fix("--housekeeping")
    assert holders(repo, "- Sowed kale\n") == ["memory/2026-06-13.md"]
    assert repo.read("TODO.md") == "See [kale](memory/2026-06-13.md).\n"
    for name, text in kept.items():
        assert holders(repo, text) == [name]
    for text in clashing.values():
        assert len(holders(repo, text)) == 1


def test_fix_merges_a_split_topic_with_dates_and_leaves_links(repo):
    entries = {
        "2026-06-10": "- Lit the pilot flame",
        "2026-06-11": "- Cleaned the flue",
        "2026-06-12": "- Set the dial to four",
    }
    repo.commit(
        workspace(
            {
                f"memory/{day}.md": f"## Greenhouse heater\n\n{text}\n\n## Notes\n\n- Dry day\n"
                for day, text in entries.items()
            }
        )
    )
    repo.fix("--housekeeping", "--select", "openclaw-split-topic")
    merged = holders(repo, "- Lit the pilot flame")
    assert [bool(re.fullmatch(r"memory/greenhouse.heater\.md", name, re.I)) for name in merged] == [True]
    for day, text in entries.items():
        assert holders(repo, text) == merged
        assert day in repo.read(merged[0])
        assert re.search(r"greenhouse\S+heater", repo.read(f"memory/{day}.md"), re.I)
        assert repo.read(f"memory/{day}.md").endswith("## Notes\n\n- Dry day\n")
    assert [
        f["rule"] for f in repo.findings() if f["severity"] != "notice" or f["rule"] == "openclaw-split-topic"
    ] == []


def test_fix_moves_finished_and_expired_entries_to_the_archive(repo):
    leaving = ["[x] Mend the hose", "~~Net the cabbages~~", "Hosepipe ban, expires: 2026-06-14"]
    staying = ["[ ] Oil the gate", "Borrowed ladder, expires: 2026-06-15"]
    repo.commit(workspace({"MEMORY.md": "# Memory\n\n" + "".join(f"- {entry}\n" for entry in leaving + staying)}))
    repo.fix("--housekeeping")
    assert [entry for entry in leaving if not archived(repo, entry)] == []
    assert repo.read("MEMORY.md") == "# Memory\n\n- [ ] Oil the gate\n- Borrowed ladder, expires: 2026-06-15\n"


def test_fix_promotes_a_busy_file_and_demotes_an_idle_item(repo):
    memory = "# Memory\n\n- Water before sunrise\n- The spare key is under the pot, see [shed](memory/shed.md)\n"
    repo.commit(workspace({"MEMORY.md": memory, **topics("shed")}), date="2026-04-01")
    repo.commit(
        {
            **topics("pond"),
            **{f"memory/2026-06-{day}.md": f"- Skimmed the [pond](pond.md) {day} times\n" for day in (12, 13, 14)},
        }
    )
    repo.fix("--housekeeping", "--select", "openclaw-promote,openclaw-demote")
    assert "memory/pond.md" in repo.read("MEMORY.md")
    assert holders(repo, "- Water before sunrise\n") == ["MEMORY.md"]
    assert holders(repo, "The spare key is under the pot, see") == ["memory/shed.md"]
    assert holders(repo, "Care of the shed.") == ["memory/shed.md"]
    assert repo.at("dead-link") == []


def test_fix_archives_a_cold_file_and_redraws_the_tree(repo):
    repo.commit(workspace(topics("hives"), under="workspace/"), date="2026-04-01")
    repo.commit(workspace({"MEMORY.md": TREE, "projects/plan.md": "# Plan\n", **topics("beds")}, under="workspace/"))
    repo.fix("--housekeeping")
    assert holders(repo, "# Hives\n\nCare of the hives.\n") == ["workspace/memory/archive/hives.md"]
    memory = repo.read("workspace/MEMORY.md")
    assert "pond.md" not in memory and "beds.md" in memory and "plan.md" in memory
    assert memory.startswith("# Memory\n\n```text\n") and memory.endswith("```\n\nWater before sunrise.\n")
    assert repo.at("stale-tree") == []


def test_fix_keeps_the_first_copy_of_a_duplicate(repo):
    entry = "- The north tap drips when turned too far\n"
    repo.commit(workspace({"memory/garden.md": entry + "- Sowed peas\n" + entry + "- Sowed kale\n"}))
    repo.fix("--housekeeping")
    assert repo.read("memory/garden.md") == entry + "- Sowed peas\n- Sowed kale\n"


def test_fix_with_every_step_at_once_settles_and_loses_no_entry(repo):
    memory = "# Memory\n\n- [x] Mend the hose\n- The spare key is under the pot, see [shed](memory/shed.md)\n"
    repo.commit(workspace({"MEMORY.md": memory, **topics("hives", "shed")}), date="2026-04-01")
    names = ["2026-06-01", "2026_06_05", "2026-06-12", "2026-06-13", "2026-06-14"]
    repo.commit(
        {
            f"memory/{name}.md": f"## Pond pump\n\n- Flow reading {n}\n\n## Notes\n\n- Picked row {n}\n"
            for n, name in enumerate(names)
        }
    )
    repo.fix("--housekeeping")
    assert (
        archived(repo, "- Picked row 0") and archived(repo, "- Picked row 1") and archived(repo, "Care of the hives.")
    )
    entries = ["Mend the hose", "The spare key is under the pot", "Care of the shed."]
    entries += [f"- {words} {n}" for words in ("Flow reading", "Picked row") for n in range(5)]
    assert [entry for entry in entries if not holders(repo, entry)] == []
    assert [f for f in repo.findings() if f["severity"] != "notice"] == []


def test_a_live_file_keeps_its_copy_of_what_a_daily_note_also_says(repo):
    entry = "- The north tap drips when turned too far\n"
    repo.commit(workspace({"memory/2026-01-12.md": entry, "memory/taps.md": entry}))
    repo.fix("--housekeeping")
    assert holders(repo, entry) == ["memory/archive/2026-01-12.md", "memory/taps.md"]


def test_a_journal_full_of_copies_is_one_finding(repo):
    entries = [f"- The north tap number {n} drips when turned too far\n" for n in range(5)]
    repo.commit(workspace({"memory/2026-06-13.md": "".join(entries) + "- Own\n".join(entries)}))
    assert repo.at("duplicate-content") == ["memory/2026-06-13.md:6"]


def test_what_openclaw_manages_or_writes_itself_is_not_judged(repo):
    dream = (
        "## Light Sleep\n<!-- openclaw:dreaming:light:start -->\n"
        "- The north tap drips when it is turned too far\n<!-- openclaw:dreaming:light:end -->\n"
    )
    repo.commit(workspace({"BOOTSTRAP.md": "Hello.\n", **{f"memory/2026-06-1{n}.md": dream for n in range(3)}}))
    stock = "Follow `BOOTSTRAP.md`. Keep `memory/heartbeat-state.json`. Start a reply with [[reply_to_current]].\n"
    repo.commit({"BOOTSTRAP.md": None, "AGENTS.md": stock})
    assert repo.findings() == []


def test_a_file_is_in_use_if_its_folder_a_data_file_or_a_command_names_it(repo):
    repo.commit(workspace(topics("people/miller", "tides", "hives")), date="2026-01-01")
    repo.commit(
        {
            "TODO.md": "Keep `memory/people/<name>.md`.\n\n```sh\ncat memory/hives.md\n```\n",
            "data/a.json": '{"see": "memory\\/tides.md"}',
        }
    )
    assert repo.findings() == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Write a summary of the week to projects/week.md",
        "Read projects/week.md if it exists.",
        "Run date >> memory/ticks.md",
        "cd /srv/site && read projects/week.md",
        "Read ~/.openclaw/workspace/../../../etc/week.md",
        "Read memory/$(date +%F).md",
    ],
)
def test_a_prompt_that_does_not_rely_on_a_workspace_file(repo, prompt):
    repo.commit(workspace({"cron/jobs.json": jobs(job("a", prompt))}))
    assert repo.findings() == []


def test_a_job_is_judged_in_the_workspace_of_its_agent(repo):
    rows = jobs(
        job("a", "Read memory/beds.md"),
        job("b", "Read memory/beds.md", agentId="cook"),
        job("c", "Read memory/x.md", agentId="away"),
    )
    repo.commit(
        {
            **workspace(topics("beds"), under="workspace/"),
            **workspace({}, under="workspace-cook/"),
            "cron/jobs.json": rows,
        }
    )
    assert repo.at("openclaw-cron-path") == ["cron/jobs.json:3"]


def test_a_malformed_job_is_a_finding_on_its_line_and_the_others_are_checked(repo):
    repo.commit(workspace({"cron/jobs.json": jobs(7, job("a", enabled="yes", payload=[]), job("b", state=FAILED))}))
    assert brief(repo.findings()) == [
        "cron/jobs.json:2 warning schema-violation",
        *["cron/jobs.json:3 warning schema-violation"] * 2,
        "cron/jobs.json:4 warning openclaw-cron-error",
    ]


def test_scores_short_footers_and_saved_conversations_are_not_duplicates(repo):
    text = (
        "**Scores:** heat: 4/5 | speed: 3/5 | cost: 2/5 | 2026-06-01\n\n*学习时间: 2026-02-20* *目标: 烧制最好的陶器*\n"
    )
    talk = "# Chat\nuser: please tell me when the north tap drips again\n\nassistant: I will\n"
    repo.commit(
        workspace({"TODO.md": text, "USER.md": text, "memory/2026-06-13.md": talk, "memory/2026-06-14.md": talk})
    )
    assert repo.findings() == []


@pytest.mark.parametrize(("state", "count"), [({"autoDisabled": {"reason": "consecutive-failures"}}, 1), ({}, 0)])
def test_a_job_that_openclaw_disabled_is_reported_and_one_that_its_owner_did_is_not(repo, state, count):
    job = {"id": "a", "name": "digest", "enabled": False, "state": {"lastStatus": "error", **state}}
    repo.write({"SOUL.md": "Be calm.\n", "MEMORY.md": "# Memory\n", "cron/jobs.json": json.dumps({"jobs": [job]})})
    assert len(repo.at("openclaw-cron-error")) == count
