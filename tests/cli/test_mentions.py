"""`memlint mentions`."""

import json

import pytest

CODE = "def open_vent():\n    return 1\n\n\ndef shut_lid():\n    return 2\n"
NOTE = "Call `open_vent()`.\nSee [it](src/kiln.py).\nThen `Kiln.shut_lid`.\nClay is in `clay.py`.\nWhy open_vent?\n"


@pytest.fixture
def lines(repo):
    repo.commit({"CLAUDE.md": NOTE, "src/kiln.py": CODE, "src/clay.py": "x = 1\n"})

    def run(*args, **options):
        return [
            m["line"] for m in json.loads(repo.run("mentions", *args, "--format", "json", **options).stdout)["mentions"]
        ]

    return run


def test_a_name_counts_anywhere(lines):
    assert lines("open_vent") == lines("open_vent()") == [1, 5]
    assert lines("open") == []


def test_a_file_brings_the_names_that_it_declares(lines):
    assert lines("src/kiln.py") == lines("kiln.py", cwd="src") == lines("kiln.py") == [1, 2, 3]
    assert lines("src/") == [1, 2, 3, 4]


def test_a_change_brings_only_the_names_whose_definitions_it_touched(repo, lines):
    assert lines("--since", "HEAD") == []
    repo.write({"src/kiln.py": CODE.replace("2", "3"), "src/clay.py": None})
    assert lines("--since", "HEAD") == [2, 3, 4]
    assert lines("src/clay.py") == [4]


def test_the_text_has_the_place_and_the_line_without_its_secret(repo):
    secret = "tV7qLx92" + "mKdR4w"
    repo.write({"CLAUDE.md": f"For `login`, the password: {secret}\n"})
    output = repo.run("mentions", "login").stdout
    assert output.startswith("CLAUDE.md:1:6: For `login`") and secret not in output
    assert repo.run("mentions").returncode == 2


def module(name, changed=0):
    return f"def {name}():\n" + "".join(f"    step_{n}({int(n < changed)})\n" for n in range(9))


def ranking(repo):
    notes = json.loads(repo.run("mentions", "--since", "HEAD", "--format", "json").stdout)["notes"]
    return [note["path"].removeprefix("memory-bank/").removesuffix(".md") for note in notes]


def test_a_change_ranks_notes_by_how_much_of_their_code_changed(repo):
    notes = {
        "2026-01-01": "Wrote `src/vent.py`, `open_vent()` and `shut_lid()`.\n",
        "a-little": "Call `shut_lid()`.\n\nThen `shut_lid()`.\n\nAnd `shut_lid()` again.\n",
        "both": "Call `shut_lid()`.\n\nThen `open_vent()`.\n",
        "much": "Call `open_vent()`.\n",
        "none": "Call `mix_ash()`.\n",
    }
    code = {"src/vent.py": module("open_vent"), "src/lid.py": module("shut_lid"), "src/ash.py": module("mix_ash")}
    repo.commit(code | {f"memory-bank/{name}.md": text for name, text in notes.items()})
    repo.write({"src/vent.py": module("open_vent", 8), "src/lid.py": module("shut_lid", 1)})
    repo.write({"memory-bank/a-fresh.md": "Now `open_vent()` differs.\n"})
    assert ranking(repo) == ["both", "much", "a-little", "a-fresh", "2026-01-01"]
    text = repo.run("mentions", "--since", "HEAD").stdout.splitlines()
    assert len(text) == 5
    assert text[0] == "memory-bank/both.md:3:7: cites `open_vent` (80% changed), `shut_lid` (10% changed); lines 1, 3"


def test_a_name_that_may_mean_many_things_counts_less(repo):
    tasks = {f"tasks/t{n}/task.py": module(f"task_{n}") for n in range(8)}
    notes = {"any": "Each has a `task.py`.\n", "plain": "Pass `ctx.dims`.\n", "sure": "Call `shut_lid()`.\n"}
    code = {"lid.py": module("shut_lid"), "ctx.py": module("ctx")}
    repo.commit(tasks | code | {f"memory-bank/{name}.md": text for name, text in notes.items()})
    repo.write({"tasks/t1/task.py": "x = 1\n", "ctx.py": module("ctx", 9), "lid.py": module("shut_lid", 1)})
    assert ranking(repo) == ["sure", "any", "plain"]


def test_code_that_only_moved_needs_no_rereading(repo):
    notes = {"memory-bank/name.md": "Call `open_vent()`.\n", "memory-bank/file.md": "See `src/vent.py`.\n"}
    repo.commit({"src/vent.py": module("open_vent"), **notes})
    repo.git("mv", "src/vent.py", "src/air.py")
    notes = json.loads(repo.run("mentions", "--since", "HEAD", "--format", "json").stdout)["notes"]
    assert [(note["path"], note["score"]) for note in notes] == [("memory-bank/file.md", 0)]
