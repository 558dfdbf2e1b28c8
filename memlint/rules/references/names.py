"""Names and values that the code no longer has."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlint.model.pages import Page
from memlint.model.rule import HISTORY, LISTING, NOTICE, SOURCE, Fault, Related, advice, example, rule
from memlint.model.sources import Site, Sources
from memlint.model.store import Store
from memlint.parse.claims.absence import is_sketch, proposes_a_value
from memlint.parse.claims.names import Name, names, names_with_values, words_of_code
from memlint.parse.claims.tense import Tense
from memlint.parse.code.declarations import agent_tool, is_same_value
from memlint.parse.markdown import enclosing, links
from memlint.parse.quoting import quote
from memlint.parse.secrets import find_secrets
from memlint.rules.references.paths import passage_at, tense_at
from memlint.tree import paths

MAX_HOLDERS = 30
"""A name that is not in capitals and stands in more files than this is a common key, as in `type: "page"`."""


class Claim(NamedTuple):
    page: Page
    name: Name
    commits: tuple[str, ...]
    """Those whose code its line was written for."""


def _claims(store: Store, is_suspect: Callable[[Name], bool]) -> list[Claim]:
    """The suspect names that committed lines give as true now."""
    found = [
        (page, name)
        for page in store.live
        for name in names(page.document)
        if is_suspect(name) and tense_at(store, page, name.code) in (Tense.PRESENT, Tense.DATED)
    ]
    written = store.codebase.blame.commits([passage_at(page, name.code) for page, name in found])
    return [Claim(*pair, commits) for pair, commits in zip(found, written, strict=True) if commits]


def _declared_then(sources: Sources, claims: list[Claim], *, are_gone: bool) -> list[dict[str, list[Site]]]:
    """For each claim, the declarations of its name at each of its commits."""
    asked: dict[str, set[str]] = {}
    for claim in claims:
        for commit in claim.commits:
            asked.setdefault(commit, set()).add(claim.name.text)
    sites = {commit: sources.declared_at(commit, wanted, are_gone=are_gone) for commit, wanted in asked.items()}
    return [{commit: sites[commit][claim.name.text] for commit in claim.commits} for claim in claims]


def _holders(store: Store) -> dict[str, list[str]]:
    """The files of code that have each name that is worth a look. Memory's own data files keep no name alive."""
    project, sources = store.project, store.codebase.sources
    assert sources
    own = store.names
    if store.codebase.names_at_stake is not None:
        own = own & store.codebase.names_at_stake
    elif own:
        sources.holders(project.names, all_of=project.tree.root)  # One pass over the code serves every store.
    return {name: [p for p in held if p not in project.store_of] for name, held in sources.holders(own).items()}


@rule("stale-symbol", NOTICE, reads=SOURCE | LISTING | HISTORY)
@advice("Give the present name, or say that it was removed.")
@example(
    earlier={"CLAUDE.md": "Call `open_vent()` first.\n", "kiln.py": "def open_vent():\n    pass\n"},
    bad={"kiln.py": "def open_lid():\n    pass\n"},
    good={"CLAUDE.md": "Call `open_lid()` first.\n"},
)
def stale_symbol(store: Store) -> Iterator[Fault]:
    """A note names a function, type, constant or environment variable that the code no longer has.

    The name stands in a code span of a live note, perhaps qualified or as a call. The repository declared it when the
    line was written, and now has it in no file of code or configuration, not even in a comment. A skill, subagent or
    command whose file was deleted counts too. Records of the past are not judged. A successor is named only if it
    took the name's place in most of its lines, and in at least two.
    """
    sources = store.codebase.sources
    if sources is None or not sources.is_complete:
        return
    told = set()
    for fault in sorted((*_gone_names(store, sources), *_gone_tools(store, sources)), key=lambda fault: fault[:2]):
        if (fault.path, fault.subject) not in told:
            told.add((fault.path, fault.subject))
            yield fault


def _gone_names(store: Store, sources: Sources) -> Iterator[Fault]:
    gone = {name for name, held in _holders(store).items() if not held}
    gone = _once_declared(store, sources, gone) if gone else gone
    claims = _claims(store, lambda name: name.is_word and name.text in gone) if gone else []
    told = set()
    for (page, name, _), sites in zip(claims, _declared_then(sources, claims, are_gone=True), strict=True):
        # `Kiln.vent()` is one finding, if both are gone.
        if (then := store.codebase.blame.witness(sites)) and (page.path, name.code) not in told:
            told.add((page.path, name.code))
            home = sites[then][0].path
            commit, successor = sources.removal(name.text, home, then)
            what = f"was renamed to {quote(successor)}" if successor else f"was removed from {quote(home)}"
            yield Fault(page.path, name.span, f"{quote(name.text)} {what}{_in(commit)}", name.text, asks_agent=True)


def _once_declared(store: Store, sources: Sources, gone: set[str]) -> set[str]:
    """Most absent names were never here. Sifting them out by note spares the work for each mention."""
    by_note = {page.path: held for page in store.live if (held := gone.intersection(words_of_code(page.document)))}
    asked: dict[str, set[str]] = {}
    for path, commits in store.codebase.blame.candidates(by_note).items():
        for commit in commits:
            asked.setdefault(commit, set()).update(by_note[path])
    answers = (sources.declared_at(commit, wanted, are_gone=True) for commit, wanted in asked.items())
    return {name for answer in answers for name, sites in answer.items() if sites}


def _gone_tools(store: Store, sources: Sources) -> Iterator[Fault]:
    history, tree = store.codebase.history, store.codebase.tree

    def is_gone(name: Name) -> bool:
        is_known = name.may_be_tool and any(f"{name.text}{end}" in history.by_basename for end in ("", ".md", ".toml"))
        return is_known and name.text not in sources.tool_names

    for page, name, commits in _claims(store, is_gone) if any(map(agent_tool, history.removed_files)) else ():
        files = {commit: sources.tools_at(commit).get(name.text, "") for commit in commits}
        path = files.get(store.codebase.blame.witness(files) or "")
        is_a_link = enclosing(links(page.document), name.start)  # `dead-link` says more.
        if path and not is_a_link and tree.locate(path).is_missing and path in history.removed_files:
            kind = "skill" if path.endswith("/SKILL.md") else "subagent" if "/agents/" in path else "command"
            new = history.new_home(path)
            what = f"moved to {quote(paths.parent(new) if kind == 'skill' else new)}" if new else "was removed"
            message = f"the {kind} {quote(name.text)} {what}{_in(history.removing_commit(path))}"
            yield Fault(page.path, name.span, message, name.text, asks_agent=True)


def _in(commit: str) -> str:
    return f" in {commit[:7]}" if commit else ""


@rule("stale-value", NOTICE, reads=SOURCE | HISTORY)
@advice("Give the present value, or name only the constant.")
@example(
    earlier={"CLAUDE.md": "We fire to `TOP_CONE = 6`.\n", "kiln.py": "TOP_CONE = 6\n"},
    bad={"kiln.py": "TOP_CONE = 10\n"},
    good={"CLAUDE.md": "We fire to `TOP_CONE`.\n"},
)
def stale_value(store: Store) -> Iterator[Fault]:
    """A note gives a constant a value that it no longer has.

    The value is a number, a string or a truth value, in the name's code span or right after it. It was the declared
    value when the line was written, and no declaration has it now. A value that the note proposes, or gives as an
    example or in a record of the past, is not judged. Nor is a name in over 30 files, unless it is in capitals.
    """
    sources = store.codebase.sources
    valued = {name for page in store.live for name in names_with_values(page.document)}
    if sources is None or not valued:
        return
    holders = _holders(store)
    constants = (name for name in valued & holders.keys() if name.isupper() or len(holders[name]) <= MAX_HOLDERS)
    now = {name: sources.declared(name) for name in constants}

    def differs(name: Name) -> bool:
        values = [site.value for site in now.get(name.text, ()) if site.value is not None]
        return name.value is not None and bool(values) and not any(is_same_value(name.value, v) for v in values)

    claims = [claim for claim in _claims(store, differs) if not is_sketch(claim.page.name)]
    told = set()
    for (page, name, _), sites in zip(claims, _declared_then(sources, claims, are_gone=False), strict=True):
        assert name.value is not None
        true_in = {
            commit: {site.path for site in then if site.value is not None and is_same_value(site.value, name.value)}
            for commit, then in sites.items()
        }
        homes = true_in.get(store.codebase.blame.witness(true_in) or "", set())
        present = [site for site in now[name.text] if site.value is not None]
        present = [site for site in present if site.path in homes] or present
        if not homes or len({site.value for site in present}) > 1 or (page.path, name.text) in told:
            continue
        path, _, value = present[0]
        is_secret = find_secrets(f'{name.text} = "{value}"\n{name.text} = "{name.value}"')
        if not (is_secret or proposes_a_value(page.document, name.code, value or "")):
            told.add((page.path, name.text))
            message = f"{quote(name.text)} is now {quote(value or '')} in {quote(path)}, not {quote(name.value)}"
            related = (Related(path, None, "the declaration"),) if path in store.tree.files else ()
            yield Fault(page.path, name.code, message, f"{name.text} {name.value}", related=related, asks_agent=True)
