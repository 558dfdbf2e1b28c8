"""OpenClaw's cron jobs, and the files that their prompts name."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memlint.parse.data.nodes import Node, as_mapping, string_or_empty
from memlint.parse.document import Span
from memlint.parse.plain_paths import find_paths
from memlint.patterns import regex

JOBS, STATE = "jobs.json", "jobs-state.json"
LOOKBACK = 200
_VERB = regex(
    r"(?i)\b(?:(?P<writes>creat\w*+|writ\w*+|overwrite|sav\w*+|append\w*+|"
    r"output|store|record|generate|log (?:\w++ ){0,6}?(?:to|in))"
    r"|read|open|load|run|execute|follow|check|review|summari[sz]e|use|using|see|from|per|of)\b|(?P<redirect>>)"
)
_OPTIONAL = regex(
    r"(?i)\bif (?:\S++ ){0,3}?(?:exists?|present|available|missing|absent|needed)\b|\bcreate (?:it|the file)\b"
)
_SENTENCE_END = regex(r"[.!?]\s|(?<!:)\n")


class Job(NamedTuple):
    path: str
    span: Span | None
    """Its opening brace. A job in a database has no position."""
    id: str
    name: str
    agent: str
    is_enabled: bool
    prompt: str
    state: dict[str, Any]

    @property
    def has_failed(self) -> bool:
        status = self.state.get("lastRunStatus", self.state.get("lastStatus"))
        return self.is_enabled and string_or_empty(status).lower() == "error"


def job_nodes(root: Node | None) -> list[Node]:
    listed = root and (root.get("jobs") or root)
    return listed.children if listed and isinstance(listed.value, list) else []


def read_jobs(path: str, root: Node | None, sidecar: Node | None, *, has_positions: bool) -> Iterator[Job]:
    states = as_mapping(as_mapping(sidecar and sidecar.value).get("jobs"))
    for node in job_nodes(root):
        if not isinstance(job := node.value, dict):
            continue
        id = str(job.get("id") or job.get("jobId") or job.get("name") or "")
        payload = as_mapping(job.get("payload"))
        argv = payload.get("argv") if isinstance(payload.get("argv"), list) and "cwd" not in payload else None
        prompt = payload.get("message") or payload.get("text") or job.get("message") or " ".join(map(str, argv or ()))
        state = as_mapping(job.get("state")) | as_mapping(as_mapping(states.get(id)).get("state"))
        yield Job(
            path,
            Span(node.start, node.start + 1) if has_positions else None,
            id,
            string_or_empty(job.get("name")) or id,
            string_or_empty(job.get("agentId")),
            job.get("enabled") is not False and string_or_empty(job.get("status")).lower() != "disabled",
            string_or_empty(prompt),
            {"lastStatus": job.get("status")} | state,
        )


def paths_to_read(prompt: str) -> list[str]:
    """The paths that a prompt relies on: not those that it is told to write, or may do without."""
    needed, excused = [], set()
    for mention in find_paths(prompt, []):
        before = _SENTENCE_END.split(prompt[max(mention.start - LOOKBACK, 0) : mention.start])[-1]
        after = _SENTENCE_END.split(prompt[mention.end : mention.end + LOOKBACK])[0]
        last_verb = next(reversed(list(_VERB.finditer(before))), None)
        # "Write a summary of the week to x.md" ends on a word of reading, but "to" belongs to the writing.
        is_written_to = re.search(r"(?i)\b(?:to|into|as|in|at):?[\s`'\"]*$", before) and any(
            verb.lastgroup for verb in _VERB.finditer(before)
        )
        if (last_verb and last_verb.lastgroup) or is_written_to or _OPTIONAL.search(f"{before}_{after}"):
            excused.add(mention.path)
        needed.append(mention.path)
    return [path for path in dict.fromkeys(needed) if path not in excused]
