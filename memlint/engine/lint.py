"""Running rules over the stores of one tree."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from memlint.engine.findings import Finding, in_order, number_occurrences
from memlint.engine.selection import Selection
from memlint.layouts.project import Project
from memlint.layouts.store import Store
from memlint.parse.document import Span
from memlint.parse.suppressions import Suppression, covering, suppressions
from memlint.rules import RULES
from memlint.rules.base import Related, Rule
from memlint.rules.suppression import unused_suppression

_WHOLE_FILE = Span(0, 2**31)


def lint(project: Project, selection: Selection, stores: Sequence[Store], rules: Sequence[Rule] = ()) -> list[Finding]:
    """`rules` are the selection's unless given."""
    rules = rules or selection.rules
    project.load(path for store in stores for path in store.members)
    ordinary = [rule for rule in rules if rule is not unused_suppression]
    found = list(_run(ordinary, selection, stores))
    used = {(finding.fault.path, s.comment.start, finding.rule.id) for finding in found for s in _silencers(finding)}
    found = _without_replaced(found)
    if len(ordinary) < len(rules):
        project.suppression_use.known_rules = set(RULES)
        project.suppression_use.idle = set(_judged_suppressions(project, ordinary, selection, stores)) - used
        found += _run([unused_suppression], selection, stores)
    findings = in_order(finding for finding in found if not _silencers(finding))
    number_occurrences(findings)
    return findings


def _run(rules: Sequence[Rule], selection: Selection, stores: Sequence[Store]) -> Iterator[Finding]:
    for store in stores:
        for rule in rules:
            for fault in rule.run(store):
                if not selection.is_off(rule.id, fault.path) and not store.project.is_excluded(fault.path):
                    yield Finding.of(rule, store, fault)


def _silencers(finding: Finding) -> list[Suppression]:
    offset = finding.fault.span.start if finding.fault.span else None
    return covering(finding.document, finding.rule.id, offset) if finding.document else []


def _judged_suppressions(
    project: Project, rules: Sequence[Rule], selection: Selection, stores: Sequence[Store]
) -> Iterator[tuple[str, int, str]]:
    """A rule that saw only part of the history may have missed what a suppression is for."""
    git = project.tree.git
    sees_history = git is not None and not git.is_shallow and project.ages is not None
    ran = {rule.id for rule in rules if sees_history or not rule.needs_history}
    for page in (page for store in stores for page in store.markdown):
        for suppression in suppressions(page.document):
            for name in ran.intersection(suppression.rules):
                if not selection.is_off(name, page.path):
                    yield page.path, suppression.comment.start, name


def _without_replaced(findings: list[Finding]) -> list[Finding]:
    claimed: dict[tuple[str, str], list[Span]] = {}
    for finding in findings:
        fault = finding.fault
        for replaced in finding.rule.replaces:
            for path, span, _ in fault.replaces_in or (Related(fault.path, fault.span, ""),):
                claimed.setdefault((replaced, path), []).append(span or _WHOLE_FILE)
    claimed = {key: _merged(spans) for key, spans in claimed.items()}

    def is_replaced(finding: Finding) -> bool:
        spans = claimed.get((finding.rule.id, finding.fault.path), [])
        start, end = finding.fault.span or _WHOLE_FILE
        before_end = bisect_left(spans, (max(end, start + 1),))
        return before_end > 0 and spans[before_end - 1].end > start

    return [finding for finding in findings if not is_replaced(finding)]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged
