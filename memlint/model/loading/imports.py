"""Which file imports which, with `@name`: as its author meant it, and as a client reads it."""

import os
from collections.abc import Iterable, Iterator

from memlint.model.loading.terms import ImportSyntax
from memlint.parse.document import is_markdown
from memlint.parse.imports import import_candidates, with_spaces
from memlint.parse.library import Documents
from memlint.parse.markdown import Link
from memlint.parse.plain_paths import has_extension, is_placeholder
from memlint.tree import paths
from memlint.tree.base import Place, Tree


class Imports:
    def __init__(self, tree: Tree, documents: Documents, roots: Iterable[str]) -> None:
        self._tree, self._documents = tree, documents
        self.by_file: dict[str, list[tuple[Link, Place]]] = {}
        """The imports that were meant, in the Markdown files that the roots lead to."""
        waiting = list(roots)
        while waiting:
            path = waiting.pop()
            if path not in self.by_file:
                self.by_file[path] = list(self._meant(path))
                waiting += (
                    place.path for _, place in self.by_file[path] if self._is_file(place) and is_markdown(place.path)
                )

    def of(self, path: str) -> list[tuple[Link, Place]]:
        return self.by_file.get(path, [])

    def _locate(self, path: str, name: str) -> Place:
        return self._tree.locate(paths.join(paths.parent(path), name))

    def _is_file(self, place: Place) -> bool:
        return place.is_found and place.path in self._tree.files

    def _meant(self, path: str) -> Iterator[tuple[Link, Place]]:
        document = self._documents.get(path)
        for link in import_candidates(document) if document else ():
            name = link.target.partition("#")[0]
            if not (document and name) or name.startswith(("/", "~")):
                continue
            readings = (
                (other, self._locate(path, other.target.partition("#")[0])) for other in with_spaces(document, link)
            )
            if found := next((reading for reading in readings if self._is_file(reading[1])), None):
                yield found
            elif (name.startswith(("./", "../")) or has_extension(name)) and not is_placeholder(name):
                yield link, self._locate(path, name)

    def attempted(self, path: str, syntax: ImportSyntax) -> list[tuple[Link, Place]]:
        """What a client takes for imports, other than absolute ones."""
        document = self._documents.get(path)
        links = syntax.read(document) if document and "@" in document.text else ()
        return [(link, self._locate(path, link.target)) for link in links if not link.target.startswith(("/", "~"))]

    def loaded(self, path: str, syntax: ImportSyntax) -> list[tuple[Link, str]]:
        """The imports that lead a client to a file which it accepts."""
        found = ((link, place.path) for link, place in self.attempted(path, syntax) if self._is_file(place))
        return [(link, target) for link, target in found if accepts(syntax, target)]


def accepts(syntax: ImportSyntax, path: str) -> bool:
    suffix = os.path.splitext(path)[1][1:].lower()
    return syntax.suffixes is None or not suffix or suffix in syntax.suffixes
