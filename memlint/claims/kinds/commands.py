"""Commands that run a script, a target or a task of a manifest."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from memlint.claims.kind import UNDECIDED, Account, Break, Claim, Kind, Reading
from memlint.claims.kinds.tooling import Flags, PackageManagers
from memlint.claims.packages import Packages
from memlint.claims.verdicts import faults
from memlint.model.changes import SAFE
from memlint.model.pages import Page
from memlint.model.rule import HISTORY, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.commands import commands
from memlint.parse.document import Span
from memlint.parse.invocations import EVERY_PACKAGE, Invocation, invocation_of
from memlint.parse.manifests import FORMATS
from memlint.parse.plain_paths import has_extension
from memlint.parse.quoting import quote
from memlint.tree import paths
from memlint.tree.base import Snapshot
from memlint.tree.timeline import Commit

_STAND_INS = """
    a an the it this that these those them sure use changes no one some any your all-of like in for to as works
    x y z foo bar name target targets script command cmd recipe task something
"""
_NO_NAMES = frozenset(_STAND_INS.split())
_FRAGMENTS = (".mk", ".just")
_MISE_TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks")


class Commands(Kind):
    rule = "stale-command"
    farthest = 2
    speaks_without_witness = names_things = True

    def find(self, page: Page) -> Iterator[Claim]:
        for command in commands(page.document):
            run = invocation_of(page.document, command)
            if run and not has_extension(run.name.text):
                yield Claim(page, Span(command.start, run.name.end), f"{run.runner} {run.name.text}", run)

    def read(self, claim: Claim, tree: Snapshot) -> Reading:
        """The package that the command selects comes first, then those around the note, and then any other."""
        run: Invocation = claim.says
        if run.runner == "mise" and _may_be_a_file_task(tree, run.name.text):
            return UNDECIDED
        packages = Packages.of(self.store)
        every = packages.files(tree, run.runner)
        selected = self._selected(claim, tree, every)
        around = [path for path in every if paths.is_within(self._home(claim), paths.parent(path))]
        for distance, group in enumerate((selected, around, every)):
            manifests = dict(pair for path in group for pair in packages.with_includes(tree, path))
            if defining := [path for path, one in manifests.items() if one and one.defines(run.name.text)]:
                return Reading(True, defining, distance)
            if None in manifests.values():
                return UNDECIDED
            if run.may_be_a_program and any(_installs(one.dependencies, run) for one in manifests.values() if one):
                return UNDECIDED
        return Reading(False, selected, fact=every)

    def _home(self, claim: Claim) -> str:
        return "" if claim.says.is_at_root else self.store.references.package_of(claim.page)

    def _selected(self, claim: Claim, tree: Snapshot, every: list[str]) -> list[str]:
        run: Invocation = claim.says
        if run.package:
            return [path for path in every if run.package == EVERY_PACKAGE or self._is_called(tree, path, run.package)]
        if run.folder:
            starts = self.store.references.candidate_paths(claim.page, run.folder)
            start = next((place.path for place in map(tree.look_up, starts) if place.is_found), None)
        else:
            start = self._home(claim)
        # A runner looks for its manifest in the folders above, too.
        around = [path for path in every if start is not None and paths.is_within(start, paths.parent(path))]
        nearest = max(map(paths.parent, around), key=len, default=None)
        return [path for path in around if paths.parent(path) == nearest and not path.endswith(_FRAGMENTS)]

    def _is_called(self, tree: Snapshot, path: str, selector: str) -> bool:
        """Whether a selector such as `shop`, `@studio/*`, `shop...` or `./apps/shop` picks a manifest's package."""
        manifest, pattern = (
            Packages.of(self.store).read(tree, path),
            paths.join("", selector.strip("{}^").replace("...", "")),
        )
        names = (manifest.name, manifest.name.rpartition("/")[2]) if manifest else ()
        is_folder = ("/" in selector or selector.startswith(".")) and fnmatchcase(paths.parent(path), pattern)
        return is_folder or any(fnmatchcase(name, pattern) for name in names)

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
        body = old.commands.get(run.name.text) if old else None
        heirs = (
            [name for name, text in new.commands.items() if text == body and name not in old.commands]
            if old and new and body
            else []
        )
        if len(heirs) == 1:
            text = claim.page.document.text[claim.span.start : run.name.start] + heirs[0]
            message = f"{written} was renamed to {quote(heirs[0])}"
            return Account(message, successor=heirs[0], replacement=text, present=home)
        hint = f"{quote(now.files[0])} has one of that name" if now.holds else ""
        return Account(f"{written} was removed from {quote(home)}", hint=hint, present=home)

    def _is_surely_a_script(self, claim: Claim, manifests: list[str]) -> bool:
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


def _installs(dependencies: Iterable[str], run: Invocation) -> bool:
    """Whether a dependency probably installs a program of the script's name, which the runner starts as well."""
    name = run.name.text
    return name == "tsc" or any(name in package.lstrip("@").split("/") for package in dependencies)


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
    takes nothing but scripts in that place, and the note is no skill. The fix follows a script whose body stands under
    a new name. With a witness, a flag that a script of this repository no longer takes counts too, and once for each
    note a package manager whose lock file has made way for another's. Both are notices in a topic.
    """
    yield from faults(store, Commands)
    yield from faults(store, Flags)
    yield from {(fault.path, fault.subject): fault for fault in reversed([*faults(store, PackageManagers)])}.values()
