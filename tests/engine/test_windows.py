"""What is usual on Windows: symlinks that git writes as text, and folders on several drives."""

import json
import ntpath
import os

import pytest

from memlint.engine import session
from memlint.tree import paths

from scratch import DEAD


@pytest.fixture
def without_symlinks(repo):
    def check_out(files, links):
        repo.write(files)
        for link, target in links.items():
            (repo.root / link).parent.mkdir(exist_ok=True)
            (repo.root / link).symlink_to(target)
        repo.commit()
        with_symlinks = repo.findings()
        repo.git("config", "core.symlinks", "false")
        repo.write(dict.fromkeys(links))
        repo.git("checkout", "--", ".")
        assert all(repo.read(link) == target for link, target in links.items())
        return with_symlinks

    return check_out


def test_a_symlink_that_is_checked_out_as_text_is_followed(repo, without_symlinks):
    notes = "[a](guide/kiln.md) [b](HOWTO.md#cones)\n[c](guide/gone.md)\n"
    links = {"guide": "docs", "HOWTO.md": "docs/kiln.md", "CLAUDE.md": "AGENTS.md", ".claude/rules": "../rules"}
    expected = without_symlinks({"AGENTS.md": notes, "docs/kiln.md": "# Cones\n", "rules/clay.md": DEAD}, links)
    assert repo.findings() == expected
    assert repo.at("dead-link") == ["AGENTS.md:2", "rules/clay.md:1"]
    assert repo.findings("--since", "HEAD") == []


def test_a_fix_edits_the_target_of_such_a_symlink(repo, without_symlinks):
    without_symlinks({"AGENTS.md": "[a](Kiln.md)\n", "kiln.md": "# Kiln\n"}, {"CLAUDE.md": "AGENTS.md"})
    repo.fix()
    assert (repo.read("AGENTS.md"), repo.read("CLAUDE.md")) == ("[a](kiln.md)\n", "AGENTS.md")


def test_a_file_that_replaced_a_real_symlink_is_read(repo):
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit({"AGENTS.md": "Be kind.\n"})
    repo.write({"CLAUDE.md": None})
    repo.write({"CLAUDE.md": DEAD})
    assert repo.at("dead-link") == ["CLAUDE.md:1"]


def test_a_place_on_another_drive_keeps_its_absolute_path(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(os, "path", ntpath)
        windows.setattr(os, "sep", "\\")
        found = [paths.of_location(location, r"D:\shop") for location in (r"d:\shop\docs\a.md", r"C:\Users\me\a.md")]
        top = session._common_folder([r"D:\code\shop", r"C:\Users\me", r"d:\code\kiln"])
    assert (found, top) == (["docs/a.md", "C:/Users/me/a.md"], r"D:\code")


@pytest.fixture
def other_drive(folder, monkeypatch):
    """A folder to which no relative path leads from the project."""
    drive, relpath = folder.root.parent / "drive", os.path.relpath

    def within_one_drive(path, start="."):
        if os.path.abspath(path).startswith(str(drive)) != os.path.abspath(start).startswith(str(drive)):
            raise ValueError("path is on another mount")
        return relpath(path, start)

    monkeypatch.setattr(os.path, "relpath", within_one_drive)
    return drive


def test_files_that_are_named_may_be_on_another_drive(folder, other_drive):
    folder.write({"SOUL.md": "Be calm.\n", "AGENTS.md": "Be brief.\n", "../drive/jobs.json": "{"})
    jobs = other_drive / "jobs.json"
    assert folder.run("check", "--cron", str(jobs)).stdout.startswith(f"{jobs.as_posix()}:1:")
    assert folder.run("mentions", str(jobs)).stdout == ""


def test_auto_memory_may_be_on_another_drive(folder, other_drive):
    settings = json.dumps({"autoMemoryDirectory": str(other_drive)})
    folder.write({"CLAUDE.md": "Be kind.\n", "../drive/MEMORY.md": DEAD, "../home/.claude/settings.json": settings})
    event = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(other_drive / "MEMORY.md")}}
    assert "gone.md" in folder.run("agent-hook", stdin=json.dumps(event)).stdout
