"""The names of functions, types, constants and environment variables, and those of skills, subagents and commands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading, Warns
from memlint.claims.successors import renamed_in_its_uses, renamed_in_place
from memlint.claims.verdicts import verdicts
from memlint.claims.witness import find_break
from memlint.model.changes import SAFE
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.code.declarations import Declaration, agent_tool, can_declare, declarations
from memlint.parse.code_names import names, tool_names, words_of_code
from memlint.parse.markdown import enclosing, links
from memlint.parse.quoting import quote
from memlint.tree import paths
from memlint.tree.base import Snapshot, Tree
from memlint.tree.timeline import Commit

MAX_RENAMES = 5
MAX_EDITS = 200
"""Of a commit's files, so many are searched for the uses of a name."""

_VENT = "def {}(kiln):\n    kiln.lid.lift(height=2)\n"


class CodeKind(Kind):
    """What the kinds share whose evidence is the declarations of the source code."""

    warns = Warns.IN_LOADED_FILES

    @cached_property
    def holders(self) -> dict[str, list[str]]:
        """The files of code that have each name that is worth a look. Memory's own data files keep no name alive."""
        project, sources, own = self.store.project, self.store.codebase.sources, self.store.names
        if sources is None or not sources.is_complete:
            return {}
        if sources.names_at_stake is not None:
            own = own & sources.names_at_stake
        elif own and not sources.is_frozen:
            sources.holders(project.names)  # One pass over the code serves every store.
        found, memory = sources.holders(own), project.store_of.keys()
        in_memory = (name for name, held in found.items() if not memory.isdisjoint(held))
        return found | {name: [path for path in found[name] if path not in memory] for name in in_memory}

    def declared(self, claim: Claim, tree: Snapshot) -> list[tuple[str, Declaration]]:
        """Those of a claim's name. Only a file that has it now, or has dropped it since, can have had one."""
        name, sources = claim.name, self.store.codebase.sources
        assert sources
        files = set(self.holders.get(name, ()))
        if tree is not self.tree:
            newer = [tree] if isinstance(tree, Tree) else self.history.parents
            files.update(path for commit in newer for path in sources.dropped_since(commit).get(name, ()))
            files.update(() if isinstance(tree, Tree) else (path for _, path in self._drops(claim)))
        read = sources.read if tree is self.tree else tree.content
        contents = ((path, read(path) or b"") for path in sorted(files) if can_declare(path))
        return [(path, declared) for path, content in contents for declared in declarations(path, content, {name})]

    def files_named(self, claim: Claim) -> Sequence[str]:
        """None, since `mentions` goes by the name, and a pass over the code is too slow for an editor."""
        return ()

    def turning_points(self, claim: Claim) -> Iterable[Commit]:
        return (commit for commit, _ in self._drops(claim))

    def _drops(self, claim: Claim) -> list[tuple[Commit, str]]:
        return self.archive.dropping_name(claim.name, self.archive.passage(claim.page, claim.span))


class Names(CodeKind):
    rule = "stale-symbol"
    names_things = True

    def pages(self) -> Sequence[Page]:
        gone = {name for name, held in self.holders.items() if not held}
        return [page for page in self.store.live if gone and not gone.isdisjoint(words_of_code(page.document))]

    def find(self, page: Page) -> Iterator[Claim]:
        return (Claim(page, name.span, name.text, name, name.text) for name in names(page.document) if name.is_word)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """Any word of the code keeps a name alive, but only a declaration is a witness that it was this project's."""
        if tree is self.tree:
            return Reading(bool(self.holders[claim.name])) if claim.name in self.holders else UNDECIDED
        homes = [path for path, _ in self.declared(claim, tree)]
        return Reading(True, homes) if homes else UNDECIDED

    def is_still_there(self, claim: Claim) -> bool:
        sources = self.store.codebase.sources
        return bool(sources and sources.holders(words_of_code(claim.page.document)).get(claim.name))

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        """What git now ignores, such as a bundle that was once committed, may well have the name still."""
        assert broke
        if any(map(self.tree.is_ignored, broke.then.files)):
            return None
        home = broke.then.files[0]
        if new := self._proven_successor(claim, broke):
            return Account(f"{quote(claim.name)} was renamed to {quote(new)}", successor=new, replacement=new)
        likely = renamed_in_its_uses(claim.name, self._edits(claim.name, broke))
        if likely and self._is_in_use(likely, home):
            return Account(f"{quote(claim.name)} seems to have been renamed to {quote(likely)}", successor=likely)
        return Account(
            f"{quote(claim.name)} was removed from {quote(home)}", is_doubtful=self._may_live_on(claim, home)
        )

    def _may_live_on(self, claim: Claim, home: str) -> bool:
        """Frameworks name a component after its file, and an environment variable after a field in lower case.

        The script of a skill may have moved into a plugin.
        """
        if "/skills/" in f"/{home}" and not self.tree.look_up(paths.parent(home)).is_found:
            return True
        is_a_component = any(self.tree.ending_in(f"{claim.name}.{suffix}") for suffix in ("vue", "svelte", "astro"))
        return is_a_component or (claim.name.isupper() and self._is_in_use(claim.name.lower(), home))

    def _proven_successor(self, claim: Claim, broke: Break | None) -> str:
        """The name that the declaration has now, after one rename in place or several."""
        for _ in range(MAX_RENAMES):
            if broke is None or len(set(broke.then.files)) > 1:
                break
            home = broke.then.files[0]
            later = home if broke.after.look_up(home).is_found else self.history.new_home(home) or home
            new = renamed_in_place(
                claim.name, home, broke.before.content(home) or b"", broke.after.content(later) or b""
            )
            if not new or self._is_in_use(new, later):
                return new
            claim = claim._replace(name=new)
            broke = find_break(self, claim, UNDECIDED)
        return ""

    def _edits(self, name: str, broke: Break) -> Iterator[tuple[bytes, bytes]]:
        """The files of code that had a name and that the breaking change edited, before and after."""
        edited = [path for path in self.history.files_changed_by(broke.commit) if can_declare(path)]
        for path in dict.fromkeys((*broke.then.files, *edited[:MAX_EDITS])):
            if name.encode() in (old := broke.before.content(path) or b""):
                yield old, broke.after.content(path) or b""

    def _is_in_use(self, name: str, home: str) -> bool:
        sources = self.store.codebase.sources
        return bool(sources and sources.has_word(name, home))


class Tools(Kind):
    """Skills, subagents and commands, which notes call by the names of their files."""

    rule = "stale-symbol"
    warns = Warns.IN_LOADED_FILES
    names_things = True

    def find(self, page: Page) -> Iterator[Claim]:
        for name in tool_names(page.document):
            if not enclosing(links(page.document), name.start):  # `dead-link` says more.
                yield Claim(page, name.span, name.text, name, name.text)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """A folder of that name may be a link to an installed tool, so it leaves the claim undecided."""
        namesakes = [
            path for ending in ("/SKILL.md", ".md", ".toml", "") for path in tree.ending_in(claim.name + ending)
        ]
        files = [path for path in namesakes if agent_tool(path) == claim.name]
        return Reading(True, files) if files else UNDECIDED if namesakes else Reading(False)

    def evidence(self, claim: Claim) -> list[str]:
        tails = (claim.name + ending for ending in ("/SKILL.md", ".md", ".toml"))
        return [path for tail in tails for path in paths.with_tail(self.history.by_basename, tail) if agent_tool(path)]

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        assert broke
        path = broke.then.files[0]
        owner, package = re.split(r"(?:^|/)(?:\.[^/]+|skills)/", path)[0], self.store.references.package_of(claim.page)
        if not (paths.is_within(package, owner) or paths.is_within(owner, package)):
            return None  # Another package's tool is a namesake.
        kind = "skill" if path.endswith("/SKILL.md") else "subagent" if "/agents/" in path else "command"
        if kind == "command" and not claim.page.document[claim.says.code].lstrip("` ").startswith("/"):
            return None  # Without its slash, it may be a program's command of the same name.
        new = self.history.new_home(path) or ""
        what = f"moved to {quote(paths.parent(new) if kind == 'skill' else new)}" if new else "was removed"
        is_doubtful = self._enables_a_plugin(broke)
        return Account(f"the {kind} {quote(claim.name)} {what}", successor=new, is_doubtful=is_doubtful)

    def _enables_a_plugin(self, broke: Break) -> bool:
        """Whether the change also switched on a plugin, which may bring the same tool."""
        settings = (path for path in self.history.files_changed_by(broke.commit) if path.endswith("/settings.json"))
        return any(_plugins(broke.after, path) - _plugins(broke.before, path) for path in settings)


def _plugins(tree: Snapshot, settings: str) -> set[bytes]:
    """Claude Code lists those that are on as `"name@marketplace": true`."""
    return set(re.findall(rb'"([^"@\s]++@[^"\s]++)"\s*+:\s*+true', tree.content(settings) or b""))


@rule("stale-symbol", WARNING, fixes=(SAFE,), reads=HISTORY)
@advice("Give the present name, or say that it was removed.")
@example(
    earlier={"CLAUDE.md": "Call `open_vent()` first.\n", "kiln.py": _VENT.format("open_vent")},
    bad={"kiln.py": _VENT.format("open_lid")},
    good={"CLAUDE.md": "Call `open_lid()` first.\n"},
)
def stale_symbol(store: Store) -> Iterator[Fault]:
    """A note names a function, type, constant or environment variable that the code no longer has.

    The name stands in a code span of a live note, perhaps qualified or as a call. The repository declared it in a
    commit that had its sentence, and now has it in no file of code or configuration, not even in a comment. A skill,
    subagent or command whose file was deleted counts too. It is a warning in a start-up file, a scoped rule or a skill,
    and a notice in a topic. The fix follows a declaration that was renamed in place and kept its body. A name that took
    the old one's place in most of its lines, and in at least two, is named and not followed.

    It is a notice too where the name may live on: as a component's file, as a field in lower case behind an environment
    variable, or in a plugin, if a skill's scripts are gone or the same change switched a plugin on.
    """
    told = set()
    for _, claim, fault in (*verdicts(store, Names), *verdicts(store, Tools)):
        if (place := (fault.path, claim.says.code)) not in told:  # `Kiln.vent()` is one finding, if both are gone.
            told.add(place)
            yield fault
