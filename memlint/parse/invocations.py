"""How each task runner is told what to run, and in which package."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from memlint.parse.commands import Command, Word
from memlint.parse.document import Document
from memlint.tree import paths

EVERY_PACKAGE = "*"
FOLDER, PACKAGE, ALL, ROOT, VALUE, UNKNOWABLE = "folder", "package", "all", "root", "value", "unknowable"
"""What an option does. The first two and `VALUE` take the next word. After the last, the manifest is not known."""


class Syntax(NamedTuple):
    runner: str
    """As the table of manifests calls it."""
    verbs: str = ""
    """The subcommands that come before a script's name. Without any, the name comes first."""
    options: dict[str, str] = {}  # noqa: RUF012
    """By what they do, with spaces between."""
    shorthand: str = ""
    """A pattern for the scripts that it also runs without a verb."""
    runs_programs: bool = False
    """Whether the name after the verb may as well be an installed program."""

    def effect_of(self, option: str) -> str:
        return next((effect for effect, names in self.options.items() if option in names.split()), "")


_NOT_BUILT_IN = r"(?!(?:i|install|add|remove|update|upgrade|audit|publish|pack|version|link|init|setup|{})$).+"
_UNLESS_DEFINED = "--if-present -g --global"
SYNTAXES = {
    "npm": Syntax(
        "npm",
        "run run-script",
        {FOLDER: "--prefix -C", PACKAGE: "-w --workspace", ALL: "--workspaces -ws", UNKNOWABLE: _UNLESS_DEFINED},
        "test|start|stop|restart",
    ),
    "pnpm": Syntax(
        "npm",
        "run run-script",
        {
            FOLDER: "-C --dir",
            PACKAGE: "-F --filter",
            ALL: "-r --recursive",
            ROOT: "-w --workspace-root",
            UNKNOWABLE: _UNLESS_DEFINED,
        },
        _NOT_BUILT_IN.format("deploy|prune|exec|dlx"),
    ),
    "yarn": Syntax("npm", "run", {FOLDER: "--cwd", PACKAGE: "workspace"}, _NOT_BUILT_IN.format("exec|dlx"), True),
    "bun": Syntax("npm", "run", {FOLDER: "--cwd", PACKAGE: "-F --filter"}, _NOT_BUILT_IN.format("test|build|x"), True),
    "make": Syntax("make", "", {FOLDER: "-C --directory", UNKNOWABLE: "-f --file --makefile"}),
    "just": Syntax("just", "", {UNKNOWABLE: "-f --justfile -d --working-directory -g -s --show --set"}),
    "task": Syntax("task", "", {FOLDER: "-d --dir", UNKNOWABLE: "-t --taskfile -g"}, runs_programs=True),
    "uv": Syntax(
        "uv",
        "run",
        {
            FOLDER: "--directory --project",
            PACKAGE: "--package",
            VALUE: "--group --extra --python -p --env-file",
            UNKNOWABLE: "--with -m --module --script",
        },
        runs_programs=True,
    ),
    "poetry": Syntax("uv", "run", {FOLDER: "-C --directory -P --project"}, runs_programs=True),
    "deno": Syntax("deno", "task", {VALUE: "--cwd", PACKAGE: "-f --filter", ALL: "-r", UNKNOWABLE: "-c --config"}),
    "composer": Syntax(
        "composer", "run run-script", {FOLDER: "-d --working-dir"}, _NOT_BUILT_IN.format("require|validate")
    ),
    "mise": Syntax("mise", "run r", {FOLDER: "-C --cd"}, _NOT_BUILT_IN.format("use|exec"), True),
}
_SCRIPT = r"\w[\w:./-]{0,80}"


class Invocation(NamedTuple):
    runner: str
    name: Word
    """Of the script, target or task. For cargo, of the package."""
    folder: str = ""
    package: str = ""
    is_at_root: bool = False
    may_be_a_program: bool = False
    """Whether the runner would start an installed program of that name."""
    is_surely_a_script: bool = False
    """False where only a witness can tell that the name was meant as one."""


def invocation_of(document: Document, command: Command) -> Invocation | None:
    """The script that a command runs, if it is a task runner's."""
    if command.program == "cargo":
        return _cargo_package(command.words(document))
    syntax = SYNTAXES.get(command.program)
    if syntax is None:
        return None
    plain, chosen = _split_options(syntax, command.words(document)[1:])
    has_verb = bool(plain) and plain[0].text in syntax.verbs.split()
    names = plain[has_verb:]
    is_shorthand = bool(syntax.verbs) and not has_verb
    if not names or UNKNOWABLE in chosen or not re.fullmatch(_SCRIPT, names[0].text):
        return None
    if (is_shorthand and not re.fullmatch(syntax.shorthand, names[0].text)) or (
        command.may_be_prose and not syntax.verbs and len(plain) > 2
    ):
        return None
    package = EVERY_PACKAGE if ALL in chosen and PACKAGE not in chosen else chosen.get(PACKAGE, "")
    folder = paths.join(command.folder, chosen.get(FOLDER, "."))
    may_be_a_program = is_shorthand or syntax.runs_programs
    is_sure = not may_be_a_program or (has_verb and syntax.runner == "npm")  # Its programs are known by name.
    return Invocation(syntax.runner, names[0], folder, package, ROOT in chosen, may_be_a_program, is_sure)


def _split_options(syntax: Syntax, words: Sequence[Word]) -> tuple[list[Word], dict[str, str]]:
    """The words that are no options, and what the options choose. Only npm and make read options after the name."""
    plain: list[Word] = []
    chosen: dict[str, str] = {}
    remaining = iter(words)
    for word in remaining:
        has_name = bool(plain) and plain[-1].text not in syntax.verbs.split()
        if word.text == "--" or (has_name and syntax not in (SYNTAXES["npm"], SYNTAXES["make"])):
            plain.append(word)
            break
        option, equals, value = word.text.partition("=")
        if effect := syntax.effect_of(option):
            takes_next = effect in (FOLDER, PACKAGE, VALUE) and not equals
            chosen[effect] = next(remaining, word).text if takes_next else value.strip("\"'")
        elif not (equals or option.startswith("-") or option.isdigit()):
            plain.append(word)
    return plain + list(remaining), chosen


def _cargo_package(words: Sequence[Word]) -> Invocation | None:
    for option, name in pairwise(words):
        if option.text == "--":
            break
        if option.text in ("-p", "--package") and words[1].text != "update" and re.fullmatch(r"[\w-]+", name.text):
            return Invocation("cargo", name, package=EVERY_PACKAGE)
    return None
