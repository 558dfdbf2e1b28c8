"""Commands that no manifest defines."""

from collections.abc import Iterator

from memlint.model.pages import Page
from memlint.model.rule import HISTORY, MANIFESTS, WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.claims.commands import Command, commands
from memlint.parse.claims.mentions import has_extension
from memlint.parse.claims.tense import Tense
from memlint.parse.quoting import quote
from memlint.rules.references.paths import as_a_record, passage_at, tense_at
from memlint.tree import paths

_MANIFEST_NAMES = {"npm": "package.json", "make": "Makefile", "just": "justfile"}


@rule("stale-command", WARNING, reads=MANIFESTS | HISTORY)
@advice("Name the command that does the job now.")
@example(
    bad={"CLAUDE.md": "Run `make tests` first.\n", "Makefile": "check:\n\tpytest\n"},
    good={"CLAUDE.md": "Run `make check` first.\n"},
)
def stale_command(store: Store) -> Iterator[Fault]:
    """A command names a script, target or recipe that no manifest defines.

    `npm run`, `pnpm run`, `yarn run`, `bun run`, `make` and `just` are judged in code spans and shell blocks, against
    every manifest of their kind in the tree. Without such a manifest they are not judged, nor are flags, variables,
    placeholders and commands that run in another checkout. In a skill, a subagent or a command, the name must have been
    defined when it was written. Where notes speak of many projects, it takes a manifest at the root.
    """
    for page in store.live:
        for command in commands(page.document):
            runner = command.tool if command.tool in _MANIFEST_NAMES else "npm"
            if (
                _is_undefined(store, runner, command)
                and (when := tense_at(store, page, command.span)) is not Tense.ABSENT
            ):
                if store.gives_examples(page) and not _was_defined(store, page, runner, command):
                    continue
                message = f"{quote(page.document[command.span])} is defined in no `{_MANIFEST_NAMES[runner]}`"
                fault = Fault(page.path, command.span, message, f"{runner} {command.name}")
                yield fault if when is Tense.PRESENT else as_a_record(fault)


def _was_defined(store: Store, page: Page, runner: str, command: Command) -> bool:
    (commits,) = store.codebase.blame.commits([passage_at(page, command.span)])
    manifests = {commit: store.codebase.at(commit).manifests(runner).values() for commit in commits}
    answers = {c: any(one is None or one.defines(command.name) for one in every) for c, every in manifests.items()}
    return store.codebase.blame.witness(answers) is not None


def _is_undefined(store: Store, runner: str, command: Command) -> bool:
    manifests = store.codebase.manifests(runner)
    if not (store.is_about_its_repository or any(paths.parent(path) in ("", store.root) for path in manifests)):
        return False
    if has_extension(command.name) or all(path.endswith((".mk", ".just")) for path in manifests):
        return False
    for path, manifest in manifests.items():
        if manifest is None:
            store.project.gaps.add(f"{quote(path)} cannot be read, so commands that it may define were not checked")
        if manifest is None or manifest.defines(command.name):
            return False
        if command.tool in ("yarn", "bun") and command.name in manifest.programs:
            return False
        if any(
            paths.join(paths.parent(path), name) not in manifests for name in manifest.includes if ".env" not in name
        ):
            return False  # The file that it includes may define anything.
    return True
