"""What the commands share: opening a session, and talking to the terminal."""

import os
import sys
import time
from argparse import Namespace
from datetime import date
from typing import Any

from memlint.engine.session import Session
from memlint.model.request import Request
from memlint.parse.quoting import printable
from memlint.systems import OPTIONS

QUIET_SECONDS, SECONDS_PER_FRAME = 1.0, 0.1
NO_MEMORY = "No agent memory found. If there is some, name its folder with --layout or in memlint.toml."


def request_from(arguments: Namespace, **overrides: Any) -> Request:
    given = {name: value for name, value in vars(arguments).items() if name in Request._fields and value is not None}
    options = {option.name: value for option in OPTIONS if (value := getattr(arguments, option.name, None))}
    return Request(date.today(), use_cache=not arguments.no_cache, options=options)._replace(**given | overrides)


def open_session(arguments: Namespace, **overrides: Any) -> Session:
    return Session(request_from(arguments, **overrides), _Progress() if sys.stderr.isatty() else None)


class _Progress:
    """One line that is redrawn, and wiped at the end of each phase."""

    def __init__(self) -> None:
        self._due, self._is_drawn = time.monotonic() + QUIET_SECONDS, False

    def __call__(self, phase: str, done: int, total: int) -> None:
        if done >= total:
            sys.stderr.write("\r\x1b[K" * self._is_drawn)
            self._is_drawn = False
        elif time.monotonic() >= self._due:
            sys.stderr.write(f"\r\x1b[K{phase}: {done * 100 // total}%")
            self._due, self._is_drawn = time.monotonic() + SECONDS_PER_FRAME, True
        sys.stderr.flush()


def tell(sentence: str) -> None:
    sys.stdout.flush()  # Where both streams go to one place, this keeps their order.
    print(printable(sentence), file=sys.stderr)


def tell_notes(session: Session) -> None:
    for note in session.notes():
        tell(f"note: {note}")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def write_output(text: str, file: str | None) -> None:
    if file is None:
        sys.stdout.write(text)
        return
    with open(file, "w", encoding="utf-8", errors="backslashreplace", newline="") as output:
        output.write(text)
