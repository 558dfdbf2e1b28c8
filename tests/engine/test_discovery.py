"""Which files are read, and as what."""

import json
import re

import pytest

from memlint.tree.disk import DiskTree

from scratch import CODE, DEAD, QA, Repo, brief, topic
from stores import AGENTS, store


def test_every_kind_of_claude_store_is_found(repo):
    roots = [
        QA,
        ".claude/agent-memory-local/ops",
        ".claude/memory",
        ".claude/projects/shop/memory",
        "team/lore",
        f"web/{AGENTS}/ui",
    ]
    for root in roots:
        repo.write(store({"clay.md": topic("clay", body=DEAD)}, root))
    repo.write({"docs/MEMORY.md": "How the allocator works. " + DEAD})
    result = json.loads(repo.run("check", "--format", "json").stdout)
    assert sorted((s["layout"], s["root"]) for s in result["stores"]) == sorted(("claude", root) for root in roots)
    assert sorted(brief(result["findings"], "dead-link")) == sorted(
        f"{root}/clay.md:6 error dead-link" for root in roots
    )


def test_instruction_files_and_their_imports_are_read_but_other_markdown_is_not(repo):
    read = [".claude/rules/deep/style.md", ".github/copilot-instructions.md", "CLAUDE.local.md", "a/AGENTS.md"]
    read += ["a/b/AGENTS.override.md", "c/GEMINI.md", "docs/imported.md"]
    repo.write(dict.fromkeys([*read, "README.md", "docs/other.md"], DEAD))
    repo.write({"CLAUDE.md": "@docs/imported.md\n"})
    assert sorted(repo.at("dead-link")) == [f"{path}:1" for path in read]


def test_notes_folders_get_links_checked_but_no_claude_rules(repo):
    note = "The kiln repair is in progress.\n\n" + DEAD
    repo.write({"memory-bank/progress.md": note, "lore/kiln.md": note, "misc/kiln.md": note})
    repo.write({"memlint.toml": '[[stores]]\npath = "lore"\nlayout = "notes"\n'})
    assert brief(repo.findings()) == ["lore/kiln.md:3 error dead-link", "memory-bank/progress.md:3 error dead-link"]


def test_ignored_files_are_skipped_unless_named_or_meant_to_be_ignored(repo):
    files = [
        "CLAUDE.md",
        "CLAUDE.local.md",
        "scratch/AGENTS.md",
        "node_modules/x/CLAUDE.md",
        "tests/fixtures/CLAUDE.md",
    ]
    repo.write({".gitignore": "CLAUDE.local.md\nscratch/\n", **dict.fromkeys(files, DEAD)})
    assert repo.at("dead-link") == ["CLAUDE.local.md:1", "CLAUDE.md:1"]
    assert repo.at("dead-link", "scratch/AGENTS.md") == ["scratch/AGENTS.md:1"]


def test_a_symlink_is_reported_at_its_target_and_never_followed_out_of_the_root(repo):
    repo.write({"AGENTS.md": DEAD, "../outside.md": DEAD})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (repo.root / "GEMINI.md").symlink_to("../outside.md")
    assert repo.at("dead-link") == ["AGENTS.md:1"]


def test_a_path_narrows_the_report_but_not_what_is_known(repo):
    repo.write(
        {
            "CLAUDE.md": DEAD,
            **store({"clay.md": topic("clay", body="[[ovens]]\n\n" + DEAD), "kiln.md": topic("ovens", body=DEAD)}),
        }
    )
    assert brief(repo.findings(f"{QA}/clay.md")) == [f"{QA}/clay.md:8 error dead-link"]


def test_no_memory_passes_and_memory_outside_git_is_checked(folder):
    folder.write({"README.md": DEAD})
    done = folder.run()
    assert (done.returncode, done.stdout, bool(done.stderr.strip())) == (0, "", True)
    folder.write({"CLAUDE.md": DEAD})
    done = folder.run()
    assert done.returncode == 1
    assert done.stdout.startswith("CLAUDE.md:1:1: error: ")


def test_files_lists_path_layout_and_role(repo):
    repo.write({"CLAUDE.md": "Be brief.\n", "README.md": "Hello.\n", **store({"archive/old.md": topic("old")})})
    listing = repo.run("files").stdout
    assert re.search(r"CLAUDE\.md\W+instructions\W+live", listing, re.IGNORECASE)
    assert re.search(r"qa/archive/old\.md\W+claude\W+archive", listing, re.IGNORECASE)
    assert "README.md" not in listing


def listed(repo, *args, **options):
    return [tuple(line.split("\t")) for line in repo.run("files", *args, **options).stdout.splitlines()]


def test_a_users_own_claude_folder_is_read_without_the_rest_of_home(folder):
    folder.write(
        {".claude/CLAUDE.md": DEAD, ".claude/rules/ts.md": '---\npaths: ["**/*.ts"]\n---\n', "work/CLAUDE.md": DEAD}
    )
    folder.write(store({"clay.md": topic("clay", body=DEAD)}, ".claude/projects/shop/memory"))
    assert brief(folder.findings(".claude")) == [
        "CLAUDE.md:1 error dead-link",
        "projects/shop/memory/clay.md:6 error dead-link",
    ]


def test_outside_git_a_named_topic_is_judged_with_its_whole_store(folder):
    folder.write(store({"clay.md": topic("clay", body="[[kiln]] and [[slip]]\n"), "kiln.md": topic("kiln", body=DEAD)}))
    assert [(f["path"], f["message"]) for f in folder.findings(f"{QA}/clay.md")] == [
        ("clay.md", "wiki-link `slip` leads to no note")
    ]


def test_outside_git_a_checkout_is_its_own_root_with_its_history_and_the_jobs_beside_it(folder):
    workspace = Repo(folder.root / "workspace", folder.root.parent / "home")
    workspace.commit({"SOUL.md": "Brief.\n", "AGENTS.md": "Run `tools/water.py`.\n", "tools/water.py": CODE})
    workspace.commit({"tools/water.py": None})
    folder.write({"cron/jobs.json": '{"jobs": [{"name": "a", "payload": {"message": "Read memory/beds.md"}}]}'})
    assert brief(folder.findings()) == [
        "cron/jobs.json:1 warning openclaw-cron-path",
        "workspace/AGENTS.md:1 warning stale-path",
    ]


def test_inside_git_a_nested_checkout_starts_no_store(repo):
    Repo(repo.root / "other", repo.root.parent / "home").commit({"CLAUDE.md": DEAD})
    repo.write({"CLAUDE.md": "[theirs](other/anything.md)\n"})
    assert repo.findings() == []
    assert repo.at("dead-link", "other") == ["CLAUDE.md:1"]


def test_a_local_store_is_read_and_judged_even_if_all_of_its_claude_folder_is_ignored(repo):
    repo.write({".gitignore": ".claude/\n", ".claude/agent-memory-local/qa/MEMORY.md": DEAD, f"{QA}/MEMORY.md": DEAD})
    assert repo.at("dead-link") == [".claude/agent-memory-local/qa/MEMORY.md:1", f"{QA}/MEMORY.md:1"]


def test_a_store_behind_a_symlinked_folder_is_reported_at_its_target(repo):
    repo.write({"shared/rules/style.md": DEAD, ".claude/settings.json": "{}"})
    (repo.root / ".claude/rules").symlink_to("../shared/rules")
    repo.commit()
    assert repo.at("dead-link") == repo.at("dead-link", "--rev", "HEAD") == ["shared/rules/style.md:1"]


def test_an_agent_may_be_called_like_a_folder_that_starts_no_store(repo):
    repo.write({f"{AGENTS}/templates/MEMORY.md": DEAD, f"templates/{QA}/MEMORY.md": DEAD})
    assert repo.at("dead-link") == [f"{AGENTS}/templates/MEMORY.md:1"]


def test_an_index_at_the_top_of_a_repository_claims_only_its_topics(repo):
    repo.write(
        {
            "MEMORY.md": "- [Clay](notes/clay.md)\n",
            "notes/clay.md": topic("clay"),
            "README.md": DEAD,
            "CLAUDE.md": "Hi.\n",
        }
    )
    assert [row[:2] for row in listed(repo)] == [
        ("CLAUDE.md", "instructions"),
        ("MEMORY.md", "claude"),
        ("notes/clay.md", "claude"),
    ]


def test_a_named_file_or_layout_is_read_where_nothing_is_detected(repo):
    repo.write({"docs/a.md": DEAD, "docs/b.md": DEAD, "memlint.toml": 'exclude = ["docs/**"]\n'})
    assert listed(repo) == []
    assert listed(repo, "docs/a.md") == [("docs/a.md", "notes", "live")]
    assert repo.at("dead-link", "docs", "--layout", "notes") == ["docs/a.md:1", "docs/b.md:1"]


@pytest.mark.parametrize(
    "patterns",
    [
        "dist/\n",
        "*\n!*/\n!*.md\n",
        "/*\n!/docs\n",
        "docs/*\n!docs/keep.md\n",
        "\ufeffdist\r\n\r\n  \r\n",
        "**/out/**\n[\n!\n",
        "docs/\n!docs/keep.md\n",
    ],
)
def test_ignore_patterns_mean_what_they_mean_to_git(repo, patterns):
    files = ["dist/a.js", "docs/keep.md", "docs/b.txt", "src/out/c.md", "src/dist/d.md", "e.md"]
    repo.write({".gitignore": patterns.encode(), **dict.fromkeys(files, "")})
    expected = set(repo.git("ls-files", "--others", "--exclude-standard").stdout.split())
    assert set(DiskTree(str(repo.root), None).files) - {".gitignore"} == expected - {".gitignore"}


def test_a_virtual_environment_is_not_searched(folder):
    folder.write({"env/pyvenv.cfg": "", "env/lib/package/AGENTS.md": DEAD, "AGENTS.md": "Be brief.\n"})
    assert listed(folder) == [("AGENTS.md", "instructions", "live")]
