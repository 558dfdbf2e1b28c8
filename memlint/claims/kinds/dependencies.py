"""The packages that notes name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading, Warns
from memlint.claims.packages import Packages, exact_name, is_a_sample
from memlint.claims.verdicts import faults
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, NOTICE, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.code.declarations import can_declare, is_code
from memlint.parse.document import Document, Span, fact, records, view
from memlint.parse.markdown import code_spans, words
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Snapshot
from memlint.tree.timeline import Commit

_IN_CODE = regex(r"`++(@?[A-Za-z][\w.:/-]{2,100}+)(?:\[[\w,-]++\])?(?:[@=>~^][^`]{1,20}+)?`++")
_IN_PROSE = regex(
    r"(?<![\w@./-])(?:@[a-z][\w-]*+/[a-z][\w-]*+|[a-z][a-z0-9]*+(?:-[a-z0-9]++)++"
    r"|[A-Z][A-Za-z0-9]{3,}+(?! [A-Z]))(?![\w/-]|\.\w)",
    re.ASCII,
)
_REMARK = regex(r'\s*+(?://|/?\*|#|<!--)[^"]*+$')
"""A comment with quotes may hold a declaration, as the header of a Python script does."""


@view
def _candidates(document: Document) -> list[Span]:
    """What may be a package: all of a code span, a word with a hyphen or a scope, or a word with a capital."""
    found = (_IN_CODE.fullmatch(document.text, *span) for span in code_spans(document))
    in_code = (Span(*match.span(1)) for match in found if match)
    return sorted((*in_code, *(Span(*match.span()) for match in _IN_PROSE.finditer(words(document)))))


@fact
def package_names(document: Document) -> str:
    """The `exact_name` of each candidate, with spaces between. Few are packages, and a list is slow to load."""
    return " ".join(sorted({exact_name(document[span]) for span in _candidates(document)}))


_places = records(Span, is_rare=True)(_candidates)


class Dependencies(Kind):
    rule = "stale-dependency"
    warns = Warns.NOWHERE
    names_things = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._listed: dict[str, bool] = store.project.views.setdefault(Dependencies, {})
        self._users = cache(self._find_users)

    def pages(self) -> Sequence[Page]:
        """None at a commit that drops no package."""
        is_quiet = self.history.is_one_step and self._listed_now <= self._listed_in(self.tree)
        return () if is_quiet else self.store.live

    def find(self, page: Page) -> Iterator[Claim]:
        """Most of these words are no package, so only those count that a manifest has or may have lost."""
        listed = set(filter(self._was_ever_listed, package_names(page.document).split()))
        for span in _places(page.document) if listed else ():
            if (name := exact_name(page.document[span])) in listed:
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
        return {name for tree in trees for name in self._listed_in(tree)}

    def _listed_in(self, tree: Snapshot) -> set[str]:
        return set(Packages.of(self.store).contents(tree).dependencies)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """A folder of that name, or a package of this repository or of its scope, is there whatever manifests say."""
        contents = Packages.of(self.store).contents(tree)
        if manifests := contents.dependencies.get(claim.subject):
            return Reading(True, manifests)
        is_own = claim.subject.partition("/")[0] in contents.own_scopes or tree.ending_in(paths.basename(claim.subject))
        return UNDECIDED if is_own else Reading(False)

    def turning_points(self, claim: Claim) -> Iterable[Commit]:
        return self.archive.dropping_package(claim.subject)

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        """Source code that has the name may install the package, as `setup.py` does, or forbid it, as a linter does."""
        assert broke
        users, is_plain = self._users(claim.name), claim.name.isalnum()
        is_in_use = bool(users) if is_plain else not all(map(can_declare, users))
        if is_in_use or Packages.of(self.store).any_unreadable(broke.then.files):
            return None
        message = f"{quote(claim.name)} is in no manifest now; it was removed from {quote(broke.then.files[0])}"
        hint = f"{quote(users[0])} still names it" if users else ""
        return Account(message, hint=hint, is_doubtful=bool(users))

    def _find_users(self, name: str) -> list[str]:
        """The code, configuration and lock files that have a package's name, or are called after it."""
        spellings = {name, exact_name(name), exact_name(name).replace("-", "_")}
        holders = {path for spelling in spellings for path in self._files_with_words(spelling) if self._is_code(path)}
        if holders and name.isalnum():
            return sorted(holders)
        any_spelling = "|".join(map(re.escape, spellings))
        in_a_name = re.compile(rf"(?<![a-z0-9])(?:{any_spelling})(?![a-z0-9])")
        named = [path for path in self.tree.files if in_a_name.search(paths.basename(path)) and self._is_code(path)]
        locks = (path for path in self.tree.files if path.endswith(".lock") and not is_a_sample(path))
        whole = re.compile(rf"(?i)(?<![\w-])(?:{any_spelling})(?![\w-])", re.ASCII)
        return sorted((*named, *(path for path in (*holders, *locks) if self._has_outside_comments(path, whole))))

    def _has_outside_comments(self, path: str, name: re.Pattern[str]) -> bool:
        lines = (self.tree.content(path) or b"").decode(errors="replace").splitlines()
        return any(name.search(line) and not _REMARK.match(line) for line in lines)

    def _is_code(self, path: str) -> bool:
        return is_code(path) and path not in self.store.project.store_of

    def _files_with_words(self, name: str) -> set[str]:
        sources = self.store.codebase.sources
        holders = sources.holders(re.findall(r"\w++", name)).values() if sources else ()
        return set.intersection(*map(set, holders)) if holders else set()


@rule("stale-dependency", NOTICE, reads=HISTORY)
@advice("Name the package that does the job now, or remove the line.")
@example(
    earlier={"CLAUDE.md": "`left-pad` lines up the labels.\n", "package.json": '{"dependencies": {"left-pad": "1"}}\n'},
    bad={"package.json": "{}\n"},
    good={"CLAUDE.md": "`padStart` lines up the labels.\n"},
)
def stale_dependency(store: Store) -> Iterator[Fault]:
    """A note names a package that a manifest had, and that none has now.

    The name is exact, and stands in a code span, or in prose with a hyphen, a scope or a capital. It is not judged
    while configuration or a lock file has it or is called after it, nor if it is a folder or package of this
    repository. A name of one word is not judged while any code has that word.
    """
    return faults(store, Dependencies)
