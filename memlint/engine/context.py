"""What each client starts with, what it loads later, and what it never does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memlint.engine.checker import Checker
from memlint.errors import MemlintError
from memlint.model.loading.loads import tokens_of
from memlint.model.loading.scopes import applies_to
from memlint.model.loading.terms import Client, Limits, Load, When
from memlint.parse.quoting import quote
from memlint.parse.secrets import redact
from memlint.rules.budget.loading import left_behind
from memlint.systems import agent_clients
from memlint.tree import paths


class LoadedFile(NamedTuple):
    path: str
    when: When
    why: str
    via: str | None
    tokens: int
    lost_lines: int
    load: Load
    limits: Limits


class Context(NamedTuple):
    client: Client
    files: list[LoadedFile]
    workspace: str | None = None
    """Set if the client has several here, each for an agent of its own."""

    @property
    def title(self) -> str:
        return self.client.title + ("" if self.workspace is None else f" in {quote(self.workspace + '/')}")

    @property
    def tokens(self) -> int:
        return sum(file.tokens for file in self.files if file.when is When.START)


def contexts(checkers: Sequence[Checker], name: str | None) -> list[Context]:
    """Of one client, or of each that has a file of its own here."""
    listed = {client.name: client for client in agent_clients() if client.is_listed}
    if name is not None and name not in listed:
        raise MemlintError(f"unknown client {quote(name)}; the clients are {', '.join(listed)}")
    found = [context for client in listed.values() for context in _by_workspace(client, _in_order(checkers, client))]
    if name is not None:
        return [context for context in found if context.client.name == name]
    return [context for context in found if any(_has_own_file(checker, context.client) for checker in checkers)]


def _by_workspace(client: Client, files: list[LoadedFile]) -> Iterator[Context]:
    workspaces: dict[str, list[LoadedFile]] = {}
    for file in files:
        workspaces.setdefault(paths.parent(file.path) if file.load.kind.beside else "", []).append(file)
    if len(workspaces) > 1:
        yield from (Context(client, own, folder or ".") for folder, own in sorted(workspaces.items()))
    else:
        yield Context(client, files)


def _in_order(checkers: Sequence[Checker], client: Client) -> list[LoadedFile]:
    opened = [path for checker in checkers if not checker.root.is_private for path in checker.root.named if path]
    wanted = (checker for checker in checkers if client.home_index or not checker.root.is_private)
    files = (file for checker in wanted for file in _files(checker, client, opened))
    return sorted(files, key=lambda file: list(When).index(file.when))


def _has_own_file(checker: Checker, client: Client) -> bool:
    """A file that several clients read is the own file of the first that reads it by choice.

    A lone `SOUL.md` makes no workspace.
    """
    owners: dict[str, str] = {}
    stores = {store.key for store in checker.project.stores}
    for load in sorted(checker.project.loading.direct, key=lambda load: not load.kind.beside):
        is_astray = load.kind.beside and (load.client.name, load.home) not in stores
        if not (load.kind.is_fallback or is_astray):
            owners.setdefault(load.name, load.client.name)
    return client.name in owners.values() and bool(client.home_index or not checker.root.is_private)


def _files(checker: Checker, client: Client, opened: list[str]) -> list[LoadedFile]:
    shown = checker.project.shown

    def is_wanted(load: Load) -> bool:
        if opened and (load.when is When.PATH or load.kind.beside):
            return any(applies_to(load, path) or applies_to(load, paths.join(path, "x")) for path in opened)
        return not opened or load.when is When.START or (load.when is When.NEVER and applies_to(load, opened[0]))

    files: dict[str, LoadedFile] = {}
    loading = checker.project.loading
    unclaimed = {fault.path: fault.label for store in checker.project.stores for fault in left_behind(store)}
    for found in loading.every:
        why_not = unclaimed.get(found.path) if found.kind.is_memory else None
        load = replace(found, when=When.NEVER, why=why_not, cut=None) if why_not else found
        if load.client.name == client.name and is_wanted(load):
            limits = loading.limits(load.client, (load.home or "") if load.kind.beside else "")
            via, lost = shown(load.via.name) if load.via else None, load.cut.lines if load.cut else 0
            why = redact(load.why, checker.library.known_secrets())
            file = LoadedFile(shown(load.name), load.when, why, via, tokens_of(load), lost, load, limits)
            files.setdefault(load.name, file)
    return list(files.values())
