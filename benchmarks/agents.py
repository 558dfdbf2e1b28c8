"""Set up the hooks in real agent clients, as the docs say, and see that memlint's text reaches the model."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from memlint.systems.homes import key_of

from isolated import enter_namespace, run_client
from model_api import ModelApi, ToolCall

PASTES = {"claude": "settings.json", "codex": "hooks.json", "gemini": "settings.json"}
WRITTEN, MOVE = "[a](just-written.md)\n", "git mv src/oven.py src/kiln.py"
AT_THE_START, AFTER_A_WRITE = "link target `missing-at-start.md`", "link target `just-written.md`"
AT_THE_STOP, IN_AUTO_MEMORY = "`src/oven.py` moved to `src/kiln.py`", "link target `private.md`"
BY_A_SUBAGENT = "link target `left-behind.md`"
OPTIONS = {
    "claude": ("--allowedTools", "Write", "Agent", "Bash(git mv:*)"),
    # A person trusts the hooks once, with `/hooks`. The sandbox keeps `.git` read-only unless it is named.
    "codex": ("--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", "--add-dir", ".git"),
    "gemini": ("--approval-mode", "auto_edit", "--allowed-tools", "run_shell_command"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for client in PASTES:
        parser.add_argument(f"--{client}", metavar="PROGRAM", type=lambda path: str(Path(path).absolute()))
    own = Path(__file__).resolve().parent.parent
    parser.add_argument(
        "--checkout", type=Path, default=own, help="take the pastes and the plugin from another version"
    )
    arguments = parser.parse_args()
    enter_namespace()
    runs = [(client, False) for client in PASTES if getattr(arguments, client)]
    for client, _ in runs:
        print(f"{client}: {_version_of(getattr(arguments, client))}")
    runs += [("claude", True)] if arguments.claude else []
    passed = []
    for client, as_plugin in runs:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            results = _try(client, getattr(arguments, client), Path(folder), arguments.checkout, as_plugin=as_plugin)
        for claim, holds in results.items():
            print(f"{client}{' plugin' if as_plugin else ''}: {claim}: {'yes' if holds else 'NO'}")
        passed += results.values()
    sys.exit(not (passed and all(passed)))


def _version_of(program: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "PATH": "/usr/bin:/bin"}
        return subprocess.check_output([program, "--version"], env=env, text=True).strip()


def _try(client: str, program: str, folder: Path, checkout: Path, *, as_plugin: bool) -> dict[str, bool]:
    # Claude Code shortens the name of a long project's auto memory.
    project = folder / ("é_" + "long" * 50 if as_plugin else "") / "project"
    home = folder / "home"
    _make_project(project, home / ".claude/projects" / key_of(str(project)) / "memory")
    if as_plugin:
        quiet = {"HOME": str(home), "PATH": "/usr/bin:/bin", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        for step in (("validate", checkout), ("marketplace", "add", checkout), ("install", "memlint@memlint")):
            subprocess.run([program, "plugin", *step], cwd=project, env=quiet, check=True, stdout=subprocess.DEVNULL)
    else:
        (project / f".{client}").mkdir()
        shutil.copy(checkout / "integrations" / client / PASTES[client], project / f".{client}")
    api = ModelApi()
    api.tool_calls = _tool_calls(client, project)
    sent = run_client(client, program, project, home, api, *OPTIONS[client], path=str(Path(sys.executable).parent))
    first, second, *_, last = (request for request in api.requests if '"tools":[{' in request)
    results = {
        "hears at the start what is wrong": AT_THE_START in first,
        "hears after a write what it broke": AFTER_A_WRITE in second,
        "goes on at the stop, for what its shell command broke": AT_THE_STOP in last and sent.count(AT_THE_STOP) == 1,
    }
    if client != "claude":
        return results | {"hears nothing of Claude Code's auto memory": IN_AUTO_MEMORY not in sent}
    return results | {
        "hears of its auto memory, which the client loads too": IN_AUTO_MEMORY in first and "Glaze notes" in first,
        "hears at the stop what its subagent left broken": BY_A_SUBAGENT in last,
        **({"has the skill": "memlint:audit" in sent} if as_plugin else {}),
    }


def _make_project(project: Path, memory: Path) -> None:
    for made in (project / "src", memory):
        made.mkdir(parents=True)
    (project / "src/oven.py").write_text("def fire():\n    return 6\n")
    (project / "AGENTS.md").write_text("- Firing is in `src/oven.py`.\n- [a](missing-at-start.md)\n")
    (memory / "MEMORY.md").write_text("- Glaze notes: [a](private.md)\n")
    for step in ("init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm start"):
        subprocess.run(["git", *step.split()], cwd=project, check=True)


def _tool_calls(client: str, project: Path) -> list[ToolCall | None]:
    if client == "codex":
        patch = f"*** Begin Patch\n*** Add File: src/AGENTS.md\n+{WRITTEN}*** End Patch\n"
        return [("apply_patch", {"input": patch}), ("exec_command", {"cmd": MOVE})]
    write = {"file_path": str(project / "src/AGENTS.md"), "content": WRITTEN}
    if client == "gemini":
        return [("write_file", write), ("run_shell_command", {"command": MOVE})]
    task = {"description": "Notes", "prompt": "Go", "subagent_type": "general-purpose", "run_in_background": False}
    by_the_subagent = {"file_path": str(project / "GEMINI.md"), "content": "[a](left-behind.md)\n"}
    return [("Write", write), ("Agent", task), ("Write", by_the_subagent), None, ("Bash", {"command": MOVE})]


if __name__ == "__main__":
    main()
