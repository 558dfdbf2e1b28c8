"""The writer beside programs that write to the same files, when it is killed, and when it runs as root."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, nullcontext

import pytest

from memlint.repair import filesystem, swapping

from scratch import TODAY

NOTE, ARCHIVED = "memory/2026-04-01.md", "memory/archive/2026-04-01.md"
UNTIDY = {"SOUL.md": "", "MEMORY.md": "- [a](Soul.md)\n", NOTE: "- Sowed peas\n"}
FIXED, LATE = "- [a](SOUL.md)\n", "- The gate code is new\n"
FIX = ("fix", "--housekeeping", "--today", TODAY)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")


@pytest.fixture(params=["in one step", "by a hard link"])
def store(request, folder, monkeypatch):
    if request.param == "by a hard link":
        monkeypatch.setattr(filesystem, "_exchange_in_one_step", lambda *_: False)
    folder.write(UNTIDY)
    return folder


@pytest.fixture
def around_swap(monkeypatch):
    """Lets another program act once, right before or after the step that takes the old file away."""

    def arrange(file, before=lambda: None, after=lambda: None):
        def swap(spare, location, **options):
            if location != file:
                return sound(spare, location, **options)
            monkeypatch.setattr(swapping, "_swap", sound)
            before()
            sound(spare, location, **options)
            return after()

        sound = swapping._swap
        monkeypatch.setattr(swapping, "_swap", swap)

    return arrange


def append(file, text=LATE):
    with open(file, "a") as opened:
        opened.write(text)


def texts(repo):
    return {path: content.decode() for path, content in repo.snapshot().items()}


def tidy(**more):
    return {"SOUL.md": "", "MEMORY.md": FIXED, ARCHIVED: UNTIDY[NOTE]} | more


@pytest.mark.parametrize(("path", "expected"), [("MEMORY.md", FIXED + LATE), (NOTE, LATE)])
@pytest.mark.parametrize("moment", ["after the plan", "before the swap", "after the swap", "at the end"])
def test_an_appended_line_and_the_fix_are_both_kept(store, around_swap, monkeypatch, path, expected, moment):
    file = store.root / path
    with ExitStack() as stack:
        early = []
        open_it = lambda: early.append(stack.enter_context(open(file, "a")))  # noqa: E731
        finish = lambda *_: early and (early.pop().write(LATE), stack.close())  # noqa: E731
        if moment == "after the plan":
            monkeypatch.setattr(swapping.Swaps, "__enter__", lambda self: append(file) or self)
        elif moment == "before the swap":
            around_swap(file, before=lambda: append(file))
        elif moment == "after the swap":
            around_swap(file, open_it, finish)
        else:  # As on a system that cannot tell that the file is open.
            monkeypatch.setattr(filesystem, "_is_open_for_writing", lambda _: False)
            monkeypatch.setattr(swapping.time, "sleep", finish)
            around_swap(file, open_it)
        assert store.run(*FIX).returncode == 0
    assert texts(store) == tidy(**{path: expected})


@pytest.mark.parametrize("path", ["MEMORY.md", NOTE])
@pytest.mark.parametrize("text", ["Rewritten.\n", "{}  - and a child\n"])
def test_any_other_change_at_the_last_moment_stays_and_stops_the_run(store, around_swap, path, text):
    text = text.format(UNTIDY[path])
    around_swap(store.root / path, before=lambda: store.write({path: text.encode()}))
    done = store.run(*FIX)
    assert (done.returncode, f"`{path}` changed during the run" in done.stderr, store.read(path)) == (2, True, text)
    assert texts(store).keys() <= {*UNTIDY, ARCHIVED}


@on_linux
@pytest.mark.parametrize("path", ["MEMORY.md", NOTE])
def test_a_save_by_rename_at_the_last_moment_stays(folder, around_swap, path):
    folder.write({**UNTIDY, "../saved": "Saved.\n"})
    around_swap(folder.root / path, before=lambda: os.replace(folder.root / "../saved", folder.root / path))
    assert (folder.run(*FIX).returncode, folder.read(path)) == (2, "Saved.\n")


def test_a_file_that_appears_at_the_last_moment_is_not_overwritten(store, around_swap):
    around_swap(store.root / ARCHIVED, before=lambda: store.write({ARCHIVED: LATE}))
    assert store.run(*FIX).returncode == 2
    assert texts(store) == {**UNTIDY, "MEMORY.md": FIXED, ARCHIVED: LATE}


def test_a_file_that_is_removed_at_the_last_moment_stays_removed(store, around_swap):
    around_swap(store.root / "MEMORY.md", before=lambda: store.write({"MEMORY.md": None}))
    assert (store.run(*FIX).returncode, sorted(texts(store))) == (2, ["SOUL.md", NOTE])


@on_linux
@pytest.mark.parametrize("path", ["MEMORY.md", NOTE])
@pytest.mark.parametrize("is_open_from_the_start", [True, False])
def test_a_file_that_another_program_keeps_open_is_not_replaced(
    store, around_swap, monkeypatch, path, is_open_from_the_start
):
    monkeypatch.setattr(filesystem, "PATIENCE_SECONDS", 0.01)
    with ExitStack() as stack:
        held = []
        open_it = lambda: held.append(stack.enter_context(open(store.root / path, "a")))  # noqa: E731
        open_it() if is_open_from_the_start else around_swap(store.root / path, open_it)
        done = store.run(*FIX)
        held[0].write(LATE)
    assert f"`{path}` is open for writing in another program" in done.stderr
    assert (done.returncode, store.read(path)) == (0 if is_open_from_the_start else 2, UNTIDY[path] + LATE)


@pytest.mark.parametrize(("path", "expected"), [("MEMORY.md", UNTIDY["MEMORY.md"] + LATE), (ARCHIVED, LATE)])
def test_undo_keeps_a_line_that_is_appended_meanwhile(store, around_swap, path, expected):
    store.run(*FIX)
    around_swap(store.root / path, before=lambda: append(store.root / path))
    assert store.run("fix", "--undo").returncode == 0
    assert texts(store) == UNTIDY | {path: expected}


APPENDER = """
import itertools, select, sys
for number in itertools.count():
    with open(sys.argv[1], "a") as file:
        file.write(f"- line {number}\\n")
    if select.select([sys.stdin], [], [], 0.0002)[0]:
        break
print(number + 1)
"""


@on_linux
def test_no_line_of_a_busy_appender_is_lost_or_doubled(tmp_path):
    file, versions = tmp_path / "MEMORY.md", [b"# One\n", b"# Two, longer\n"]
    file.write_bytes(versions[0])
    with subprocess.Popen(
        [sys.executable, "-c", APPENDER, file], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        swapped = 0
        with swapping.Swaps() as swaps:
            while swapped < 100 or file.stat().st_size < 10_000:
                swaps.replace(file, versions[swapped % 2], versions[1 - swapped % 2], 0o644, None)
                swapped += 1
        written = int(other.communicate()[0])
    assert sorted(map(int, re.findall(r"line (\d+)", file.read_text()))) == list(range(written))
    assert list(tmp_path.iterdir()) == [file]


KILLED = """
import os, sys
from memlint.cli import main
from memlint.repair import swapping

def swap(spare, location, **options):
    if location.as_posix().endswith(path):
        if late:
            with open(location, mode) as file:
                file.write(late)
        if moment == "after":
            sound(spare, location, **options)
        os._exit(9)
    sound(spare, location, **options)

(path, moment, mode, late, *words), sound, swapping._swap = sys.argv[1:], swapping._swap, swap
main(words)
"""


def kill(repo, path, moment, *words, late="", mode="a"):
    command = [sys.executable, "-c", KILLED, path, moment, mode, late, *words]
    assert subprocess.run(command, cwd=repo.root, env=repo.env, check=False).returncode == 9


@pytest.mark.parametrize("path", ["MEMORY.md", ARCHIVED, NOTE])
@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_killed_run_leaves_nothing_once_it_is_undone_or_finished(folder, path, moment):
    folder.write(UNTIDY)
    kill(folder, path, moment, *FIX)
    assert (folder.run("fix", "--undo").returncode, texts(folder)) == (0, UNTIDY)
    folder.run("fix", "--today", TODAY)
    assert not (folder.root / "memory/archive").exists()
    folder.write(UNTIDY)
    kill(folder, path, moment, *FIX)
    assert (folder.run("fix", "--today", TODAY).returncode, texts(folder)) == (0, tidy())


def test_a_killed_undo_leaves_nothing_once_it_is_finished(folder):
    folder.write(UNTIDY)
    folder.run(*FIX)
    kill(folder, ARCHIVED, "after", "fix", "--undo")
    assert (folder.run("fix", "--undo").returncode, texts(folder)) == (0, UNTIDY)


@pytest.mark.parametrize(
    ("mode", "expected"), [("a", {"MEMORY.md": FIXED + LATE}), ("w", {"MEMORY.conflict-1.md": LATE})]
)
def test_what_only_a_swapped_out_file_has_survives_a_kill(folder, mode, expected):
    folder.write(UNTIDY)
    kill(folder, "MEMORY.md", "after", *FIX, late=LATE, mode=mode)
    folder.run(*FIX)
    assert texts(folder) == tidy(**expected)


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can give files away")
def test_root_takes_no_file_or_folder_from_its_owner(repo):
    def owners():
        return {path: path.lstat().st_uid for path in repo.root.rglob("*") if path.lstat().st_uid != 1234}

    repo.commit({**UNTIDY, ".nemp/memories.json": '{"kiln": {"value": "gas"}}'}, date="2026-04-01")
    for path in (repo.root, *repo.root.rglob("*")):
        os.chown(path, 1234, 1234)
    os.chown(repo.root / NOTE, 77, 77)
    repo.git("config", "--global", "safe.directory", "*")
    repo.fix("--housekeeping")
    assert (repo.root / ".nemp/MEMORY.md").exists() and (repo.root / ".git/memlint/last-run.json").exists()
    assert owners() == {repo.root / ARCHIVED: 77}
    repo.run("fix", "--undo")
    assert owners() == {repo.root / NOTE: 77}


@pytest.mark.parametrize(
    ("before", "gained", "after", "expected"),
    [(b"- a\n", b"- b\n", b"- A", b"- A\n- b\n"), (b"- a", b"\n- b", b"- A", b"- A\n- b"), (b"- a", b"h", b"", None)],
)
def test_appended_text_keeps_its_lines(tmp_path, before, gained, after, expected):
    file = tmp_path / "MEMORY.md"
    file.write_bytes(before + gained)
    with swapping.Swaps() as swaps, nullcontext() if expected else pytest.raises(swapping.ConflictError):
        swaps.replace(file, before, after, None, None)
    assert file.read_bytes() == (expected or before + gained)
