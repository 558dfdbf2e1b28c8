"""Install the plugin into real Claude Code, and see that memlint's text reaches the model at each of its events."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from memlint.systems.homes import key_of

from isolated import enter_namespace, run_client
from model_api import ModelApi

CHECKOUT = Path(__file__).resolve().parent.parent
EXPECTED = {
    "SessionStart": "link target `missing-at-start.md`",
    "PostToolUse": "link target `just-written.md`",
    "Stop": "`src/oven.py` moved to `src/kiln.py`",
    "the skill": "memlint:audit",
    "the index, from the folder that memlint expects": "Firing notes",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: str(Path(path).absolute()))
    program = parser.parse_args().program
    enter_namespace()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        project, home = Path(folder, "é_" + "long" * 50, "project"), Path(folder, "home")
        memory = home / ".claude/projects" / key_of(str(project)) / "memory"
        for made in (project / "src", memory):
            made.mkdir(parents=True)
        (project / "src/oven.py").write_text("def fire():\n    return 6\n")
        (memory / "MEMORY.md").write_text("- Firing notes: `src/oven.py`\n- [a](missing-at-start.md)\n- `new.md`\n")
        for step in ("init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm start"):
            subprocess.run(["git", *step.split()], cwd=project, check=True)
        for step in (("validate", CHECKOUT), ("marketplace", "add", CHECKOUT), ("install", "memlint@memlint")):
            quiet = {"HOME": str(home), "PATH": "/usr/bin:/bin", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
            subprocess.run([program, "plugin", *step], cwd=project, env=quiet, check=True)
        api = ModelApi()
        api.tool_calls = [
            ("Write", {"file_path": str(memory / "new.md"), "content": "[a](just-written.md)\n"}),
            ("Bash", {"command": "git mv src/oven.py src/kiln.py"}),
        ]
        allowed = ("--allowedTools", "Write", "Bash(git mv:*)")
        sent = run_client("claude", program, project, home, api, *allowed, path=str(Path(sys.executable).parent))
    for event, text in EXPECTED.items():
        print(f"{event}: {'received' if text in sent else 'MISSING'}")
    sys.exit(not all(text in sent for text in EXPECTED.values()))


if __name__ == "__main__":
    main()
