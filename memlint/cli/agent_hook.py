"""`memlint agent-hook`: tells Claude Code which notes are wrong, and what its own edits broke."""

import json
import os
import sys
from argparse import Namespace
from pathlib import PurePath

from memlint.errors import MemlintError
from memlint.systems import home_system, may_be_memory
from memlint.tree.git import Git

STOPS = ("Stop", "SubagentStop")


def run(arguments: Namespace) -> int:
    event = _read_event()
    name, tool_input = event.get("hook_event_name"), event.get("tool_input")
    folder = str(event.get("cwd") or os.getcwd())
    written = tool_input.get("file_path") if isinstance(tool_input, dict) else None
    written = os.path.join(folder, written) if isinstance(written, str) else None
    if event.get("stop_hook_active") or (written and not may_be_memory(written.replace(os.sep, "/"))):
        return 0
    if text := _answer(arguments, name, event.get("session_id"), folder, written):
        if name in STOPS:
            print(json.dumps({"decision": "block", "reason": text}))
        else:
            print(json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}))
    return 0


def _read_event() -> dict[str, object]:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise MemlintError("agent-hook expects the JSON object of a Claude Code hook on standard input")
    return event


def _answer(arguments: Namespace, name: object, session_id: object, folder: str, written: str | None) -> str:
    from memlint.engine.conversation import Conversation, state_of

    git = Git.discover(os.path.realpath(folder))
    memory = home_system().memory_of(git.main_checkout if git else os.path.realpath(folder))
    conversation = Conversation(session_id)
    if written is None:
        state = state_of(git, memory)
        if name != "SessionStart" and state and state == conversation.last_state:
            return ""
        conversation.last_state = state
    elif os.path.isfile(written) and not (
        memory and PurePath(os.path.realpath(written)).is_relative_to(os.path.realpath(memory))
    ):
        folder = os.path.dirname(written)
        git = Git.discover(os.path.realpath(folder))
    from memlint.cli.agent_reports import AgentReports

    reports = AgentReports(arguments, conversation, folder, git, memory)
    text = reports.at_start() if name == "SessionStart" else reports.after_work(written)
    conversation.save()
    return text
