"""YAML with positions, read as the agents' own loaders read it: by YAML 1.2, with dates left as text."""

from dataclasses import replace
from typing import Any

from memlint.errors import UnreadableError
from memlint.parse.data.nodes import MAX_DEPTH, DataSyntaxError, Node, Parsed, check_depth
from memlint.parse.document import Document, Span, view
from memlint.patterns import regex

MAX_ALIASED_VALUES = 100_000
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_NUMBER = regex(r"[-+]?[0-9]{1,30}(\.[0-9]{1,30})?")


@view
def yaml_file(document: Document) -> Parsed:
    return parse_yaml(document.text)


def parse_yaml(text: str, offset: int = 0) -> Parsed:
    """Positions count from `offset`. Raises `UnreadableError` for nesting or aliases beyond the limits."""
    import yaml

    builder = _Builder()
    try:
        # Events, because composing recurses without a limit.
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            start, end = (
                offset + min(mark.index if mark else 0, len(text)) for mark in (event.start_mark, event.end_mark)
            )
            if isinstance(event, yaml.ScalarEvent):
                value = event.value if event.style else plain_value(event.value)
                builder.add(Node(value, start, end), event.anchor, size=1, height=0)
            elif isinstance(event, yaml.AliasEvent):
                builder.add_alias(event.anchor or "", start, end)
            elif isinstance(event, yaml.CollectionStartEvent):
                builder.open(Node({} if isinstance(event, yaml.MappingStartEvent) else [], start, end), event.anchor)
            elif isinstance(event, yaml.CollectionEndEvent):
                builder.close(end if end > start else None)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in (error.problem or ""):  # libyaml scans ahead, and may meet its own limit first.
            check_depth(MAX_DEPTH + 1, "YAML")
        # A scanner notices an unfinished value only on a later line; its context is where the value began.
        is_unfinished = isinstance(error, yaml.scanner.ScannerError) and error.context_mark
        mark = error.context_mark if is_unfinished else error.problem_mark
        where = min(mark.index if mark else 0, len(text.rstrip()))
        return Parsed(None, DataSyntaxError(error.problem or "syntax error", offset + where))
    except yaml.YAMLError:
        return Parsed(None, DataSyntaxError("it holds a control character", offset))
    except DataSyntaxError as error:
        return Parsed(None, error)
    return Parsed(builder.root)


def plain_value(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return text


class _Open:
    def __init__(self, node: Node, anchor: str | None) -> None:
        self.node = node
        self.anchor = anchor
        self.key: Node | None = None
        self.size = 1
        self.height = 1


class _Builder:
    def __init__(self) -> None:
        self.root: Node | None = None
        self._open: list[_Open] = []
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._aliased_values = 0

    def open(self, node: Node, anchor: str | None) -> None:
        self._open.append(_Open(node, anchor))
        check_depth(len(self._open), "YAML")

    def close(self, end: int | None) -> None:
        closed = self._open.pop()
        node = closed.node
        node.end = end or max((child.end for child in node.children), default=node.end)
        self.add(node, closed.anchor, size=closed.size, height=closed.height)

    def add_alias(self, anchor: str, start: int, end: int) -> None:
        if anchor not in self._anchors:
            raise DataSyntaxError("a value that starts with `*` is read as an alias", start)
        node, size, height = self._anchors[anchor]
        self._aliased_values += size
        if self._aliased_values > MAX_ALIASED_VALUES:
            raise UnreadableError(f"has YAML aliases that expand to over {MAX_ALIASED_VALUES:,} values")
        check_depth(len(self._open) + height, "YAML")
        self.add(replace(node, start=start, end=end), None, size=size, height=height)

    def add(self, node: Node, anchor: str | None, *, size: int, height: int) -> None:
        if anchor:
            self._anchors[anchor] = (node, size, height)
        if not self._open:
            self.root = self.root or node
            return
        holder = self._open[-1]
        holder.size += size
        holder.height = max(holder.height, height + 1)
        if isinstance(holder.node.value, list):
            holder.node.add(node)
        elif holder.key is None:
            holder.key = node
        else:
            node.key, node.key_span = str(holder.key.value), Span(holder.key.start, holder.key.end)
            holder.key = None
            holder.node.add(node)
