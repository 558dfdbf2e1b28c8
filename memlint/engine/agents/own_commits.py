"""Which commits were made in a checkout, and not just brought there. Git's log of `HEAD` tells."""

import re
from collections.abc import Iterable, Mapping, Sequence

from memlint.tree.git import Git

MAX_MOVES = 1000
_MAKES_A_COMMIT = re.compile(
    r"(?:commit|cherry-pick|revert|am)\b|[^:]*\((?:pick|reword|edit|squash|fixup|continue)\):|.*: Merge made by "
)


def newest_move(git: Git | None) -> str:
    return "".join(_moves(git, 1)) if git and git.parents else ""


def commits_made_after(git: Git, move: str) -> dict[str, list[str]]:
    """Each with the commits that it builds on. For an amended commit, that is the one which it replaced."""
    moves = _moves(git, MAX_MOVES)
    if move and move not in moves:  # The log was cut or rewritten, and no longer tells.
        return {}
    entries = [entry.split("\t", 3) for entry in moves]
    made = {}
    for number, (commit, parents, _, action) in enumerate(entries[: moves.index(move) if move else None]):
        if action.startswith("commit (amend)"):
            made[commit] = [replaced for replaced, *_ in entries[number + 1 : number + 2]]
        elif _MAKES_A_COMMIT.match(action) and not action.endswith(": fast-forward"):
            made[commit] = parents.split()
    return {commit: below for commit, below in made.items() if commit not in below}


def bases_below(tips: Iterable[str], made: Mapping[str, Sequence[str]]) -> list[str]:
    """The first commits that are not among those `made`, on each way down from the tips."""
    reached = list(tips)
    for commit in reached:  # The list grows on the way.
        reached += [below for below in made.get(commit, ()) if below not in reached]
    return [commit for commit in reached if commit not in made]


def _moves(git: Git, most: int) -> list[str]:
    """The newest first."""
    options = ("--walk-reflogs", "-z", f"--max-count={most}", "--date=raw", "--format=%H%x09%P%x09%gd%x09%gs")
    return (git.attempt("log", *options, "HEAD", "--") or "").split("\0")[:-1]
