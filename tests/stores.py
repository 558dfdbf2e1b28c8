"""Small Claude stores, and ways to look at their findings."""

import random
import re
import string

from scratch import QA, brief

AGENTS = ".claude/agent-memory"
STATE_RULES = ("dated-phrase", "path-inventory", "issue-id-list", "work-item-table", "mixed-content")


def per_file(findings, *rules):
    """Like `brief`, for findings whose line is the implementation's choice."""
    return [re.sub(r":\d+ ", " ", line) for line in brief(findings, *rules)]


def messages(findings, rule):
    return " ".join(f["message"] for f in findings if f["rule"] == rule)


def store(topics, root=QA):
    """The topics, and an index that links to each."""
    index = "".join(f"- [Topic]({name})\n" for name in topics)
    return {f"{root}/{name}": text for name, text in {"MEMORY.md": index, **topics}.items()}


def sized(size):
    """Exactly `size` ASCII bytes in lines of 200, newline included, and no newline at the end."""
    return ("clay " * 39 + "slip\n") * ((size - 1) // 200) + "z" * ((size - 1) % 200 + 1)


def noise(length, seed):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))
