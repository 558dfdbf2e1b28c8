"""A rule's own text as Markdown, for `memlint rules`, SARIF and the reference page."""

import json
import re
import textwrap

from memlint.model.rule import Blocks, Files, Rule
from memlint.parse.quoting import shorten

WIDTH = 120
MAX_EXAMPLE_LINES = 16


def fix_kinds(rule: Rule) -> str:
    return " and ".join(rule.fixes)


def explain_rule(rule: Rule) -> str:
    facts = [f"Severity: {rule.severity}."]
    if rule.fixes:
        facts.append(f"Fix: {fix_kinds(rule)}.")
    if rule.blocks is Blocks.NEVER:
        facts.append("Never blocks a commit.")
    if rule.defaults:
        options = (f"`{name.replace('_', '-')} = {json.dumps(value)}`" for name, value in rule.defaults.items())
        facts.append(f"Options: {', '.join(options)}.")
    parts = [rule.summary, " ".join(facts), rule.explanation, f"**Remedy.** {rule.help}"]
    parts = [textwrap.fill(part, WIDTH, break_on_hyphens=False, break_long_words=False) for part in parts if part]
    example = rule.example
    for title, files in (("Committed earlier", example.earlier), ("Reported", example.bad), ("Mended", example.good)):
        if files:
            parts += [f"{title}:", _listing(files)]
    return "\n\n".join(parts) + "\n"


def _listing(files: Files) -> str:
    lines = []
    for path, content in files.items():
        if content is None:
            lines.append(f"==> {path} is removed")
            continue
        text = content.decode("utf-8", "backslashreplace") if isinstance(content, bytes) else content
        shown = [shorten(re.sub("[\U000e0000-\U000e007f]", _code_point, line), WIDTH - 2) for line in text.splitlines()]
        if len(shown) > MAX_EXAMPLE_LINES:
            shown = [*shown[:3], f"… {len(shown) - 4} more lines …", shown[-1]]
        lines += [f"==> {path}", *(f"  {line}".rstrip() for line in shown)]
    return "\n".join(["````text", *lines, "````"])


def _code_point(found: re.Match[str]) -> str:
    return f"<U+{ord(found[0]):04X}>"
