"""Findings for a terminal: what matters first, each cause once, and then the next step."""

from collections.abc import Iterator, Sequence

from memlint.model.changes import SAFE
from memlint.model.findings import Finding
from memlint.model.loading.terms import When
from memlint.model.rule import NOTICE
from memlint.output.text import from_working_directory, painted
from memlint.parse.quoting import count, printable, quote, shorten

ENTRIES_PER_RULE_AND_FILE, FILES_PER_CAUSE, LINES_PER_FILE, NOTICES_PER_RULE = 5, 4, 6, 2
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
        by_cause: dict[object, list[Finding]] = {}
        for finding in findings:
            by_cause.setdefault(_cause(finding), []).append(finding)
        by_file: dict[str, dict[str, list[list[Finding]]]] = {}
        for same in sorted(by_cause.values(), key=lambda same: (_urgency(same[0]), -len(same))):
            by_file.setdefault(self._path(same[0]), {}).setdefault(same[0].rule.id, []).append(same)
        for path, by_rule in by_file.items():
            yield f"\x1b[1m{path}\x1b[0m" if self._colour else path
            for id, entries in by_rule.items():
                for same in entries[:ENTRIES_PER_RULE_AND_FILE]:
                    yield from self._entry(same)
                if rest := entries[ENTRIES_PER_RULE_AND_FILE:]:
                    yield f"  … and {sum(map(len, rest))} more: {self._command} --select {id} --format text"
                yield from (f"    → {printable(help)}" for help in dict.fromkeys(same[0].help for same in entries))
            yield ""

    def _entry(self, same: list[Finding]) -> Iterator[str]:
        first, message = same[0], same[0].message
        if len({finding.message for finding in same}) > 1 and first.fault.missing:
            history = first.store.codebase.history
            lost = history.outermost_loss(first.fault.missing)
            new, slash = history.new_home(lost), "" if lost in history.removed_files else "/"
            message = f"{quote(lost + slash)} " + (f"moved to {quote(new + slash)}" if new else "was removed")
        place = f"{first.region.line}:{first.region.column}"
        yield f"  {place:8}{painted(first.severity, colour=self._colour)}: {printable(message)} [{first.rule.id}]"
        others: dict[str, dict[str, None]] = {}
        for finding in (f for f in same if (f.path, f.region.line) != (first.path, first.region.line)):
            others.setdefault(self._path(finding), {})[str(finding.region.line)] = None
        for path, lines in list(others.items())[:FILES_PER_CAUSE]:
            yield f"{'':10}also {path}:{', '.join(list(lines)[:LINES_PER_FILE])}{', …' * (len(lines) > LINES_PER_FILE)}"
        if len(others) > FILES_PER_CAUSE:
            yield f"{'':10}and {count(len(others) - FILES_PER_CAUSE, 'more file')}"

    def _notices(self, findings: list[Finding]) -> Iterator[str]:
        by_rule: dict[str, list[Finding]] = {}
        for finding in sorted(findings, key=lambda finding: (not finding.fault.asks_agent, _urgency(finding))):
            by_rule.setdefault(finding.rule.id, []).append(finding)
        for id, same in by_rule.items():
            yield f"{painted(NOTICE, colour=self._colour)}: {same[0].rule.summary} [{id}]"
            for finding in same[:NOTICES_PER_RULE]:
                message = printable(shorten(finding.message, NOTICE_LENGTH))
                yield f"  {self._path(finding)}:{finding.region.line}: {message}"
            if len(same) > NOTICES_PER_RULE:
                yield f"  … and {len(same) - NOTICES_PER_RULE} more: {self._command} --select {id} --format text"
        yield from [""] * bool(by_rule)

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
    store, path = finding.store, finding.fault.path
    is_at_start = any(load.when is When.START for load in store.project.loading.of(path))
    is_index = bool(store.index_name) and store.members.get(path) == store.index_name
    return not finding.rule.security_severity, 0 if is_at_start else 1 if is_index else 2, finding.severity.rank


def _cause(finding: Finding) -> object:
    """Equal for findings that one change brought about, or that say the same."""
    if missing := finding.fault.missing:
        return finding.store.codebase.tree.root, finding.store.codebase.history.outermost_loss(missing)
    return finding.rule.id, finding.message, finding.help
