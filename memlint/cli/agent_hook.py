"""`memlint agent-hook`: tells Claude Code what its own edits broke."""

import json
import os
import sys
from argparse import Namespace
from typing import Any

from memlint.engine.relevance import may_matter
from memlint.errors import MemlintError
from memlint.tree.git import Git

MAX_FINDINGS = 20
"""Claude Code swaps more than 10,000 characters for a preview."""


def run(arguments: Namespace) -> int:
    event = _read_event()
    name, tool_input = event.get("hook_event_name"), event.get("tool_input")
    folder = str(event.get("cwd") or os.getcwd())
    written = tool_input.get("file_path") if isinstance(tool_input, dict) else None
    written = os.path.join(folder, written) if isinstance(written, str) else None
    if event.get("stop_hook_active") or (written and not may_matter(written.replace(os.sep, "/"))):
        return 0
    if text := _describe_new_faults(arguments, folder, written):
        if name in ("Stop", "SubagentStop"):
            print(json.dumps({"decision": "block", "reason": text}))
        else:
            print(json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}))
    return 0


def _read_event() -> dict[str, Any]:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise MemlintError("agent-hook expects the JSON object of a Claude Code hook on standard input")
    return event


def _describe_new_faults(arguments: Namespace, folder: str, written: str | None) -> str:
    from memlint.cli.console import open_session
    from memlint.model.rule import NOTICE
    from memlint.output.text import headline
    from memlint.parse.quoting import shorten

    if written and os.path.isfile(written):
        folder = os.path.dirname(written)
    git = Git.discover(os.path.realpath(folder))
    if git is None and written is None:
        return ""
    with open_session(arguments, folder=folder, since_parents=git is not None) as session:
        found = session.findings() if git else []
        checker = session.checkers[0]
        if written:
            path = os.path.relpath(os.path.realpath(written), os.path.realpath(checker.root.folder)).replace(
                os.sep, "/"
            )
            if git is None or not checker.is_comparable(path):
                found += [finding for finding in checker.all_findings if finding.fault.path == path]
        found = [
            finding
            for finding in found
            if finding.blocks and (finding.severity is not NOTICE or finding.fault.asks_agent)
        ]
        lines = [f"{shorten(headline(f, session.top).rstrip(), 350)} {f.help[:120]}" for f in found[:MAX_FINDINGS]]
    if len(found) > MAX_FINDINGS:
        lines.append(f"There are {len(found) - MAX_FINDINGS} more; `memlint check` lists them.")
    return "\n".join(["memlint found new faults in the agent memory files:", *lines]) if found else ""
