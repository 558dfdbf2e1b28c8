"""`memlint hook`: a check whose scope follows from how it was started."""

import os
import time
from argparse import Namespace

from memlint.engine.early_exit import EarlyExit
from memlint.engine.footprint import Footprint
from memlint.systems import OPTIONS
from memlint.tree.git import Git

TYPE_CHECKING = False  # Importing `typing` would cost the hook a twentieth of its time.
if TYPE_CHECKING:
    from memlint.engine.session import Session


def run(arguments: Namespace) -> int:
    scope: dict[str, object] = {}
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    early_exit = None
    if "GIT_INDEX_FILE" in os.environ:
        early_exit = _early_exit(arguments)
        if early_exit and early_exit.is_safe():
            return 0
        scope = {"staged": True, "since_parents": True}
    elif start and end:
        scope = {"rev": end, "since": start}

    def remember(session: "Session") -> None:
        if early_exit:
            early_exit.remember(Footprint.of(session.checkers[0].project))

    if arguments.fix:
        from memlint.cli import fix

        return fix.fix_for_hook(arguments, scope, remember)
    from memlint.cli import check

    return check.run(arguments, remember, **scope)


def _early_exit(arguments: Namespace) -> EarlyExit | None:
    """None if a document is expected, or if the rules read files that git's index does not have."""
    expects_document = arguments.output or arguments.sarif or arguments.format in ("json", "sarif")
    reads_more = arguments.home or arguments.config or any(getattr(arguments, option.name, None) for option in OPTIONS)
    if expects_document or reads_more or arguments.no_cache or (git := Git.discover(os.getcwd())) is None:
        return None
    day = str(arguments.today or time.strftime("%Y-%m-%d"))
    return EarlyExit(git, day, (arguments.select, arguments.ignore, arguments.layout))
