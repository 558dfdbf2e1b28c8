"""Documents by content: each distinct file is parsed once, whichever tree it stands in and whichever run."""

import hashlib
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from memlint.cache import Cache
from memlint.errors import UnreadableError
from memlint.parse.data.json_data import json_error
from memlint.parse.data.yaml_data import yaml_file
from memlint.parse.document import COMMON_FACTS, Document, is_markdown
from memlint.parse.frontmatter import values
from memlint.parse.markdown import check_complexity
from memlint.parse.secrets import secret_values, secrets
from memlint.tree.base import Tree

PARALLEL_ABOVE_BYTES = 300_000
FILES_PER_TASK = 40
FACTS_WITHOUT_TEXT = frozenset({"parse.secrets:secrets", "parse.data.json_data:json_error"})
"""All that is cached of a file with a secret, since other facts quote their document."""

Loaded = Document | UnreadableError
Progress = Callable[[str, int, int], None]


class Library:
    def __init__(self, cache: Cache, progress: Progress | None = None, *, in_parallel: bool = True) -> None:
        self._in_parallel = in_parallel
        self.cache = cache
        self.progress: Progress = progress or (lambda phase, done, total: None)
        self._documents: dict[str, Loaded] = {}
        self._secrets: list[str] | None = None
        self._facts_when_loaded: dict[str, int] = {}

    def load(self, tree: Tree, wanted: Sequence[str]) -> dict[str, Loaded]:
        keys: dict[str, str] = {}
        loaded: dict[str, Loaded] = {}
        new: dict[str, tuple[str, bytes]] = {}
        tree.read_ahead(wanted)
        for path in wanted:
            try:
                content = tree.read(path)
            except UnreadableError as error:
                loaded[path] = error
                continue
            name = tree.link_names.get(path, path) if _dialect(path) == "text" else path
            key = keys[path] = f"{_dialect(name)} {hashlib.sha256(content).hexdigest()[:32]}"
            if key not in self._documents:
                new[key] = (name, content)
        self._secrets = None if new else self._secrets
        known = self.cache.get_many(new)
        self._facts_when_loaded |= {key: len(known.get(key, ())) for key in new}
        unknown = [key for key in new if key not in known]
        is_much = sum(len(new[key][1]) for key in unknown) > PARALLEL_ABOVE_BYTES and len(unknown) > FILES_PER_TASK
        if is_much and self._in_parallel:
            known |= dict(zip(unknown, self._prepare_in_parallel([new[key] for key in unknown]), strict=False))
        for done, (key, (path, content)) in enumerate(new.items(), 1):
            self._documents[key] = parse(path, content, known.get(key))
            if len(new) > FILES_PER_TASK:
                self.progress("Reading", done, len(new))
        return loaded | {path: self._documents[key] for path, key in keys.items()}

    def _prepare_in_parallel(self, files: list[tuple[str, bytes]]) -> Iterator[dict[str, Any]]:
        """Stops early where processes cannot be started, and leaves the rest to the caller."""
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        with suppress(OSError, NotImplementedError, BrokenExecutor):
            workers = min(os.cpu_count() or 1, 8)
            pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(list(COMMON_FACTS),))
            try:
                for done, prepared in enumerate(pool.map(_prepare, files, chunksize=FILES_PER_TASK), 1):
                    self.progress("Parsing", done, len(files))
                    yield prepared
            finally:
                pool.shutdown(cancel_futures=True)

    def forget(self, is_unwanted: Callable[[Loaded], bool]) -> None:
        """Keeps a process that runs for long from growing."""
        for key in [key for key, loaded in self._documents.items() if is_unwanted(loaded)]:
            del self._documents[key], self._facts_when_loaded[key]
        self.cache.forget()

    def known_secrets(self) -> list[str]:
        """Those of every file that was read, since a value may stand unlabelled in another."""
        if self._secrets is None:
            documents = (loaded for loaded in self._documents.values() if isinstance(loaded, Document))
            self._secrets = sorted({value for document in documents for value in secret_values(document)})
        return self._secrets

    def save(self) -> None:
        if self.cache.enabled:
            for key, document in self._documents.items():
                if isinstance(document, UnreadableError) or len(document.facts) == self._facts_when_loaded[key]:
                    continue
                self._facts_when_loaded[key] = len(document.facts)
                names = FACTS_WITHOUT_TEXT if secrets(document) else document.facts
                self.cache.put(key, {name: fact for name, fact in document.facts.items() if name in names})
            self.cache.save()


class Documents:
    """Those of one tree, by path."""

    def __init__(self, tree: Tree, library: Library) -> None:
        self._tree = tree
        self._library = library
        self._loaded: dict[str, Loaded] = {}

    def load(self, wanted: Iterable[str]) -> dict[str, Loaded]:
        wanted = list(wanted)
        for path in wanted:
            self._tree.seen.note_read(path)
        if new := [path for path in wanted if path not in self._loaded]:
            self._loaded |= self._library.load(self._tree, new)
        return {path: self._loaded[path] for path in wanted}

    @property
    def loaded(self) -> Iterable[Loaded]:
        return self._loaded.values()

    @property
    def progress(self) -> Progress:
        return self._library.progress

    def known_secrets(self) -> list[str]:
        return self._library.known_secrets()

    def known(self, path: str) -> Loaded | None:
        """A file that was loaded. Unlike `get`, this is not noted as a rule's reading."""
        return self._loaded.get(path)

    def without(self, path: str) -> "Documents":
        """The same, but one file will be read again."""
        other = Documents(self._tree, self._library)
        other._loaded = {known: loaded for known, loaded in self._loaded.items() if known != path}
        return other

    def add(self, path: str, loaded: Loaded) -> None:
        """A file that the user named, which need not be in the tree."""
        self._loaded[path] = loaded

    def get(self, path: str) -> Document | None:
        self._tree.seen.note_read(path)
        loaded = self._loaded.get(path) or (self.load([path])[path] if path in self._tree.files else None)
        return loaded if isinstance(loaded, Document) else None


def parse(path: str, content: bytes, facts: dict[str, Any] | None = None) -> Loaded:
    """A document, or why it is beyond the limits."""
    dialect = _dialect(path)
    try:
        document = Document(content, is_markdown=dialect == "markdown")
        document.facts = facts or {}
        if dialect == "markdown":
            check_complexity(document)
            values(document)
        elif dialect == "json":
            json_error(document)
        elif dialect == "yaml":
            yaml_file(document)
    except UnreadableError as error:
        return error
    return document


def _start_worker(fact_names: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    for name in fact_names:  # Where workers are not forked, importing a module declares its facts.
        import_module(name.partition(":")[0])


def _end_with_the_parent() -> None:
    """A parent that is killed cannot stop its workers."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _prepare(file: tuple[str, bytes]) -> dict[str, Any]:
    document = parse(*file)
    if isinstance(document, UnreadableError):
        return {}
    for compute in COMMON_FACTS.values() if document.is_markdown else (secrets,):
        compute(document)
    return document.facts


def _dialect(path: str) -> str:
    if is_markdown(path):
        return "markdown"
    return {".json": "json", ".yml": "yaml", ".yaml": "yaml"}.get(os.path.splitext(path)[1].lower(), "text")
