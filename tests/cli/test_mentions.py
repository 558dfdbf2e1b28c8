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
