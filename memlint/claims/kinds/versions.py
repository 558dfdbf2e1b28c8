"""The versions that notes give to runtimes, tools and packages."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading, Warns
from memlint.claims.packages import Packages
from memlint.claims.verdicts import faults
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.document import Document, Span, records
from memlint.parse.manifests.record import OWN_VERSION, loose_name
from memlint.parse.markdown import prose
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Snapshot
from memlint.tree.timeline import Commit

LOOKBACK = 80
MAX_RELEASES = 2

_NUMBER = regex(
    r"(?<![\d.])(?P<digits>\d{1,4}+(?:\.\d{1,4}+){0,2}+)(?:\.x)?+"
    r"(?P<plus>\+| or (?:later|newer|higher))?+(?![\w%/-]|\.\d)"
)
_NAME = r"[@.]?[A-Za-z][\w./-]*"
_LEADS_TO_IT = regex(
    rf"(?<![\w@./-])(?:(?P<first>[A-Z]\w*+) )?(?P<name>{_NAME})(?P<gap>[*_`]*+(?:@|[:(]? ?(?:\| )?[*_`(]*+ ?))"
    r"(?P<sign>(?:[>=~^≥]=? ?)?+v?)\Z"
)
_SPEAKS_OF_THEN = regex(
    r"(?i)\b(?:since|starting(?: with| in)?|from|until|before|after|as of|prior to|than|against|\w+ed in|new in)"
    r"[ *_`]++\Z"
)
_WRITTEN_IN = regex(r"(?i)\b(?:cod|implement|develop|pinn)ed in\W*+\Z")
_ENDS_IN_A_REMARK = regex(r"(?:`|\w\W++\w++\W++\w++)[^\w(]*+(?:\(\) *+)?\(\Z")
"""An opening parenthesis after code or three words. After fewer it belongs to a label, as in "Backend (Go 1.24)"."""
_BOUND = regex(r"(?<![\w.])(<=?|!=|>=?)? ?v?(\d++(?:\.\d++)*+)")

Digits = tuple[int, ...]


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
        releases.setdefault(stated.name, set()).add(_digits(stated.version)[:2])
    return (stated for stated in every if len(releases[stated.name]) <= MAX_RELEASES)


def _numbers_after_names(document: Document) -> Iterator[Stated]:
    """Not "since Vue 3" or "use `b.Loop()` (Go 1.24)", which tell when something began, and stay true."""
    text = prose(document)
    for number in _NUMBER.finditer(text):
        start = max(text.rfind("\n", 0, number.start()) + 1, number.start() - LOOKBACK)
        lead = _LEADS_TO_IT.search(text, start, number.start())
        if lead is None or not (lead["gap"] or lead["sign"].strip("v")):
            continue
        name, digits = lead["name"], number["digits"]
        if name.lower() == "version":
            is_own = (lead["first"] or "current").lower() in ("current", "project", "app", "package")
            if not (digits.count(".") and (not is_own or re.search("[:|]", lead["gap"]))):
                continue
            names = [OWN_VERSION if is_own else loose_name(lead["first"])]
        elif name.islower() and lead["gap"] == " " and not (lead["sign"] or "." in digits):
            continue  # "the next 15 minutes"
        else:
            names = [*([loose_name(lead["first"] + name)] if lead["first"] else []), loose_name(name)]
        befores = (text[start : lead.start()], text[start : lead.start("name")])
        if text.startswith(")", number.end()) and _ENDS_IN_A_REMARK.search(document.text, start, lead.start()):
            continue
        if not any(_SPEAKS_OF_THEN.search(before) and not _WRITTEN_IN.search(before) for before in befores):
            is_minimum = bool(number["plus"]) or lead["sign"].startswith((">", "≥"))
            yield Stated(lead.start("name"), number.end(), " ".join(names), digits, is_minimum, lead.start())


class Versions(Kind):
    rule = "stale-version"
    warns = Warns.IN_LOADED_FILES
    farthest = 1

    def find(self, page: Page) -> Iterator[Claim]:
        for stated in stated_versions(page.document):
            yield Claim(page, Span(stated.start, stated.end), f"{stated.name} {stated.version}", stated)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """The manifests in and above the note's package come first. The project's own version is only in those."""
        stated: Stated = claim.says
        known, home = Packages.of(self.store).contents(tree).versions, self.store.references.package_of(claim.page)
        name = next((name for name in stated.names.split() if name in known), "")
        every = known.get(name, [])
        folders = {path: paths.parent(path) for path, _ in every}
        near = [
            pin for pin in every if paths.is_within(folders[pin[0]], home) or paths.is_within(home, folders[pin[0]])
        ]
        for distance, pins in enumerate((near, near if name == OWN_VERSION else every)):
            if giving := _giving(stated, pins):
                return Reading(True, giving, distance, near or every)
        pins = [pin for pin in near or every if _lowest(pin[1])]
        if not pins or any(_admits(stated, spec, pins) for _, spec in pins):
            return UNDECIDED
        return Reading(False, [path for path, _ in pins], fact=pins)

    def turning_points(self, claim: Claim) -> Iterable[Commit]:
        return (commit for name in claim.says.names.split() for commit in self.archive.changing_version(name))

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        assert broke
        pins = [pin for pin in now.fact if _lowest(pin[1])]
        if not pins or Packages.of(self.store).any_unreadable(broke.then.files):
            return None
        path, spec = next((pin for pin in pins if pin[0] in broke.then.files), pins[0])
        stated = _digits(claim.says.version)
        is_a_patch = any(version[:2] == stated[:2] for version in _lowest(spec)) and len(stated) > 2
        if is_a_patch and not spec.lstrip("=v")[:1].isdigit():  # A range does not say which patch is installed.
            return None
        has_two_words = claim.says.names.split()[0] in Packages.of(self.store).contents(self.tree).versions
        written = claim.page.document.text[
            claim.says.word_before if has_two_words else claim.span.start : claim.span.end
        ]
        message = f"the note says {quote(re.sub(r'[*(]', '', written))}, and {quote(path)} changed to {quote(spec)}"
        return Account(message, present=path, is_doubtful=is_a_patch)


def _digits(version: str) -> Digits:
    return tuple(map(int, version.split(".")))


def _lowest(spec: str) -> list[Digits]:
    """The versions that a manifest's spec names, without its upper bounds."""
    found = () if ":" in spec else _BOUND.findall(spec)  # `workspace:*` and URLs name none.
    return [_digits(version) for sign, version in found if sign[:1] not in ("<", "!")]


def _agree(one: Digits, other: Digits) -> bool:
    return one[: len(other)] == other[: len(one)]


def _giving(stated: Stated, pins: list[tuple[str, str]]) -> list[str]:
    """The manifests that name the stated version. Where one has a minimum, a stated minimum is held against that."""
    floors = [pin for pin in pins if pin[1].startswith(">")] if stated.is_minimum else []
    wanted = _digits(stated.version)
    return [path for path, spec in floors or pins if any(_agree(wanted, version) for version in _lowest(spec))]


def _admits(stated: Stated, spec: str, pins: list[tuple[str, str]]) -> bool:
    """Whether a spec that names another version leaves the note true: a pin above its minimum, or a lower minimum."""
    wanted, lowest = _digits(stated.version), min(_lowest(spec))
    if stated.is_minimum:
        return lowest >= wanted and not any(other.startswith(">") for _, other in pins)
    return lowest <= wanted and all(other.startswith(">") and "<" not in other for _, other in pins)


@rule("stale-version", WARNING, reads=HISTORY)
@advice("Give the present version and reread the sentence around it, or leave the version out.")
@example(
    earlier={"CLAUDE.md": "Use Node 18.\n", ".nvmrc": "18\n"},
    bad={".nvmrc": "22\n"},
    good={"CLAUDE.md": "Use Node 22.\n"},
)
def stale_version(store: Store) -> Iterator[Fault]:
    """A note gives a runtime, a tool or a package a version that the manifests no longer give.

    Only the digits that the note states are compared, and `3.11+` is a minimum. The project's own version counts after
    its name or the label `Version:`. A version that dates a feature is not judged: one after "since", one that is a
    remark in parentheses, and those of a note that gives three or more to one name. It is a warning in a start-up
    file, a scoped rule or a skill. In a topic, or if only the third number differs, it is a notice. There is no fix,
    since the sentence often depends on the version.
    """
    return faults(store, Versions)
