"""How each task runner is told what to run, and in which package."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from memlint.parse import subcommands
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
    in_doubt: str = ""
    """The names that are its own subcommands only in some releases, or only if no script has them."""

    def effect_of(self, option: str) -> str:
        return next((effect for effect, names in self.options.items() if option in names.split()), "")


def _all_but(built_in: str) -> str:
    return f"(?!(?:{'|'.join(built_in.split())})$).+"


_UNLESS_DEFINED = "--if-present -g --global"
SYNTAXES = {
    "npm": Syntax(
        "npm",
        "run run-script",
        {FOLDER: "--prefix -C", PACKAGE: "-w --workspace", ALL: "--workspaces -ws", UNKNOWABLE: _UNLESS_DEFINED},
        "test|start|stop",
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
        _all_but(subcommands.PNPM),
    ),
    "yarn": Syntax("npm", "run", {FOLDER: "--cwd", PACKAGE: "workspace"}, _all_but(subcommands.YARN), True, "check"),
    "bun": Syntax(
        "npm",
        "run",
        {FOLDER: "--cwd", PACKAGE: "-F --filter"},
        _all_but(subcommands.BUN),
        True,
        "check lint fmt compile",
    ),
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
    "composer": Syntax("composer", "run run-script", {FOLDER: "-d --working-dir"}, _all_but(subcommands.COMPOSER)),
    "mise": Syntax("mise", "run r", {FOLDER: "-C --cd"}, _all_but(subcommands.MISE), True),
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
    missing_verb: str = ""
    """The one that a shorthand leaves out."""
    may_be_built_in: bool = False
    files: Sequence[str] = ()
    """Those beside the manifest that the runner starts if there is no such script."""


def invocations_in(document: Document, command: Command) -> Iterator[Invocation]:
    """The script that a command runs, if it is a task runner's. make takes several."""
    if command.program == "cargo":
        yield from _cargo_packages(command.words(document))
    syntax = SYNTAXES.get(command.program)
    if syntax is None:
        return
    plain, chosen = _split_options(syntax, command.words(document)[1:])
    has_verb = bool(plain) and plain[0].text in syntax.verbs.split()
    names = plain[has_verb:]
    is_shorthand = bool(syntax.verbs) and not has_verb
    if not names or UNKNOWABLE in chosen or not re.fullmatch(_SCRIPT, names[0].text):
        return
    name = names[0]
    if (is_shorthand and not re.fullmatch(syntax.shorthand, name.text)) or (
        command.may_be_prose and not syntax.verbs and len(plain) > 2
    ):
        return
    may_be_a_program = is_shorthand or syntax.runs_programs
    first = Invocation(
        syntax.runner,
        name,
        paths.join(command.folder, chosen.get(FOLDER, ".")),
        EVERY_PACKAGE if ALL in chosen and PACKAGE not in chosen else chosen.get(PACKAGE, ""),
        ROOT in chosen,
        may_be_a_program,
        not may_be_a_program or (has_verb and syntax.runner == "npm"),  # Its programs are known by name.
        syntax.verbs.split()[0] if is_shorthand else "",
        is_shorthand and name.text in syntax.in_doubt.split(),
        _files_instead(command.program, name.text),
    )
    yield first
    if command.program == "make":
        for target in takewhile(lambda word: re.fullmatch(_SCRIPT, word.text), names[1:]):
            yield first._replace(name=target, is_surely_a_script=False)


def rewritten(document: Document, start: int, run: Invocation, name: str) -> str:
    """A command up to its script, with another script. Empty if that name would need quotes.

    A shorthand gets its verb, since the runner may need it for the new name, or have a subcommand of that name.
    """
    before = document.text[start : run.name.start]
    return before + f"{run.missing_verb} {name}".lstrip() if re.fullmatch(_SCRIPT, name) else ""


def _files_instead(program: str, name: str) -> list[str]:
    if program == "bun":
        return [f"{name}.{ending}" for ending in ("ts", "tsx", "js", "jsx", "mjs")]
    return ["server.js"] if program in ("npm", "pnpm") and name == "start" else []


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


def _cargo_packages(words: Sequence[Word]) -> Iterator[Invocation]:
    for option, name in pairwise(takewhile(lambda word: word.text != "--", words)):
        if option.text in ("-p", "--package") and words[1].text != "update" and re.fullmatch(r"[\w-]+", name.text):
            yield Invocation("cargo", name, package=EVERY_PACKAGE)
