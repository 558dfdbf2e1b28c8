"""The commands and their options."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from memlint import __version__
from memlint.errors import MemlintError
from memlint.systems import CLIENT_WITH_AUTO_MEMORY, CLIENTS_WITH_HOOKS, OPTIONS, SYSTEMS


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        """To learn the terminal's width, which only the help needs, argparse would import three compressors."""
        super().__init__(formatter_class=lambda prog: argparse.HelpFormatter(prog, width=80), **options)

    def format_help(self) -> str:
        self.formatter_class = argparse.HelpFormatter
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise MemlintError(message)


def _day(text: str) -> object:
    from datetime import date

    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"`{text}` is not a date of the form YYYY-MM-DD") from None


def _rule_ids(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _paths(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these files or folders")


def _system_options(parser: Parser, *, for_reports: bool) -> None:
    for option in OPTIONS:
        if option.is_for_reports == for_reports and option.metavar:
            parser.add_argument(f"--{option.name}", metavar=option.metavar, help=option.help)
        elif option.is_for_reports == for_reports:
            parser.add_argument(f"--{option.name}", action="store_true", help=option.help)


def _reading(parser: Parser) -> None:
    parser.add_argument("--today", type=_day, metavar="YYYY-MM-DD", help="the date for every age")
    parser.add_argument("--layout", choices=sorted(SYSTEMS), help="read PATH as this layout")
    _system_options(parser, for_reports=False)
    parser.add_argument("--config", metavar="FILE", help="instead of the root's memlint.toml or pyproject.toml")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def _homes(parser: Parser) -> None:
    parser.add_argument("--home", action="store_true", help="also read this project's memory in your home folder")
    parser.add_argument("--project", metavar="DIR", help="the project that the notes at PATH describe")


def _revision(parser: Parser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--staged", action="store_true", help="read the git index instead of the disk")
    source.add_argument("--rev", metavar="REV", help="read a commit instead of the disk")


def _selection(parser: Parser) -> None:
    parser.add_argument("--select", type=_rule_ids, action="extend", metavar="IDS", help="run only these rules")
    parser.add_argument("--ignore", type=_rule_ids, action="extend", metavar="IDS", help="do not run these rules")


def _findings(parser: Parser) -> None:
    parser.add_argument(
        "--format",
        choices=("grouped", "text", "full", "json", "sarif", "github"),
        help="grouped on a terminal, and otherwise text",
    )
    parser.add_argument("--output", metavar="FILE", help="write the findings here instead of to stdout")
    parser.add_argument("--sarif", metavar="FILE", help="also write SARIF for the whole tree")
    parser.add_argument("--fail-on", choices=("error", "warning", "notice", "never"), help="the least that exits 1")


def _check(parser: Parser) -> None:
    parser.add_argument("--since", metavar="REV", help="keep only what the merge base with REV does not have")


def _hook(parser: Parser) -> None:
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes for the findings instead")


def _fix(parser: Parser) -> None:
    parser.add_argument("--housekeeping", action="store_true", help="also archive, merge, prune, promote and route")
    parser.add_argument("--diff", action="store_true", help="show the changes and write nothing")
    parser.add_argument("--undo", action="store_true", help="take back the last run that changed something")
    parser.add_argument("--report", action="store_true", help="print each store's report, with the changes in it")


def _report(parser: Parser) -> None:
    parser.add_argument("--format", choices=("markdown", "html", "json"), default="markdown")
    parser.add_argument("--output", metavar="FILE", help="write the report here instead of to stdout")
    parser.add_argument("--since", metavar="REV", help="also show what is new and what was mended since REV")
    _system_options(parser, for_reports=True)


def _graph(parser: Parser) -> None:
    parser.add_argument("--format", choices=("mermaid", "dot", "json"), default="mermaid")


def _mentions(parser: Parser) -> None:
    parser.add_argument("targets", nargs="*", metavar="PATH|NAME", help="a file, a folder or a name of the code")
    parser.add_argument("--since", metavar="REV", help="rank the notes by what changed after the merge base with REV")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def _context(parser: Parser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="show only what opening this file adds")
    parser.add_argument("--client", metavar="NAME", help="instead of each client that has a file here")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def _rules(parser: Parser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="explain this rule")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def _agent_hook(parser: Parser) -> None:
    about = "the agent that runs the hook; only %(default)s, the default, hears of its auto memory"
    parser.add_argument("--client", choices=CLIENTS_WITH_HOOKS, default=CLIENT_WITH_AUTO_MEMORY, help=about)


def _server(parser: Parser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport; for clients that name it")
    parser.add_argument("--clientProcessId", metavar="PID", help="unused: the server ends when its input closes")


COMMANDS: dict[str, tuple[str, tuple[Callable[[Parser], None], ...]]] = {
    "check": ("find problems (the default)", (_paths, _findings, _selection, _revision, _check, _homes, _reading)),
    "hook": ("what pre-commit runs", (_findings, _selection, _hook, _homes, _reading)),
    "fix": ("repair what can be repaired safely", (_paths, _fix, _selection, _homes, _reading)),
    "report": ("say how healthy the memory is, and what to do first", (_paths, _report, _revision, _homes, _reading)),
    "graph": ("draw the references between files", (_paths, _graph, _revision, _homes, _reading)),
    "context": ("show what each agent loads", (_context, _revision, _homes, _reading)),
    "mentions": ("list the notes about a file, a name or a change", (_mentions, _revision, _homes, _reading)),
    "rules": ("list the rules, or explain one", (_rules,)),
    "files": ("list what would be read", (_paths, _revision, _homes, _reading)),
    "server": ("the language server, over stdio", (_server,)),
    "agent-hook": ("the hook for Claude Code, Codex and Gemini CLI", (_agent_hook, _selection, _reading)),
}


def parse_arguments(words: list[str]) -> argparse.Namespace:
    if words[:1] in (["-h"], ["--help"]):
        overview = Parser(prog="memlint", description="Lint the memory files of AI agents.")
        overview.add_argument("--version", action="store_true", help="print the version")
        commands = overview.add_subparsers(metavar="COMMAND")
        for name, (purpose, _) in COMMANDS.items():
            commands.add_parser(name, help=purpose)
        overview.parse_args(words)
    command, words = (words[0], words[1:]) if words and words[0] in COMMANDS else ("check", words)
    purpose, option_groups = COMMANDS[command]
    parser = Parser(prog=f"memlint {command}", description=purpose, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"memlint {__version__}")
    for add_options in option_groups:
        add_options(parser)
    parser.set_defaults(command=command, words=words)
    takes_many = _paths in option_groups or _mentions in option_groups
    return parser.parse_intermixed_args(words) if takes_many else parser.parse_args(words)
