"""An agent answers for what its conversation changed, and for nothing else."""

import json
import shlex
from pathlib import Path

import pytest

from memlint.engine import session
from memlint.systems.homes import key_of

from scratch import CHECKOUT, CODE, DEAD, QA, Repo, topic

KIND = "Be kind.\n"
GUIDED = {"CLAUDE.md": "[guide](guide.txt)\n", "guide.txt": "Slowly.\n"}

REACT = '{"dependencies": {"react": "^%d.0.0"}}'
FIRE = "def fire_kiln():\n    pass\n"


class Agent:
    """One conversation. Each method sends an event, and returns what the model hears."""

    def __init__(self, repo, session="one", *options, starts=True):
        self.repo, self.session, self.options, self.folder = repo, session, options, repo.root
        self.heard_at_start = self.send("SessionStart", source="startup") if starts else None

    def reply(self, name, **fields):
        event = {"hook_event_name": name, "session_id": self.session, "cwd": str(self.folder), **fields}
        done = self.repo.run("agent-hook", *self.options, stdin=json.dumps(event))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "{}")

    def send(self, name, **fields):
        reply = self.reply(name, **fields)
        return reply.get("reason") or reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def write(self, file, text, **fields):
        self.repo.write({file: text})
        return self.send("PostToolUse", tool_input={"file_path": str(self.repo.root / file)}, **fields)

    def after_shell(self, **fields):
        return self.send("PostToolUse", tool_name="Bash", tool_input={"command": "make"}, **fields)

    def prompt(self):
        return self.send("UserPromptSubmit")

    def stop(self, **fields):
        return self.send("Stop", **fields)


def auto_memory(repo, name="MEMORY.md"):
    return Path(repo.env["HOME"], ".claude/projects", key_of(str(repo.root.resolve())), "memory", name)


def with_a_colleagues_branch(repo):
    repo.commit({"CLAUDE.md": "One.\n\nTwo.\n\nThree.\n\nFour.\n"})
    repo.git("switch", "-qc", "colleague")
    repo.commit({"CLAUDE.md": f"[theirs](theirs.md)\n\n{repo.read('CLAUDE.md')}"})
    repo.git("switch", "-q", "main")


@pytest.mark.parametrize(
    "steps",
    [
        "commit -qam work",
        "commit -qa --amend -m work",
        "switch -qc new; commit -qam work",
        "switch -qc new main; commit -qam work; commit -q --allow-empty -m more",
        "commit -qam work; reset -q --soft HEAD~",
        "commit -qam work; rebase -q --force-rebase main",
        "stash -q; switch -q main; stash pop -q",
    ],
)
def test_its_own_work_counts_wherever_git_puts_it(repo, steps):
    repo.commit({"CLAUDE.md": KIND})
    repo.git("switch", "-qc", "yesterday")
    repo.commit({"AGENTS.md": "[old](old.md)\n"})
    agent = Agent(repo)
    repo.write({"CLAUDE.md": DEAD})
    for step in steps.split("; "):
        repo.git(*step.split())
    heard = agent.stop()
    assert ("gone.md" in heard, "old.md" in heard) == (True, False)


@pytest.mark.parametrize("makes_the_repository", [False, True])
def test_its_first_commit_counts(tmp_path, makes_the_repository):
    repo = Repo(tmp_path / "repo", tmp_path / "home", git=not makes_the_repository)
    repo.write({"AGENTS.md": "[old](old.md)\n"})
    agent = Agent(repo)
    repo.git("init", "-q")
    repo.commit({"CLAUDE.md": DEAD})
    heard = agent.stop()
    assert ("gone.md" in heard, "old.md" in heard) == (True, False)


def test_an_amend_that_takes_a_file_out_again_counts(repo):
    repo.commit({"a.txt": ""})
    repo.commit(GUIDED)
    agent = Agent(repo)
    repo.git("rm", "-q", "guide.txt")
    repo.git("commit", "-q", "--amend", "-m", "less")
    assert "guide.txt" in agent.stop()


@pytest.mark.parametrize("step", ["switch -q colleague", "merge -q colleague", "reset -q --hard colleague"])
def test_a_colleagues_commits_do_not_count(repo, step):
    with_a_colleagues_branch(repo)
    agent = Agent(repo)
    repo.git(*step.split())
    assert agent.stop() == ""
    assert agent.write("CLAUDE.md", f"{repo.read('CLAUDE.md')}\n{KIND}") == ""


@pytest.mark.parametrize(
    "step", ["merge -q --no-edit colleague", "merge -q --no-commit colleague", "rebase -q colleague"]
)
def test_in_a_note_that_both_changed_only_its_own_line_counts(repo, step):
    with_a_colleagues_branch(repo)
    agent = Agent(repo)
    repo.commit({"CLAUDE.md": f"{repo.read('CLAUDE.md')}\n{DEAD}"})
    repo.git(*step.split())
    heard = agent.stop()
    assert ("gone.md" in heard, "theirs.md" in heard) == (True, False)


def test_a_colleagues_deletion_does_not_count_in_auto_memory(repo):
    repo.commit({"src/oven.py": CODE})
    repo.git("switch", "-qc", "colleague")
    repo.commit({"src/oven.py": None})
    repo.git("switch", "-q", "main")
    repo.write({auto_memory(repo): "- Firing is in `src/oven.py`.\n"})
    agent = Agent(repo)
    repo.git("switch", "-q", "colleague")
    repo.write({"clay.py": CODE})
    assert agent.stop() == ""
    assert "src/oven.py" in Agent(repo, "next").heard_at_start


def test_what_the_user_does_between_turns_does_not_count(repo):
    repo.commit({**GUIDED, "AGENTS.md": KIND})
    agent = Agent(repo)
    repo.commit({"guide.txt": None})
    repo.write({"AGENTS.md": DEAD})
    assert agent.prompt() == ""
    assert agent.write("AGENTS.md", DEAD + KIND) == agent.stop() == ""


def test_the_work_of_an_interrupted_turn_is_told_with_the_next_prompt(repo):
    repo.commit(GUIDED)
    agent = Agent(repo)
    repo.write({"guide.txt": None})
    assert agent.after_shell() == ""
    assert "guide.txt" in agent.prompt()


def test_what_it_breaks_after_being_held_back_waits_for_the_next_event(repo):
    repo.commit(GUIDED)
    agent = Agent(repo)
    repo.write({"guide.txt": None})
    assert agent.stop(stop_hook_active=True) == ""
    assert "guide.txt" in agent.prompt()


@pytest.mark.parametrize("by", ["tool", "shell"])
def test_a_parallel_conversations_change_to_the_code_is_its_own(repo, by):
    repo.commit({"CLAUDE.md": "Call `open_vent`.\n", "kiln.py": "def open_vent():\n    pass\n"})
    one, two = Agent(repo), Agent(repo, "two")
    repo.write({"kiln.py": "", "clay.py": CODE} if by == "shell" else {"clay.py": CODE})
    assert (one.after_shell() if by == "shell" else one.write("kiln.py", "")) == ""
    assert two.write("AGENTS.md", KIND) == two.stop() == ""
    assert "open_vent" in one.stop()


def test_two_conversations_that_write_one_note_each_hear_of_their_own_line(repo):
    repo.commit({"CLAUDE.md": KIND})
    index = auto_memory(repo)
    one, two = Agent(repo), Agent(repo, "two")
    assert "gone.md" in one.write(index, DEAD)
    heard = two.write(index, DEAD + "[b](other.md)\n")
    assert ("gone.md" in heard, "other.md" in heard) == (False, True)
    assert one.stop() == two.stop() == ""


def test_what_an_earlier_conversation_did_and_heard_excuses_no_later_one(repo):
    repo.commit(GUIDED)
    for name in ("one", "two"):
        agent = Agent(repo, name)
        repo.write({"guide.txt": None})
        assert "guide.txt" in agent.stop()
        repo.git("checkout", "--", ".")


def test_a_subagent_hears_of_its_fault_and_the_parent_too_if_it_is_left(repo):
    repo.commit({"CLAUDE.md": KIND, "AGENTS.md": KIND})
    agent = Agent(repo)
    assert "gone.md" in agent.write("CLAUDE.md", DEAD, agent_id="a")
    assert agent.write("CLAUDE.md", DEAD + KIND, agent_id="a") == ""
    heard = agent.write("AGENTS.md", "[b](other.md)\n", agent_id="b")
    assert ("gone.md" in heard, "other.md" in heard) == (False, True)
    agent.write("AGENTS.md", KIND, agent_id="b")
    heard = agent.stop()
    assert ("gone.md" in heard, "other.md" in heard) == (True, False)
    assert agent.stop() == ""


def test_a_subagents_commit_counts_after_its_worktree_is_merged_and_removed(repo):
    repo.commit(GUIDED)
    agent = Agent(repo)
    repo.git("worktree", "add", "-q", "../tree")
    agent.folder = repo.root.parent / "tree"
    for step in ("status", "rm -q guide.txt", "commit -qm less"):
        repo.git("-C", "../tree", *step.split())
        assert agent.after_shell(agent_id="a") == ""
    repo.git("merge", "-q", "tree")
    repo.git("worktree", "remove", "../tree")
    agent.folder = repo.root
    assert "guide.txt" in agent.stop()


def test_a_subagent_that_is_held_back_does_not_answer_for_its_parent(repo):
    repo.commit(GUIDED)
    agent = Agent(repo)
    repo.write({"guide.txt": None})
    assert "guide.txt" in agent.send("SubagentStop")
    assert "guide.txt" in agent.stop()


@pytest.mark.parametrize("where", ["committed", "untracked", "auto memory"])
def test_the_old_faults_of_a_renamed_note_stay_old(repo, where):
    folder = auto_memory(repo).parent if where == "auto memory" else repo.root / QA
    repo.commit({"CLAUDE.md": KIND})
    repo.write({folder / "MEMORY.md": "- [Clay](clay.md)\n", folder / "clay.md": f"---\nname: [\n---\n{DEAD}"})
    if where == "committed":
        repo.commit()
    agent = Agent(repo)
    assert "gone.md" in agent.heard_at_start
    (folder / "clay.md").rename(folder / "mud.md")
    assert agent.write(folder / "MEMORY.md", "- [Clay](mud.md)\n") == agent.stop() == ""


def test_a_note_that_is_removed_and_then_written_elsewhere_keeps_its_old_faults(repo):
    repo.commit({"CLAUDE.md": KIND, ".claude/rules/clay.md": DEAD})
    agent = Agent(repo)
    repo.write({".claude/rules/clay.md": None})
    assert agent.after_shell() == agent.write(".claude/rules/mud.md", DEAD) == agent.stop() == ""


def test_the_users_fault_stays_old_when_it_comes_back_from_the_stash(repo):
    repo.commit({"CLAUDE.md": KIND})
    repo.write({"CLAUDE.md": DEAD})
    agent = Agent(repo)
    for step in ("push", "pop"):
        repo.git("stash", step)
        assert agent.after_shell() == ""
    assert agent.stop() == ""


def test_a_fault_that_it_mended_is_told_again_if_it_comes_back_in_a_later_turn(repo):
    repo.commit({"CLAUDE.md": KIND})
    agent = Agent(repo)
    for _ in range(2):
        assert "gone.md" in agent.write("CLAUDE.md", DEAD)
        assert agent.write("CLAUDE.md", KIND) == agent.stop() == ""


def test_a_second_copy_of_an_old_fault_is_new(repo):
    repo.commit({"CLAUDE.md": DEAD})
    heard = Agent(repo).write("CLAUDE.md", f"See {DEAD}\n{DEAD}")
    assert ("CLAUDE.md:1:" in heard, "CLAUDE.md:3:" in heard) == (True, False)


def test_a_mended_file_does_not_excuse_the_same_fault_of_another(repo):
    repo.commit({"CLAUDE.md": b"\xff\n", "AGENTS.md": KIND})
    agent = Agent(repo)
    repo.write({"CLAUDE.md": KIND, "AGENTS.md": b"\xff\n"})
    assert "AGENTS.md" in agent.stop()


def test_mending_a_file_is_not_blamed_for_what_it_hid(repo):
    repo.commit({"CLAUDE.md": b"\xff\n\n" + DEAD.encode()})
    assert Agent(repo).write("CLAUDE.md", DEAD) == ""


def test_mending_the_config_is_not_blamed_for_what_it_hid(repo):
    repo.commit({"CLAUDE.md": DEAD, "memlint.toml": "nonsense = 1\n"})
    agent = Agent(repo, starts=False)
    repo.write({"memlint.toml": ""})
    assert agent.stop() == ""


def test_a_broken_config_fails_once_for_each_change(repo):
    agent = Agent(repo)
    repo.write({"memlint.toml": "nonsense = 1\n"})
    stop = json.dumps({"hook_event_name": "Stop", "session_id": agent.session})
    assert [repo.run("agent-hook", stdin=stop).returncode for _ in range(2)] == [1, 0]


def test_breaking_what_it_made_in_an_earlier_turn_counts(repo):
    repo.commit({"CLAUDE.md": KIND, "guide.md": "# Guide\n"})
    agent = Agent(repo)
    repo.write({"CLAUDE.md": "[cones](guide.md#cones)\n", "guide.md": "# Cones\n"})
    assert agent.stop() == ""
    assert "#cones" in agent.write("guide.md", "# Heat\n")


def test_removing_a_file_that_git_never_had_counts_beside_the_work_of_others(repo):
    repo.write(GUIDED)
    one, two = Agent(repo), Agent(repo, "two")
    two.write("clay.py", CODE)
    repo.write({"guide.txt": None})
    assert "guide.txt" in one.stop()


def test_what_time_alone_makes_wrong_does_not_count(repo):
    repo.commit({"CLAUDE.md": "- Use the side door (until 2026-06-15)\n"}, "2026-06-01")
    agent = Agent(repo, "one", "--today", "2026-06-14")
    agent.options = ("--today", "2026-06-17")
    assert agent.write("AGENTS.md", KIND) == agent.heard_at_start == ""
    assert "CLAUDE.md" in Agent(repo, "two", *agent.options).heard_at_start


def test_a_claim_that_never_held_is_told_only_to_the_one_who_wrote_it(repo):
    repo.commit({"CLAUDE.md": KIND, "src/kiln.py": CODE})
    assert "src/glaze.py" in Agent(repo).write("CLAUDE.md", "Glazes are in `src/glaze.py`.\n")
    later = Agent(repo, "two")
    assert later.heard_at_start == later.write("CLAUDE.md", "Glazes are in `src/glaze.py`.\n\nBe kind.\n") == ""


@pytest.mark.parametrize("by_the_agent", [True, False])
@pytest.mark.parametrize(
    ("rule", "note", "file", "before", "after"),
    [
        ("stale-version", "We use React 18.", "package.json", REACT % 18, REACT % 19),
        ("stale-dependency", "We draw with `react`.", "package.json", REACT % 18, '{"dependencies": {"vue": "3"}}'),
        ("stale-value", "`MAX_HEAT` is 1200.", "kiln.py", "MAX_HEAT = 1200\n", "MAX_HEAT = 1300\n"),
        ("stale-line", "See `fire_kiln` at `kiln.py:1`.", "kiln.py", FIRE, "heat = 1\n" * 80 + FIRE),
        ("stale-inventory", "There are 4 modules in `src/`.", "src/e.py", None, CODE),
    ],
)
def test_each_kind_of_claim_is_told_to_the_one_who_broke_it(repo, by_the_agent, rule, note, file, before, after):
    modules = {f"src/{name}.py": name for name in "abcd"}
    repo.commit({"CLAUDE.md": f"{note}\n", **modules, **({file: before} if before else {})})
    agent = Agent(repo)
    repo.write({file: after})
    heard = agent.stop() if by_the_agent else agent.prompt() + agent.write("clay.py", CODE) + agent.stop()
    assert (f"[{rule}]" in heard) == by_the_agent
    assert f"[{rule}]" in Agent(repo, "next").heard_at_start


def test_a_claim_without_a_witness_is_not_told_for_a_note_that_it_left_alone(repo):
    repo.commit({"src/kiln.py": CODE})
    repo.write({"CLAUDE.md": "Glazes are in `src/glaze.py`.\n", "src/glaze.py": CODE})
    agent = Agent(repo)
    repo.write({"src/glaze.py": None})
    assert (agent.stop(), len(repo.findings())) == ("", 1)


@pytest.fixture
def other(repo):
    """A second repository, with a fault that is not committed."""
    repo.commit({"CLAUDE.md": KIND})
    other = Repo(repo.root.parent / "other", Path(repo.env["HOME"]))
    other.commit({"CLAUDE.md": KIND, "AGENTS.md": KIND})
    other.write({"CLAUDE.md": "[theirs](theirs.md)\n"})
    return other


def test_in_a_folder_that_it_entered_only_what_it_changes_there_counts(repo, other):
    agent = Agent(repo)
    agent.folder = other.root
    assert agent.stop() == ""
    other.write({"AGENTS.md": DEAD})
    heard = agent.stop()
    assert ("gone.md" in heard, "theirs.md" in heard) == (True, False)


def test_it_answers_for_a_folder_that_it_has_left(repo, other):
    agent = Agent(repo)
    repo.write({"CLAUDE.md": DEAD})
    agent.folder = other.root
    assert "gone.md" in agent.stop()


def test_its_auto_memory_keeps_its_old_faults_while_it_is_in_another_project(repo, other):
    repo.write({auto_memory(repo): DEAD})
    agent = Agent(repo)
    agent.folder = other.root
    assert agent.write(auto_memory(repo), DEAD + KIND) == ""


def test_what_others_do_in_a_repository_below_its_folder_does_not_count(folder):
    inner = Repo(folder.root / "shop", Path(folder.env["HOME"]))
    inner.commit({"CLAUDE.md": KIND})
    agent = Agent(folder)
    inner.write({"CLAUDE.md": DEAD})
    assert agent.write("AGENTS.md", KIND) == ""


def test_a_note_that_it_writes_elsewhere_is_checked_there(repo, other):
    agent = Agent(repo)
    for note in (other.root / "AGENTS.md", repo.root.parent / "plain/CLAUDE.md"):
        heard = agent.write(note, DEAD)
        assert ("gone.md" in heard, "theirs.md" in heard) == (True, False)


def test_a_worktree_knows_the_old_faults_of_the_auto_memory(repo):
    repo.commit({"CLAUDE.md": KIND, auto_memory(repo): DEAD})
    agent = Agent(repo)
    repo.git("worktree", "add", "-q", "../tree")
    agent.folder = repo.root.parent / "tree"
    heard = agent.write(auto_memory(repo), DEAD + "[b](other.md)\n")
    assert (heard.count("gone.md"), heard.count("other.md")) == (0, 1)
    repo.git("worktree", "remove", "../tree")
    agent.folder = repo.root
    assert agent.stop() == ""


def test_an_agent_in_the_home_folder_hears_only_of_its_auto_memory(folder):
    folder.root = Path(folder.env["HOME"])
    agent = Agent(folder)
    folder.write({"shop/CLAUDE.md": "[b](other.md)\n", auto_memory(folder): DEAD})
    heard = agent.stop()
    assert ("gone.md" in heard, "other.md" in heard) == (True, False)


def test_without_a_cache_it_hears_of_what_it_writes_and_is_never_held_back(repo):
    repo.commit({"CLAUDE.md": KIND, "../home/.cache": ""})
    agent = Agent(repo)
    assert "gone.md" in agent.write("CLAUDE.md", DEAD)
    assert agent.after_shell() == agent.stop() == ""


def test_no_cache_is_heeded(repo):
    repo.commit({"CLAUDE.md": KIND})
    agent = Agent(repo, "one", "--no-cache")
    assert "gone.md" in agent.write("CLAUDE.md", DEAD)
    assert (agent.stop(), Path(repo.env["HOME"], ".cache").exists()) == ("", False)


def test_no_note_is_read_until_a_change_can_matter(repo, monkeypatch):
    repo.commit(GUIDED)
    agent = Agent(repo)
    monkeypatch.delattr(session.Session, "__init__")
    assert agent.prompt() == agent.after_shell() == agent.stop() == ""
    repo.write({"kiln.py": CODE})
    assert agent.after_shell() == agent.write("clay.py", CODE) == ""


def test_the_cache_holds_no_text_of_a_note(repo):
    repo.commit({f"{QA}/MEMORY.md": "- [Clay](clay.md)\n", f"{QA}/clay.md": topic("clay")})
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    heard = Agent(repo).write(f"{QA}/clay.md", topic("clay", body=f"The token is {token}\n"))
    assert "clay.md" in heard
    assert token not in heard + Path(repo.env["HOME"], ".cache/memlint/cache.sqlite").read_text("latin-1")


def test_claude_code_is_not_blocked_where_it_goes_on_for_context(repo):
    repo.write({"CLAUDE.md": DEAD})
    reply = Agent(repo, starts=False).reply("Stop", prompt_id="p")
    assert (list(reply), reply["hookSpecificOutput"]["hookEventName"]) == (["hookSpecificOutput"], "Stop")


PATCH = "*** Begin Patch\n*** Update File: old.txt\n*** Move to: AGENTS.md\n@@\n+x\n*** End Patch\n"


@pytest.mark.parametrize(
    ("file", "tool"),
    [
        ("claude/settings.json", {"tool_name": "Write", "tool_input": {"file_path": "AGENTS.md"}}),
        ("codex/hooks.json", {"tool_name": "apply_patch", "tool_input": {"command": PATCH}}),
        ("gemini/settings.json", {"tool_name": "write_file", "tool_input": {"file_path": "AGENTS.md"}}),
    ],
)
def test_each_shipped_paste_is_answered_in_its_clients_form(repo, file, tool):
    hooks = json.loads((CHECKOUT / "integrations" / file).read_bytes())["hooks"]
    (command,) = {hook["command"] for (group,) in hooks.values() for hook in group["hooks"]}
    start, prompt, after_tool, stop = hooks
    repo.commit({**GUIDED, "GEMINI.md": "[old](old.md)\n", auto_memory(repo): "[a](private.md)\n"})
    agent = Agent(repo, "one", *shlex.split(command)[2:], starts=False)
    heard = agent.send(start)
    assert ("old.md" in heard, "private.md" in heard) == (True, file.startswith("claude"))
    repo.write({"CLAUDE.local.md": "[users](users.md)\n"})
    assert agent.send(prompt) == ""
    repo.write({"AGENTS.md": DEAD})
    context = agent.reply(after_tool, **tool)["hookSpecificOutput"]
    assert (context["hookEventName"], context["additionalContext"].count("[dead-link]")) == (after_tool, 1)
    repo.write({"guide.txt": None})
    reply = agent.reply(stop)
    assert (reply["decision"], "guide.txt" in reply["reason"], len(reply)) == ("block", True, 2)


def test_a_patch_signs_for_each_of_its_files(repo):
    repo.commit({"CLAUDE.md": "[old](old.txt)\n", "old.txt": "Old.\n"})
    one, two = Agent(repo), Agent(repo, "two")
    repo.write({"old.txt": None})
    one.send("PostToolUse", tool_name="apply_patch", tool_input={"command": "*** Delete File: old.txt\r\n"})
    assert (two.stop(), "old.txt" in one.stop()) == ("", True)
