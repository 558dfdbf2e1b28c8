"""What `fix` promises, over generated stores of each layout and with every write made to fail in turn."""

import errno
import json
import random
import re
import shutil
import stat
import subprocess
from collections import Counter
from datetime import date, timedelta

import pytest

from memlint.repair import writer
from memlint.tree.git import Git

from scratch import CODE, QA, TODAY, Repo, topic

ENTRY = re.compile(rb"entry-\d+ [a-z ]*[a-z]")


class Author:
    """Writes entries that can each be told from every other."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.count = 0

    def entry(self):
        self.count += 1
        words = self.rng.choices(["kiln", "clay", "pond", "gate", "slow", "warm", "north"], k=self.rng.randint(2, 9))
        return f"entry-{self.count} {' '.join(words)}."

    def day(self, oldest):
        return date.fromisoformat(TODAY) - timedelta(self.rng.randint(0, oldest))

    def lines(self, most, *forms):
        chosen = self.rng.choices(forms, k=self.rng.randint(most // 2, most))
        return "".join(form.format(e=self.entry(), f=self.entry(), d=self.day(400)) + "\n" for form in chosen)

    def saved(self, text):
        text = self.rng.choice([text, text.rstrip("\n")])
        return (self.rng.choice(["", "\ufeff"]) + text.replace("\n", self.rng.choice(["\n", "\r\n"]))).encode()


def claude(author):
    descriptions = ["Plain", "With: colon", "Ticket #8", '"Fast" lane', "[odd] `one"]
    files = {
        f"{QA}/t{n}.md": topic(
            f"t{n}",
            author.rng.choice(descriptions),
            author.lines(4, "{e}", "- {e} [a](T0.md)", "- {e} `src/oven.py`") + author.rng.choice(["", "</content>\n"]),
        )
        for n in range(5)
    }
    index = author.lines(4, "- [t](t1.md) {e}", "{e} <!-- memlint: ignore[dead-anchor] -->", "\n## {e}")
    return files | ({f"{QA}/MEMORY.md": index} if author.rng.random() < 0.7 else {})


def openclaw(author):
    items = ("- {e}", "- [x] {e}", "- [ ] {e}\n  - [x] {f}", "- ~~{e}~~", "- {e} expires: {d}", "\n{e}\n")
    repeated = "- entry-0 the north tap drips when it is turned too far\n"
    files = {
        "SOUL.md": "Brief.\n",
        "MEMORY.md": author.lines(8, *items, "- {e} [w](memory/w0.md)", "- {e} `memory/w1.md`"),
    }
    files |= {f"memory/w{n}.md": f"# W{n}\n\n" + author.lines(4, *items, "- {e} [up](../SOUL.md)") for n in range(4)}
    for _ in range(6):
        name = str(author.day(12)).replace("-", author.rng.choice("--_"))
        pump, notes = author.lines(2, "- {e} [w](w2.md)", "{e}"), author.lines(3, "- {e}", "- {e} [w](w3.md#w3)")
        files[f"memory/{name}.md"] = f"## Pond pump\n\n{pump}\n## Notes\n\n{notes}{repeated}"
        files["MEMORY.md"] += author.rng.choice(["", f"- {author.entry()} [n](memory/{name}.md#notes)\n"])
    drawn = "".join(f"│   ├── {name.removeprefix('memory/')}\n" for name in files if name.startswith("memory/"))
    files["MEMORY.md"] += f"\n```\n├── SOUL.md\n├── memory/\n{drawn}│   └── w0.md\n└── MEMORY.md\n```\n"
    return files


def cog(author):
    hot = ("- {e}", "- {e} DONE", "- {e} on {d}", "- FYI {e}", "- ~~{e}~~\n  - {f}", "- {e} North Apiary 0")
    facts = ("{e}", "- {e} (until 2026-01)", "~~{e} (until 2025-03)~~")
    people = (
        f"### North Apiary {n}\n{author.lines(5, *facts)}status: active "
        f"| last: {author.day(400)} | → [[home/detail]]\n\n"
        for n in range(4)
    )
    return {
        "memory/hot-memory.md": author.lines(70, *hot),
        "memory/home/hot-memory.md": "# Hot\n" + author.lines(70, *hot),
        "memory/home/observations.md": author.lines(
            90, "- {d} [a]: {e}", "- {d}: {e}\n  {f}", "- {d} [../../x, b]: {e} [up](../hot-memory.md)"
        ),
        "memory/home/action-items.md": author.lines(30, "- [x] {e} (done {d})", "- [ ] {e} | added:{d}"),
        "memory/home/entities.md": "".join(people),
        "memory/home/detail.md": author.lines(2, "{e}"),
    }


def vault(author):
    rows = (
        f"| `[D] {{e}} | x` [n](../../_inbox/n0.md) | {priority} | {{d}} |"
        for priority in ("settled", "noise", "critical")
    )
    head = "## Active Reasoning Artifacts\n\n| Artifact | Priority | Date |\n|---|---|---|\n"
    files = {
        "Projects/oven/_context.md": head + author.lines(6, *rows),
        "Projects/wheel/_context.md": author.lines(2, "{e}"),
    }
    forms = ("{e} The oven.", "{e} The wheel. [[n1]]", "---\ntype: decision\nproject: wheel\n---\n{e}", "{e}")
    return files | {f"_inbox/n{n}.md": author.rng.choice(forms).format(e=author.entry()) + "\n" for n in range(4)}


def nemp(author):
    times = {"created": "2025-01-01T00:00:00Z"}
    values = ("a | b", "[x](y.md) @z.md", "two\nlines", "<!-- open", "`src/oven.py`", 7)
    entries = {
        f"key-{n}": {"value": author.rng.choice(values), **times, "updated": f"{author.day(30)}T09:00:00Z"}
        for n in range(6)
    }
    listed = author.rng.choice(["| Key | Value |\n|---|---|\n| **key-1** | old |\n", "**key-2:**\n- old\n", ""])
    section = (
        "## Project Context (via Nemp Memory)\n> Last updated: 2026-01-01 00:00\n"
        f"\n{listed}\n**ghost:** {author.entry()}\n"
    )
    claude_md = f"{author.entry()}\n\n{author.rng.choice([section, section, ''])}## Rules\n{author.entry()}\n"
    return {".nemp/memories.json": json.dumps(entries, indent=1), "CLAUDE.md": claude_md}


def build(repo, layout, seed):
    author = Author(seed)
    repo.commit(
        {"src/oven.py": CODE, **{name: author.saved(text) for name, text in layout(author).items()}}, date="2026-03-01"
    )
    repo.git("mv", "src/oven.py", "src/kiln.py")
    repo.commit()


def entries_in(snapshot):
    return {entry for content in snapshot.values() for entry in ENTRY.findall(content)}


def serious(repo):
    return Counter(f["rule"] for f in repo.findings() if f["severity"] != "notice")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("layout", [claude, openclaw, cog, vault, nemp])
def test_housekeeping_loses_nothing_settles_and_adds_no_fault(repo, layout, seed):
    build(repo, layout, seed)
    before, faults = repo.snapshot(), serious(repo)
    done = repo.fix("--housekeeping")
    after = repo.snapshot()
    assert after != before
    assert not re.search("not fixed, because (?:it would|`.* would|.*cannot be moved)", done.stderr), (
        "a rule asked for a bad step"
    )
    assert entries_in(before) - entries_in(after) == set()
    assert serious(repo) - faults == Counter()
    named = {path for line in done.stdout.splitlines() for path in line.partition(": ")[0].split(" -> ")}
    named |= set(re.findall(r"`(memory/[^`]+)`", done.stdout))
    for path in before.keys() & after.keys():
        old, new = before[path], after[path]
        assert old.startswith(b"\xef\xbb\xbf") == new.startswith(b"\xef\xbb\xbf")
        if b"\r\n" in old:
            assert new.count(b"\n") == new.count(b"\r\n")
        # A file that no step names has only had its references respelled, or gained the row of a routed note.
        if not any(path == name or path.startswith(f"{name}/") for name in named):
            kept = re.sub(rb"(?s)\s*## Document Index.*", b"", new)
            assert re.sub(rb"[\w./-]+\.md", b"", old).rstrip() == re.sub(rb"[\w./-]+\.md", b"", kept).rstrip()


@pytest.mark.parametrize("layout", [claude, openclaw, cog, vault, nemp])
def test_the_diff_is_exactly_what_a_real_run_does(repo, tmp_path, layout):
    build(repo, layout, 7)
    patched = Repo(tmp_path / "patched", tmp_path / "home")
    patched.write(repo.snapshot())
    diff = repo.run("fix", "--housekeeping", "--diff", "--today", TODAY).stdout
    subprocess.run(
        ["git", "apply", "--whitespace=nowarn"], input=diff.encode(), cwd=patched.root, env=patched.env, check=True
    )
    repo.fix("--housekeeping")
    assert patched.snapshot() == repo.snapshot()


def test_a_safe_fix_changes_only_the_bytes_of_its_edit(repo):
    content = b"\xef\xbb\xbfa \r\nb\nc\r\xf0\x9f\x98\x80 [a](%s)\t\r\n\n"
    repo.write({"guide.md": "", "CLAUDE.md": content % b"GUIDE.md"})
    repo.fix()
    assert repo.snapshot()["CLAUDE.md"] == content % b"guide.md"


@pytest.mark.parametrize(
    ("layout", "failure"),
    [
        (openclaw, KeyboardInterrupt),
        (cog, OSError(errno.ENOSPC, "No space left on device")),
        (vault, KeyboardInterrupt),
    ],
)
def test_a_run_that_is_interrupted_at_any_write_loses_nothing_and_is_finished_by_the_next(
    repo, tmp_path, monkeypatch, layout, failure
):
    build(repo, layout, 1)
    original, entries = repo.root, entries_in(repo.snapshot())
    perform = writer.Writer._perform

    def run_in_a_copy(writes_allowed):
        repo.root = shutil.copytree(original, tmp_path / f"copy-{writes_allowed}")
        performed = []

        def failing(self, write):
            if len(performed) == writes_allowed:
                raise failure
            performed.append(write)
            perform(self, write)

        with monkeypatch.context() as patch:
            patch.setattr(writer.Writer, "_perform", failing)
            return repo.run("fix", "--housekeeping", "--today", TODAY), len(performed)

    _, total = run_in_a_copy(None)
    uninterrupted = repo.snapshot()
    assert total > 5
    for allowed in range(total):
        done, _ = run_in_a_copy(allowed)
        assert done.returncode == 130 or (done.returncode == 2 and "No space left" in done.stderr)
        assert entries - entries_in(repo.snapshot()) == set()
        assert repo.run("fix", "--housekeeping", "--today", TODAY).returncode == 0
        assert repo.snapshot() == uninterrupted


def test_a_file_that_already_reached_the_archive_is_not_copied_again(repo):
    archived = {"memory/archive/2026-01-05.md": "[a](../../SOUL.md)\n"}
    repo.commit({"SOUL.md": "", "memory/2026-01-05.md": "[a](../SOUL.md)\n", **archived})
    repo.fix("--housekeeping")
    assert repo.snapshot() == {"SOUL.md": b"", **{name: text.encode() for name, text in archived.items()}}


def test_a_source_stays_if_its_destination_differs(repo):
    repo.commit({"SOUL.md": "", "memory/2026-01-05.md": "Sowed peas.\n", "memory/archive/2026-01-05.md": "Limed.\n"})
    before = repo.snapshot()
    assert "`memory/archive/2026-01-05.md` exists already" in repo.fix("--housekeeping").stderr
    assert repo.snapshot() == before


@pytest.mark.parametrize("opening", ["```\n", "<!-- old\n"])
def test_nothing_is_appended_inside_a_block_that_never_closes(repo, opening):
    repo.write({f"{QA}/MEMORY.md": opening, f"{QA}/clay.md": topic("clay")})
    assert "ends inside a code block or a comment" in repo.fix().stderr
    assert repo.read(f"{QA}/MEMORY.md") == opening


DONE = {"SOUL.md": "", "MEMORY.md": "- [x] Mend the hose\n"}
PRUNED = "memory/archive/pruned-memory.md"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"memlint.toml": 'exclude = ["memory/archive/"]\n'}, "is excluded"),
        ({"memory/archive": "A file.\n"}, "is taken"),
        ({f"{PRUNED}/a.txt": ""}, "is taken"),
        ({PRUNED: b"\xff"}, "cannot be read"),
        ({"memory/archive/Pruned-Memory.md": "A.\n"}, "leads to"),
        ({PRUNED: f"{'<' * 7} a\n{'=' * 7}\n{'>' * 7} b\n"}, "has conflict markers"),
    ],
)
def test_an_entry_stays_if_its_destination_is_unfit(repo, files, cause):
    repo.write(DONE | files)
    before = repo.snapshot()
    assert cause in repo.fix("--housekeeping").stderr
    assert repo.snapshot() == before


def test_a_file_stays_if_a_reference_to_it_cannot_follow(repo):
    repo.commit({"SOUL.md": "See `memory/2026-01-05.md`.\n", "memory/2026-01-05.md": "Sowed peas.\n"})
    (repo.root / "SOUL.md").chmod(0o444)
    assert "`SOUL.md` is read-only" in repo.fix("--housekeeping").stderr
    assert "memory/2026-01-05.md" in repo.snapshot()


def mode(repo, name):
    return stat.S_IMODE((repo.root / name).stat().st_mode)


@pytest.mark.parametrize("private", [0o600, 0o640])
def test_a_new_destination_is_as_private_as_its_source(repo, private):
    repo.commit({**DONE, "memory/2026-01-05.md": "Sowed peas.\n"})
    for name in ("MEMORY.md", "memory/2026-01-05.md"):
        (repo.root / name).chmod(private)
    repo.fix("--housekeeping")
    assert (mode(repo, PRUNED), mode(repo, "memory/archive/2026-01-05.md")) == (private, private)


def test_a_merged_file_is_as_private_as_the_most_private_note(repo):
    repo.commit({"SOUL.md": "", **{f"memory/2026-06-1{n}.md": f"## Pond pump\n\n- Ran {n}\n" for n in range(3)}})
    (repo.root / "memory/2026-06-11.md").chmod(0o600)
    repo.fix("--housekeeping")
    assert mode(repo, "memory/pond-pump.md") == 0o600


def test_text_from_a_private_folder_stays_private(repo):
    repo.commit({"SOUL.md": "", "memory/health/log.md": "- [x] Ask about the rash\n"})
    for folder in (repo.root, repo.root / "memory"):
        folder.chmod(0o755)
    (repo.root / "memory/health").chmod(0o700)
    repo.fix("--housekeeping")
    assert mode(repo, "memory/archive/pruned-health-log.md") == 0o600


def test_private_text_does_not_join_a_file_that_others_can_read(repo):
    repo.write({**DONE, PRUNED: "# Old\n", f"{QA}/MEMORY.md": "# Index\n", f"{QA}/clay.md": topic("clay")})
    repo.root.chmod(0o755)
    for name in ("MEMORY.md", f"{QA}/clay.md"):
        (repo.root / name).chmod(0o600)
    before = repo.snapshot()
    assert repo.fix("--housekeeping").stderr.count("because more people can read") == 2
    assert repo.snapshot() == before


def test_text_that_git_encrypts_or_ignores_does_not_reach_a_plain_file(repo):
    repo.commit({**DONE, ".gitattributes": "MEMORY.md filter=git-crypt\n", ".gitignore": "memory/own/\n"})
    repo.write({"memory/own/log.md": "- [x] Ask about the rash\n"})
    assert "git encrypts `MEMORY.md`" in repo.fix("--housekeeping").stderr
    assert "git ignores `memory/own/log.md`" in repo.fix("--housekeeping", "memory/own").stderr
    assert not (repo.root / "memory/archive").exists()


def test_a_file_that_changes_between_two_writes_is_left_alone(repo, monkeypatch):
    repo.write(DONE)
    perform = writer.Writer._perform
    monkeypatch.setattr(writer.Writer, "_perform", lambda *args: perform(*args) or repo.write({"MEMORY.md": "New.\n"}))
    assert (repo.run("fix", "--housekeeping").returncode, repo.read("MEMORY.md")) == (2, "New.\n")


WRONG_CASE = {"guide.md": "", "CLAUDE.md": "[a](Guide.md)\n", "AGENTS.md": "[a](Guide.md)\n"}


def test_a_read_only_file_is_named_and_the_others_are_fixed(repo):
    repo.write(WRONG_CASE)
    (repo.root / "AGENTS.md").chmod(0o444)
    assert "`AGENTS.md` is read-only" in repo.fix().stderr
    assert (repo.read("AGENTS.md"), repo.read("CLAUDE.md")) == ("[a](Guide.md)\n", "[a](guide.md)\n")


def test_a_file_that_changes_during_the_run_is_left_alone(repo, monkeypatch):
    repo.write(WRONG_CASE)
    commit = writer.Writer.commit
    monkeypatch.setattr(writer.Writer, "commit", lambda *args: repo.write({"CLAUDE.md": "Newer.\n"}) or commit(*args))
    done = repo.run("fix")
    assert (done.returncode, "`CLAUDE.md` changed during the run" in done.stderr) == (2, True)
    assert (repo.read("CLAUDE.md"), repo.read("AGENTS.md")) == ("Newer.\n", WRONG_CASE["AGENTS.md"])


def test_a_full_disk_leaves_the_file_whole_and_no_litter(repo, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    repo.write(WRONG_CASE)
    before = repo.snapshot()
    monkeypatch.setattr(writer.os, "fsync", full)
    done = repo.run("fix")
    assert (done.returncode, "No space left" in done.stderr, repo.snapshot()) == (2, True, before)


def test_a_second_fix_at_the_same_time_is_refused(repo):
    repo.write(WRONG_CASE)
    with writer.Writer(str(repo.root), Git(str(repo.root), repo.env)).locked():
        done = repo.run("fix")
    assert (done.returncode, "another `memlint fix`" in done.stderr, repo.read("CLAUDE.md")) == (
        2,
        True,
        "[a](Guide.md)\n",
    )


@pytest.mark.parametrize("target", ["../../outside", "../src"])
def test_a_symlink_cannot_lead_a_write_out_of_the_store(repo, target):
    repo.write(
        {
            "memory/hot-memory.md": "",
            "memory/home/action-items.md": "- [x] Done\n" * 11,
            "src/a.py": "",
            "../outside/a": "",
        }
    )
    (repo.root / "memory/glacier").symlink_to(target)
    assert "not fixed" in repo.fix("--housekeeping", "--select", "cog-done-overflow").stderr
    assert len(list((repo.root / "memory" / target).iterdir())) == 1


def test_a_domain_path_or_heading_cannot_lead_a_write_out_of_the_store(repo):
    repo.write(
        {
            "a/memory/domains.yml": "domains:\n  - {id: x, path: ../../src}\n",
            "a/memory/hot-memory.md": "",
            "src/a.md": "A.\n",
        }
    )
    repo.write({"b/SOUL.md": "", **{f"b/memory/2026-06-1{n}.md": f"## ../../Pond /pump\n\n- {n}\n" for n in range(3)}})
    before = repo.snapshot()
    repo.fix("--housekeeping")
    assert repo.snapshot().keys() - before.keys() == {"b/memory/pond-pump.md"}
    assert repo.said("schema-violation") == ["`path` must be a folder inside the memory root, not `../../src`"]


def test_nothing_moves_to_where_git_would_lose_it(repo):
    repo.commit({".gitignore": "archive/\n", "SOUL.md": "", "memory/2026-01-05.md": "Sowed peas.\n"})
    assert "ignored by git" in repo.fix("--housekeeping").stderr
    assert repo.read("memory/2026-01-05.md") == "Sowed peas.\n"


def test_a_fix_that_would_reveal_a_fault_is_declined_alone(repo):
    repo.write({"guide.md": "# Top\n", "CLAUDE.md": "[a](Guide.md#gone) [b](GUIDE.md)\n"})
    assert "would introduce dead-anchor" in repo.fix().stderr
    assert repo.read("CLAUDE.md") == "[a](Guide.md#gone) [b](guide.md)\n"


def test_suppressed_findings_and_files_outside_the_named_path_are_not_fixed(repo):
    kept = "[a](Guide.md) <!-- memlint: ignore[dead-link] on purpose -->\n"
    repo.write({**WRONG_CASE, "CLAUDE.md": kept + "[b](Guide.md)\n"})
    repo.fix("CLAUDE.md")
    assert (repo.read("CLAUDE.md"), repo.read("AGENTS.md")) == (kept + "[b](guide.md)\n", "[a](Guide.md)\n")


def test_a_suppression_that_lost_its_end_is_not_removed_with_the_text_after_it(repo):
    text = "Be brief. <!-- memlint: ignore[dead-link]\nFire slowly. <!-- a remark -->\n"
    repo.write({"CLAUDE.md": text})
    repo.fix()
    assert (repo.at("unused-suppression"), repo.read("CLAUDE.md")) == (["CLAUDE.md:1"], text)
