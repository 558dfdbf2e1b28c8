"""The Language Server Protocol, over a `Workspace`."""

import asyncio
import gc
import os
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from memlint import __version__
from memlint.config import OWN_FILE
from memlint.engine.context import contexts
from memlint.engine.homes import is_too_wide
from memlint.model.findings import Finding
from memlint.output.context import draw_context
from memlint.parse.document import Span, is_markdown
from memlint.parse.manifests import format_of
from memlint.parse.quoting import printable, quote_all
from memlint.repair.edits import safe_edits
from memlint.server import actions
from memlint.server.addresses import Addresses, Buffer, entry_of, location_of
from memlint.server.positions import Positions
from memlint.server.workspace import Checked, Workspace
from memlint.systems import SYSTEMS, may_be_memory

FIX_ALL = "source.fixAll.memlint"
CONTEXT, CHECKED = "memlint/context", "memlint/checked"
"""A request for what each agent starts with, and the notification that the answer may have changed."""
SECONDS_AFTER_A_KEY, SECONDS_AFTER_THE_DISK = 0.002, 0.2
"""Changes that arrive within this time are checked together."""
SECONDS_OF_A_PAUSE = 1
_SEVERITIES = (types.DiagnosticSeverity.Error, types.DiagnosticSeverity.Warning, types.DiagnosticSeverity.Information)


def _set_aside_what_lasts() -> None:
    """Python sweeps old garbage only once it is a quarter of all objects, so the workspace must not count."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    gc.collect()


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("memlint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.memory = Workspace()
        self.addresses = Addresses()
        self.has_shut_down = self.was_told_to_exit = False
        self._published: dict[str, list[types.Diagnostic]] = {}
        """By URI."""
        self._edited: set[str] = set()
        self._is_stale = True
        self._complaints: list[str] = []
        self._pause: asyncio.TimerHandle | None = None

    @property
    def positions(self) -> Positions:
        encoding = self.workspace.position_encoding
        return Positions(str(getattr(encoding, "value", encoding)))

    def uri(self, location: str) -> str:
        return self.addresses.uris(location)[0]

    def start(self) -> None:
        folders = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        self.memory.folders = [folder for folder in self.addresses.set_folders(folders) if not is_too_wide(folder)]
        self.invalidate()

    def take(self, uri: str, text: str) -> None:
        location = location_of(uri)
        posix = PurePath(location).as_posix()
        if not (location and _is_read_by_rules(posix)):
            return
        folder, is_covered = os.path.dirname(location), any(map(PurePath(location).is_relative_to, self.memory.folders))
        if not is_covered and not is_too_wide(folder) and any(system.wakes_for(posix) for system in SYSTEMS.values()):
            self.memory.folders.append(folder)
            self.invalidate()
        self.addresses.open(uri, Buffer(location, text.encode("utf-8", "replace")))
        self.memory.buffers = self.addresses.texts
        self._edited.add(location)

    def drop(self, uri: str) -> None:
        if self.addresses.close(uri):
            self.memory.buffers = self.addresses.texts
            self.invalidate()

    def turn_to(self, uri: str) -> str:
        """Catch up with the text of the buffer that a request is about, and return its location."""
        if buffer := self.addresses.buffer(uri):
            self.addresses.open(uri, buffer)
            if self.memory.buffers[buffer.location] != buffer.text:
                self.take(uri, buffer.text.decode())
        self.catch_up()
        return location_of(uri)

    def invalidate(self) -> None:
        self._is_stale = True

    def catch_up(self) -> None:
        edited, self._edited = self._edited & self.memory.buffers.keys(), set()
        if self.has_shut_down or not (edited or self._is_stale):
            return
        if self._is_stale or not all(map(self.memory.edit, edited)):
            self._is_stale = False
            self.memory.reload()
            _set_aside_what_lasts()
        for complaint in self.memory.complaints:
            if complaint not in self._complaints:
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, printable(complaint)))
        self._complaints = self.memory.complaints
        self._publish(edited)
        if self._pause:
            self._pause.cancel()
        self._pause = asyncio.get_running_loop().call_later(SECONDS_OF_A_PAUSE, self.use_a_pause)
        wishes = self.client_capabilities.experimental
        if isinstance(wishes, dict) and wishes.get(CHECKED):
            self.protocol.notify(CHECKED, {})
        # pygls keeps a finished future for each notification, and has no public way to drop them.
        futures = self.protocol._request_futures
        for id in [id for id, future in futures.items() if future.done()]:
            del futures[id]

    def use_a_pause(self) -> None:
        """Check the stores that only read an edited note. Where all read each other, that is too slow for a key."""
        self.catch_up()
        if behind := [root for root in self.memory.roots if root.behind and not self.has_shut_down]:
            for root in behind:
                root.check_those_behind()
            self._publish(set())

    def _publish(self, edited: set[str]) -> None:
        by_location: dict[str, list[types.Diagnostic]] = {}
        for root in self.memory.roots:
            for finding in root.findings:
                by_location.setdefault(root.location_of(finding.fault.path), []).append(self.diagnostic(finding))
        current = {uri: found for location, found in by_location.items() for uri in self.addresses.uris(location)}
        answered = {uri for location in edited if self.memory.page(location) for uri in self.addresses.uris(location)}
        # Clearing comes first, since an editor may take an old URI and a new one for the same.
        for uri in sorted(current.keys() | self._published.keys() | answered, key=lambda uri: (uri in current, uri)):
            found = current.get(uri, [])
            if found != self._published.get(uri, []) or uri in answered:
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found))
        self._published = current

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        place = self.positions.range(finding.document, finding.fault.span)
        severity = _SEVERITIES[finding.severity.rank]
        return types.Diagnostic(place, printable(finding.message), severity, finding.rule.id, source="memlint")

    def findings_at(self, uri: str, start: types.Position, end: types.Position) -> list[Finding]:
        location = self.turn_to(uri)

        def is_there(finding: Finding) -> bool:
            place = self.positions.range(finding.document, finding.fault.span)
            return place.start <= end and start <= place.end

        return list(filter(is_there, self.memory.findings_in(location)))

    def text_edits(self, root: Checked, edits: actions.Edits) -> dict[str, list[types.TextEdit]]:
        return {
            self.uri(root.location_of(path)): [
                types.TextEdit(self.positions.range(document, span), text.replace("\n", document.line_ending))
                for span, text in own
            ]
            for path, own in edits.items()
            if (document := root.project.document(path))
        }


def _is_read_by_rules(path: str) -> bool:
    """Whether the unsaved text of a file counts. That of source code waits for a save."""
    name = path.rpartition("/")[2]
    return may_be_memory(path) or name in (OWN_FILE, ".gitignore") or format_of(path) is not None


def create_server() -> Server:
    server = Server()
    every_file = types.FileOperationRegistrationOptions(
        [types.FileOperationFilter(types.FileOperationPattern("**"), scheme="file")]
    )
    handlers: list[tuple[str, Any, Callable[..., Any]]] = [
        (types.INITIALIZED, None, _initialized),
        (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, None, _folders_changed),
        (types.TEXT_DOCUMENT_DID_OPEN, None, _opened),
        (types.TEXT_DOCUMENT_DID_CHANGE, None, _changed),
        (types.TEXT_DOCUMENT_DID_CLOSE, None, _closed),
        (types.TEXT_DOCUMENT_DID_SAVE, None, _saved),
        (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, None, _disk_changed),
        (types.WORKSPACE_DID_RENAME_FILES, every_file, _renamed),
        (types.WORKSPACE_WILL_RENAME_FILES, every_file, _will_rename),
        (types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(["quickfix", FIX_ALL]), _code_actions),
        (types.TEXT_DOCUMENT_DEFINITION, None, _definition),
        (types.TEXT_DOCUMENT_HOVER, None, _hover),
        (CONTEXT, None, _context),
        (types.SHUTDOWN, None, _shut_down),
        (types.EXIT, None, _exit),
    ]
    for method, options, handler in handlers:
        server.feature(method, options)(handler)
    return server


def _initialized(ls: Server, params: object) -> None:
    abilities = ls.client_capabilities.workspace
    if abilities and abilities.did_change_watched_files and abilities.did_change_watched_files.dynamic_registration:
        watchers = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("disk", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers)
        ls.client_register_capability(types.RegistrationParams([registration]))
    _folders_changed(ls, params)


def _shut_down(ls: Server, params: object) -> None:
    ls.has_shut_down = True


def _exit(ls: Server, params: object) -> None:
    ls.was_told_to_exit = True


def _folders_changed(ls: Server, params: object) -> None:
    ls.start()
    ls.catch_up()


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.take(params.text_document.uri, params.text_document.text)
    ls.catch_up()


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.take(uri, ls.workspace.get_text_document(uri).source)
    delay = SECONDS_AFTER_A_KEY if is_markdown(uri) else SECONDS_AFTER_THE_DISK
    asyncio.get_running_loop().call_later(delay, ls.catch_up)


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.drop(params.text_document.uri)
    ls.catch_up()


def _saved(ls: Server, params: object) -> None:
    ls.invalidate()
    asyncio.get_running_loop().call_later(SECONDS_AFTER_THE_DISK, ls.catch_up)


def _renamed(ls: Server, params: object) -> None:
    _saved(ls, params)


def _disk_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    if any("/.git/" not in change.uri or change.uri.endswith("HEAD") for change in params.changes):
        _saved(ls, params)


def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, only = params.text_document.uri, params.context.only
    findings = ls.findings_at(uri, params.range.start, params.range.end)
    root, path = ls.memory.find(location_of(uri))
    offers: list[tuple[str, str, actions.Edits, list[Finding]]] = []
    for finding in findings:
        if finding.fix and (edits := safe_edits(finding)):
            reason = finding.redacted(finding.fix.reason)
            offers.append((reason[0].upper() + reason[1:], "quickfix", edits, [finding]))
    offers += ((found[0], "quickfix", found[1], [f]) for f in findings if (found := actions.suppression(f)))
    if every := actions.all_fixes(ls.memory.findings_in(location_of(uri)), path):
        offers.append(("Apply memlint's safe fixes", FIX_ALL, every, []))
    return [
        types.CodeAction(
            title, kind, list(map(ls.diagnostic, own)), edit=types.WorkspaceEdit(ls.text_edits(root, edits))
        )
        for title, kind, edits, own in offers
        if root and (not only or any(f"{kind}.".startswith(f"{getattr(one, 'value', one)}.") for one in only))
    ]


def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    if (found := ls.memory.page(ls.turn_to(params.text_document.uri))) is None:
        return None
    root, store, page = found
    if (target := actions.definition(store, page, ls.positions.offset(page.document, params.position))) is None:
        return None
    path, span = target
    place = ls.positions.range(root.project.document(path) if span else None, span or Span(0, 0))
    location = root.location_of(path) if path in store.tree.files else os.path.join(store.codebase.tree.root, path)
    return types.Location(ls.uri(location), place)


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    ls.use_a_pause()
    found = {f.rule.id: f for f in ls.findings_at(params.text_document.uri, params.position, params.position)}
    texts = [f"**{id}**: {f.rule.summary}\n\n{f.rule.explanation}\n\n{f.help}" for id, f in found.items()]
    if not texts and (opened := ls.memory.page(ls.turn_to(params.text_document.uri))):
        _, store, page = opened
        files = actions.grounds(store, page, ls.positions.offset(page.document, params.position))
        texts = [f"memlint: this holds, by {quote_all(files, 3)}"] if files else []
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(texts))) if texts else None


def _context(ls: Server, params: object) -> list[dict[str, str | int]]:
    """What `memlint context` shows, for each root and client, with the text of the open buffers."""
    ls.catch_up()
    return [
        {
            "root": ls.uri(os.path.realpath(root.checker.root.folder)),
            "client": context.client.title,
            "tokens": context.tokens,
            "text": draw_context(context),
        }
        for root in ls.memory.roots
        for context in contexts([root.checker], None)
    ]


def _will_rename(ls: Server, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    ls.invalidate()  # The editor may not have told of a file that it has just made.
    ls.catch_up()
    changes: dict[str, list[types.TextEdit]] = {}
    for root in ls.memory.roots:
        pairs = ((root.path_of(entry_of(file.old_uri)), root.path_of(entry_of(file.new_uri))) for file in params.files)
        renames = [(old, new) for old, new in pairs if old and new]
        changes |= ls.text_edits(root, actions.after_renames(root.project, renames)) if renames else {}
    return types.WorkspaceEdit(changes) if changes else None
