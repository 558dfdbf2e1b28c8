"""HTML in which every string is text, unless this module made it."""

from collections.abc import Iterable, Sequence
from html import escape

from markdown_it import MarkdownIt

from memlint.parse.quoting import printable
from memlint.parse.secrets import redact

_VOID = frozenset({"meta"})


class Html(str):
    """Markup, which is not escaped again."""

    __slots__ = ()


Content = str | Iterable["Content"]


class Markup:
    def __init__(self, secrets: Sequence[str]) -> None:
        self._secrets = secrets
        # Without these rules a page can neither fetch nor lead anywhere, whatever a text says.
        self._markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
        self._markdown.disable(["link", "image", "autolink", "reference"])

    def __call__(self, element: str, *content: Content, **attributes: str) -> Html:
        """`element` is a tag, and after dots its classes. An attribute's `_` stands for `-`."""
        tag, *classes = element.split(".")
        attributes |= {"class": " ".join(classes)} if classes else {}
        written = "".join(f' {name.replace("_", "-")}="{self._text(value)}"' for name, value in attributes.items())
        return Html(f"<{tag}{written}>" + ("" if tag in _VOID else f"{self._joined(content)}</{tag}>"))

    def sentence(self, markdown: str) -> Html:
        """One of memlint's own, whose code spans hold what it quotes."""
        return Html(self._markdown.renderInline(self._masked(markdown)))

    def document(self, markdown: str) -> Html:
        return Html(self._markdown.render(self._masked(markdown)))

    def _joined(self, content: Content) -> str:
        if isinstance(content, str):
            return content if isinstance(content, Html) else self._text(content)
        return "".join(map(self._joined, content))

    def _text(self, text: str) -> str:
        return escape(printable(self._masked(text)))

    def _masked(self, text: str) -> str:
        return redact(text, self._secrets) if self._secrets else text
