"""The events that Claude Code, Codex and Gemini CLI send to a hook, and the form in which each takes an answer."""

import json
import os
import re
from enum import Enum, auto

from memlint.errors import MemlintError


class Moment(Enum):
    START = auto()
    COMPACTION = auto()
    """The agent's context is rebuilt, perhaps in the middle of its work."""
    PROMPT = auto()
    TOOL = auto()
    """A tool has run."""
    STOP = auto()


_MOMENTS = {
    "SessionStart": Moment.START,
    "UserPromptSubmit": Moment.PROMPT,
    "BeforeAgent": Moment.PROMPT,
    "Stop": Moment.STOP,
    "SubagentStop": Moment.STOP,
    "AfterAgent": Moment.STOP,
}
_FILE_IN_A_PATCH = r"(?m)^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)\s*$"


class Event:
    def __init__(self, text: bytes) -> None:
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise MemlintError("agent-hook expects the JSON object of an agent's hook on standard input")
        self._fields = fields
        self.name = self._text("hook_event_name")
        is_compaction = self._text("source") == "compact"
        self.moment = Moment.COMPACTION if is_compaction else _MOMENTS.get(self.name, Moment.TOOL)
        self.session = self._text("session_id")
        self.subagent = self._text("agent_id") or ("unnamed" if self.name == "SubagentStop" else "")
        self.folder = os.path.realpath(self._text("cwd") or os.getcwd())
        self.written = [os.path.realpath(os.path.join(self.folder, file)) for file in self._files_of_the_tool()]
        """Empty after a shell command, which does not say what it changes."""
        self.was_held_back = bool(fields.get("stop_hook_active"))
        """Whether a hook has already answered the last stop."""

    def _text(self, field: str) -> str:
        value = self._fields.get(field)
        return value if isinstance(value, str) else ""

    def _files_of_the_tool(self) -> list[str]:
        match self._fields:
            case {"tool_input": {"file_path": str(file)}}:
                return [file]
            case {"tool_name": "apply_patch", "tool_input": {"command": str(patch)}}:
                return re.findall(_FILE_IN_A_PATCH, patch)
        return []

    def answer(self, text: str) -> str:
        """The JSON that gets a text to the model. At a stop, it also makes the agent go on.

        Claude Code shows a block to the user as a problem of the hook, and since 2.1.163 goes on for context too. Its
        events got a `prompt_id` later than that, and those of the other clients have none.
        """
        if self.moment is Moment.STOP and "prompt_id" not in self._fields:
            return json.dumps({"decision": "block", "reason": text})
        return json.dumps({"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}})
