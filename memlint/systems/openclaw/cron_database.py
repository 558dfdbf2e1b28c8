"""OpenClaw's SQLite state file, opened read-only."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from memlint.errors import MemlintError


def is_database(location: str) -> bool:
    with open(location, "rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def jobs_as_json(location: str) -> bytes:
    """The jobs with their state, as `cron list --json` would print them."""
    # Without a write-ahead log to read, `immutable` keeps SQLite from creating one beside the file.
    mode = "mode=ro" if os.path.exists(f"{location}-wal") else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{Path(location).as_uri()}?{mode}", uri=True)) as database:
            rows = database.execute("select job_id, job_json, state_json from cron_jobs order by job_id").fetchall()
    except sqlite3.Error as error:
        raise MemlintError(f"cannot read the cron jobs in {location}: {error}") from error
    return json.dumps({"jobs": [_job(*row) for row in rows]}).encode()


def _job(job_id: object, job_json: str, state_json: str | None) -> object:
    """A row that does not parse becomes a value that the schema rejects."""
    try:
        return {"id": job_id, **json.loads(job_json), "state": json.loads(state_json or "{}")}
    except (ValueError, TypeError, RecursionError):
        return f"damaged row {job_id}"
