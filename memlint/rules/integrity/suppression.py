"""Suppression comments that do nothing."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlint.model.changes import SAFE, Fix, Rewrite
from memlint.model.pages import Page
from memlint.model.rule import FINDINGS, NOTICE, Fault, Step, advice, example, rule
from memlint.model.store import Store
from memlint.parse.document import Span
from memlint.parse.quoting import quote_all
from memlint.parse.suppressions import Suppression, suppressions


class SuppressionUse(NamedTuple):
    """What the engine learnt from the other rules."""

    is_rule: Callable[[str], bool]
    idle: set[tuple[str, int, str]]
    """The path, comment offset and rule of each suppression whose rule ran and found nothing there."""


@rule("unused-suppression", NOTICE, fixes=(SAFE,), step=Step.TIDY, reads=FINDINGS)
@advice("Remove the comment, or correct the rule's name.")
@example(
    bad={"CLAUDE.md": "Be brief. <!-- memlint: ignore[dead-link] built later -->\n"}, good={"CLAUDE.md": "Be brief.\n"}
)
def unused_suppression(store: Store, use: SuppressionUse) -> Iterator[Fault]:
    """A suppression comment silences nothing.

    Its rule ran and found nothing there, or it names no known rule. Left in place, it would hide a later fault. The fix
    removes the name, or the comment if no name is left.
    """
    for page in store.markdown:
        for suppression in suppressions(page.document):
            unknown = [name for name in suppression.rules if not use.is_rule(name)]
            idle = [name for name in suppression.rules if (page.path, suppression.comment.start, name) in use.idle]
            if unknown or not suppression.rules:
                message = f"the suppression names no known rule{': ' + quote_all(unknown) if unknown else ''}"
            elif idle:
                message = f"the suppression of {quote_all(idle)} silences nothing"
            else:
                continue
            kept = [name for name in suppression.rules if name not in (*unknown, *idle)]
            edit = Rewrite(page.path, suppression.rule_list, ", ".join(kept)) if kept else _removal(page, suppression)
            # A comment that lost its end runs on over text that is not its own.
            text = page.document[suppression.comment]
            is_whole = text.endswith("-->") and "\n" not in text and text.count("<!--") == 1
            fix = Fix(SAFE, "remove the unused suppression", (edit,)) if is_whole else None
            yield Fault(page.path, suppression.comment, message, " ".join(unknown + idle), fix)


def _removal(page: Page, suppression: Suppression) -> Rewrite:
    document, (start, end) = page.document, suppression.comment
    lines = document.whole_lines(suppression.comment)
    before, after = document.text[lines.start : start], document.text[end : lines.end]
    if not (before + after).strip():
        is_set_off = document.text.startswith("\n", lines.end) and document.text.endswith("\n\n", 0, lines.start)
        return Rewrite(page.path, Span(lines.start, lines.end + 1 if is_set_off else lines.end), "")
    if before.strip():
        return Rewrite(page.path, Span(lines.start + len(before.rstrip()), end), "")
    return Rewrite(page.path, Span(start, end + len(after) - len(after.lstrip(" "))), "")
