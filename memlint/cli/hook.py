"""`memlint hook`: a check whose scope follows from how it was started."""

import os
from argparse import Namespace

from memlint.cli import check
from memlint.engine.early_exit import EarlyExit
from memlint.engine.footprint import Footprint
from memlint.engine.session import Session
from memlint.systems import OPTIONS


def run(arguments: Namespace) -> int:
    scope: dict[str, object] = {}
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if is_a_commit := "GIT_INDEX_FILE" in os.environ:
        scope = {"staged": True, "since_parents": True}
    elif start and end:
        scope = {"rev": end, "since": start}

    def remember(session: Session) -> None:
        checker = session.checkers[0]
        if is_a_commit and checker.root.git and _may_exit_early(arguments):
            EarlyExit(checker.root.git, arguments.words).remember(Footprint.of(checker.project))

    if arguments.fix:
        from memlint.cli import fix

        return fix.fix_for_hook(arguments, scope, remember)
    return check.run(arguments, remember, **scope)


def _may_exit_early(arguments: Namespace) -> bool:
    """Not if a document is expected, or if the rules read files that git's index does not have."""
    expects_document = arguments.output or arguments.sarif or arguments.format in ("json", "sarif")
    reads_more = arguments.home or arguments.config or any(getattr(arguments, option.name, None) for option in OPTIONS)
    return not (expects_document or reads_more or arguments.no_cache)
