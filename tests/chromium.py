"""Headless Chromium, cut off from the network."""

import shutil
import subprocess

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
_OPTIONS = (
    "--headless",
    "--no-sandbox",  # Containers run it as root.
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


def browse(page, *options, is_dark=False):
    """Open a file, with a new profile beside it, and return what Chromium prints."""
    scheme = f"--blink-settings=preferredColorScheme={0 if is_dark else 1}"
    command = [PROGRAM, *_OPTIONS, f"--user-data-dir={page.parent / 'profile'}", scheme, *options, page.as_uri()]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8", timeout=120).stdout
