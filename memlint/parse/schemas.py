"""Checking a value against one of the JSON Schemas in `schemas/`, with the violations in plain words."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from memlint.build import schema_folder
from memlint.parse.data.nodes import Node, in_other_case
from memlint.parse.document import Document, records
from memlint.parse.frontmatter import fields, frontmatter
from memlint.parse.quoting import count, quote, quote_all

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

LETTER_CASE = "case"
_TYPE_NAMES = {
    "string": "text",
    "object": "a mapping",
    "array": "a list",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "empty",
}


class Violation(NamedTuple):
    start: int
    end: int
    message: str
    subject: str


@cache
def load_schema(name: str) -> dict[str, Any]:
    with open(os.path.join(schema_folder(), f"{name}.schema.json"), "rb") as file:
        schema: dict[str, Any] = json.load(file)
    return schema


@cache
def validator(name: str, *, names_case: bool = False) -> "Validator":
    """With `names_case`, a known key in another letter case is an error, since a program would pass it over."""
    from jsonschema import Draft202012Validator, ValidationError, validators

    def properties(checker: Any, known: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
        yield from Draft202012Validator.VALIDATORS["properties"](checker, known, instance, schema)
        for key in known if isinstance(instance, dict) else ():
            if key not in schema.get("required", ()) and (written := in_other_case(key, instance)):
                yield ValidationError("", validator=LETTER_CASE, validator_value=key, path=[written])

    extend: Callable[..., type[Validator]] = validators.extend
    return extend(Draft202012Validator, {"properties": properties} if names_case else {})(load_schema(name))


def violations(name: str, root: Node, *, names_case: bool = True) -> list[Violation]:
    """One violation for each offending value. Values that hold a `{{template}}` slot are skipped."""
    found: dict[tuple[int, str], Violation] = {}
    for error in validator(name, names_case=names_case).iter_errors(root.value):
        node = root.at(error.absolute_path)
        if isinstance(node.value, dict) and len(node.value) == 1 and next(iter(node.value)).startswith("{"):
            continue
        field = ".".join(step for step in error.absolute_path if isinstance(step, str))
        start, end = (
            node.key_span if node.key_span and (node.value is None or error.validator == LETTER_CASE) else node.span
        )
        found.setdefault((start, field), Violation(start, end, explain(error), f"{field} {error.validator}"))
    return list(found.values())


def frontmatter_violations(name: str, *, names_case: bool = True) -> Callable[[Document], list[Violation]]:
    """A cached check of a document's frontmatter, which passes one that has none."""

    def check(document: Document) -> list[Violation]:
        block, found = frontmatter(document), fields(document)
        if not (block and found and block.is_closed):
            return []
        # The mapping starts on the second line, but a missing key is a fault of the block.
        root = replace(found.root, start=block.opening.start, end=block.opening.end)
        return violations(name, root, names_case=names_case)

    check.__name__ = name
    return records(Violation, is_rare=True)(check)


def explain(error: "ValidationError") -> str:
    keys = [step for step in error.absolute_path if isinstance(step, str)]
    name = quote(keys[-1]) if keys else "the top level"
    if error.absolute_path and isinstance(error.absolute_path[-1], int):
        name = f"an item of {name}"
    rule: Any = error.validator_value
    value: Any = error.instance
    if error.validator == "required":
        missing = [key for key in rule if key not in value]
        others = [other for key in missing if (other := in_other_case(key, value))]
        hint = f"; {quote_all(others)} is in the wrong letter case" if others else ""
        return f"{quote_all(missing)} {'is' if len(missing) == 1 else 'are'} missing{hint}"
    if error.validator == LETTER_CASE:
        return f"{name} is not read; the key is spelled {quote(rule)}"
    if error.validator == "type":
        kinds = [_TYPE_NAMES[kind] for kind in ([rule] if isinstance(rule, str) else rule) if kind != "null"]
        is_quoted = isinstance(value, str) and bool(value.strip())
        return f"{name} must be {' or '.join(kinds)}, not {'the text ' if is_quoted else ''}{_describe(value)}"
    if error.validator == "enum":
        return f"{name} must be one of {', '.join(str(word) for word in rule if word)}, not {_describe(value)}"
    if error.validator in ("minimum", "maximum"):
        return f"{name} must be at {'least' if error.validator == 'minimum' else 'most'} {rule}, not {value}"
    if error.validator == "minItems":
        return f"{name} must have at least {count(rule, 'item')}"
    wanted = error.schema.get("title") if isinstance(error.schema, dict) else None
    return f"{name} must be {wanted or 'of another form'}, not {_describe(value)}"


def _describe(value: object) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    if value is None or (isinstance(value, str) and not value.strip()):
        return "empty"
    return quote(value if isinstance(value, str) else json.dumps(value), 60)
