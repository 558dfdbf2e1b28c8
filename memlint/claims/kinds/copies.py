"""Instruction files that are kept equal by hand for several clients."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading, Warns
from memlint.claims.verdicts import faults
from memlint.model.loading.terms import When
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.document import Span
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Snapshot

MIN_LINES = 3
MIN_LIKENESS = 0.5
"""Files that share less than this have gone their own ways on purpose."""

_PREAMBLE = regex(r"(?s)\A\s*+(?:---\n.*?\n---\n\s*+)?(?:# [^\n]*+)?")
_COMMENT = regex(r"<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->")
_RULES = "Wedge first.\n\nSieve each glaze.\n\nCool for {}.\n"

Lines = list[tuple[str, int]]
"""The lines that have words, with the client's name left out, each with its number from 0."""


class Copies(Kind):
    rule = "diverged-copies"
    warns = Warns.IN_LOADED_FILES
    has_sentences = False

    def find(self, page: Page) -> Iterator[Claim]:
        return (Claim(page, Span(0, 0), other) for other in self._twins(page.path))

    def _twins(self, path: str) -> list[str]:
        """The files that do the same job in the same package. Other clients' skills are only looked up."""
        if skill := re.fullmatch(r"((?:.*/)?)\.[^/]+/(skills/[^/]+/SKILL\.md)", path):
            places = (self.tree.look_up(other) for other in self.tree.ending_in(skill[2]))
            found = [
                place.path for place in places if re.fullmatch(rf"{re.escape(skill[1])}\.[^/]+/skills/.*", place.path)
            ]
        else:
            found = [other for files in self._by_job.values() if path in files for other in files]
        return sorted(set(found) - {path})

    @cached_property
    def _by_job(self) -> dict[tuple[str, str], set[str]]:
        """A package's main files have one job, with any one rule that always loads. So have rules of one name."""
        jobs: dict[tuple[str, str], set[str]] = {}
        for load in self.store.project.loading.direct:
            if load.home is not None and not load.kind.is_memory and ".local." not in load.name:
                name = paths.basename(load.name).partition(".")[0] if "*" in load.kind.pattern else ""
                jobs.setdefault((load.home, name), set()).add(load.path)
        for load in self.store.project.loading.direct:
            if load.when is When.START and "*" in load.kind.pattern and (main := jobs.get((load.home or "", ""))):
                jobs[load.path, ""] = {load.path, *main}
        return jobs

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        files = [claim.page.path, claim.subject]
        ours, theirs = (_texts(self._lines(tree, path)) for path in files)
        is_one_file = len({tree.look_up(path).path for path in files}) == 1
        if is_one_file or min(len(ours), len(theirs)) < MIN_LINES:
            return UNDECIDED
        if " ".join(ours) == " ".join(theirs):
            return Reading(True, files)
        return Reading(False, files) if SequenceMatcher(None, ours, theirs).quick_ratio() >= MIN_LIKENESS else UNDECIDED

    def _lines(self, tree: Snapshot, path: str) -> Lines:
        text = "\n".join((tree.content(path) or b"").decode("utf-8-sig", "replace").splitlines())
        body = _PREAMBLE.sub(_only_line_breaks, _COMMENT.sub(_only_line_breaks, text))
        lines = (_without_clients(self._client_names, line) for line in body.split("\n"))
        return [(line, number) for number, line in enumerate(lines) if any(map(str.isalnum, line))]

    @cached_property
    def _client_names(self) -> re.Pattern[str]:
        """With what stands in for one in a file for all clients, and with a remark such as `(claude.ai/code)`."""
        names = "|".join(re.escape(client.name) for client in self.store.project.loading.clients)
        any_agent = r"(?:(?:ai|coding) )*+(?:agents?|assistants?)"
        return re.compile(rf"(?i)\b(?:github )?(?:{names}|{any_agent})(?: code| cli)?\b(?: \([\w./ ]{{1,30}}\))?")

    def evidence(self, claim: Claim) -> Sequence[str]:
        return claim.page.path, claim.subject

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        """The finding is in the file that the change did not reach, if memlint reads that one."""
        assert broke
        page, other = claim.page, claim.subject
        changed = [
            path
            for path in now.files
            if _texts(self._lines(broke.before, path)) != _texts(self._lines(broke.after, path))
        ]
        if len(changed) != 1 or (changed == [page.path] and other in self.store.members):
            return None
        ours, theirs = (self._lines(self.tree, path) for path in now.files)
        matcher = SequenceMatcher(None, _texts(ours), _texts(theirs))
        action, at, _, other_at, _ = next(step for step in matcher.get_opcodes() if step[0] != "equal")
        span = page.document.line_at(page.document.line_starts[ours[min(at, len(ours) - 1)][1]])
        twin = self.store.project.document(other)
        if action == "delete" or twin is None:
            difference = f"{quote(other)} lacks this line"
        else:
            difference = (
                f"{quote(other)} has {quote(twin[twin.line_at(twin.line_starts[theirs[other_at][1]])], 80)} here"
            )
        return Account(
            f"{difference}; the two were equal until only {quote(changed[0])} changed", span=span, present=other
        )


def _only_line_breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


@lru_cache(maxsize=8192)
def _without_clients(names: re.Pattern[str], line: str) -> str:
    """Cached, because the old versions of a file share most of their lines."""
    return " ".join(names.sub("§", line).split())


def _texts(lines: Lines) -> list[str]:
    return [text for text, _ in lines]


@rule("diverged-copies", WARNING, reads=HISTORY)
@advice("Keep one file, and make the other an import of it (`@AGENTS.md`) or a symlink to it.")
@example(
    earlier={"CLAUDE.md": _RULES.format("a night"), "AGENTS.md": _RULES.format("a night")},
    bad={"CLAUDE.md": _RULES.format("two days")},
    good={"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": _RULES.format("two days")},
)
def diverged_copies(store: Store) -> Iterator[Fault]:
    """Two clients' instructions were equal, and a change reached only one.

    The pairs are the main instruction files of one package, one of them and a rule that always loads, and a rule, a
    command or a skill that is kept under one name for two clients. Frontmatter, the title, wrapping, comments and the
    clients' names may differ. Files that now share under half of their lines differ on purpose, and are not judged. No
    config is needed.
    """
    return faults(store, Copies)
