"""The versions that notes give to runtimes, tools and packages."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading, Warns
from memlint.claims.packages import Packages, Pin
from memlint.claims.verdicts import faults
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.document import Document, Span, records
from memlint.parse.manifests.ranges import Digits, are_alike, digits_of, ranges_in
from memlint.parse.manifests.record import OWN_VERSION, loose_name
from memlint.parse.markdown import prose
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree.base import Snapshot
from memlint.tree.timeline import Commit

LOOKBACK = 80
MAX_RELEASES = 2

_NUMBER = regex(
    r"(?<![\d.])(?P<digits>\d{1,4}+(?:\.\d{1,4}+){0,2}+)(?:\.x)?+"
    r"(?P<plus>\+| or (?:later|newer|higher)| ?以[上降])?+(?![\w%-]|/(?![A-Z])|\.\d)",
    re.ASCII,
)
_NAME = r"(?!v\Z)[@.]?[A-Za-z][\w./-]*"
_LINK_TARGET = r"\]\([^()\s]*+\)"
_LEADS_TO_IT = regex(
    rf"(?<![\w@./-])(?:(?P<first>[A-Z]\w*+) )?(?P<name>{_NAME})"
    rf"(?P<gap>[*_`]*+(?:{_LINK_TARGET}[*_]*+)?(?:@|[:(]? ?(?:\| )?[*_`(]*+ ?))"
    r"(?P<sign>(?:[>=~^≥]=? ?)?+v?)\Z",
    re.ASCII,
)
_SPEAKS_OF_THEN = regex(
    r"(?i)\b(?:since|starting(?: with| in)?|from|until|before|after|as of|prior to|than|against|\w+ed in|new in)"
    r"[ *_`]++\Z"
)
_GAVE_WAY = regex(r"[*_` ]*+(?:→|->|=>)[*_` ]*+[v^~]?\d")
"""`1.2 → 2.0` tells of an upgrade."""
_WRITTEN_IN = regex(r"(?i)\b(?:cod|implement|develop|pinn)ed in\W*+\Z")
_ENDS_IN_A_REMARK = regex(r"(?:`|\w\W++\w++\W++\w++)[^\w(]*+(?:\(\) *+)?\(\Z")
"""An opening parenthesis after code or three words. After fewer it belongs to a label, as in "Backend (Go 1.24)"."""
_SERVERS = frozenset({"redis", "mongodb", "mysql", "mariadb", "postgres", "elasticsearch", "neo4j", "docker"})
"""Their clients are packages of the same name, with versions of their own."""


class Stated(NamedTuple):
    start: int
    end: int
    names: str
    """What it may be the version of, as `loose_name`s with spaces between, the longest first."""
    version: str
    is_minimum: bool
    word_before: int
    """Where the name starts if it has two words."""

    @property
    def name(self) -> str:
        return self.names.rpartition(" ")[2]


@records(Stated)
def stated_versions(document: Document) -> Iterator[Stated]:
    """Each number after a name. A note that gives one name several versions is a guide to their differences."""
    every = list(_numbers_after_names(document))
    releases: dict[str, set[Digits]] = {}
    for stated in every:
        releases.setdefault(stated.name, set()).add(digits_of(stated.version)[:2])
    return (stated for stated in every if len(releases[stated.name]) <= MAX_RELEASES)


def _numbers_after_names(document: Document) -> Iterator[Stated]:
    """Not "since Vue 3" or "call `fire()` (Go 1.24)", which tell when something began, and stay true."""
    text = prose(document)
    for number in _NUMBER.finditer(text):
        start = max(text.rfind("\n", 0, number.start()) + 1, number.start() - LOOKBACK)
        lead = _LEADS_TO_IT.search(text, start, number.start())
        if lead is None or not (lead["gap"] or lead["sign"].strip("v")) or _GAVE_WAY.match(text, number.end()):
            continue
        name, digits = lead["name"], number["digits"]
        if name.lower() == "version":
            is_own = (lead["first"] or "current").lower() in ("current", "project", "app", "package")
            if is_own and not ("." in digits and re.search("[:|]", lead["gap"])):
                continue
            names = [OWN_VERSION if is_own else loose_name(lead["first"])]
        elif name.islower() and lead["gap"] == " " and not (lead["sign"] or "." in digits):
            continue  # "the next 15 minutes"
        else:
            names = [*([loose_name(lead["first"] + name)] if lead["first"] else []), loose_name(name)]
        befores = (text[start : lead.start()], text[start : lead.start("name")])
        is_a_remark = text.startswith(")", number.end()) and _ENDS_IN_A_REMARK.search(
            document.text, start, lead.start()
        )
        if is_a_remark and name not in befores[0].split():  # "Go glaze service (Go 1.24)" is about Go itself.
            continue
        if not any(_SPEAKS_OF_THEN.search(before) and not _WRITTEN_IN.search(before) for before in befores):
            is_minimum = bool(number["plus"]) or lead["sign"].startswith((">", "≥"))
            yield Stated(lead.start("name"), number.end(), " ".join(names), digits, is_minimum, lead.start())


class Versions(Kind):
    rule = "stale-version"
    warns = Warns.IN_LOADED_FILES
    farthest = 1

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._readings: dict[tuple[object, ...], Reading] = {}

    def find(self, page: Page) -> Iterator[Claim]:
        """`Version:` in a skill is the skill's own."""
        for stated in stated_versions(page.document):
            if not (stated.name == OWN_VERSION and self.store.gives_examples(page)):
                yield Claim(page, Span(stated.start, stated.end), f"{stated.name} {stated.version}", stated)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """The manifests in and above the note's package come first. The project's own version is only in those."""
        stated: Stated = claim.says
        contents, home = Packages.of(self.store).contents(tree), self.store.references.package_of(claim.page)
        name = next((name for name in stated.names.split() if contents.versions(name)), "")
        near = self._held_against(tree, name, home, stated)
        if near.holds:
            return near
        anywhere = self._held_against(tree, name, None, stated)
        if anywhere.holds and name != OWN_VERSION:
            return anywhere._replace(distance=1, fact=near.fact or anywhere.fact)
        return near if near.fact or anywhere.holds else anywhere

    def _held_against(self, tree: Snapshot, name: str, home: str | None, stated: Stated) -> Reading:
        """What the manifests near a folder say, or all of them."""
        key = tree, name, home, stated.version, stated.is_minimum
        if key not in self._readings:
            contents = Packages.of(self.store).contents(tree)
            pins = contents.versions(name) if home is None else contents.versions_near(name, home)
            self._readings[key] = _compare(stated, pins)._replace(fact=pins)
        return self._readings[key]

    def turning_points(self, claim: Claim) -> Iterable[Commit]:
        stated: Stated = claim.says
        return (one for name in stated.names.split() for one in self.archive.leaving_version(name, stated.version))

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        assert broke
        stated: Stated = claim.says
        packages, then = Packages.of(self.store), set(broke.then.files)
        pins = (pin for pin in now.fact if ranges_in(pin[1]))
        pin = min(pins, key=lambda pin: pin[0] not in then, default=None)
        if pin is None or packages.any_unreadable(then):
            return None
        (path, spec), wanted, contents = pin, digits_of(stated.version), packages.contents(self.tree)
        is_a_patch = len(wanted) > 2 and any(one.lowest[:2] == wanted[:2] for one in ranges_in(spec))
        if is_a_patch and not _is_exact(spec):  # A range does not say which patch is installed.
            return None
        is_a_package = stated.name not in contents.tools
        is_compatible = is_a_package and stated.name != OWN_VERSION and ranges_in(spec)[0].lowest[0] == wanted[0] > 0
        if is_compatible and not self.store.project.loading.of(claim.page.path):
            return None
        has_two_words = contents.versions(stated.names.split()[0])
        written = claim.page.document.text[stated.word_before if has_two_words else claim.span.start : claim.span.end]
        is_a_server = stated.name in _SERVERS and written[0].isupper()
        is_still_met = stated.is_minimum and spec.startswith(("^", "~")) and ranges_in(spec)[0].lowest[0] == wanted[0]
        shown = re.sub(rf"{_LINK_TARGET}|[*(]", "", written)
        message = f"the note says {quote(shown)}, and {quote(path)} changed to {quote(spec)}"
        return Account(
            message, present=path, is_doubtful=is_a_patch or (is_a_package and (is_a_server or is_still_met))
        )


def _compare(stated: Stated, every: list[Pin]) -> Reading:
    wanted, pins = digits_of(stated.version), [pin for pin in every if ranges_in(pin[1])]
    deciding = _floors(pins) if stated.is_minimum else pins
    if giving := [path for path, spec in deciding if any(are_alike(one.lowest, wanted) for one in ranges_in(spec))]:
        return Reading(True, giving)
    if not pins or (_meets_minimum(wanted, deciding) if stated.is_minimum else _is_admitted(wanted, pins)):
        return UNDECIDED
    return Reading(False, [path for path, _ in pins])


def _is_exact(spec: str) -> bool:
    return not any(one.sign for one in ranges_in(spec))


def _floors(pins: list[Pin]) -> list[Pin]:
    """What a stated minimum is held against: the declared minimums, or else the other ranges, or else the pins."""
    declared = [pin for pin in pins if any(one.sign.startswith(">") for one in ranges_in(pin[1]))]
    return declared or [pin for pin in pins if not _is_exact(pin[1])] or pins


def _meets_minimum(wanted: Digits, floors: list[Pin]) -> bool:
    """An exact version above a minimum leaves it true. A range that starts elsewhere is another minimum."""
    return any(_is_exact(spec) and min(one.lowest for one in ranges_in(spec)) >= wanted for _, spec in floors)


def _is_admitted(wanted: Digits, pins: list[Pin]) -> bool:
    """Where a file such as `.nvmrc` says which version is used, it does not help that a range allows others."""
    specs = [spec for _, spec in pins if _is_exact(spec)] or [spec for _, spec in pins]
    return any(one.admits(wanted) for spec in specs for one in ranges_in(spec))


@rule("stale-version", WARNING, reads=HISTORY)
@advice("Give the present version and reread the sentence around it, or leave the version out.")
@example(
    earlier={"CLAUDE.md": "Use Node 18.\n", ".nvmrc": "18\n"},
    bad={".nvmrc": "22\n"},
    good={"CLAUDE.md": "Use Node 22.\n"},
)
def stale_version(store: Store) -> Iterator[Fault]:
    """A note gives a runtime, a tool or a package a version that the manifests no longer give.

    Only the digits that the note states are compared, and `3.11+` is a minimum. A version that a range admits is not
    stale, unless another file pins an exact one. The project's own version counts after its name, or outside a skill
    after the label `Version:`. A version that dates a feature is not judged: one after "since", one that is a remark in
    parentheses, and those of a note that gives three or more to one name.

    It is a warning in a start-up file, a scoped rule or a skill. It is a notice if only the third number differs, if a
    package's `^` or `~` range has passed a minimum within its major version, and for a server such as Redis whose
    client has its name. In a topic it is a notice too, and a package must have left its major version. There is no
    fix, since the sentence often depends on the version.
    """
    return faults(store, Versions)
