"""Memory judged against git: history, the index, a range of commits, and the commit being made."""

import json
import re

from scratch import CODE, DEAD, QA, brief, bullets

INDEX = f"{QA}/MEMORY.md"
PASSED = (0, [])


def verdict(done):
    """The exit code, and `path:line rule` for each error or warning in text output."""
    found = re.findall(r"^(.+?:\d+):\d+: (?:error|warning): .* \[([a-z-]+)\]$", done.stdout + done.stderr, re.MULTILINE)
    return done.returncode, [f"{place} {rule}" for place, rule in found]


def blocked(*findings):
    return 1, list(findings)


def try_commit(repo, *args, cwd="."):
    """A real `git commit`, with memlint as its pre-commit hook."""
    repo.install_hook()
    return verdict(repo.git("-C", cwd, "commit", "-q", "-m", "change", *args, check=False))


def stage(repo, files):
    repo.write(files)
    repo.git("add", *files)


def remove(repo, *paths):
    """Delete files in a commit of their own, and return its short name."""
    repo.git("rm", "-q", *paths)
    repo.commit()
    return repo.git("rev-parse", "HEAD").stdout[:7]


# Paths and commands


def test_a_deleted_path_is_stale_in_prose_code_and_tables_and_names_the_commit(repo):
    repo.commit(
        {
            "src/a.py": CODE,
            "src/b.py": CODE,
            "src/c.py": CODE,
            "src/kept.py": CODE,
            "CLAUDE.md": """
        Start in src/a.py, then src/kept.py.

        Prices are in `src/b.py`.

        | Area | Note |
        |---|---|
        | Tax | see src/c.py |
        """,
        }
    )
    commit = remove(repo, "src/a.py", "src/b.py", "src/c.py")
    repo.commit({"README.md": "Later work.\n"})
    found = repo.findings()
    assert brief(found) == [f"CLAUDE.md:{line} warning stale-path" for line in (1, 3, 7)]
    assert all(commit in f["message"] for f in found)


def test_a_renamed_path_names_its_new_home(repo):
    repo.commit({"src/oven.py": CODE, INDEX: "Firing starts in `src/oven.py:2`.\n"})
    repo.git("mv", "src/oven.py", "src/kiln.py")
    repo.commit()
    found = repo.findings()
    assert brief(found) == [f"{INDEX}:1 warning stale-path"]
    assert "src/kiln.py" in found[0]["message"]


def test_a_path_that_still_resolves_some_other_way_is_not_stale(repo):
    old = ["lib/near.py", "shop/tail.py", "tools/linked.py", "src/lost.py"]
    repo.commit(dict.fromkeys([*old, "src/kept.py", "web/lib/near.py", "apps/shop/tail.py", "scripts/linked.py"], CODE))
    remove(repo, *old)
    (repo.root / "tools").symlink_to("scripts")
    repo.commit(
        {
            "web/AGENTS.md": """
        Use `lib/near.py`, `shop/tail.py` and `tools/linked.py`.

        Read `src/kept.py:1`, `src/kept.py:1-2` and `src/kept.py::fire`.

        Call `src/lost.py::fire`.
        """
        }
    )
    assert brief(repo.findings(), "stale-path", "unknown-path") == ["web/AGENTS.md:5 notice stale-path"]


def test_text_that_says_a_path_is_gone_or_planned_is_not_stale(repo):
    sentences = {
        "moved": "`src/oven.py` was renamed in spring.",
        "planned": "A new `src/oven.py` is planned.",
        "removed": "We removed `src/oven.py`.",
        "stale": "Firing starts in `src/oven.py`.",
    }
    repo.commit({"src/oven.py": CODE})
    remove(repo, "src/oven.py")
    repo.commit({f"memory-bank/{name}.md": f"{text}\n" for name, text in sentences.items()})
    assert repo.at("stale-path") == ["memory-bank/stale.md:1"]


def test_examples_records_of_the_past_and_ignored_paths_are_not_stale(repo):
    mention = "Firing starts in `src/oven.py`.\n"
    repo.commit({"src/oven.py": CODE, "dist/app.js": "run()\n"})
    remove(repo, "src/oven.py", "dist/app.js")
    repo.commit(
        {
            ".gitignore": "dist/\n",
            INDEX: mention,
            f"{QA}/archive/old.md": mention,
            f"{QA}/logs/2026/01/05/day.md": mention,
        }
    )
    repo.commit({"CLAUDE.md": f"Serve `dist/app.js`.\n\n<!-- src/oven.py -->\n\n```\n{mention}```\n"})
    assert repo.at("stale-path") == [f"{INDEX}:1"]


def test_a_link_to_a_deleted_file_is_one_finding(repo):
    repo.commit({"docs/firing.md": "Slowly.\n", "CLAUDE.md": "Read [the guide](docs/firing.md).\n"})
    remove(repo, "docs/firing.md")
    assert brief(repo.findings()) == ["CLAUDE.md:1 error dead-link"]


def test_a_path_that_never_existed_is_a_notice_only_when_its_folder_exists(repo):
    repo.commit(
        {
            "docs/glazes.md": "Celadon.\n",
            "CLAUDE.md": """
        ## Sources
        - docs/firing.md
        - input/output handling
        - Upstream keeps it in `vendor-core/pool.py`
        - Match `docs/*.txt`, `docs/<name>.md` or `docs/{a,b}.md`
        - Call `/docs/index.json`, install `@docs/ui.js`, push `docs/new-intro`
        """,
        }
    )
    assert brief(repo.findings(), "unknown-path", "stale-path") == ["CLAUDE.md:2 notice unknown-path"]


def test_a_command_must_be_defined_by_a_manifest(repo):
    repo.commit(
        {
            "package.json": '{"scripts": {"test:unit": "x"}}\n',
            "Makefile": "all:\n\ttrue\n",
            "justfile": "serve port='80':\n    true\n",
        }
    )
    repo.commit(
        {
            "CLAUDE.md": """
        Run `npm run test:unit`, `make all` and `just serve 8080`, and make sure they pass.
        Then `pnpm run lint`.
        Then `just deploy`.

        ```sh
        make all
        make docs
        ```
        """
        }
    )
    assert brief(repo.findings(), "stale-command") == [f"CLAUDE.md:{line} notice stale-command" for line in (2, 3, 7)]


def test_any_manifest_may_define_a_command_and_without_one_it_is_not_judged(repo):
    repo.commit({"package.json": '{"scripts": {}}\n', "web/package.json": '{"scripts": {"dev": "x"}}\n'})
    repo.commit({"AGENTS.md": "Run `yarn run dev`, `make docs` and `just deploy`.\nThen `bun run bundle`.\n"})
    assert repo.at("stale-command") == ["AGENTS.md:2"]


# --staged, --rev and --since


def test_staged_reads_the_index_and_not_the_disk(repo):
    repo.commit({"AGENTS.md": "Be brief.\n"})
    stage(repo, {"CLAUDE.md": DEAD})
    repo.write({"CLAUDE.md": "Be brief.\n", "AGENTS.md": DEAD})
    assert repo.at("dead-link", "--staged") == ["CLAUDE.md:1"]
    assert repo.at("dead-link") == ["AGENTS.md:1"]


def test_rev_reads_a_commit_even_in_a_bare_repository(repo):
    repo.commit({"CLAUDE.md": DEAD})
    repo.commit({"gone.md": "Back again.\n"})
    repo.git("clone", "-q", "--bare", ".", "../bare.git")
    assert repo.at("dead-link", "--rev", "HEAD~1") == ["CLAUDE.md:1"]
    done = repo.run("check", "--rev", "HEAD~1", "--format", "json", cwd="../bare.git")
    assert (done.returncode, brief(json.loads(done.stdout)["findings"])) == (1, ["CLAUDE.md:1 error dead-link"])


def test_an_unknown_revision_exits_2_with_one_line_that_names_it(repo):
    repo.commit({"CLAUDE.md": DEAD})
    assert repo.at("dead-link", "--rev", "main") == ["CLAUDE.md:1"]
    done = repo.run("check", "--rev", "no-such-branch")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert "no-such-branch" in done.stderr


def test_since_compares_with_the_merge_base_and_fails_on_warnings(repo):
    repo.commit({"CLAUDE.md": DEAD})
    repo.git("branch", "topic")
    repo.commit({"CLAUDE.md": "Mended on main.\n"})
    repo.git("switch", "-q", "topic")
    repo.commit({"AGENTS.md": "[up](#nowhere)\n"})
    assert verdict(repo.run("check", "--since", "main")) == blocked("AGENTS.md:1 dead-anchor")


def test_an_old_fault_stays_old_when_it_moves_but_a_second_copy_is_new(repo):
    repo.commit({"CLAUDE.md": DEAD})
    repo.write({"CLAUDE.md": "# Rules\n\nSee " + DEAD})
    assert repo.at("dead-link", "--since", "HEAD") == []
    repo.write({"CLAUDE.md": f"{DEAD}\n{DEAD}"})
    assert len(repo.at("dead-link", "--since", "HEAD")) == 1


def test_a_truncated_index_is_new_only_when_more_is_lost(repo):
    repo.commit({INDEX: bullets(205)})
    repo.write({INDEX: bullets(204)})
    assert repo.at("truncated-memory", "--since", "HEAD") == []
    repo.write({INDEX: bullets(206)})
    assert repo.at("truncated-memory", "--since", "HEAD") == [f"{INDEX}:201"]


# The hook under `git commit`


def test_a_commit_that_only_deletes_a_linked_file_is_blocked(repo):
    repo.commit({INDEX: "- [Glazes](glazes.md)\n", f"{QA}/glazes.md": "Celadon.\n"})
    repo.git("rm", "-q", f"{QA}/glazes.md")
    assert try_commit(repo) == blocked(f"{INDEX}:1 dead-link")


def test_a_commit_that_renames_code_is_blocked_until_memory_follows(repo):
    repo.commit({"src/oven.py": CODE, "CLAUDE.md": "Firing starts in `src/oven.py`.\n"})
    repo.git("mv", "src/oven.py", "src/kiln.py")
    assert try_commit(repo) == blocked("CLAUDE.md:1 stale-path")
    stage(repo, {"CLAUDE.md": "Firing starts in `src/kiln.py`.\n"})
    assert try_commit(repo) == PASSED


def test_commit_all_is_judged_with_its_unstaged_changes(repo):
    repo.commit({"CLAUDE.md": "Be brief.\n"})
    repo.write({"CLAUDE.md": DEAD})
    assert try_commit(repo, "-a") == blocked("CLAUDE.md:1 dead-link")


def test_a_partial_commit_is_judged_without_the_other_staged_changes(repo):
    repo.commit({"CLAUDE.md": "Be brief.\n", "README.md": "Hello.\n"})
    stage(repo, {"CLAUDE.md": "[guide](guide.md)\n", "guide.md": "Slowly.\n", "AGENTS.md": DEAD, "README.md": "Hi.\n"})
    assert try_commit(repo, "CLAUDE.md") == blocked("CLAUDE.md:1 dead-link")
    assert try_commit(repo, "README.md") == PASSED


def test_in_a_first_commit_everything_is_new_but_notices_pass(repo):
    stage(repo, {"CLAUDE.md": "[up](#nowhere)\n", INDEX: "Ship this sprint.\n"})
    assert try_commit(repo) == blocked("CLAUDE.md:1 dead-anchor")
    stage(repo, {"CLAUDE.md": "Be brief.\n"})
    assert try_commit(repo) == PASSED


def test_an_untracked_file_neither_satisfies_a_link_nor_blocks_the_commit(repo):
    repo.commit({"README.md": "Hello.\n"})
    repo.write({"guide.md": "Slowly.\n", "AGENTS.md": DEAD})
    stage(repo, {"CLAUDE.md": "[guide](guide.md)\n"})
    assert try_commit(repo) == blocked("CLAUDE.md:1 dead-link")
    repo.git("add", "guide.md")
    assert try_commit(repo) == PASSED


def test_old_findings_and_the_passing_of_time_do_not_block(repo):
    index = f"- {DEAD}- Short hours (until 2026-03)\n"
    repo.commit({INDEX: index, f"{QA}/old.md": "Unindexed for ages.\n"}, date="2026-01-10")
    stage(repo, {INDEX: "- [Fresh](fresh.md)\n" + index, f"{QA}/fresh.md": "Indexed.\n"})
    assert try_commit(repo) == PASSED
    stage(repo, {f"{QA}/stray.md": "Nobody points here.\n"})
    assert try_commit(repo) == blocked(f"{QA}/stray.md:1 orphan-file")


def test_a_renamed_memory_file_keeps_its_old_findings(repo):
    text = DEAD + "\n" + bullets(20)
    repo.commit({"CLAUDE.md": text})
    repo.git("mv", "CLAUDE.md", "AGENTS.md")
    stage(repo, {"AGENTS.md": text + "- [fresh](fresh.md)\n"})
    assert try_commit(repo) == blocked("AGENTS.md:23 dead-link")
    stage(repo, {"AGENTS.md": text})
    assert try_commit(repo) == PASSED


def test_a_merge_answers_only_for_what_neither_parent_had(repo):
    repo.commit({"guide.md": "Slowly.\n"})
    repo.git("switch", "-q", "-c", "side")
    repo.commit({"AGENTS.md": DEAD + "[guide](guide.md)\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"CLAUDE.md": DEAD})
    remove(repo, "guide.md")
    repo.git("merge", "-q", "--no-commit", "--no-ff", "side")
    assert try_commit(repo) == blocked("AGENTS.md:2 dead-link")
    stage(repo, {"AGENTS.md": DEAD})
    assert try_commit(repo) == PASSED


def test_a_commit_in_a_linked_worktree_is_judged_by_its_own_index(repo):
    repo.commit({"web/CLAUDE.md": "Be brief.\n"})
    repo.git("worktree", "add", "-q", "../side")
    stage(repo, {"AGENTS.md": DEAD})
    repo.write({"../side/web/CLAUDE.md": DEAD})
    assert try_commit(repo, "-a", cwd="../side/web") == blocked("web/CLAUDE.md:1 dead-link")


def test_outside_a_commit_the_hook_checks_the_given_range_or_everything(repo):
    repo.commit({"AGENTS.md": DEAD})
    repo.git("switch", "-q", "-c", "topic")
    repo.commit({"CLAUDE.md": "[up](#nowhere)\n"})
    repo.git("switch", "-q", "main")
    assert verdict(repo.run("hook", PRE_COMMIT_FROM_REF="main", PRE_COMMIT_TO_REF="topic")) == blocked(
        "CLAUDE.md:1 dead-anchor"
    )
    assert verdict(repo.run("hook", PRE_COMMIT="1")) == blocked("AGENTS.md:1 dead-link")


# Other consumers


def test_github_annotations_are_escaped(repo):
    repo.write({"50%, off/CLAUDE.md": "- [a](two%0Alines.md)\n- [b](<odd ##[group] name.md>)\n"})
    done = repo.run("check", "--format", "github", "--select", "dead-link")
    commands = [re.fullmatch(r"::error (.+?)::.+", line) for line in done.stdout.splitlines()]
    assert (done.returncode, [bool(command) for command in commands]) == (1, [True, True]), done.stdout
    properties = dict(pair.split("=", 1) for pair in commands[0][1].split(","))
    assert [properties[key] for key in ("file", "line", "col")] == ["50%25%2C off/CLAUDE.md", "1", "3"]
    assert "##[" not in done.stdout


def told(repo, **event):
    """What Claude gets to read, by any channel that a Claude Code hook has."""
    done = repo.run(
        "agent-hook", stdin=json.dumps({"session_id": "a1", "transcript_path": "", "cwd": str(repo.root), **event})
    )
    assert done.returncode in (0, 2), done.stderr
    if done.returncode == 2:
        return done.stderr
    reply = json.loads(done.stdout or "{}")
    return reply.get("reason", "") + reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_the_agent_hears_of_a_fault_it_just_wrote(repo):
    repo.commit({"CLAUDE.md": "Be brief.\n"})
    repo.write({"CLAUDE.md": DEAD})
    edit = {
        "tool_name": "Write",
        "tool_input": {"file_path": str(repo.root / "CLAUDE.md")},
        "tool_response": {},
        "tool_use_id": "t1",
    }
    assert "gone.md" in told(repo, hook_event_name="PostToolUse", **edit)
    repo.write({"CLAUDE.md": "Be kind.\n"})
    assert told(repo, hook_event_name="PostToolUse", **edit) == ""


def test_the_agent_hears_of_a_deletion_at_stop_but_only_once(repo):
    repo.commit({"CLAUDE.md": "[guide](guide.md)\n", "guide.md": "Slowly.\n"})
    (repo.root / "guide.md").unlink()
    assert "guide.md" in told(repo, hook_event_name="Stop", stop_hook_active=False)
    assert told(repo, hook_event_name="Stop", stop_hook_active=True) == ""


def test_the_agent_hears_of_an_ignored_store_only_when_it_writes_there(repo):
    local = ".claude/agent-memory-local/qa/MEMORY.md"
    repo.commit({".gitignore": "agent-memory-local/\n", local: DEAD})
    assert told(repo, hook_event_name="Stop") == ""
    assert "gone.md" in told(repo, hook_event_name="PostToolUse", tool_input={"file_path": str(repo.root / local)})


def test_outside_git_the_agent_hears_only_of_the_file_it_wrote(folder):
    folder.write({"CLAUDE.md": DEAD, "AGENTS.md": "[other](other.md)\n"})
    text = told(folder, hook_event_name="PostToolUse", tool_input={"file_path": str(folder.root / "CLAUDE.md")})
    assert ("gone.md" in text, "other.md" in text) == (True, False)
    assert told(folder, hook_event_name="Stop") == ""


def test_the_agent_hook_never_exits_2_for_its_own_failure(repo):
    repo.write({"memlint.toml": "nonsense = 1\n"})
    event = json.dumps({"hook_event_name": "Stop", "cwd": str(repo.root)})
    runs = [repo.run("agent-hook", stdin="{"), repo.run("agent-hook", "--nope"), repo.run("agent-hook", stdin=event)]
    assert [(done.returncode, len(done.stderr.splitlines())) for done in runs] == [(1, 1)] * 3
