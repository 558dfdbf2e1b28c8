"""The Claude and general reports, changes in a report, and the graph's pictures."""

import json
import re
import sys
from pathlib import Path

import pytest

from ecosystem import main as ecosystem
from scratch import DEAD, QA, TODAY, Repo, bullets, topic
from stores import AGENTS, sized, store


def audits(report):
    """All that follows the overview."""
    return report[report.index("\n# ") + 1 :]


def headings(report):
    return re.findall(r"^#{2,3} (.*)", audits(report), re.MULTILINE)


def figures(repo, *args):
    return json.loads(repo.report("--format", "json", *args))["stores"]


def test_the_claude_report_counts_each_group_and_counts_orphans_as_dead_links(repo):
    notes = {"a.md": "Ship this sprint.\n", "b.md": "Policy: ship this sprint.\n", "c.md": DEAD, "d.md": sized(17_000)}
    repo.write({**store(notes), f"{QA}/stray.md": topic("stray")})
    report = repo.report()
    assert headings(report) == [
        "Summary",
        "Findings",
        "State-like content",
        "Mixed content",
        "Dead links",
        "Size",
        "Recommendations",
        "Next Step",
    ]
    assert re.findall(r"^\| ([\w -]+?) +\| (\d+) ", report, re.MULTILINE) == [
        ("State-like", "1"),
        ("Mixed", "1"),
        ("Dead links", "2"),
        ("Size", "1"),
    ]
    assert report.index("gone.md") < report.index("stray.md"), "errors come first"
    assert [figures(repo)[0][key] for key in ("agent", "files", "dead_links", "errors")] == ["qa", 6, 2, 1]


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (f"As of now {DEAD}{bullets(300)}", "dead links"),
        (f"As of now.\n{bullets(300)}", "state-like"),
        (bullets(300), "largest files"),
        (f"Be \u202ekind. {DEAD}", "errors"),
        ("Be brief.\n", "Nothing needs doing"),
    ],
)
def test_the_next_step_follows_the_order_of_priority(repo, text, step):
    repo.write({f"{QA}/MEMORY.md": text})
    assert step in repo.report().partition("## Next Step")[2]


def test_a_healthy_store_has_no_empty_groups(repo):
    repo.write(store({"clay.md": topic("clay")}))
    assert headings(repo.report()) == ["Summary", "Recommendations", "Next Step"]


def test_an_agent_is_picked_by_name_or_ending(repo):
    repo.write({f"{AGENTS}/{name}/MEMORY.md": "Hi.\n" for name in ("engineering-leaders-qa-lead", "lead")})
    assert [s["agent"] for s in figures(repo, "--agent", "qa-lead")] == ["engineering-leaders-qa-lead"]
    assert [s["agent"] for s in figures(repo, "--agent", "lead")] == ["lead"]
    done = repo.run("report", "--agent", "ops")
    assert (done.returncode, done.stdout, "`engineering-leaders-qa-lead`, `lead`" in done.stderr) == (2, "", True)


def test_the_instructions_report_says_what_is_loaded_when(repo):
    repo.write(
        {
            "CLAUDE.md": "@docs/a.md\n",
            "docs/a.md": "x" * 400,
            "web/AGENTS.md": DEAD,
            ".claude/rules/py.md": "---\npaths: web\n---\n",
        }
    )
    rows = [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in repo.report().splitlines()
        if line.startswith("| `")
    ]
    assert rows == [
        ["`.claude/rules/py.md`", "with `web`", "4"],
        ["`CLAUDE.md`", "at start", "2"],
        ["`docs/a.md`", "at start", "100"],
        ["`web/AGENTS.md`", "with files in `web/`", "4"],
    ]


def test_a_change_is_proposed_until_fix_reports_it_done(repo):
    repo.write({"SOUL.md": "", "MEMORY.md": "- [x] Mend the hose\n"})
    assert "- Proposed: `MEMORY.md:1`" in repo.report()
    assert "`--cron`" in repo.report()
    assert repo.run("fix", "--housekeeping", "--diff", "--report", "--today", TODAY).stdout.endswith(
        audits(repo.report())
    )
    cleaned = repo.fix("--housekeeping", "--report").stdout.partition("## Cleaned")[2]
    assert cleaned.startswith("\n\n- Done: `MEMORY.md` → `memory/archive/pruned-memory.md`: archive the finished entry")


def test_a_nemp_score_ignores_selection(repo):
    repo.write({".nemp/memories.json": '{"a": ""}', "memlint.toml": 'ignore = ["nemp-*"]\n'})
    assert [(s["score"], s["errors"]) for s in figures(repo)] == [(80 - 4 - 10 - 5 - 5 - 5, 0)]


def test_the_graph_marks_dead_references_and_orphans(repo):
    repo.write({f"{QA}/MEMORY.md": DEAD, f"{QA}/stray.md": topic("stray")})
    graph = json.loads(repo.run("graph", "--format", "json").stdout)
    assert (graph["dead"], graph["orphans"]) == ({f"{QA}/MEMORY.md": ["gone.md"]}, [f"{QA}/stray.md"])
    assert '["gone.md<br>#40;missing#41;"]:::dead' in repo.run("graph").stdout
    assert r'label="stray.md\l(orphan)\l"' in repo.run("graph", "--format", "dot").stdout


def test_a_crowded_picture_names_every_file_in_few_boxes(repo):
    repo.write(store({f"t{n}.md": "Text.\n" for n in range(100)}))
    picture = repo.run("graph").stdout
    assert (len(set(re.findall(r"t\d+\.md", picture))), picture.count(":::")) == (100, 10)


def test_the_ecosystem_benchmark_counts_by_rule(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in "ab":
        Repo(tmp_path / "clones" / name, tmp_path / "home").write({"CLAUDE.md": DEAD * 2})
    program = str(Path(sys.executable).with_name("memlint"))
    ecosystem([str(tmp_path / "clones"), "--memlint", program, "--baseline", program])
    assert capsys.readouterr().out.splitlines()[2:] == ["| dead-link | error | 4 | 2 |", "", "0 gone, 0 new"]
