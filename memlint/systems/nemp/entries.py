"""The entries of a Nemp store."""

import re
from collections.abc import Iterator

from memlint.model.rule import ERROR, NOTICE, WARNING, Fault, Related, advice, example
from memlint.parse.data.nodes import as_mapping
from memlint.parse.dates import parse_timestamp
from memlint.parse.quoting import quote, quote_all
from memlint.patterns import regex
from memlint.systems.nemp.samples import nemp_store
from memlint.systems.nemp.store import MEMORIES, NempStore, nemp_rule
from memlint.systems.nemp.syntax import Memory

_KEBAB_CASE = regex(r"[a-z0-9]++(?:-[a-z0-9]++)*+")
_LINK_FIELDS = ("conflicts", "causal", "supersedes", "superseded_by")


def _fault(store: NempStore, memory: Memory, problem: str, detail: str = "") -> Fault:
    name = quote(memory.key) if memory.key else "the entry"
    subject = f"{memory.key or memory.text[:80]} {detail}".strip()
    return Fault(store.path_of(MEMORIES), memory.span, f"{name} {problem}", subject, label=memory.key)


@nemp_rule("nemp-key-format", WARNING)
@advice("Save the memory under a kebab-case key with `/nemp:save`, then `/nemp:forget` the old one.")
@example(bad=nemp_store("Kiln_Model"), good=nemp_store())
def key_format(store: NempStore) -> Iterator[Fault]:
    """A key is not kebab-case.

    Nemp reduces keys to lower-case letters, digits and hyphens, so the memory may not be found under its own key.
    """
    for memory in store.memories:
        if memory.key and not _KEBAB_CASE.fullmatch(memory.key):
            yield _fault(store, memory, "is not kebab-case")


@nemp_rule("nemp-long-value", WARNING)
@advice("Save a shorter value with `/nemp:save`.")
@example(bad=nemp_store(value="very " * 50 + "hot"), good=nemp_store())
def long_value(store: NempStore, *, max_characters: int = 200) -> Iterator[Fault]:
    """A value is longer than Nemp means it to be.

    Every value is copied into `CLAUDE.md`, and some versions cut it at the limit.
    """
    for memory in store.memories:
        if len(memory.text) > max_characters:
            yield _fault(store, memory, f"has {len(memory.text)} characters, over the limit of {max_characters}")


@nemp_rule("nemp-empty-value", ERROR)
@advice("Give it a value with `/nemp:save`, or remove it with `/nemp:forget`.")
@example(bad=nemp_store(value=""), good=nemp_store())
def empty_value(store: NempStore) -> Iterator[Fault]:
    """A value is blank, null or absent.

    `0` and `false` are values.
    """
    return (_fault(store, memory, "has no value") for memory in store.memories if not memory.text.strip())


@nemp_rule("nemp-duplicate-key", WARNING)
@advice("Merge the values into one key, and remove the other with `/nemp:forget`.")
@example(bad=nemp_store("kiln-model", "kilnmodel"), good=nemp_store())
def duplicate_key(store: NempStore) -> Iterator[Fault]:
    """Two keys are equal once case and separators are dropped, or a key is repeated in one JSON object.

    A JSON parser silently keeps only the last of a repeated key.
    """
    first: dict[str, Memory] = {}
    for memory in store.memories:
        earlier = first.setdefault(re.sub(r"[\W_]", "", memory.key.casefold()) or memory.key, memory)
        if memory.key and earlier is not memory:
            fault = _fault(
                store, memory, "is repeated" if earlier.key == memory.key else f"repeats {quote(earlier.key)}"
            )
            yield fault._replace(related=(Related(fault.path, earlier.span, "the first key"),))
        seen = set()
        for field in memory.node.children:
            if field.key_span and field.key in seen:
                fault = _fault(store, memory, f"has {quote(field.key)} twice", field.key)
                yield fault._replace(span=field.key_span, label="")
            seen.add(field.key)


@nemp_rule("nemp-bad-timestamp", WARNING)
@advice("Save the memory again with `/nemp:save`, which stamps it afresh.")
@example(bad=nemp_store(updated="last week"), good=nemp_store())
def bad_timestamp(store: NempStore) -> Iterator[Fault]:
    """A time is not ISO 8601, is in the future, or `updated` is before `created`.

    The future starts after tomorrow in UTC, and such a time never makes the section in `CLAUDE.md` stale.
    """
    for memory in store.memories:
        written = {
            name: memory.fields[name]
            for name in ("created", "updated", "timestamp")
            if memory.fields.get(name) is not None
        }
        moments = {name: parse_timestamp(value) for name, value in written.items()}
        problems = [
            f"`{name}` {quote(written[name], 40)}, which is {'in the future' if moment else 'not ISO 8601'}"
            for name, moment in moments.items()
            if moment is None or store.is_in_the_future(moment)
        ]
        created, updated = moments.get("created"), moments.get("updated")
        if not problems and created and updated and updated < created:
            problems.append(f"`updated` {quote(written['updated'])} before `created` {quote(written['created'])}")
        if problems:
            yield _fault(store, memory, f"has {', and '.join(problems)}")


@nemp_rule("nemp-missing-field", WARNING)
@advice("Save the memory again with `/nemp:save`, which writes every field.")
@example(bad={".nemp/memories.json": '{"kiln-model": "K2"}\n'}, good=nemp_store())
def missing_field(store: NempStore) -> Iterator[Fault]:
    """An entry has no `key`, `created` or `updated`.

    In a key map, the map key is the key. A lone `timestamp` stands for both times.
    """
    for memory in store.memories:
        missing = [name for name in ("created", "updated") if memory.time(name) is None]
        if not memory.key and memory.fields.get("key") in (None, ""):
            missing.insert(0, "key")
        if missing:
            yield _fault(store, memory, f"lacks {quote_all(missing)}")


@nemp_rule("nemp-dangling-key", WARNING)
@advice("Remove the link, or save the memory that it names with `/nemp:save`.")
@example(bad=nemp_store(links={"supersedes": "old-kiln"}), good=nemp_store())
def dangling_key(store: NempStore) -> Iterator[Fault]:
    """A link names a key that is in neither the store nor `archive.json`.

    The links are `conflicts`, `causal`, `supersedes` and `superseded_by`.
    """
    if store.archived_keys is None:
        return
    known = store.archived_keys | {memory.key for memory in store.memories}
    for memory in store.memories:
        for field in _LINK_FIELDS:
            value = as_mapping(memory.fields.get("links")).get(field)
            for key in value if isinstance(value, list) else [value]:
                if isinstance(key, str) and key and key not in known:
                    yield _fault(store, memory, f"names {quote(key)} in `links.{field}`, which is no key", key)


@nemp_rule("nemp-fading-memory", NOTICE)
@advice("Save it again with `/nemp:save` if it still matters, or remove it with `/nemp:forget`.")
@example(bad=nemp_store(vitality={"score": 10, "state": "dormant"}), good=nemp_store())
def fading_memory(store: NempStore) -> Iterator[Fault]:
    """A memory's vitality is fading, dormant or extinct.

    Nemp has seen little or no use of it.
    """
    for memory in store.memories:
        if memory.state in ("fading", "dormant", "extinct"):
            yield _fault(store, memory, f"is {memory.state}")
