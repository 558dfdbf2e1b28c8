"""What each client starts with, what it loads later, and what it never does."""

from collections.abc import Sequence
from typing import NamedTuple

from memlint.engine.checker import Checker
from memlint.errors import MemlintError
from memlint.model.loading.loads import tokens_of
from memlint.model.loading.scopes import applies_to
from memlint.model.loading.terms import Client, Load, When
from memlint.parse.quoting import quote
from memlint.parse.secrets import redact
from memlint.systems import agent_clients
from memlint.tree import paths


class LoadedFile(NamedTuple):
    path: str
    when: When
    why: str
    via: str | None
    tokens: int
    lost_lines: int
    depth: int


class Context(NamedTuple):
    client: Client
    files: list[LoadedFile]

    @property
    def tokens(self) -> int:
        return sum(file.tokens for file in self.files if file.when is When.START)


def contexts(checkers: Sequence[Checker], name: str | None) -> list[Context]:
    """Of one client, or of each that has a file of its own here."""
    listed = {client.name: client for client in agent_clients() if client.is_listed}
    if name is not None and name not in listed:
        raise MemlintError(f"unknown client {quote(name)}; the clients are {', '.join(listed)}")
    found = [Context(client, _in_order(checkers, client)) for client in listed.values()]
    if name is not None:
        return [context for context in found if context.client.name == name]
    return [context for context in found if any(_has_own_file(checker, context.client) for checker in checkers)]


def _in_order(checkers: Sequence[Checker], client: Client) -> list[LoadedFile]:
    opened = [path for checker in checkers if not checker.root.is_private for path in checker.root.named if path]
    wanted = (checker for checker in checkers if client.home_index or not checker.root.is_private)
    files = (file for checker in wanted for file in _files(checker, client, opened))
    return sorted(files, key=lambda file: list(When).index(file.when))


def _has_own_file(checker: Checker, client: Client) -> bool:
    """A file that several clients read is the own file of the first that reads it by choice."""
    owners: dict[str, str] = {}
    for load in sorted(checker.project.loading.direct, key=lambda load: not load.kind.beside):
        if not load.kind.is_fallback:
            owners.setdefault(load.name, load.client.name)
    return client.name in owners.values() and bool(client.home_index or not checker.root.is_private)


def _files(checker: Checker, client: Client, opened: list[str]) -> list[LoadedFile]:
    shown = checker.project.shown

    def is_wanted(load: Load) -> bool:
        if opened and (load.when is When.PATH or load.kind.beside):
            return any(applies_to(load, path) or applies_to(load, paths.join(path, "x")) for path in opened)
        return not opened or load.when is When.START or (load.when is When.NEVER and applies_to(load, opened[0]))

    files: dict[str, LoadedFile] = {}
    for load in checker.project.loading.every:
        if load.client.name == client.name and is_wanted(load):
            via, lost = shown(load.via.name) if load.via else None, load.cut.lines if load.cut else 0
            why = redact(load.why, checker.library.known_secrets())
            file = LoadedFile(shown(load.name), load.when, why, via, tokens_of(load), lost, load.depth)
            files.setdefault(load.name, file)
    return list(files.values())
