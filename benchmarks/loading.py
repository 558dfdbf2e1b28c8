"""Compare what real clients send to their model with what `memlint context` says that they load.

Each file of a generated project has a marker. Name each client's program, such as `--claude node_modules/.bin/claude`.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from isolated import enter_namespace, run_client
from model_api import ModelApi

OPENED = "src/api/a.ts"
"""The file that Claude Code is made to read."""
FORMS = (
    "@{}", "See @{}.", "See @{}, then", "(@{})", "**@{}**", "*@{}*", "[@{}](x)", "- @{}", "> @{}", "# @{}", "`@{}`",
    "- a `x @{} y` b", "a `x @{} y` b", "```\n@{}\n```", "~~~\n@{}\n~~~", "    @{}", "<!-- @{} -->", "a@{}", "@{}#part",
    "@./{}", '"@{}"', "| a |\n|---|\n| @{} |", "**a**@{}", "~~@{}~~", "<div>\n@{}\n</div>", "@{}:", "见@{}", "@{}。",
    "<rules>\n@{}\n</rules>", "<rules>@{}</rules>", "Text\n<rules>\n@{}\n</rules>", "_@{}_", "[a](b)@{}", "`a`@{}",
)  # fmt: skip
TOOL = "---\nname: toolNUMBER\ndescription: MARKERNUMBER\n---\nGo on."
"""Only its description is sent at start."""
SUFFIXES = ("", ".txt", ".json", ".py", ".MD", ".mdc", ".mdx", ".markdown", ".jsonc", ".tf", ".csv", ".prisma")
GLOBS = (
    "*.ts", "api/**", "./src/**", "src/**/*.{ts,tsx}", "SRC/**", "**", "lib/**", "/src/api", "src/*.ts", "b, a.ts",
    "src/[a]pi/*.ts",
)  # fmt: skip


def filler(lines: int, width: int = 20) -> str:
    return "".join(f"LINE{number:04} ".ljust(width - 1, "z") + "\n" for number in range(lines))


def imports(root: str) -> dict[str, str]:
    files = {f"form{number}.md": "" for number in range(len(FORMS))} | {f"type{suffix}": "" for suffix in SUFFIXES}
    files |= {f"hop{number}.md": f"@hop{number + 1}.md" for number in range(1, 8)} | {"a b.md": "", "c d.md": ""}
    files |= {"é.md": "", "_u.md": "", "1.md": "", "via.txt": "@behind.md", "behind.md": ""}
    lines = [form.format(f"form{number}.md") for number, form in enumerate(FORMS)]
    lines += [
        *(f"@type{suffix}" for suffix in SUFFIXES),
        "@hop1.md",
        "@a\\ b.md",
        "@c d.md",
        "@é.md",
        "@_u.md",
        "@1.md",
    ]
    return files | {root: "\n\nText.\n\n".join([*lines, "@via.txt"])}


PROJECTS = {
    "Claude's imports": imports("CLAUDE.md"),
    "Gemini's imports": imports("GEMINI.md"),
    "only AGENTS.md": {"AGENTS.md": "@a.md", "a.md": "", ".claude/AGENTS.md": "", "src/AGENTS.md": "", "claude.md": ""},
    "every name": {
        **dict.fromkeys(("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md"), ""),
        **dict.fromkeys(("AGENTS.override.md", "src/CLAUDE.md", "src/AGENTS.md", "lib/CLAUDE.md", "src/GEMINI.md"), ""),
    },
    "rules": {
        **{f".claude/rules/g{n}.md": f'---\npaths: "{glob}"\n---\n' for n, glob in enumerate(GLOBS)},
        **dict.fromkeys(("a.md", ".claude/rules/b.mdc", "src/.claude/rules/c.md"), ""),
        ".claude/rules/deep/a.md": "@../../../a.md",
        ".claude/rules/cursor.md": "---\nglobs: lib/**\n---\n",
        ".claude/rules/bare.md": "---\npaths: **/*.py\n---\n",
    },
    "skills and subagents": {
        **dict.fromkeys((".claude/agents/a.md", ".claude/agents/team/b.md", ".claude/commands/c.md"), TOOL),
        **dict.fromkeys((".claude/skills/d/SKILL.md", ".claude/skills/e/skill.md", ".claude/skills/f.md"), TOOL),
        ".claude/agents/nameless.md": TOOL.replace("name", "title"),
        ".claude/agents/colon.md": TOOL.replace("description:", "description: Use it: for"),
        ".claude/skills/colon/SKILL.md": TOOL.replace("description:", "description: Use it: for"),
    },
    "a long file": {"AGENTS.md": filler(400, 100)},
    "settings": {
        **dict.fromkeys(("CLAUDE.md", ".claude/rules/a.md", "NOTES.md", "GEMINI.md"), ""),
        "AGENTS.md": filler(400, 100),
        ".claude/settings.json": '{"claudeMdExcludes": ["**/rules/a.md"]}',
        ".gemini/settings.json": '{"context": {"fileName": ["NOTES.md"]}}',
        ".codex/config.toml": "project_doc_max_bytes = 36000\n",
    },
    "an empty override": {"AGENTS.md": "", "AGENTS.override.md": None},
}  # fmt: skip


def build(project: Path, files: dict[str, str | None]) -> dict[str, str]:
    """Write the project, and return each file's marker."""
    markers = {}
    for number, (name, text) in enumerate({**files, OPENED: None}.items()):
        file = project / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if text is not None and not name.endswith(("settings.json", ".toml")):
            markers[name] = f"MARKER{number:03}"
            if "NUMBER" in text:
                text = text.replace("NUMBER", f"{number:03}")
            else:
                text = f"{markers[name]}\n{text}" if text.startswith("LINE") else f"{text}\n\n{markers[name]}\n"
        file.write_text(text or "", encoding="utf-8")
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    return markers


def differences(client: str, program: str, files: dict[str, str | None], api: ModelApi) -> tuple[int, list[str]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        project = Path(folder, "project")
        markers = build(project, files)
        api.tool_calls = [("Read", {"file_path": str(project / OPENED)})]
        sent = run_client(client, program, project, Path(folder, "home"), api)
        are_tools = any("NUMBER" in (text or "") for text in files.values())
        opened = [] if are_tools else [OPENED]
        command = [sys.executable, "-m", "memlint", "context", *opened, "--client", client, "--format", "json"]
        (answer,) = json.loads(subprocess.check_output([*command, "--no-cache"], cwd=project))["clients"]
    moments = ("start", "demand" if are_tools else "path") if client == "claude" else ("start",)
    loaded = {file["path"]: file for file in answer["files"] if file["when"] in moments}
    wrong = []
    for name, marker in markers.items():
        if (marker in sent) != (name in loaded):
            wrong.append(f"{name} was {'' if marker in sent else 'not '}sent")
        elif name in loaded and "LINE" in (files[name] or ""):
            lost = files[name].count("\n") - len(set(re.findall(r"LINE\d+ z+\\n", sent)))
            wrong += [f"{name} lost {lost} lines"] if abs(lost - loaded[name]["lost_lines"]) > 1 else []
    return len(markers), wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for client in ("claude", "codex", "gemini"):
        parser.add_argument(f"--{client}", metavar="PROGRAM", type=lambda path: str(Path(path).absolute()))
    programs = {client: program for client, program in vars(parser.parse_args()).items() if program}
    enter_namespace()
    api, failed = ModelApi(), False
    for client, program in programs.items():
        files = mismatches = 0
        for title, project in PROJECTS.items():
            checked, wrong = differences(client, program, project, api)
            files, mismatches, failed = files + checked, mismatches + len(wrong), failed or bool(wrong)
            print(*(f"{client}, {title}: {line}\n" for line in wrong), sep="", end="")
        print(f"{client}: {files - mismatches} of {files} files agree")
    sys.exit(failed)


if __name__ == "__main__":
    main()
