"""A scratch folder with real git, in which memlint runs in-process."""

import contextlib
import io
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from unittest import mock

from memlint.cli import main

TODAY = "2026-06-15"
CHECKOUT = Path(__file__).resolve().parent.parent
QA = ".claude/agent-memory/qa"
DEAD = "[gone](gone.md)\n"
CODE = "def fire():\n    return 'cone six'\n"
IDENTITY = {
    f"GIT_{who}_{key}": value
    for who in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "t"), ("EMAIL", "t@example.com"))
}


def topic(name, description="Studio notes", body="Wedge the clay first.\n"):
    return f"---\nname: {name}\ndescription: {description}\ntype: project\n---\n{body}"


def brief(findings, *rules):
    """`path:line severity rule` for the findings of these rules, or of every rule."""
    return [f"{f['path']}:{f['line']} {f['severity']} {f['rule']}" for f in findings if not rules or f["rule"] in rules]


def bullets(count):
    return "".join(f"- Shelf {n} is full.\n" for n in range(count))


class Repo:
    """Cut off from the developer's own git settings, home and cache."""

    def __init__(self, root, home, git=True):
        self.root = root
        root.mkdir(parents=True)
        home.mkdir(exist_ok=True)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "PRE_COMMIT", "XDG_", "CLAUDE_"))}
        self.env = {**inherited, **IDENTITY, "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1", "MEMLINT_DEBUG": "1"}
        self.env |= {"USERPROFILE": str(home), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(home / ".cache")}  # For Windows
        if git:
            self.git("init", "-q", "-b", "main")

    def write(self, files):
        """Text is dedented and loses one leading newline, bytes are written as they are, and None removes the file."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(
                    content if isinstance(content, bytes) else textwrap.dedent(content).removeprefix("\n").encode()
                )

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def snapshot(self):
        files = (p for p in self.root.rglob("*") if p.is_file() and ".git" not in p.relative_to(self.root).parts)
        return {p.relative_to(self.root).as_posix(): p.read_bytes() for p in files}

    def git(self, *args, check=True, **env):
        command = ["git", "-c", "protocol.file.allow=always", *args]
        return subprocess.run(
            command, cwd=self.root, env=self.env | env, check=check, capture_output=True, encoding="utf-8"
        )

    def commit(self, files=None, date=TODAY):
        self.write(files or {})
        self.git("add", "-A")
        stamp = f"{date}T12:00:00Z"
        self.git(
            "commit",
            "-q",
            "--allow-empty",
            "--no-verify",
            "-m",
            "step",
            GIT_AUTHOR_DATE=stamp,
            GIT_COMMITTER_DATE=stamp,
        )

    def install_hook(self):
        hook = self.root / ".git/hooks/pre-commit"
        hook.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m memlint hook --today {TODAY}\n')
        hook.chmod(0o755)

    def run(self, *args, stdin="", cwd=".", **env):
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root / cwd),
            mock.patch.dict(os.environ, self.env | env, clear=True),
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                status = main(args)
            except SystemExit as stop:
                status = stop.code
        return subprocess.CompletedProcess(args, status, out.getvalue(), err.getvalue())

    def hook(self, *args):
        """As `git commit` starts it."""
        return self.run("hook", "--today", TODAY, *args, GIT_INDEX_FILE=".git/index")

    def findings(self, *args, today=TODAY):
        done = self.run("check", "--format", "json", "--today", today, *args)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)["findings"]

    def at(self, rule, *args, today=TODAY):
        """Where one rule fires, as `path:line`, in output order."""
        return [f"{f['path']}:{f['line']}" for f in self.findings(*args, today=today) if f["rule"] == rule]

    def said(self, rule, *args):
        return [f["message"] for f in self.findings(*args) if f["rule"] == rule]

    def fix(self, *args, today=TODAY):
        """Run `fix`, and hold it to its promise that a second run changes nothing."""
        done = self.run("fix", "--today", today, *args)
        assert done.returncode == 0, done.stderr
        once = self.snapshot()
        self.run("fix", "--today", today, *args)
        assert self.snapshot() == once, "a second run changed files"
        return done

    def report(self, *args, today=TODAY):
        done = self.run("report", "--today", today, *args)
        assert done.returncode == 0, done.stderr
        return done.stdout
