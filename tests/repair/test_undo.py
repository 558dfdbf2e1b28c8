"""`fix --undo`, and the journal of a run that was interrupted."""

import base64
import json
import os
import stat

import pytest

from memlint.repair import writer

from scratch import TODAY, Repo

NOTE = "memory/2026-05-01.md"
UNTIDY = {"SOUL.md": "", "MEMORY.md": "- [x] Mend the fence\n- Oil the gate\n", NOTE: "- Sowed beans\n"}
WRONG_CASE = {"guide.md": "", "TODO.md": "[a](Guide.md)\n"}


def state(repo):
    """Every file and folder, with what tells its age and its readers."""
    found = (path for path in repo.root.rglob("*") if ".git" not in path.parts)
    return {
        path: (path.stat().st_mode, path.is_file() and (path.stat().st_mtime_ns, path.read_bytes())) for path in found
    }


def interrupt(repo, monkeypatch, after, *options):
    perform, performed = writer.Writer._perform, []

    def failing(self, write):
        if len(performed) == after:
            raise KeyboardInterrupt
        performed.append(perform(self, write))

    with monkeypatch.context() as patch:
        patch.setattr(writer.Writer, "_perform", failing)
        assert repo.run("fix", "--today", TODAY, *options).returncode == 130


@pytest.mark.parametrize("place", ["repo", "folder"])
def test_undo_restores_contents_modes_times_and_folders(request, place):
    repo = request.getfixturevalue(place)
    repo.write(UNTIDY)
    (repo.root / NOTE).chmod(0o640)
    os.utime(repo.root / NOTE, (1e9, 1e9))
    before = state(repo)
    repo.fix("--housekeeping")  # Its second run changes nothing, and so is not the one that is undone.
    done = repo.run("fix", "--undo")
    assert (done.returncode, state(repo)) == (0, before)
    assert f"{NOTE}: restored" in done.stdout and "memory/archive/pruned-memory.md: removed" in done.stdout
    assert "Nothing to undo" in repo.run("fix", "--undo").stderr


@pytest.mark.parametrize(
    "later", [{"MEMORY.md": "- Buy twine\n"}, {NOTE: UNTIDY[NOTE]}, {"memory/archive/2026-05-01.md": None}]
)
def test_undo_touches_nothing_after_a_later_change(folder, later):
    folder.write(UNTIDY)
    folder.fix("--housekeeping")
    folder.write(later)
    edited = state(folder)
    done = folder.run("fix", "--undo")
    assert (done.returncode, state(folder), f"`{next(iter(later))}`" in done.stderr) == (2, edited, True)


def test_the_record_is_private_and_versioned(repo):
    repo.write(UNTIDY)
    repo.fix("--housekeeping")
    record = repo.root / ".git/memlint/last-run.json"
    assert (stat.S_IMODE(record.stat().st_mode), json.loads(record.read_bytes())["version"]) == (0o600, 1)
    record.write_text('{"version": 2}')
    assert "newer memlint" in repo.run("fix", "--undo").stderr


@pytest.mark.parametrize("after", range(1, 4))
def test_an_interrupted_run_and_an_interrupted_undo_can_be_undone(repo, monkeypatch, after):
    repo.write(UNTIDY)
    before = repo.snapshot()
    interrupt(repo, monkeypatch, after, "--housekeeping")
    assert (repo.run("fix", "--undo").returncode, repo.snapshot()) == (0, before)
    interrupt(repo, monkeypatch, after, "--housekeeping")
    repo.fix()
    interrupt(repo, monkeypatch, after, "--undo")
    assert all(any(text in content for content in repo.snapshot().values()) for text in (b"fence", b"beans"))
    assert (repo.run("fix", "--undo").returncode, repo.snapshot()) == (0, before)


def test_only_the_last_run_is_undone_among_several_checkouts(folder, tmp_path):
    first, second = (Repo(folder.root / name, tmp_path / "home") for name in "ab")
    for checkout in (first, second):
        checkout.write(UNTIDY)
        checkout.fix("--housekeeping")
    assert folder.run("fix", "--undo").returncode == 0
    assert (NOTE in first.snapshot(), NOTE in second.snapshot()) == (False, True)


def test_undo_takes_no_other_option(repo):
    assert repo.run("fix", "--undo", "--diff").returncode == 2


def released_journal(repo):
    """As version 0.1.0 leaves it, with the first of two writes made."""
    encode = lambda text: base64.b64encode(text.encode()).decode()  # noqa: E731
    rows = [
        ["memory/archive/a.md", None, encode("Kept.\n"), "memory/a.md"],
        ["memory/a.md", encode("Kept.\n"), None, ""],
    ]
    repo.commit({"SOUL.md": "", "memory/a.md": "Kept.\n"})
    repo.write(
        {"memory/archive/a.md": "Kept.\n", ".git/memlint/journal.json": json.dumps({"version": 1, "writes": rows})}
    )


def test_the_undo_record_of_the_second_release_is_taken_back(repo):
    repo.write({"SOUL.md": "", "memory/archive/a.md": "Kept.\n"})
    text = base64.b64encode(b"Kept.\n").decode()
    record = {
        "version": 1,
        "writes": [["memory/archive/a.md", None, text, "memory/a.md"], ["memory/a.md", text, None, ""]],
        "request": None,
        "run": 1,
        "originals": {"memory/a.md": [0o644, 10**18]},
        "new_folders": ["memory/archive"],
        "modes": {"memory/archive/a.md": 0o644},
    }
    repo.write({".git/memlint/last-run.json": json.dumps(record)})
    assert repo.run("fix", "--undo").returncode == 0
    assert repo.snapshot() == {"SOUL.md": b"", "memory/a.md": b"Kept.\n"}
    assert (repo.root / "memory/a.md").stat().st_mtime_ns == 10**18


def test_a_journal_of_the_first_release_is_finished(repo):
    released_journal(repo)
    assert "interrupted run left 1 write" in repo.fix().stderr
    assert sorted(repo.snapshot()) == ["SOUL.md", "memory/archive/a.md"]


@pytest.mark.parametrize(
    "words", [("fix", "TODO.md"), ("fix", "--select", "dead-link"), ("fix", "--ignore", "secret"), ("hook", "--fix")]
)
def test_a_narrower_run_leaves_an_interrupted_job_for_later(repo, words):
    released_journal(repo)
    repo.write(WRONG_CASE)
    assert "an interrupted job waits" in repo.run(*words).stderr
    assert (repo.read("TODO.md"), repo.read("memory/a.md")) == ("[a](guide.md)\n", "Kept.\n")
    repo.fix()
    assert "memory/a.md" not in repo.snapshot()


def test_a_narrower_run_keeps_off_the_files_of_an_interrupted_job(repo, monkeypatch):
    repo.write({**UNTIDY, "guide.md": "", "MEMORY.md": "- [x] Mend the fence\n- [a](Guide.md)\n"})
    interrupt(repo, monkeypatch, 0, "--housekeeping", "--select", "openclaw-finished-entry")
    assert "belongs to an interrupted job" in repo.fix("--select", "dead-link").stderr
    assert "takes up" in repo.fix("--housekeeping", "--select", "openclaw-finished-entry").stderr
    assert repo.read("MEMORY.md") == "- [a](Guide.md)\n"


def test_an_interrupted_job_whose_files_changed_is_dropped(repo):
    released_journal(repo)
    repo.write({"memory/a.md": "Kept, and more.\n"})
    assert "is dropped" in repo.fix().stderr
    assert (repo.read("memory/a.md"), "dropped" in repo.fix().stderr) == ("Kept, and more.\n", False)
