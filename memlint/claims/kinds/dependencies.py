"""The packages that notes name."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading, Warns
from memlint.claims.packages import Packages, exact_name, is_a_sample
from memlint.claims.verdicts import faults
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.document import Document, Span, records
from memlint.parse.markdown import code_spans, words
from memlint.parse.plain_paths import has_extension
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree.base import Snapshot
from memlint.tree.timeline import Commit

LOCK_FILES = (
    "package-lock.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
    "uv.lock",
    "poetry.lock",
    "Cargo.lock",
    "Gemfile.lock",
)

_IN_CODE = regex(r"`++(@?[A-Za-z][\w.:/-]{2,100}+)(?:\[[\w,-]++\])?(?:[@=>~^][^`]{1,20}+)?`++")
_IN_PROSE = regex(
    r"(?<![\w@./-])(?:@[a-z][\w-]*+/[a-z][\w-]*+|[a-z][a-z0-9]*+(?:-[a-z0-9]++)++"
    r"|[A-Z][A-Za-z0-9]{3,}+(?! [A-Z]))(?![\w/-]|\.\w)"
)


@records(Span)
def package_names(document: Document) -> Iterator[Span]:
    """What may be a package: all of a code span, a word with a hyphen or a scope, or a word with a capital."""
    found = (_IN_CODE.fullmatch(document.text, *span) for span in code_spans(document))
    in_code = (Span(*match.span(1)) for match in found if match and not has_extension(match[1]))
    yield from sorted((*in_code, *(Span(*match.span()) for match in _IN_PROSE.finditer(words(document)))))


class Dependencies(Kind):
    rule = "stale-dependency"
    warns = Warns.IN_LOADED_FILES
    names_things = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._listed: dict[str, bool] = {}

    def find(self, page: Page) -> Iterator[Claim]:
        """Most of these words are no package, so only those count that a manifest has or may have lost."""
        for span in package_names(page.document):
            if self._was_ever_listed(name := exact_name(page.document[span])):
                yield Claim(page, span, name, name=page.document[span])

    def _was_ever_listed(self, name: str) -> bool:
        if name not in self._listed:
            is_listed = name in self._listed_now
            self._listed[name] = is_listed or (
                not self.history.is_one_step and bool(self.archive.dropping_package(name))
            )
        return self._listed[name]

    @cached_property
    def _listed_now(self) -> set[str]:
        trees = (self.tree, *self.history.parents, *self.history.bases)
        return {name for tree in trees for name in Packages.of(self.store).contents(tree).dependencies}

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """A folder of that name, or a package of this repository or of its scope, is there whatever manifests say."""
        contents = Packages.of(self.store).contents(tree)
        if manifests := contents.dependencies.get(claim.subject):
            return Reading(True, manifests)
        scope = claim.subject.partition("/")[0]
        is_own = any(name.partition("/")[0] == scope for name in contents.own_names) or tree.ending_in(
            claim.subject.rpartition("/")[2]
        )
        return UNDECIDED if is_own else Reading(False)

    def turning_points(self, claim: Claim) -> Iterable[Commit]:
        return self.archive.dropping_package(claim.subject)

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        """A plain word that the code still has may mean anything, or a module that now comes with something else."""
        assert broke
        sources, is_plain = self.store.codebase.sources, claim.subject.isalnum()
        is_in_use = is_plain and sources and any(sources.holders([claim.subject, claim.name]).values())
        if is_in_use or self._is_locked(claim.subject) or Packages.of(self.store).any_unreadable(broke.then.files):
            return None
        return Account(f"{quote(claim.name)} is in no manifest now; it was removed from {quote(broke.then.files[0])}")

    def _is_locked(self, name: str) -> bool:
        """Whether a lock file has the package, which some other package then brings along."""
        entry = re.compile(rb"(?im)(?:^\s*+[\"']?|name = \"|node_modules/)%b(?![\w./-])" % re.escape(name.encode()))
        files = (path for lock in LOCK_FILES for path in self.tree.ending_in(lock) if not is_a_sample(path))
        return any(entry.search(self.tree.content(path) or b"") for path in files)


@rule("stale-dependency", WARNING, reads=HISTORY)
@advice("Name the package that does the job now, or remove the line.")
@example(
    earlier={"CLAUDE.md": "`left-pad` lines up the labels.\n", "package.json": '{"dependencies": {"left-pad": "1"}}\n'},
    bad={"package.json": "{}\n"},
    good={"CLAUDE.md": "`padStart` lines up the labels.\n"},
)
def stale_dependency(store: Store) -> Iterator[Fault]:
    """A note names a package that a manifest had, and that none has now.

    The name is exact, and stands in a code span, or in prose with a hyphen, a scope or a capital. A name of one word is
    not judged while the code has that word. Nor is one that a lock file has, or a folder or package of this repository.
    It is a warning in a start-up file, a scoped rule or a skill, and a notice in a topic.
    """
    return faults(store, Dependencies)
