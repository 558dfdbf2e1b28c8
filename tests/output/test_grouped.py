"""What a person sees in a terminal."""

import os
import subprocess
import sys

import pytest

from memlint.cli import console

from scratch import CODE, DEAD, QA, topic


def test_what_every_session_reads_comes_first_and_findings_with_one_cause_stand_together(repo):
    notes = {f"{QA}/{n}.md": topic(n, body=f"See `old/{n}.py`. It is in progress.\n") for n in "abc"}
    repo.commit({f"old/{n}.py": CODE + n for n in "abc"} | notes | {f"{QA}/MEMORY.md": "`a.md` `b.md` `c.md`\n"})
    repo.git("mv", "old", "new")
    repo.write({"CLAUDE.md": DEAD})
    done = repo.run("check", "--format", "grouped")
    assert done.stdout.splitlines() == [
        "CLAUDE.md",
        "CLAUDE.md:1:1: error: link target `gone.md` does not exist [dead-link]",
        "  → Point the link at the file's present name, or remove it.",
        "",
        "`old/` moved to `new/`",
        *(f"{QA}/{name}.md:6:6: warning: `old/{name}.py` moved to `new/{name}.py` [stale-path]" for name in "abc"),
        "  → Name the file's present path, or say that it was removed.",
        "",
        "notice: A note speaks of the present moment, which will pass. [dated-phrase]",
        *(f"  {QA}/{name}.md:6: `in progress` describes state that will go out of date" for name in "ab"),
        "  … and 1 more: memlint check --select dated-phrase --format text",
        "",
    ]
    assert done.stderr.splitlines()[-1].startswith("Next: run `memlint fix`")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_it_is_the_default_only_on_a_terminal(repo):
    repo.write({"CLAUDE.md": DEAD})
    screen, terminal = os.openpty()
    subprocess.run([sys.executable, "-m", "memlint"], cwd=repo.root, env=repo.env, stdout=terminal, check=False)
    assert "→" in os.read(screen, 5000).decode()
    os.close(screen)
    os.close(terminal)
    assert repo.run("check").stdout.startswith("CLAUDE.md:1:1: error:")


@pytest.mark.parametrize(("quiet", "shown"), [(0, "\r\x1b[KChecking: 25%\r\x1b[K"), (60, "")])
def test_progress_shows_only_in_a_slow_run_and_is_wiped(monkeypatch, capsys, quiet, shown):
    monkeypatch.setattr(console, "QUIET_SECONDS", quiet)
    progress = console._Progress()
    progress("Checking", 1, 4)
    progress("Checking", 4, 4)
    assert capsys.readouterr().err == shown


def test_after_the_fixing_hook_the_other_only_asks_for_staging(repo):
    repo.commit({"CLAUDE.md": "See `src/oven.py`.\n", "src/oven.py": CODE})
    repo.git("mv", "src/oven.py", "src/kiln.py")
    assert "[stale-path]" in repo.hook().stdout
    repo.hook("--fix")
    done = repo.hook()
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.endswith("only needs staging: git add -- CLAUDE.md\n")


@pytest.mark.parametrize("fate", ["moved", "removed"])
def test_a_group_names_only_what_took_its_files_along(repo, fate):
    files = {f"old/{name}.py": CODE * 3 + name * 40 for name in ("sub/a", "sub/b", "c", "d")}
    repo.commit(files | {"CLAUDE.md": "See `old/sub/a.py`.\n\nSee `old/sub/b.py`.\n"})
    repo.git("rm", "-qr", "old/sub")
    repo.commit()
    repo.git(*(("mv", "old", "new") if fate == "moved" else ("rm", "-qr", "old")))
    repo.commit()
    assert repo.run("check", "--format", "grouped").stdout.splitlines()[0] == "`old/sub/` was removed"
