"""Writing a reference so that it leads to a given file."""

import re
from urllib.parse import quote

from memlint.model.pages import Page
from memlint.model.references import LINE_SUFFIX
from memlint.model.store import Store
from memlint.parse.document import Span
from memlint.parse.markdown import Link
from memlint.tree import paths


def name_span(page: Page, link: Link) -> Span:
    """The part of a link's target that names the file."""
    written = page.document.text[link.target_start : link.target_end]
    name = written.partition("#")[0]
    if link.kind != "wiki":
        name = LINE_SUFFIX.sub("", name.partition("?")[0])
    return Span(link.target_start, link.target_start + len(name.rstrip()))


def spell_target(path: str, folder: str, *, is_import: bool = False, like: str = "") -> str:
    """A relative target that is valid in a link from `folder`, in the manner of the one it replaces."""
    target = paths.relative(path, folder)
    if like.startswith("./") and not target.startswith("../"):
        target = f"./{target}"
    if like.endswith("/"):
        target += "/"
    if is_import:
        return target.replace(" ", "\\ ")
    return re.sub(r"[\s()<>%#?\\|:&]", lambda found: quote(found[0], safe=""), target)


def respell_link(store: Store, page: Page, link: Link, path: str, folder: str) -> str:
    """The name that leads to `path` when the link stands in `folder`."""
    if own := store.references.own_spelling(link, path):
        return own
    written = page.document[name_span(page, link)]
    if link.kind == "wiki" and not written.startswith(("./", "../")):
        return store.references.wikilink_name(path, written)
    if link.kind == "wiki":
        target = paths.relative(path, folder)
        target = target if target.startswith("../") else f"./{target}"
        return target if written.endswith(".md") else target.removesuffix(".md")
    return spell_target(path, folder, is_import=link.kind == "import", like=written)


def respell_path(store: Store, page: Page, written: str, old: str, new: str) -> str:
    """A plain path that means `new`, counted from where the written one was."""
    slash = "/" if written.endswith("/") else ""
    name = written.rstrip("/")
    if name.startswith("../"):
        return paths.relative(new, paths.parent(page.path)) + slash
    tail = paths.below(old, store.root) if name.startswith(("/", "~")) else name.removeprefix("./")
    base = old.removesuffix(tail) if old.endswith(tail) else ""
    if not new.startswith(base):
        return new + slash
    text = name.removesuffix(tail) + new.removeprefix(base)
    is_tail = bool(base) and text == new.removeprefix(base)
    has_namesake = is_tail and set(paths.with_tail(store.codebase.tree.by_basename, text)) - {old, new}
    return (new if has_namesake else text) + slash
