"""Commands that run a script, a target or a task of a manifest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import filter as matching

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading
from memlint.claims.kinds.tooling import Flags, PackageManagers
from memlint.claims.packages import Packages
from memlint.claims.sentences import REACH
from memlint.claims.verdicts import faults
from memlint.model.changes import SAFE
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.commands import commands
from memlint.parse.document import Span
from memlint.parse.invocations import EVERY_PACKAGE, Invocation, invocations_in, rewritten
from memlint.parse.manifests import FORMATS
from memlint.parse.manifests.record import Manifest
from memlint.parse.markdown import heading_above
from memlint.parse.plain_paths import has_extension
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Presence, Snapshot
from memlint.tree.timeline import Commit

_STAND_INS = """
    a an the it this that these those them sure use changes no one some any your all-of like in for to as works
    x y z foo bar name target targets script command cmd recipe task something
"""
_NO_NAMES = frozenset(_STAND_INS.split())
_FOLDER = regex(r"\b(?:cd|pushd) ++([\w./-]++)|(?<![\w./-])([\w./-]++)(?<=/)")
_FRAGMENTS = (".mk", ".just")
_SHARE_THEIR_COMMANDS = ("uv", "mise")
"""These find a command outside the nearest manifest too: in the workspace's environment, or in a hidden folder."""
_MISE_TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks")


class Commands(Kind):
    rule = "stale-command"
    farthest = 2
    speaks_without_witness = names_things = True

    def find(self, page: Page) -> Iterator[Claim]:
        for command in commands(page.document):
            for run in invocations_in(page.document, command):
                if not has_extension(run.name.text):
                    yield Claim(page, Span(command.start, run.name.end), f"{run.runner} {run.name.text}", run)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """The package that the command selects comes first, then those around the note, and then any other."""
        run: Invocation = claim.says
        if self._runs_in_a_submodule(claim, tree):
            return UNDECIDED
        if run.runner == "mise" and _may_be_a_file_task(tree, run.name.text):
            return UNDECIDED
        packages = Packages.of(self.store)
        every, selected = packages.files(tree, run.runner), self._selected(claim, tree)
        around = self._at_and_above(self._home(claim), tree, run.runner)
        for distance, group in enumerate((selected, around, every)):
            contents = packages.with_includes(tree, tuple(group))
            if defining := contents.defining(run.name.text):
                is_shared = run.runner in _SHARE_THEIR_COMMANDS and not run.package
                return Reading(True, defining, 0 if is_shared else distance)
            if contents.unreadable or (run.may_be_a_program and run.name.text in contents.programs):
                return UNDECIDED
            stand_ins = (paths.join(paths.parent(path), file) for file in run.files for path in selected)
            if any(tree.look_up(path).is_found for path in stand_ins):
                return UNDECIDED
        return Reading(False, selected, fact=every)

    def _runs_in_a_submodule(self, claim: Claim, tree: Snapshot) -> bool:
        """Whether the command's folder is one whose files this repository does not show."""
        folders = self.store.references.candidate_paths(claim.page, claim.says.folder) if claim.says.folder else ()
        return any(tree.look_up(paths.join(folder, "Makefile")).presence is Presence.UNKNOWN for folder in folders)

    def _home(self, claim: Claim) -> str:
        return "" if claim.says.is_at_root else self.store.references.package_of(claim.page)

    def _at_and_above(self, folder: str, tree: Snapshot, runner: str) -> list[str]:
        """The manifests in a folder and in those above, where a runner looks too. The nearest come first."""
        by_folder = Packages.of(self.store).by_folder(tree, runner)
        return [path for one in (folder, *paths.ancestors(folder)) for path in by_folder.get(one, ())]

    def _selected(self, claim: Claim, tree: Snapshot) -> Sequence[str]:
        run: Invocation = claim.says
        if run.package:
            return self._picked_by(run.package, tree, run.runner)
        if run.folder:
            starts = self.store.references.candidate_paths(claim.page, run.folder)
            start = next((place.path for place in map(tree.look_up, starts) if place.is_found), None)
        else:
            start = self._home(claim)
        around = [] if start is None else self._at_and_above(start, tree, run.runner)
        nearest = (path for path in around if paths.parent(path) == paths.parent(around[0]))
        return [path for path in nearest if not path.endswith(_FRAGMENTS)]

    def _picked_by(self, selector: str, tree: Snapshot, runner: str) -> Sequence[str]:
        """The manifests that a selector such as `shop`, `@studio/*`, `shop...` or `./apps/shop` picks."""
        packages, pattern = Packages.of(self.store), paths.join("", selector.strip("{}^").replace("...", ""))
        if pattern == EVERY_PACKAGE:
            return packages.files(tree, runner)
        indexes = [packages.with_includes(tree, packages.files(tree, runner)).called]
        if "/" in selector or selector.startswith("."):
            indexes.append(packages.by_folder(tree, runner))
        picked = (
            index[key] for index in indexes for key in ([pattern] if pattern in index else matching(index, pattern))
        )
        return sorted({path for files in picked for path in files})

    def turning_points(self, claim: Claim) -> Iterable[Commit]:
        run: Invocation = claim.says
        return [*self.archive.dropping_command(run.name.text), *self.archive.dropping_package(run.package)]

    def account(self, claim: Claim, now: Reading, broke: Break | None) -> Account | None:
        run: Invocation = claim.says
        written = quote(claim.page.document[claim.span])
        if broke is None or not broke.is_witnessed:
            if not self._is_surely_a_script(claim, now.fact):
                return None
            file = next(format.names.split()[0] for format in FORMATS if format.runner == run.runner)
            if broke is None:
                return Account(f"{written} is defined in no {quote(file)}")
        home = broke.then.files[0]
        old, new = (
            Packages.of(self.store).read(tree, home) if tree.look_up(home).is_found else None
            for tree in (broke.before, self.tree)
        )
        if old and new and run.package and old.name != new.name:
            return Account(
                f"{written} selects {quote(old.name)}, which was renamed to {quote(new.name)}", successor=new.name
            )
        name = run.name.text
        if now.holds and self._may_mean_another_package(claim, now.files):
            return None
        is_doubtful = run.may_be_built_in
        hint = f"{quote(now.files[0])} has one of that name" if now.holds else ""
        if old and new and (body := old.commands.get(name)):
            if (
                run.may_be_a_program
                and body.split()[:1] == [name]
                and old.dependencies.keys() <= new.dependencies.keys()
            ):
                return None  # The script only started the program of its name, which is still installed.
            heirs = [heir for heir, text in new.commands.items() if text == body and heir not in old.commands]
            if len(heirs) == 1 and (pieces := _pieces(name, old, new) - {*heirs}):
                hint = f"it seems split into {', '.join(map(quote, sorted({*heirs, *pieces})))}"
            elif len(heirs) == 1:
                ran_in = tuple(broke.then.files)
                having_it = Packages.of(self.store).with_includes(self.tree, ran_in).defining(heirs[0])
                is_proved = not now.holds and len(having_it) == len(ran_in)
                text = rewritten(claim.page.document, claim.span.start, run, heirs[0]) if is_proved else ""
                message = f"{written} was renamed to {quote(heirs[0])}"
                return Account(
                    message, successor=heirs[0], replacement=text, hint=hint, present=home, is_doubtful=is_doubtful
                )
        return Account(f"{written} was removed from {quote(home)}", hint=hint, present=home, is_doubtful=is_doubtful)

    def _may_mean_another_package(self, claim: Claim, manifests: Sequence[str]) -> bool:
        """Whether a command selects none, and its section or its line names the folder of one that has the script."""
        document, start = claim.page.document, claim.span.start
        heading, end = heading_above(document, start), min(document.line_at(start).end, start + REACH)
        named = _FOLDER.findall(document.text, max(heading.start if heading else 0, start - REACH), end)
        folders = {paths.join(base, "".join(one)) for one in named for base in ("", self._home(claim))}
        return not (claim.says.package or claim.says.folder or folders.isdisjoint(map(paths.parent, manifests)))

    def _is_surely_a_script(self, claim: Claim, manifests: Sequence[str]) -> bool:
        """Whether a command without a witness is worth a notice."""
        run: Invocation = claim.says
        name = run.name.text
        is_stand_in = name.lower() in _NO_NAMES or name.isupper() or name.endswith((":", "-", ".")) or "/" in name
        is_elsewhere = run.folder and not self.store.references.resolve_path(claim.page, run.folder).is_found
        if is_stand_in or is_elsewhere or not run.is_surely_a_script or self.store.gives_examples(claim.page):
            return False
        own = (path for path in manifests if not path.endswith(_FRAGMENTS))
        return any(self.store.is_about_its_repository or paths.parent(path) in ("", self.store.root) for path in own)


def _may_be_a_file_task(tree: Snapshot, name: str) -> bool:
    """mise also runs the scripts in certain folders, where `test/unit.sh` is the task `test:unit`."""
    folders = (folder for tail in _MISE_TASK_FOLDERS for folder in tree.ending_in(tail))
    scripts = (paths.join(folder, name.replace(":", "/")) for folder in folders)
    return any(
        paths.basename(script) in (entry, paths.stem(entry))
        for script in scripts
        for entry in tree.entries(paths.parent(script))
    )


def _pieces(name: str, old: Manifest, new: Manifest) -> set[str]:
    """The new scripts that are called after an old one, as `build:js` is after `build`."""
    return {piece for piece in new.commands.keys() - old.commands.keys() if re.match(rf"{re.escape(name)}[\W_]", piece)}


@rule("stale-command", WARNING, fixes=(SAFE,), reads=HISTORY)
@advice("Name the command that does the job now.")
@example(
    earlier={"CLAUDE.md": "Run `npm run tidy` first.\n", "package.json": '{"scripts": {"tidy": "eslint --fix"}}\n'},
    bad={"package.json": '{"scripts": {"sweep": "eslint --fix"}}\n'},
    good={"CLAUDE.md": "Run `npm run sweep` first.\n"},
)
def stale_command(store: Store) -> Iterator[Fault]:
    """A command names a script, target or task that its package does not define.

    npm, pnpm, yarn and bun with their shorthands, make, just, task, uv, poetry, deno, composer, mise and cargo's `-p`
    are judged in code spans and shell blocks. The package is the one that `cd`, `--filter`, `-w` or `-C` selects, or
    else the note's own. Without a witness it is a notice, and only if no manifest in the tree has the name, the runner
    takes nothing but scripts in that place, and the note is no skill. The runner's own subcommands are no scripts.

    The fix follows a script whose body stands under a new name, and writes the runner's verb, as in `npm run`. There is
    none if the script was split, if the new name needs quotes, or if another package still has the old one. Where the
    text before the command, or the rest of its line, names that package's folder, there is no finding.

    With a witness, a flag that a script of this repository no longer takes counts too, and once for each note a package
    manager whose lock file has made way for another's, unless the passage names both. These are notices in a topic.
    """
    yield from faults(store, Commands)
    yield from faults(store, Flags)
    yield from {(fault.path, fault.subject): fault for fault in reversed([*faults(store, PackageManagers)])}.values()
