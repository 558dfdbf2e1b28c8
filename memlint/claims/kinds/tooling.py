"""What else a command claims: that the project uses its package manager, and that a script takes its flags."""

import re
from collections.abc import Iterator, Sequence

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading, Warns
from memlint.claims.packages import is_a_sample
from memlint.model.pages import Page
from memlint.parse.commands import commands
from memlint.parse.document import Span
from memlint.parse.invocations import invocations_in
from memlint.parse.markdown import passage_at
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Snapshot

RIVALS = (
    {"npm": "package-lock.json", "yarn": "yarn.lock", "pnpm": "pnpm-lock.yaml", "bun": "bun.lock bun.lockb"},
    {"uv": "uv.lock", "poetry": "poetry.lock", "pipenv": "Pipfile.lock", "pdm": "pdm.lock"},
)
"""For each language, its package managers with their lock files."""

_SCRIPT = regex(r"[\w./-]+\.(?:py|sh|bash|[cm]?[jt]s|rb|php|pl|ps1)|(?:\./)?(?:bin|scripts?|tools)/[\w-]+")
_FLAG = regex(r"--[a-z][a-z0-9]*+(?:-[a-z0-9]++)*+(?==|$)")
_STARTS_A_SCRIPT = regex(r"python[\d.]*|uv|poetry|pipenv|node|tsx|ts-node|npx|bun|deno|bash|sh|ruby|php|perl|pwsh")


class PackageManagers(Kind):
    rule = "stale-command"
    warns = Warns.IN_LOADED_FILES

    def find(self, page: Page) -> Iterator[Claim]:
        """Commands that install the project or run its scripts. One that fetches a package may be for anybody."""
        for command in commands(page.document):
            if any(command.program in rivals for rivals in RIVALS):
                _, verb, *rest = command.words(page.document)
                installs = verb.text in ("install", "i", "ci", "sync") and all(w.text.startswith("--") for w in rest)
                run = next(invocations_in(page.document, command), None)
                if (
                    installs
                    or verb.text == "run"
                    or (run and not run.is_surely_a_script and run.name.text.isalpha() and not rest)
                ):
                    yield Claim(page, Span(command.start, verb.end), f"manager {command.program}", command.program)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        if own := _lock_files(tree, claim.says):
            return Reading(True, own)
        rivals = next(rivals for rivals in RIVALS if claim.says in rivals)
        locks = {path: manager for manager in rivals for path in _lock_files(tree, manager)}
        return Reading(False, list(locks), fact=locks) if locks else UNDECIDED

    def evidence(self, claim: Claim) -> Sequence[str]:
        return [path for name in _lock_names(claim.says) for path in self.history.by_basename.get(name, ())]

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        assert broke
        old = min(broke.then.files, key=len)
        new = next((path for path in now.files if paths.is_within(old, paths.parent(path))), None)
        if new is None or self.tree.is_ignored(old):
            return None
        document = claim.page.document
        passage = document[passage_at(document, claim.span.start)]
        if now.fact[new] in re.findall(r"[a-z]++", passage.lower()):  # It compares the two, or offers both.
            return None
        message = f"the project uses {quote(now.fact[new])} now, not {quote(claim.says)}; {quote(old)} was removed"
        return Account(message, present=new)


def _lock_names(manager: str) -> list[str]:
    return next(rivals[manager] for rivals in RIVALS if manager in rivals).split()


def _lock_files(tree: Snapshot, manager: str) -> list[str]:
    return [path for name in _lock_names(manager) for path in sorted(tree.ending_in(name)) if not is_a_sample(path)]


class Flags(Kind):
    rule = "stale-command"
    warns = Warns.IN_LOADED_FILES

    def find(self, page: Page) -> Iterator[Claim]:
        """The long flags after a script or module that the command starts. Those before it are the interpreter's."""
        for command in commands(page.document):
            words = command.words(page.document) if "--" in page.document.text[command.start : command.end] else []
            files = [
                f"{word.text.replace('.', '/')}.py" if number and words[number - 1].text == "-m" else word.text
                for number, word in enumerate(words)
            ]
            at = next((number for number, file in enumerate(files) if _SCRIPT.fullmatch(file)), None)
            if at is not None and (at == 0 or _STARTS_A_SCRIPT.fullmatch(paths.basename(command.program))):
                script = paths.join(command.folder, files[at])
                for word in words[at + 1 :]:
                    if (flag := _FLAG.match(word.text)) and flag[0] != "--help":
                        span = Span(word.start, word.start + len(flag[0]))
                        yield Claim(page, span, f"{script} {flag[0]}", (script, flag[0]))

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """A flag that a library may derive from what the script has is undecided."""
        script, flag = claim.says
        _, places = self.store.references.nearest(claim.page, script, tree)
        content = tree.content(places[0].path) if len(places) == 1 and places[0].is_found else None
        if content is None:
            return UNDECIDED
        if _takes(content, flag):
            return Reading(True, [places[0].path])
        return UNDECIDED if _may_derive(content, flag) else Reading(False, [places[0].path])

    def evidence(self, claim: Claim) -> Sequence[str]:
        return self.read(claim, self.tree).files

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        """A script that hands its arguments on, or whose flag went to another file, may still take it."""
        assert broke
        (script,), flag = now.files, claim.says[1]
        hands_on = re.search(rb'"?\$[@*]|parse_known_args', self.tree.content(script) or b"")
        edited = (path for path in self.history.files_changed_by(broke.commit) if _SCRIPT.fullmatch(path))
        if hands_on or any(
            _takes(broke.after.content(path) or b"", flag) and not _takes(broke.before.content(path) or b"", flag)
            for path in edited
        ):
            return None
        return Account(f"the flag {quote(flag)} was removed from {quote(script)}", present=script)


def _may_derive(content: bytes, flag: str) -> bool:
    """Libraries make a flag of a parameter's name, and `--no-x` of `--x`. argparse also takes the start of a flag."""
    name = flag[2:].replace("-", "[-_]?").encode()
    is_negation = flag.startswith("--no-") and _takes(content, flag.replace("no-", "", 1))
    is_shortened = b"add_argument" in content and flag.encode() in content
    return is_negation or is_shortened or bool(re.search(rb"(?i)[\"'\s(]%b[\"':=]" % name, content))


def _takes(content: bytes, flag: str) -> bool:
    return bool(re.search(rb"%b(?![\w-])" % flag.encode(), content))
