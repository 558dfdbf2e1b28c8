"""Credentials in text, and keeping them out of everything that memlint prints or stores."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from memlint.parse.document import Document, records, view

REDACTED = "[redacted]"
RECOGNISABLE_PREFIX = 8
TELLING_PART = 12
LONGEST_MATCH = 4096

# Each pattern starts with a literal, which lets the search skip ahead.
_VENDOR_TOKENS = {
    "GitHub token": r"g(?:h[pousr]_[A-Za-z0-9]{36,}+|ithub_pat_\w{40,}+)",
    "GitLab token": r"glpat-[\w-]{20,}+",
    "AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "Google API key": r"AIza[\w-]{35,}+",
    "Google OAuth secret": r"GOCSPX-[\w-]{24,}+",
    "Slack token": r"x(?:ox[abeprs]|app)-(?![a-z-]{20})[A-Za-z0-9-]{20,}+",
    "Slack webhook": r"hooks\.slack\.com/services/T\w++/B\w++/\w{20,}+",
    "Discord webhook": r"discord(?:app)?\.com/api/webhooks/[0-9]++/[\w-]{50,}+",
    "model API key": r"sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{32,}+|[A-Za-z0-9]{32,}+)",
    "Stripe key": r"[sr]k_live_[A-Za-z0-9]{20,}+",
    "npm token": r"npm_[A-Za-z0-9]{36,}+",
    "PyPI token": r"pypi-AgE[\w-]{50,}+",
    "Hugging Face token": r"hf_[A-Za-z0-9]{34,}+",
    "SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43,}+",
    "Notion token": r"ntn_[A-Za-z0-9]{40,}+",
    "Linear key": r"lin_api_[A-Za-z0-9]{40,}+",
    "Tailscale key": r"tskey-[a-z]{3,10}-[\w-]{30,}+",
    "Telegram bot token": r":(?<=[0-9]{8}:)AA[\w-]{33}\b",
}
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:[\s>]|\\n|[A-Z][\w-]{1,20}: [^\n]{0,80}+)*+"
    r"([A-Za-z0-9+/]{32,}+(?:(?:[\s>]|\\n){0,16}+[A-Za-z0-9+/=]{8,}+)*+)"
)
_URL_PASSWORD = r"://([^\s/:@\"'`]{0,100}+):([^\s/@\"`]{1,200}+)@([\w.-]{1,200}+)"
_ESCAPE = r"(?:\\[nrtbf]|\\u[0-9a-fA-F]{4}|%[0-9A-F]{2})\Z"
_LABELS = ("password", "passwd", "passphrase", "secret", "token", "key")
_AFTER_A_LABEL = r"[*_`\"'\\ ]{0,4}+(?:[:=|]| is )"
_LABELLED = (
    r"(?:(?:password|passwd|passphrase|secret|token|(?:api|access|secret|private)[ _-]?key)"
    + _AFTER_A_LABEL
    + r"|bearer )(?:[*`\"' \t]|\\[nt\"]){0,8}+([\w+/=.!@#$%^&~-]{8,2000}+)"
)
_PLACEHOLDER = r"(?i)x{4}|\*{3}|\.{3}|…|example|sample|your|placeholder|redacted|dummy|fake|change.?me|[<{\[]|^[$%]"
_PLAIN_PASSWORD = r"(?i)pass|pwd|secret|token|key|test|dev|demo|local|admin|root|guest|^(?:pw|p|bar|postgres|mysql)$"
_HARMLESS_HOST = (
    r"(?i)^[^.]*$|^(?:127|0)\.|\.(?:local|localhost|test|invalid|example)$|(?:^|\.)example\.|docker\.internal$"
)


class Secret(NamedTuple):
    start: int
    end: int
    kind: str
    is_certain: bool


@records(Secret)
def secrets(document: Document) -> list[Secret]:
    return find_secrets(document.text)


def find_secrets(text: str) -> list[Secret]:
    found: list[Secret] = []
    for secret in sorted([*_certain(text), *_labelled(text)], key=lambda s: (s.start, not s.is_certain)):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
        elif secret.is_certain and not found[-1].is_certain:
            found[-1] = secret._replace(start=found[-1].start)
    return found


def _certain(text: str) -> Iterator[Secret]:
    for kind, pattern in _VENDOR_TOKENS.items():
        for found in re.finditer(pattern, text):
            starts_word = found[0][0] == ":" or not text[found.start() - 1 : found.start()].isalnum()
            starts_word = starts_word or bool(re.search(_ESCAPE, text[max(found.start() - 6, 0) : found.start()]))
            if starts_word and not _is_placeholder(found[0]) and _entropy(found[0][-20:]) > 3:
                yield Secret(*found.span(), kind, True)
    for found in re.finditer(_PRIVATE_KEY, text):
        if _entropy(found[1]) > 3:
            yield Secret(*found.span(1), "private key", True)
    for found in re.finditer(_URL_PASSWORD, text):
        user, password, host = found.groups()
        is_default = password == user or re.search(_PLAIN_PASSWORD, password) or re.search(_HARMLESS_HOST, host)
        if not _is_placeholder(password) and (_looks_random(password) or not is_default):
            yield Secret(*found.span(2), "password in a URL", True)


def _labelled(text: str) -> Iterator[Secret]:
    lowered = text.encode("ascii", "replace").lower().decode()  # Unlike `str.lower`, this keeps every offset.
    if "bearer " in lowered or any(re.search(label + _AFTER_A_LABEL, lowered) for label in _LABELS):  # Far quicker
        for found in re.finditer(_LABELLED, lowered):
            value = text[found.start(1) : found.end(1)].rstrip(".")
            if _looks_random(value) and not _is_placeholder(value):
                yield Secret(found.start(1), found.start(1) + len(value), "credential", False)


def _is_placeholder(value: str) -> bool:
    is_variable_name = re.fullmatch(r"[A-Z]++(?:_[A-Z0-9]++)++", value)
    return bool(is_variable_name or re.search(_PLACEHOLDER, value) or re.search(r"(?i)abcdefg|1234567890[a-z]", value))


def _entropy(value: str) -> float:
    return -sum(count / len(value) * math.log2(count / len(value)) for count in Counter(value).values())


def _looks_random(value: str) -> bool:
    """Names, paths and words keep to one class of character for long runs. Random text does not."""
    classes = ["0" if c.isdigit() else "A" if c.isupper() else "a" for c in value if c.isalnum()]
    changes = sum(before != after and before + after != "Aa" for before, after in pairwise(classes))
    return len(value) >= 12 and _entropy(value) > 3 and changes >= max(3, len(classes) / 5)


def redact(text: str, known_values: Sequence[str] = ()) -> str:
    """The text without its secrets, and without any of the sorted known values, even if only its start was quoted."""
    spans = [(secret.start, secret.end) for secret in find_secrets(text)]
    for start in range(len(text)) if known_values else ():
        if length := _known_length(text[start : start + LONGEST_MATCH], known_values):
            spans.append((start, start + length))
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += (text[done:start], REDACTED)
        done = max(done, end)
    return "".join(pieces) + text[done:]


def spells_any(name: str, known_values: Sequence[str]) -> bool:
    """Whether a name has a long part of a value, in any letter case and with any separators, as a slug would."""
    letters, *values = (re.sub(r"[\W_]", "", text).casefold() for text in (name, *known_values))
    parts = {letters[start : start + TELLING_PART] for start in range(len(letters) - TELLING_PART + 1)}
    long_values = (value for value in values if len(value) >= RECOGNISABLE_PREFIX)
    return any(value in letters or any(part in value for part in parts) for value in long_values)


def _known_length(text: str, known_values: Sequence[str]) -> int:
    """How much of a known value the text starts with. In sorted order, the best match is a neighbour."""
    after = bisect_left(known_values, text)
    longest = 0
    for value in known_values[max(after - 1, 0) : after + 1]:
        if text.startswith(value[:RECOGNISABLE_PREFIX]):
            pairs = zip(value, text, strict=False)
            longest = max(longest, sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs)))
    return longest


@view
def secret_values(document: Document) -> list[str]:
    """Sorted, line by line because output is, and in lower case too, since subjects are."""
    lines = [
        line.strip("> \t")
        for secret in secrets(document)
        for line in document.text[secret.start : secret.end].split("\n")
    ]
    return sorted({form for line in lines if line for form in (line, line.casefold())})
