"""Compare the subagents that a real Claude Code drops for their frontmatter with those that memlint calls errors.

Name the client's program, such as `node_modules/.bin/claude`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from isolated import enter_namespace, run_client
from model_api import ModelApi

VALUES = (
    "MARK", "MARK Firing: slow", "MARK slow:", "MARK a: b:", "MARK a #12", '"MARK" and more', '"MARK" a: b',
    '"MARK" and "b"', "'MARK it's'", '"MARK', "`MARK` x", "@MARK", "*MARK* x", "[MARK] x", "{MARK} x", "- MARK",
    "> MARK", "| MARK", "%MARK", "&x MARK", "? MARK", ", MARK", 'MARK a: "b" \\d', '"MARK \\d"', "MARK a --- b",
    '"MARK a --- b"', "MARK\tb", "MARK 烧制：慢", "MARK 🔥: hot", "MARK a: b\n  more", "MARK\n  more: text",
    "MARK\n  more",
    '"MARK\nmore"', '"MARK\n  more"', "'MARK\nmore'", '"MARK\n"', '"MARK\n\n  more"', "|\n  MARK a: b", ">-\n  MARK",
    ">\n  MARK\nx: a: b", "MARK a: b\n\n<example>\nContext: x\n</example>", "MARK\\n\\nuser: hi\\nassistant: yes",
)  # fmt: skip
MORE_KEYS = (
    "meta:\n  note: a: b", "tools:\n  - `Read` it", "tags:\n  - @a", "tags:\n  - a: b: c", "plain line", "key2: a: b",
    "my-key_x: a: b", "my key: a: b", "meta:\n\tnote: a", "tools:\n\t- Read", "description: MARK", "hint: [a] [b]",
    "hint: [a, b", "model:sonnet", "x: [a,\nb]", "x: [\n  a,\n  b\n]", "x: {\n  a: b\n}", "x: [\n# why\n  a]",
    "tags:\n- a\n- b", "# a: b: c", "x: *", "x:\n  y: [a,\n  b]", "x: a: b\ntools: [Read, Grep]", "x: 'it''s'",
    "x:\n  y: [a,\n   b]", 'x:\n  y: "a\n  b"', 'x:\n  - "a\n    b"', 'x:\n  - y: "a\n      b"',
    "x:\n  y: [\n    a\n  ]",
)  # fmt: skip
SOUND = "---\nname: NAME\ndescription: MARK\n---\nGo on.\n"
FILES = (
    *(SOUND.replace("MARK", value) for value in VALUES),
    *(SOUND.replace("MARK", f"MARK\n{lines}") for lines in MORE_KEYS),
    *(f"```yaml\n{SOUND}```\n", f"````markdown\n{SOUND}````\n", f"\n{SOUND}", f"\ufeff{SOUND}"),
    *(SOUND.replace("MARK\n---", f"MARK{end}") for end in ("", "\n...", "\n--- ", "\n----")),
    SOUND.replace("name", "Name"),
    SOUND.replace("MARK", "MARK a: b").replace("\n", "\r\n"),
)


def main() -> None:
    program = str(Path(sys.argv[1]).absolute())
    enter_namespace()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        agents = Path(folder, "project/.claude/agents")
        agents.mkdir(parents=True)
        for number, text in enumerate(FILES):
            marked = text.replace("NAME", f"agent{number}").replace("MARK", f"MARK{number:03}")
            (agents / f"{number}.md").write_bytes(marked.encode())
        sent = run_client("claude", program, Path(folder, "project"), Path(folder, "home"), ModelApi())
        command = [sys.executable, "-m", "memlint", "check", "--format", "json", "--fail-on", "never", "--no-cache"]
        findings = json.loads(subprocess.check_output(command, cwd=Path(folder, "project")))["findings"]
    errors = {int(Path(finding["path"]).stem) for finding in findings if finding["severity"] == "error"}
    dropped = {number for number in range(len(FILES)) if f"MARK{number:03}" not in sent}
    for number in sorted(errors ^ dropped):
        print(f"{'dropped in silence' if number in dropped else 'a false error'}: {FILES[number]!r}")
    print(f"{len(FILES) - len(errors ^ dropped)} of {len(FILES)} subagents agree; the client drops {len(dropped)}")
    sys.exit(errors != dropped)


if __name__ == "__main__":
    main()
