"""What each client makes of the files of one tree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from memlint.model.checkout import Checkout
from memlint.model.loading.cuts import LIMITS, markup
from memlint.model.loading.imports import Imports
from memlint.model.loading.matching import Match, find_kinds
from memlint.model.loading.scopes import globs_in
from memlint.model.loading.terms import UNREADABLE, Client, Flaw, Limits, Load, Settings, When
from memlint.parse.data.json_data import relaxed_json
from memlint.parse.data.nodes import as_mapping
from memlint.parse.document import Document, is_markdown
from memlint.parse.frontmatter import frontmatter, text_value, values
from memlint.parse.globs import matches
from memlint.parse.quoting import quote, quote_all
from memlint.tree import paths

MAX_LINK_LENGTH = 200


class Loading:
    def __init__(self, project: Checkout, clients: Sequence[Client]) -> None:
        self.project, self.clients = project, clients
        self._settings: dict[tuple[Client, str], Settings] = {}

    @cached_property
    def direct(self) -> list[Load]:
        """The files that a client finds by itself, or would if they were named rightly."""
        listing = self.project.listing
        kinds = {client: (*client.kinds, *self.settings(client, "").kinds) for client in self.clients}
        found = ((client, match) for client in self.clients for match in find_kinds(listing, kinds[client]))
        wanted = [(client, match) for client, match in found if not self.project.is_excluded(match.name)]
        self.project.documents.load(listing.files[match.name] for _, match in wanted if match.name in listing.files)
        return [self._judge(client, match) for client, match in wanted]

    @cached_property
    def imports(self) -> Imports:
        roots = [load.path for load in self.direct if load.kind.imports and load.when is not When.NEVER]
        named = (path for path in self.project.root.named if path in self.project.tree.files and is_markdown(path))
        names = {
            paths.stem(kind.pattern) for c in self.clients for kind in c.kinds if kind.imports and not kind.is_fallback
        }
        roots += (path for path in named if paths.basename(path).startswith(tuple(names)))
        return Imports(self.project.tree, self.project.documents, roots)

    @cached_property
    def every(self) -> list[Load]:
        """By client, in the order of loading. A file loads once, at the first moment that anything asks for it."""
        loads: list[Load] = []
        for client in self.clients:
            own = (load for load in self.direct if load.client is client)
            seen: set[str] = set()
            for load in sorted(own, key=lambda load: list(When).index(load.when)):
                is_refused = load.kind.refuses_links and load.flaw
                # What one scope imports, another may import too.
                found = [load] if is_refused else list(self._with_imports(load, set(seen)))
                loads += found
                seen.update(one.path for one in (found[:1] if load.when is When.PATH else found))
        for client, cutter, root in dict.fromkeys(map(_budget_of, loads)):
            sharing = [
                load for load in loads if _budget_of(load) == (client, cutter, root) and load.when is not When.NEVER
            ]
            for load, cut in cutter(sharing, self.limits(client, root)) if cutter else ():
                load.cut = cut
        return loads

    @cached_property
    def _by_path(self) -> dict[str, list[Load]]:
        by_path: dict[str, list[Load]] = {}
        for load in self.every:
            by_path.setdefault(load.path, []).append(load)
        return by_path

    def of(self, path: str) -> list[Load]:
        return self._by_path.get(path, [])

    def opened(self, path: str) -> list[Load]:
        """The loads in which a client finds a file by itself and looks at its frontmatter."""
        direct = (load for load in self.of(path) if not load.via)
        return [load for load in direct if load.when is not When.NEVER or (load.flaw and load.flaw.is_in_frontmatter)]

    def is_tool(self, path: str) -> bool:
        return any(load.kind.is_tool and not load.via for load in self.of(path))

    def shows_use_of(self, client: Client) -> bool:
        """Whether the tree has one of the client's signs, or a file that it reads mentions it."""
        if not client.signs or any(name in self.project.tree.by_basename for name in client.signs):
            return True
        documents = (load.document for load in self.direct if load.client is client and load.document)
        return any(client.title.lower() in document.text.lower() for document in documents)

    def _with_imports(self, load: Load, seen: set[str]) -> Iterator[Load]:
        if load.path in seen:
            return
        seen.add(load.path)
        yield load
        syntax = load.client.syntax
        if syntax and load.kind.imports and load.when is not When.NEVER and load.depth < syntax.hops:
            for _, target in self.imports.loaded(load.path, syntax):
                document, why = self.project.document(target), f"imported by {quote(load.path)}"
                imported = replace(load, path=target, name=target, document=document, why=why, via=load)
                yield from self._with_imports(imported, seen)

    def settings(self, client: Client, home: str) -> Settings:
        if (client, home) not in self._settings:
            self._settings[client, home] = client.settings(lambda name: self._data(paths.join(home, name)), home)
        return self._settings[client, home]

    def _data(self, path: str) -> Mapping[str, Any]:
        """Empty for a file that is missing or broken, which leaves a client's defaults too."""
        path = self.project.tree.look_up(path).path
        loaded = self.project.documents.load([path])[path] if path in self.project.tree.files else None
        if isinstance(loaded, Document) and path.endswith(".toml"):
            import tomli

            try:
                return tomli.loads(loaded.text)
            except (tomli.TOMLDecodeError, RecursionError) as error:
                self._note(path, f"is not valid TOML ({error})")
        elif isinstance(loaded, Document):
            root, problem = relaxed_json(loaded)
            if problem is None:
                return as_mapping(root and root.value)
            self._note(path, f"is not valid JSON (line {loaded.position(problem.offset)[0]}: {problem})")
        elif loaded:
            self._note(path, str(loaded))
        return {}

    def _note(self, path: str, problem: str) -> None:
        if not self.project.is_excluded(path):
            self.project.gaps.add(f"{quote(self.project.shown(path))} {problem}, so the defaults were assumed")

    def limits(self, client: Client | None = None, home: str = "") -> Limits:
        """memlint's config comes before the client's, and that before its defaults."""
        own = self.settings(client, home).limits if client else {}
        valid = {name: int(value) for name, value in own.items() if type(value) in (int, float) and 0 < value < 2**53}
        for value in own.values():
            if client and isinstance(value, str):
                self.project.gaps.add(
                    f"{client.title}'s settings have the text {quote(value)} for a limit; its default was assumed"
                )
        return LIMITS | valid | self.project.config.options("truncated-memory")

    def _judge(self, client: Client, match: Match) -> Load:
        kind, name, home, _ = match
        path = self.project.listing.files.get(name, name)
        load = Load(client, kind, path, name, home, self.project.document(path), kind.when, kind.why)
        if obstacle := self._obstacle(load, match):
            load.when, (load.why, load.flaw) = When.NEVER, obstacle
            return load
        if load.document and (kind.scope_key or kind.mode) and not load.frontmatter_failure:
            globs = list(globs_in(load.document, kind.scope_key))
            is_scoped = bool(globs) and any(pattern != "**" for pattern, _ in globs)
            chosen = kind.mode(values(load.document)) if kind.mode else None
            load.when = chosen or (When.PATH if is_scoped else When.START if globs else kind.when)
            load.globs = globs if load.when is When.PATH else ()
            if load.globs:
                load.why = f"with {quote_all((p for p, _ in globs), 3)}"
            elif load.when is not kind.when:
                load.why = ""
        if home and not kind.beside and load.when is When.START:
            load.when = When.PATH if client.loads_on_opening else When.DEMAND
            load.why = f"{'with files' if client.loads_on_opening else 'if it is started'} in {quote(home + '/')}"
        return load

    def _obstacle(self, load: Load, match: Match) -> tuple[str, Flaw | None] | None:
        """Why a file never loads, with a flaw unless that is plainly intended."""
        kind, listing, document, home = load.kind, self.project.listing, load.document, load.home or ""
        if match.proper_name:
            is_case = load.name.lower().endswith(match.proper_name.lower())
            why = (
                "its name has the wrong letter case, which counts on Linux"
                if is_case
                else "its name has the wrong form"
            )
            is_meant = is_case or bool(document and frontmatter(document))
            proper = quote(match.proper_name)
            is_taken = listing.has(home if "/" in match.proper_name else paths.parent(load.name), match.proper_name)
            remedy = f"move its text into {proper}, which exists" if is_taken else f"name it {proper}"
            return why, Flaw("name", remedy, is_meant and not kind.is_fallback)
        folders = (home, "") if kind.is_fallback else (home,)
        if hider := next((paths.join(f, n) for f in folders for n in kind.hidden_by if listing.has(f, n)), None):
            other = self.project.document(listing.files.get(hider, ""))
            is_mistaken = other is not None and (not other.text.strip() or f"@{kind.pattern}" in other.text)
            flaw = Flaw("hidden", f"remove {quote(hider)} or copy this text into it", is_mistaken)
            return f"{quote(hider)} is read in its place", None if kind.is_fallback else flaw
        if any(matches(pattern, load.name) for pattern in self.settings(load.client, "").excluded):
            return "its settings exclude it", None
        if kind.refuses_links and load.name in listing.tree.symlinks:
            return f"{quote(load.name)} is a symlink", Flaw("symlink", "put a copy of the file there")
        if document is None:
            return None
        if (target := document.text.strip()) and self._is_a_path_alone(load.path, target):
            remedy = "restore the symlink" + (f", or write {quote('@' + target)}" if kind.imports else "")
            return f"it holds only the name {quote(target)}, as a flattened symlink does", Flaw("flattened", remedy)
        if kind.required and (failure := load.frontmatter_failure):
            return failure[0], Flaw(UNREADABLE, "")
        if missing := [key for key in kind.required if key not in values(document) or not text_value(document, key)]:
            is_case = all(text_value(document, key) for key in missing)
            remedy = "write that in lower case" if is_case else "add that to its frontmatter"
            has_some = any(text_value(document, key) for key in kind.required)
            flaw = Flaw("fields", remedy, frontmatter(document) is not None, is_error=has_some)
            return f"it has no {quote_all(missing)}", flaw
        return None

    def _is_a_path_alone(self, path: str, text: str) -> bool:
        if len(text) > MAX_LINK_LENGTH or "\n" in text:
            return False
        place = self.project.tree.look_up(paths.join(paths.parent(path), text))
        return place.is_found and place.path in self.project.tree.files and place.path != path


def _budget_of(load: Load) -> tuple[Client, Any, str]:
    """Equal for the files that are cut together."""
    return load.client, None if load.via else load.kind.cutter, (load.home or "") if load.kind.beside else ""


def tokens_of(load: Load) -> int:
    """A quarter of the bytes that reach the agent."""
    if load.document is None or load.when is When.NEVER:
        return 0
    drops = load.client.drops_markup and not load.kind.keeps_markup
    dropped = sum(len(load.document[span].encode()) for span in markup(load.document)) if drops else 0
    return max(len(load.document.text.encode()) - dropped - (load.cut.amount if load.cut else 0), 0) // 4
