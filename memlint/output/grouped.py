"""Findings for a terminal: what matters first, together by cause, and then the next step.

An editor runs a task on a terminal too, so each error and warning has the same line as in `text`, and none is left out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from memlint.model.changes import SAFE
from memlint.model.findings import Finding
from memlint.model.rule import NOTICE, Standing
from memlint.output.text import from_working_directory, headline, painted
from memlint.parse.quoting import printable, quote, shorten
from memlint.report.actions import reach
from memlint.tree import paths
from memlint.tree.history import History

NOTICES_PER_RULE = 2
NOTICE_LENGTH = 110


class Grouped:
    def __init__(self, top: str, *, colour: bool, command: str = "memlint check") -> None:
        """`command` repeats the run."""
        self._top, self._colour, self._command = top, colour, command

    def render(self, findings: Sequence[Finding]) -> str:
        serious = sorted((finding for finding in findings if finding.severity is not NOTICE), key=_urgency)
        notices = [finding for finding in findings if finding.severity is NOTICE]
        lines = [*self._serious(serious), *self._notices(notices)]
        return "".join(f"{line}\n" for line in lines)

    def _path(self, finding: Finding) -> str:
        return printable(from_working_directory(self._top, finding.path))

    def _serious(self, findings: list[Finding]) -> Iterator[str]:
        """A group for each loss that several findings share, and one for each file with the rest."""
        losses = {finding: _loss(finding) for finding in findings}
        titles = {loss: _told(*loss) for loss, sharers in Counter(losses.values()).items() if loss and sharers > 1}
        groups: dict[str, dict[str, list[Finding]]] = {}
        for finding, loss in losses.items():
            title = titles[loss] if loss in titles else self._path(finding)
            groups.setdefault(title, {}).setdefault(finding.rule.id, []).append(finding)
        for title, by_rule in groups.items():
            yield f"\x1b[1m{title}\x1b[0m" if self._colour else title
            for same in by_rule.values():
                yield from (headline(finding, self._top, colour=self._colour).rstrip("\n") for finding in same)
                yield from (f"  → {printable(help)}" for help in dict.fromkeys(finding.help for finding in same))
            yield ""

    def _notices(self, findings: list[Finding]) -> Iterator[str]:
        by_rule: dict[str, list[Finding]] = {}
        for finding in sorted(
            findings, key=lambda finding: (finding.fault.standing in (None, Standing.UNPROVEN), _urgency(finding))
        ):
            by_rule.setdefault(finding.rule.id, []).append(finding)
        for id, same in by_rule.items():
            yield f"{painted(NOTICE, colour=self._colour)}: {same[0].rule.summary} [{id}]"
            for finding in same[:NOTICES_PER_RULE]:
                message = printable(shorten(finding.message, NOTICE_LENGTH))
                yield f"  {self._path(finding)}:{finding.region.line}: {message}"
            if len(same) > NOTICES_PER_RULE:
                yield f"  … and {len(same) - NOTICES_PER_RULE} more: {self._command} --select {id} --format text"
        if by_rule:
            yield ""

    def next_step(self, findings: Sequence[Finding]) -> str:
        serious = sorted((finding for finding in findings if finding.severity is not NOTICE), key=_urgency)
        if secret := next((finding for finding in serious if finding.rule.security_severity), None):
            return f"Next: deal with {self._path(secret)}:{secret.region.line}. {secret.help}"
        if any(finding.fix and finding.fix.kind is SAFE for finding in serious):
            return f"Next: run `{self._command.replace('check', 'fix', 1)}`, and review what it changes."
        if serious:
            return f"Next: mend {self._path(serious[0])}:{serious[0].region.line}, the first entry above."
        return "Nothing is urgent. `memlint rules ID` explains a notice."


def _urgency(finding: Finding) -> tuple[bool, int, int]:
    """A leaked secret comes first, and then what every session reads."""
    return not finding.rule.security_severity, -reach(finding), finding.severity.rank


def _loss(finding: Finding) -> tuple[History, str] | None:
    """The outermost folder or file that took the finding's missing path with it, and the history that says so."""
    history, missing = finding.store.codebase.history, finding.fault.missing
    if not missing:
        return None
    # A folder that moved is no cause for a file that was removed before, or that went somewhere else.
    home, outermost = history.new_home(missing), history.outermost_loss(missing)
    gone = [missing, *(folder for folder in paths.ancestors(missing) if paths.is_within(folder, outermost))]
    return history, next(lost for lost in reversed(gone) if _took_along(history, lost, missing, home))


def _took_along(history: History, lost: str, missing: str, home: str | None) -> bool:
    """Whether what became of a folder is what became of a path in it, which is now at `home`."""
    new = history.new_home(lost)
    if new or home:
        return bool(new and home and paths.is_within(home, new))
    return history.removing_commit(lost) is history.removing_commit(missing)


def _told(history: History, lost: str) -> str:
    new, slash = history.new_home(lost), "" if lost in history.removed_files else "/"
    return printable(f"{quote(lost + slash)} " + (f"moved to {quote(new + slash)}" if new else "was removed"))
