"""Take the README's picture of the report: `PYTHONPATH=tests python tools/report_picture.py`. It needs Chromium."""

import shutil
import tempfile
from pathlib import Path

from chromium import browse

from scratch import CHECKOUT, Repo

NOTES = "\nThe till is in `src/till.py`.\n"
EARLIER = {
    "package.json": '{"name": "bike-rental", "scripts": {"lint": "eslint ."}}\n',
    "src/test_pricing.py": "def test_an_hour():\n    assert price(1) == 350\n",
    "src/till.py": "def ring_up(cents):\n    return cents\n",
}
"""What the example's notes were written for."""


def main() -> None:
    example = CHECKOUT / "examples/claude"
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(Path(folder, "bike-rental"), Path(folder, "home"))
        shutil.copytree(example, repo.root, dirs_exist_ok=True)
        repo.commit(EARLIER | {"CLAUDE.md": repo.read("CLAUDE.md") + NOTES}, date="2026-01-05")
        repo.write({".claude/agent-memory/reviewer/MEMORY.md": _with_a_long_tail(repo)})
        for day, subject, files in (
            ("2026-02-09", "Drop the old tests", {"src/test_pricing.py": None}),
            ("2026-04-14", "Rename the script", {"package.json": (example / "package.json").read_text()}),
            ("2026-05-27", "Move the till", {"src/till.py": None, "shop/till.py": EARLIER["src/till.py"]}),
        ):
            repo.commit(files, date=day)
            repo.git("commit", "--amend", "-qm", subject, GIT_COMMITTER_DATE=f"{day}T12:00:00Z")
        page = Path(folder, "report.html")
        repo.report("--format", "html", "--output", str(page))
        browse(page, "--hide-scrollbars", "--window-size=1180,930", f"--screenshot={CHECKOUT / 'docs/report.png'}")


def _with_a_long_tail(repo: Repo) -> str:
    racks = "".join(f"- Rack {number} holds the bikes of size {number % 7}\n" for number in range(150))
    return repo.read(".claude/agent-memory/reviewer/MEMORY.md") + racks


if __name__ == "__main__":
    main()
