"""JSON and YAML values that know where they stand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from memlint.errors import UnreadableError
from memlint.parse.document import Span

MAX_DEPTH = 100


@dataclass(slots=True)
class Node:
    value: Any
    """The plain value. Of a repeated key it has the last."""
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)
    """Items or members in source order, repeated keys included."""
    key: str = ""
    key_span: Span | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def get(self, key: str) -> "Node | None":
        return next((child for child in reversed(self.children) if child.key_span and child.key == key), None)

    def at(self, steps: Iterable[str | int]) -> "Node":
        """The node that the steps lead to, or the last one on the way."""
        node = self
        for step in steps:
            if isinstance(step, int):
                node = node.children[step] if step < len(node.children) else node
            else:
                node = node.get(step) or node
        return node

    def add(self, child: "Node") -> None:
        self.children.append(child)
        if isinstance(self.value, dict):
            self.value[child.key] = child.value
        else:
            self.value.append(child.value)


class DataSyntaxError(Exception):
    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.problem = problem
        self.offset = offset


class Parsed(NamedTuple):
    root: Node | None
    error: DataSyntaxError | None = None


def check_depth(depth: int, language: str) -> None:
    if depth > MAX_DEPTH:
        raise UnreadableError(f"nests {language} deeper than {MAX_DEPTH} levels")


def as_mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def string_or_empty(value: object) -> str:
    return value if isinstance(value, str) else ""


def in_other_case(key: str, mapping: Mapping[str, object]) -> str | None:
    """How a mapping spells a key that it has only in another letter case."""
    return None if key in mapping else next((other for other in mapping if other.lower() == key.lower()), None)
