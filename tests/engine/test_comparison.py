"""What a change answers for, in every state that a repository can be in."""

import json
import subprocess
import sys

import pytest

from scratch import CODE, DEAD, QA, Repo, brief, topic
from stores import noise


def staged(repo, files):
    repo.write(files)
    repo.git("add", "-A")
    return repo.hook()


def is_silent(done):
    return (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_source_edit_passes_before_any_parser_or_rule_is_imported(repo):
    repo.commit({"CLAUDE.md": DEAD, "src/kiln.py": CODE})
    assert is_silent(staged(repo, {"src/kiln.py": CODE.replace("six", "ten")}))
    repo.write({"src/new.py": "pass\n"})
    repo.git("add", "-A")
    probe = "import sys; from memlint.cli import main; main(['hook', '--today', '2026-06-15']); print(*sys.modules)"
    env = repo.env | {"GIT_INDEX_FILE": ".git/index"}
    modules = subprocess.check_output([sys.executable, "-c", probe], cwd=repo.root, env=env, text=True).split()
    assert {"memlint.rules", "memlint.parse.document", "markdown_it", "sqlite3", "hashlib"}.isdisjoint(modules)


def test_untracking_a_folder_and_ignoring_it_is_no_fault(repo):
    notes = "[a](data/a.md), [[a]], `data/kiln.py`, `data/` and `make fire`\n"
    repo.commit(
        {
            "data/a.md": "",
            "data/kiln.py": CODE,
            "data/Makefile": "fire:\n",
            "Makefile": "all:\n",
            "memory-bank/x.md": notes,
        }
    )
    repo.commit({".claude/rules/py.md": '---\npaths: ["**/*.py"]\n---\n'})
    repo.git("rm", "-rq", "--cached", "data")
    assert is_silent(staged(repo, {".gitignore": "data/\n"}))


def test_removing_a_heading_or_a_script_blocks_for_a_store_that_was_not_touched(repo):
    repo.commit(
        {
            "guide.md": "# Set-up\n",
            "package.json": '{"scripts": {"lint": "x"}}',
            "CLAUDE.md": "[a](guide.md#set-up) `npm run lint`\n",
        }
    )
    assert "[dead-anchor]" in staged(repo, {"guide.md": "# Install\n"}).stdout
    repo.git("reset", "-q", "--hard")
    assert "[stale-command]" in staged(repo, {"package.json": "{}"}).stdout


def test_a_synced_file_of_any_kind_wakes_the_hook(repo):
    repo.commit({"memlint.toml": '[[sync]]\nfiles = ["a.txt", "b.txt"]\n', "a.txt": "one\n", "b.txt": "one\n"})
    done = staged(repo, {"b.txt": "two\n"})
    assert (done.returncode, done.stdout.split(":")[:2]) == (1, ["memlint.toml", "2"])


def test_a_file_added_with_intent_only_is_not_staged(repo):
    repo.commit({"empty.md": ""})
    staged(repo, {"CLAUDE.md": "[a](guide.md) [b](empty.md)\n"})
    repo.write({"guide.md": "Slowly.\n"})
    repo.git("add", "-N", "guide.md")
    assert repo.said("dead-link", "--staged") == ["link target `guide.md` does not exist"]


def test_an_amend_answers_for_what_it_adds(repo):
    repo.commit({"CLAUDE.md": DEAD})
    repo.install_hook()
    assert repo.git("commit", "--amend", "-m", "reworded", check=False).returncode == 0
    repo.write({"CLAUDE.md": DEAD + "[new](new.md)\n"})
    done = repo.git("commit", "-a", "--amend", "-m", "more", check=False)
    assert (done.returncode, "new.md" in done.stderr, "gone.md" in done.stderr) == (1, True, False)


def test_a_submodule_is_never_looked_into_and_gates_its_own_commits(repo, tmp_path):
    library = Repo(tmp_path / "library", tmp_path / "home")
    library.commit({"CLAUDE.md": "Be brief.\n"})
    repo.git("submodule", "add", "-q", str(library.root), "lib")
    assert is_silent(staged(repo, {"CLAUDE.md": "[theirs](lib/docs/guide.md)\n"}))
    repo.install_hook()
    (repo.root / ".git/hooks/pre-commit").rename(repo.root / ".git/modules/lib/hooks/pre-commit")
    repo.write({"lib/CLAUDE.md": DEAD})
    done = repo.git("-C", "lib", "commit", "-am", "break", check=False)
    assert (done.returncode, done.stderr.startswith("CLAUDE.md:1:1: error")) == (1, True)


def test_a_shallow_clone_sees_a_staged_deletion_and_says_what_it_cannot_see(repo):
    repo.commit({"src/größe.py": CODE, "CLAUDE.md": "See `src/größe.py`.\n"})
    repo.git("branch", "old")
    repo.commit({"README.md": "Hi.\n"})
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.root.as_uri(), "../shallow")
    repo.root = repo.root.parent / "shallow"
    done = staged(repo, {"src/größe.py": None})
    assert (done.returncode, "`src/größe.py` was removed" in done.stdout, done.stderr.count("shallow")) == (1, True, 1)
    done = repo.run("check", "--since", "origin/old", "--sarif", "out.sarif")
    assert (done.returncode, "fetch-depth" in done.stderr) == (2, True)
    assert len(json.loads(repo.read("out.sarif"))["runs"][0]["results"]) == 1


def test_a_sparse_checkout_has_its_absent_files(repo):
    repo.commit({"docs/guide.md": "# Any\n", "CLAUDE.md": "[a](docs/guide.md#any)\n"})
    repo.git("sparse-checkout", "set", "src")
    assert not (repo.root / "docs").exists()
    assert repo.findings() == []


@pytest.mark.parametrize(
    "content", [b"\0GITCRYPT\0\xff", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n"]
)
def test_a_blob_whose_content_is_elsewhere_is_skipped_with_a_note(repo, content):
    repo.commit({f"{QA}/MEMORY.md": content, f"{QA}/clay.md": topic("clay")})
    done = repo.run("check", "--rev", "HEAD")
    assert (done.returncode, done.stdout, "skipped" in done.stderr) == (0, "", True)


def test_text_that_moves_within_a_store_keeps_its_old_faults(repo):
    repo.commit({f"{QA}/MEMORY.md": DEAD})
    assert is_silent(
        staged(repo, {f"{QA}/MEMORY.md": "- [Clay](clay.md)\n", f"{QA}/clay.md": topic("clay", body=DEAD)})
    )


def test_of_two_copies_the_one_that_was_added_is_shown(repo):
    repo.commit({"CLAUDE.md": f"Old {DEAD}"})
    repo.write({"CLAUDE.md": f"New {DEAD}\nOld {DEAD}"})
    assert repo.at("dead-link", "--since", "HEAD") == ["CLAUDE.md:1"]


def test_what_a_repair_brings_to_light_prints_without_blocking_secrets_excepted(repo):
    repo.commit({"CLAUDE.md": f"Größe {DEAD}".encode("latin-1"), f"{QA}/a.md": topic("a"), f"{QA}/b.md": topic("b")})
    done = staged(repo, {"CLAUDE.md": f"Größe {DEAD}", f"{QA}/MEMORY.md": "- [a](a.md)\n"})
    assert (done.returncode, "[dead-link]" in done.stdout, "[orphan-file]" in done.stdout) == (0, True, True)
    assert staged(repo, {"CLAUDE.md": f"gh{'p_'}{noise(36, 1)}\n"}).returncode == 1


def test_a_running_systems_fault_and_an_untouched_journal_do_not_block(repo):
    repo.commit({"SOUL.md": "", "AGENTS.md": "", "beds.md": "Beds.\n", "memory/2026-06-14.md": "[beds](../beds.md)\n"})
    done = staged(
        repo, {"beds.md": None, "cron/jobs.json": '{"jobs": [{"name": "a", "state": {"lastStatus": "error"}}]}'}
    )
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 2)


def test_a_commit_shows_ten_notices_and_counts_the_rest(repo):
    done = staged(repo, {f"{QA}/MEMORY.md": "".join(f"- [[later-{n}]]\n" for n in range(13))})
    assert (done.returncode, len(done.stdout.splitlines()), "3 more notices" in done.stderr) == (0, 10, True)


def test_both_sides_are_judged_by_the_newer_config(repo):
    repo.commit({"CLAUDE.md": DEAD, "memlint.toml": 'ignore = ["dead-link"]\n'})
    assert is_silent(staged(repo, {"memlint.toml": None}))


def test_the_sarif_file_has_the_whole_tree_whatever_is_new(repo):
    repo.commit({"CLAUDE.md": DEAD})
    repo.write({"AGENTS.md": "[new](new.md)\n"})
    assert brief(repo.findings("--since", "HEAD", "--sarif", "../all.sarif")) == ["AGENTS.md:1 error dead-link"]
    assert len(json.loads(repo.read("../all.sarif"))["runs"][0]["results"]) == 2


def test_the_fix_hook_mends_only_what_the_commit_introduces(repo):
    text = "[old](Guide.md) and `src/{}.py`\n"
    repo.commit({"guide.md": "Slowly.\n", "src/oven.py": CODE, "CLAUDE.md": text.format("oven")})
    repo.git("mv", "src/oven.py", "src/kiln.py")
    assert repo.hook("--fix").returncode == 1
    assert repo.read("CLAUDE.md") == text.format("kiln")
    repo.git("add", "-A")
    assert is_silent(repo.hook("--fix"))


def test_mending_frontmatter_does_not_excuse_a_new_dead_link(repo):
    repo.commit({"memory-bank/a.md": "---\nname: [kiln\n---\nFire.\n"})
    done = staged(repo, {"memory-bank/a.md": f"---\nname: kiln\n---\n{DEAD}"})
    assert (done.returncode, "[dead-link]" in done.stdout) == (1, True)


def test_a_new_import_in_one_store_can_break_another(repo):
    repo.commit({"CLAUDE.md": "@memory-bank/a.md\n", "memory-bank/a.md": "Fire.\n", "docs/b.md": "Cool.\n"})
    repo.commit({"memory-bank/b.md": "@./gone.md\n"})
    assert "memory-bank/b.md" in staged(repo, {"CLAUDE.md": "@memory-bank/a.md\n@memory-bank/b.md\n"}).stdout


def test_a_dead_link_in_a_journal_blocks_only_if_the_change_touches_the_journal(repo):
    journal = "memory-bank/2026-06-01.md"
    repo.commit({journal: "[a](../a.md)\n", "a.md": ""})
    assert staged(repo, {"a.md": None}).returncode == 0
    assert staged(repo, {journal: "[a](../a.md)\n\nMore.\n"}).returncode == 1


def test_a_new_frontmatter_name_can_break_a_link_from_another_store(repo):
    other = ".claude/agent-memory/dev"
    repo.commit({f"{QA}/MEMORY.md": "[a](a.md)\n", f"{QA}/a.md": topic("kiln"), f"{other}/MEMORY.md": "[[kiln]]\n"})
    assert repo.at("dead-wikilink") == []
    assert "[dead-wikilink]" in staged(repo, {f"{QA}/a.md": topic("oven")}).stdout


def test_a_symlink_that_leads_elsewhere_wakes_the_hook(repo):
    (repo.root / "guides").symlink_to("old")
    repo.commit({"CLAUDE.md": "[a](guides/a.txt)\n", "old/a.txt": "", "new/b.txt": ""})
    (repo.root / "guides").unlink()
    (repo.root / "guides").symlink_to("new")
    assert "[dead-link]" in staged(repo, {}).stdout


def test_the_hook_fixes_only_what_the_commit_broke(repo):
    repo.commit({"CLAUDE.md": "[a](Guide.md)\n", "guide.md": ""})
    repo.write({"CLAUDE.md": "[a](Guide.md)\n\n[b](GUIDE.md)\n"})
    repo.git("add", "-A")
    repo.hook("--fix")
    assert repo.read("CLAUDE.md") == "[a](Guide.md)\n\n[b](guide.md)\n"
