"""The values that notes give to constants."""

from collections.abc import Iterator, Sequence

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Reading
from memlint.claims.kinds.names import CodeKind
from memlint.claims.verdicts import faults
from memlint.claims.wording import is_sketch
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.code.declarations import is_same_value
from memlint.parse.code_names import names, names_with_values
from memlint.parse.quoting import quote
from memlint.parse.secrets import find_secrets
from memlint.tree.base import Snapshot

MAX_HOLDERS = 30
"""A name that is not in capitals and stands in more files than this is a common key, as in `type: "page"`."""


class Values(CodeKind):
    rule = "stale-value"

    def pages(self) -> Sequence[Page]:
        return [page for page in self.store.live if names_with_values(page.document) and not is_sketch(page.name)]

    def find(self, page: Page) -> Iterator[Claim]:
        valued = (name for name in names(page.document) if name.value is not None)
        return (Claim(page, name.code, f"{name.text} {name.value}", name, name.text) for name in valued)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        holders = self.holders.get(claim.name)
        if not holders or not (claim.name.isupper() or len(holders) <= MAX_HOLDERS):
            return UNDECIDED
        values = [(path, one.value) for path, one in self.declared(claim, tree) if one.value is not None]
        if homes := [path for path, value in values if is_same_value(value, claim.says.value)]:
            return Reading(True, homes)
        return Reading(False, [path for path, _ in values], fact=values) if values else UNDECIDED

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        assert broke
        present = [(path, value) for path, value in now.fact if path in broke.then.files] or now.fact
        (path, value), stated = present[0], claim.says.value
        is_secret = find_secrets(f'{claim.name} = "{value}"\n{claim.name} = "{stated}"')
        if is_secret or any(other != value for _, other in present):
            return None
        return Account(
            f"{quote(claim.name)} of {quote(path)} changed from {quote(stated)} to {quote(value)}", present=path
        )


@rule("stale-value", WARNING, reads=HISTORY)
@advice("Give the present value, or name only the constant.")
@example(
    earlier={"CLAUDE.md": "We fire to `TOP_CONE = 6`.\n", "kiln.py": "TOP_CONE = 6\n"},
    bad={"kiln.py": "TOP_CONE = 10\n"},
    good={"CLAUDE.md": "We fire to `TOP_CONE`.\n"},
)
def stale_value(store: Store) -> Iterator[Fault]:
    """A note gives a constant a value that it no longer has.

    The value is a number, a string or a truth value, in the name's code span or right after it. It was the declared
    value in a commit that had its sentence, and no declaration has it now. It is a warning in a start-up file, a scoped
    rule or a skill, and a notice in a topic. A name in over 30 files is not judged, unless it is in capitals.
    """
    return faults(store, Values)
