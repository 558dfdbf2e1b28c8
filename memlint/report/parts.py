"""What the reports are made of. Users' text appears only inside code spans, where Markdown leaves it alone."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from memlint.engine.findings import Finding
from memlint.layouts.store import Store
from memlint.parse.quoting import quote
from memlint.rules.base import ERROR, NOTICE
from memlint.tree import paths

PATH_LENGTH = 200


class Report(NamedTuple):
    markdown: str
    figures: dict[str, Any]


class Change(NamedTuple):
    rule: str
    source: str
    destination: str
    reason: str


class Audit:
    """Hands each finding and change out once, so that a report can end with whatever it had no heading for."""

    def __init__(self, store: Store, findings: Sequence[Finding], changes: Sequence[Change], with_global: bool) -> None:
        self.store = store
        self.with_global = with_global
        self.findings = findings
        self._findings_left = list(findings)
        self._changes_left = list(changes)

    def take(self, *patterns: str) -> list[Finding]:
        taken = [finding for finding in self._findings_left if _matches(finding.rule.id, patterns)]
        self._findings_left = [finding for finding in self._findings_left if not _matches(finding.rule.id, patterns)]
        return taken

    def take_changes(self, *patterns: str) -> list[str]:
        taken = [change for change in self._changes_left if _matches(change.rule, patterns)]
        self._changes_left = [change for change in self._changes_left if not _matches(change.rule, patterns)]
        return [f"{self._route(change)}: {change.reason} ({change.rule})" for change in taken]

    def _route(self, change: Change) -> str:
        return " → ".join(map(self.name, dict.fromkeys(filter(None, (change.source, change.destination)))))

    def name(self, path: str) -> str:
        """Short, since the report's title has the store's folder."""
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
        return [f"{'Proposed: ' if finding.fault.fix else ''}{self.line(finding)}" for finding in findings]

    def with_the_rest(self, title: str, sections: Sequence[str]) -> str:
        """The report. What no section took comes first if there is an error in it, and otherwise last."""
        rest = self.take("*")
        other = section("Other findings", self.lines(rest))
        changes = section("Changes", self.take_changes("*"))
        comes_first = any(finding.severity is ERROR for finding in rest)
        return blocks(title, *([other, *sections] if comes_first else [*sections, other]), changes)


def _matches(rule: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(rule, pattern) for pattern in patterns)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def section(title: str, lines: Sequence[str], otherwise: str = "", level: int = 2) -> str:
    """Nothing at all, if there is nothing to say."""
    return f"{'#' * level} {title}\n\n{bullets(lines) or otherwise}" if lines or otherwise else ""


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Padded, to be read in a terminal too."""
    cells = [[str(cell).replace("|", "\\|") for cell in row] for row in (columns, *rows)]
    widths = [max(len(row[number]) for row in cells) for number in range(len(columns))]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def blocks(*parts: str) -> str:
    return "\n\n".join(part.rstrip("\n") for part in parts if part) + "\n"
