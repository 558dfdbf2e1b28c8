"""The findings and the steps that a report has to account for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from memlint.model.findings import Finding, tally
from memlint.model.rule import ERROR, NOTICE
from memlint.model.store import Store
from memlint.parse.quoting import count, quote, quote_all
from memlint.report.markdown import blocks, bullets, section
from memlint.tree import paths

PATH_LENGTH = 200
LINES_AT_THE_TOP = 8


class Report(NamedTuple):
    markdown: str
    figures: dict[str, Any]


class Attempt(NamedTuple):
    """A step of a fix run."""

    identity: tuple[str, str, str]
    """Of its finding."""
    source: str
    destination: str
    reason: str
    cause: str
    """Why it was declined. Empty if it was done."""

    @property
    def rule(self) -> str:
        return self.identity[0]


class Audit:
    """Hands each finding and change out once, so that a report can end with whatever it had no heading for."""

    def __init__(
        self, store: Store, findings: Sequence[Finding], ran: Mapping[str, bool], attempts: Sequence[Attempt] | None
    ) -> None:
        """`ran` has each rule that applies to the store. `attempts` is None unless a fix has just run."""
        self.store = store
        self.findings = findings
        self._attempts = attempts
        self._declined = [attempt for attempt in attempts or () if attempt.cause]
        self._declined_findings = {attempt.identity for attempt in self._declined}
        self._ran = ran
        self._rules_off = [id for id in ran if not ran[id]]
        self._findings_left = list(findings)
        self._changes_left = [attempt for attempt in attempts or () if not attempt.cause]

    def opening(self, *more_gaps: str) -> str:
        """The totals, and then all that the owner has to know even if they read no further."""
        files, attempts = count(len(self.store.members), "file"), self._attempts
        totals = f"**{tally(self.findings) or 'No findings'}** in {files}"
        if attempts is not None:
            totals += (
                f", after {count(len(attempts) - len(self._declined), 'step')} done and {len(self._declined)} declined"
            )
        serious = [finding for finding in self.findings if finding.severity is not NOTICE]
        manual = [self.line(finding) for finding in serious if attempts is not None or not finding.fix]
        if len(manual) < len(serious):
            totals += f". `memlint fix --housekeeping` can mend {len(serious) - len(manual)} of the errors and warnings"
        declined = [f"{self._route(step)}: {step.cause} ({step.rule})" for step in self._declined]
        groups = (
            ("Needs you", _first(manual, "more below")),
            ("Declined", declined),
            ("Not checked", [*self._gaps(), *more_gaps]),
        )
        return blocks(f"{totals}.", *(f"{label}:\n\n{bullets(lines)}" for label, lines in groups if lines))

    def _gaps(self) -> Iterator[str]:
        project = self.store.project
        yield from _first(
            [f"{self.name(path)}, which {error}" for path, error in self.store.unreadable.items()], "more files"
        )
        if self._rules_off:
            yield f"{count(len(self._rules_off), 'rule')} that did not run: {quote_all(self._rules_off, 4)}"
        if project.tree.git is None or project.tree.git.is_shallow:
            yield f"History, since {'this clone is shallow' if project.tree.git else 'this folder is not in git'}"

    def all_clear(self, verdict: str, *patterns: str) -> str:
        """The text of a section without findings: `verdict`, only if every check behind it was made on every file."""
        off = [rule for rule in self._rules_off if _matches(rule, patterns)]
        if off and len(off) == sum(_matches(id, patterns) for id in self._ran):
            return "Not checked."
        return "Nothing in what could be checked." if off or self.store.unreadable else verdict

    def take(self, *patterns: str) -> list[Finding]:
        taken = [finding for finding in self._findings_left if _matches(finding.rule.id, patterns)]
        self._findings_left = [finding for finding in self._findings_left if not _matches(finding.rule.id, patterns)]
        return taken

    def take_changes(self, *patterns: str) -> list[str]:
        taken = [change for change in self._changes_left if _matches(change.rule, patterns)]
        self._changes_left = [change for change in self._changes_left if not _matches(change.rule, patterns)]
        return [f"Done: {self._route(change)}: {change.reason} ({change.rule})" for change in taken]

    def _route(self, change: Attempt) -> str:
        return " → ".join(map(self.name, dict.fromkeys(filter(None, (change.source, change.destination)))))

    def name(self, path: str) -> str:
        """A quoted path from the store's folder, which the report's title gives."""
        return quote(
            paths.below(path, self.store.root) if paths.is_within(path, self.store.root) else path, PATH_LENGTH
        )

    @property
    def folder(self) -> str:
        return quote(f"{self.store.project.shown(self.store.root) or '.'}/", PATH_LENGTH)

    def line(self, finding: Finding) -> str:
        place = self.name(finding.fault.path + (f":{finding.region.line}" if finding.fault.span else ""))
        weight = "" if finding.severity is NOTICE else f"**{finding.severity.title()}** "
        return f"{weight}{place}: {finding.message} ({finding.rule.id})"

    def lines(self, findings: Iterable[Finding]) -> list[str]:
        return [self.line(finding) for finding in findings]

    def proposals(self, findings: Iterable[Finding]) -> list[str]:
        """Findings among the steps of a run, each with what became of it."""
        return [self._with_status(finding) for finding in findings]

    def _with_status(self, finding: Finding) -> str:
        line, fix = self.line(finding), finding.fault.fix
        if finding.identity in self._declined_findings:
            return f"Declined: {line}"
        if finding.fix and self._attempts is None:
            return f"Proposed: {line}"
        return f"Left alone: {line}" + (
            f", because {finding.redacted(fix.doubts[0].cause)}" if fix and fix.doubts else ""
        )

    def with_the_rest(self, title: str, sections: Sequence[str], gaps: Sequence[str] = ()) -> str:
        """The report. What no section took comes first if there is an error in it, and otherwise last."""
        rest = self.take("*")
        other = section("Other findings", self.lines(rest))
        changes = section("Changes", self.take_changes("*"))
        comes_first = any(finding.severity is ERROR for finding in rest)
        return blocks(title, self.opening(*gaps), *([other, *sections] if comes_first else [*sections, other]), changes)


def _first(lines: list[str], rest: str) -> list[str]:
    surplus = len(lines) - LINES_AT_THE_TOP
    return [*lines[:LINES_AT_THE_TOP], f"And {surplus:,} {rest}."] if surplus > 1 else lines


def _matches(rule: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(rule, pattern) for pattern in patterns)
