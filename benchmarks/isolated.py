"""Runs a real agent client with no network but loopback, an empty environment, a scratch home and a made-up key."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from model_api import ModelApi

KEY = "made-up-key"


def enter_namespace() -> None:
    """Start this script again in a network namespace of its own, unless it is in one."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        os.execvp("unshare", ["unshare", "-rn", sys.executable, *sys.argv])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def run_client(name: str, program: str, project: Path, home: Path, api: ModelApi, *more: str, path: str = "") -> str:
    """All that the client sent to the model in one session."""
    assert [interface for _, interface in socket.if_nameindex()] == ["lo"]
    home.mkdir(exist_ok=True)
    arguments, variables = _SET_UPS[name](home, api.url)
    api.requests.clear()
    done = subprocess.run(
        [program, *arguments, *more],
        cwd=project,
        env={"HOME": str(home), "PATH": f"{path}:/usr/bin:/bin".lstrip(":"), "DO_NOT_TRACK": "1", **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    if not api.requests:
        raise SystemExit(f"{name} sent nothing: {done.stdout[-500:]} {done.stderr[-500:]}")
    return "\n".join(api.requests)


def _claude(home: Path, url: str) -> tuple[list[str], dict[str, str]]:
    quiet = ("DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
    return ["-p", "Hello"], {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, **dict.fromkeys(quiet, "1")}


def _codex(home: Path, url: str) -> tuple[list[str], dict[str, str]]:
    (home / ".codex").mkdir(exist_ok=True)
    (home / ".codex/config.toml").write_text(
        'model_provider = "mock"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n'
        f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"\n'
        f'[projects."{home.parent}/project"]\ntrust_level = "trusted"\n'
    )
    return ["exec", "Hello"], {"MOCK_KEY": KEY}


def _gemini(home: Path, url: str) -> tuple[list[str], dict[str, str]]:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    (home / ".gemini").mkdir(exist_ok=True)
    (home / ".gemini/settings.json").write_text(json.dumps(settings))
    return ["-m", "gemini-2.5-flash", "-p", "Hello"], {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url}


_SET_UPS = {"claude": _claude, "codex": _codex, "gemini": _gemini}
