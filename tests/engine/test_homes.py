"""Auto memory, which lives in the user's home and describes a project elsewhere."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import memlint
from memlint.systems.homes import key_of

from scratch import CHECKOUT, CODE, DEAD

NOTE = "Firing starts in `src/oven.py`.\n"


def auto_memory(repo, text=NOTE, config=".claude"):
    repo.commit({"src/oven.py": CODE, "src/clay.py": ""})
    store = Path(repo.env["HOME"], config, "projects", key_of(str(repo.root.resolve())), "memory")
    store.mkdir(parents=True)
    (store / "MEMORY.md").write_text("- Firing: `firing.md`\n")
    (store / "firing.md").write_text(text)
    return store / "firing.md"


def move(repo):
    repo.git("mv", "src/oven.py", "src/kiln.py")


def event(repo, name, session="one", **more):
    done = repo.run(
        "agent-hook", stdin=json.dumps({"hook_event_name": name, "session_id": session, "cwd": str(repo.root), **more})
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_key_has_a_dash_for_each_other_unit_and_a_long_one_a_hash():
    assert key_of("/srv/my_app.v2/é🔥") == "-srv-my-app-v2----"
    # What Claude Code 2.1.296 called the folder.
    assert key_of("/tmp/" + "x" * 210) == "-tmp-" + "x" * 195 + "-je5lgn"


def test_home_adds_it_by_absolute_path_and_without_that_it_is_only_pointed_out(repo):
    note = auto_memory(repo)
    assert repo.findings("--home") == []
    move(repo)
    assert repo.at("stale-path", "--home") == [f"{note}:1"]
    assert repo.run("check", "--home").stdout.startswith(f"{note}:1:")
    done = repo.run("check")
    assert (done.stdout, done.stderr.count("--home")) == ("", 1)
    assert repo.hook().stderr == ""


def test_links_absolute_paths_commands_and_the_projects_config(repo):
    auto_memory(repo, f"[a](src/clay.py) [b](nope.md)\n\n`{repo.root}/src/oven.py` and `make old`\n")
    repo.commit({"Makefile": "new:\n", "src/oven.py": None})
    assert [f["rule"] for f in repo.findings("--home")] == ["dead-link", "stale-path", "stale-command"]
    repo.write({"memlint.toml": 'ignore = ["dead-link"]\nexclude = ["*.md"]\n'})
    assert [f["rule"] for f in repo.findings("--home")] == ["stale-path", "stale-command"]


def test_a_name_is_stale_if_the_project_ever_had_it_and_the_wording_does_not_deny_it(repo):
    note = auto_memory(repo, "Call `fire()`, and not `later()`.\n\nThen `later()`.\n")
    repo.commit({"src/oven.py": "def later():\n    pass\n"}, date="2026-07-01")
    repo.commit({"src/oven.py": ""}, date="2026-07-02")
    assert repo.at("stale-symbol", "--home") == [f"{note}:1", f"{note}:3"]


def test_a_worktree_shares_the_memory_of_its_main_checkout(repo):
    note = auto_memory(repo, DEAD)
    repo.git("worktree", "add", "-q", "../other")
    assert repo.run("check", "--home", cwd="../other").stdout.startswith(str(note))


def test_only_the_users_own_settings_move_it(repo, tmp_path):
    note = auto_memory(repo, DEAD, config="elsewhere")
    assert str(note) in repo.run("files", "--home", CLAUDE_CONFIG_DIR=f"{repo.env['HOME']}/elsewhere").stdout
    setting = json.dumps({"autoMemoryDirectory": str(note.parent)})
    repo.commit({".claude/settings.json": setting, ".claude/settings.local.json": setting})
    assert repo.findings("--home") == []
    Path(repo.env["HOME"], ".claude").mkdir()
    Path(repo.env["HOME"], ".claude/settings.json").write_text(setting)
    assert repo.at("dead-link", "--home") == [f"{note}:1"]


def test_it_never_blocks_a_commit_or_reaches_code_scanning(repo):
    auto_memory(repo, NOTE + "\nCall `fire()`.\n")
    repo.write({"src/oven.py": "pass\n"})
    repo.git("add", "-A")
    assert "[stale-symbol]" in repo.hook("--home").stdout
    repo.commit()
    move(repo)
    done = repo.hook("--home", "--sarif", "../out.sarif")
    assert (done.returncode, done.stdout.count("[stale-")) == (0, 1)
    assert repo.hook("--home", "--fix").returncode == 0
    repo.run("fix", "--home", "--undo")
    outputs = [
        repo.read("../out.sarif"),
        *(repo.run("check", "--home", "--format", f).stdout for f in ("sarif", "github")),
    ]
    assert [output for output in outputs if "oven.py` moved" in output] == []


def test_the_config_folder_is_audited_project_by_project(repo):
    note = auto_memory(repo)
    move(repo)
    config = note.parents[3]
    (config / "projects/-gone/memory").mkdir(parents=True)
    (config / "projects/-gone/memory/MEMORY.md").write_text(NOTE)
    (note.parents[1] / "CLAUDE.md").write_text(DEAD)  # Among the transcripts
    done = repo.run("check", str(config), "--format", "json")
    assert [f["path"] for f in json.loads(done.stdout)["findings"]] == [note.relative_to(config).as_posix()]
    assert "`-gone`" in done.stderr and "--project" in done.stderr
    assert repo.at("stale-path", str(config / "projects/-gone/memory"), "--project", ".") == ["MEMORY.md:1"]
    assert repo.run("check", str(config), "--project", ".").returncode == 2


def test_a_fix_there_is_undone_only_with_home(repo):
    note = auto_memory(repo)
    move(repo)
    repo.fix("--home")
    assert note.read_text() == NOTE.replace("oven", "kiln")
    assert "add --home" in repo.run("fix", "--undo").stderr
    repo.run("fix", "--undo", "--home")
    assert note.read_text() == NOTE


def test_context_mentions_report_and_graph_include_it(repo, tmp_path):
    note = auto_memory(repo)
    config = note.parents[3]
    (tmp_path / "dotfile.md").write_text("Be brief.\n")
    (config / "CLAUDE.md").symlink_to(tmp_path / "dotfile.md")
    (config / "rules").mkdir()
    (config / "rules/a.md").write_text("Use metric units.\n")
    repo.write({"CLAUDE.md": "Fire.\n"})
    (loaded,) = json.loads(repo.run("context", "--home", "--format", "json").stdout)["clients"]
    expected = [config / "CLAUDE.md", config / "rules/a.md", "CLAUDE.md", note.with_name("MEMORY.md")]
    assert [(file["path"], file["when"]) for file in loaded["files"]] == [(str(path), "start") for path in expected]
    assert repo.run("mentions", "src/oven.py", "--home").stdout.startswith(f"{note}:1:")
    assert str(note) in repo.run("graph", "--home", "--format", "json").stdout
    assert "/memory/` (claude): **No findings** in 2 files" in repo.report("--home")


def test_the_start_tells_what_is_wrong_and_the_stop_does_not_blame_the_agent_for_it(repo):
    auto_memory(repo)
    assert event(repo, "SessionStart") == ""
    move(repo)
    assert "src/kiln.py" in json.loads(event(repo, "SessionStart", "two"))["hookSpecificOutput"]["additionalContext"]
    repo.write({"src/clay.py": "x = 1\n"})
    assert event(repo, "Stop", "two") == ""


def test_a_fault_is_told_once_even_if_the_agent_has_committed_it(repo):
    auto_memory(repo)
    event(repo, "SessionStart")
    move(repo)
    repo.commit()
    event(repo, "SessionStart", source="compact")
    repo.write({"src/clay.py": "x = 1\n"})
    assert json.loads(event(repo, "Stop"))["decision"] == "block"
    repo.write({"src/clay.py": "x = 22\n"})
    assert event(repo, "Stop") == ""


def test_a_note_is_judged_when_it_is_written_by_a_tool_or_through_the_shell(repo):
    note = auto_memory(repo)
    event(repo, "SessionStart")
    note.write_text(DEAD)
    assert "gone.md" in event(repo, "PostToolUse", tool_input={"file_path": str(note)})
    assert event(repo, "Stop") == ""
    note.write_text(DEAD + "[b](other.md)\n")
    assert "other.md" in event(repo, "Stop")


def test_outside_git_the_hook_still_covers_it(folder):
    store = Path(folder.env["HOME"], ".claude/projects", key_of(str(folder.root.resolve())), "memory")
    store.mkdir(parents=True)
    assert event(folder, "SessionStart") == ""
    (store / "MEMORY.md").write_text(DEAD)
    assert "gone.md" in event(folder, "Stop")


def test_an_answer_stays_within_the_hooks_limit(repo):
    note = auto_memory(repo, "".join(f"[a]({'🔥' * 60}{number}.md)\n" for number in range(90)))
    text = json.loads(event(repo, "PostToolUse", tool_input={"file_path": str(note)}))["hookSpecificOutput"]
    assert len(text["additionalContext"].encode("utf-16")) < 20_000 and "more;" in text["additionalContext"]


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_without_memlint_the_plugin_says_so_once(tmp_path):
    plugin = CHECKOUT / json.loads((CHECKOUT / ".claude-plugin/marketplace.json").read_bytes())["plugins"][0]["source"]
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_bytes())["version"] == memlint.__version__
    for program in ("mkdir", "touch"):
        (tmp_path / program).symlink_to(shutil.which(program))
    command, env = [shutil.which("sh"), plugin / "hooks/run.sh"], {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    first, second = (subprocess.check_output(command, env=env) for _ in range(2))
    assert ("pipx install" in json.loads(first)["systemMessage"], second) == (True, b"")
