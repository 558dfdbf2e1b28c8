"""Globs in which `*.md` matches only at the top and braces expand."""

import re
from fnmatch import fnmatchcase
from glob import has_magic

from memlint.patterns import regex

MAX_EXPANSIONS = 1000
_INNERMOST_BRACES = regex(r"\{([^{}]*+)\}")


def split_patterns(text: str) -> list[str]:
    """Split a string that holds several patterns with commas between them."""
    patterns, depth, start = [], 0, 0
    for found in re.finditer(r"[{},]", text):
        depth += {"{": 1, "}": -1, ",": 0}[found[0]]
        if found[0] == "," and depth == 0:
            patterns.append(text[start : found.start()])
            start = found.end()
    return [pattern.strip() for pattern in (*patterns, text[start:]) if pattern.strip()]


def expand_braces(pattern: str) -> list[str]:
    """A pattern that would expand beyond the loader's budget stays literal."""
    done: list[str] = []
    waiting = [pattern]
    for _ in range(2 * MAX_EXPANSIONS):
        if not waiting:
            return done
        current = waiting.pop()
        if found := _INNERMOST_BRACES.search(current):
            waiting += [current[: found.start()] + choice + current[found.end() :] for choice in found[1].split(",")]
        else:
            done.append(current)
    return [pattern]


def literal_prefix(pattern: str) -> str:
    """The leading segments that hold no wildcard."""
    segments = pattern.split("/")
    return "/".join(segments[: next((n for n, part in enumerate(segments) if has_magic(part)), len(segments))])


def matches(pattern: str, path: str) -> bool:
    """Whether the pattern matches the path or a folder above it."""
    names = path.split("/")
    reached = {0}
    for segment in pattern.split("/"):
        if segment == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            # `[id]` is as likely a folder of a web router as a character class.
            here = (n for n in reached if n < len(names))
            reached = {n + 1 for n in here if fnmatchcase(names[n], segment) or names[n] == segment.replace("\\", "")}
        if not reached:
            return False
    return True
