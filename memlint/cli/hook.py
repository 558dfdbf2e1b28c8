"""`memlint hook`: a check whose scope follows from how it was started."""

import os
from argparse import Namespace

from memlint.engine.relevance import staged_change_may_matter
from memlint.systems import OPTIONS
from memlint.tree.git import Git


def run(arguments: Namespace) -> int:
    scope: dict[str, object] = {}
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if "GIT_INDEX_FILE" in os.environ:
        if _can_pass_unread(arguments):
            return 0
        scope = {"staged": True, "since_parents": True}
    elif start and end:
        scope = {"rev": end, "since": start}

    if arguments.fix:
        from memlint.cli import fix

        return fix.fix_for_hook(arguments, scope)
    from memlint.cli import check

    return check.run(arguments, **scope)


def _can_pass_unread(arguments: Namespace) -> bool:
    expects_document = arguments.output or arguments.sarif or arguments.format in ("json", "sarif")
    if expects_document or arguments.config or any(getattr(arguments, option.name, None) for option in OPTIONS):
        return False
    git = Git.discover(os.getcwd())
    return git is not None and not staged_change_may_matter(git, use_cache=not arguments.no_cache, home=arguments.home)
