"""The reference graph as Mermaid or DOT."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.engine.graph import ReferenceGraph
from memlint.parse.quoting import count, printable, shorten
from memlint.tree import paths

CROWDED_ABOVE = 30
NAMES_PER_BOX = 12
NAME_LENGTH = 48
_MARKS = {"file": "", "outside": "", "orphan": "orphan", "dead": "missing"}
_STYLES = {
    "file": ("#eef3fb", "#5b7db1"),
    "outside": ("#f5f5f5", "#999999"),
    "orphan": ("#fff3cd", "#b8860b"),
    "dead": ("#fde2e1", "#c0392b"),
}


class Box(NamedTuple):
    kind: str
    folder: str
    lines: list[str]


class Picture(NamedTuple):
    boxes: list[Box]
    arrows: list[tuple[int, int]]
    caption: str


def _picture(graph: ReferenceGraph) -> Picture:
    """A crowded one leaves out what is not memory, and gives files with the same references one box."""
    outside = sorted({target for targets in graph.edges.values() for target in targets} - graph.edges.keys())
    is_crowded = len(graph.edges) + len(outside) > CROWDED_ABOVE
    orphans = set(graph.orphans)
    nodes = {
        path: ("orphan" if path in orphans else "file", paths.parent(path), paths.basename(path))
        for path in graph.edges
    }
    nodes |= {} if is_crowded else {path: ("outside", "", path) for path in outside}
    arrows = [(source, target) for source, targets in graph.edges.items() for target in targets if target in nodes]
    for source in graph.dead.keys() & nodes.keys():
        for name in graph.dead[source]:
            nodes[key := f"{paths.parent(source)}\0{name}"] = ("dead", paths.parent(source), name)
            arrows.append((source, key))
    neighbours: dict[str, set[tuple[str, str]]] = {key: set() for key in nodes}
    for source, target in arrows:
        neighbours[source].add(("to", target))
        neighbours[target].add(("from", source))
    alike: dict[object, list[str]] = {}
    for key in sorted(nodes):
        alike.setdefault((*nodes[key][:2], frozenset(neighbours[key])) if is_crowded else key, []).append(key)
    groups = [keys[n : n + NAMES_PER_BOX] for keys in alike.values() for n in range(0, len(keys), NAMES_PER_BOX)]
    numbers = {key: number for number, keys in enumerate(groups) for key in keys}
    boxes = []
    for keys in groups:
        kind, folder, _ = nodes[keys[0]]
        names = [shorten(printable(nodes[key][2]), NAME_LENGTH) for key in keys]
        boxes.append(Box(kind, printable(folder), [*names, *([f"({_MARKS[kind]})"] if _MARKS[kind] else [])]))
    caption = (
        f"Not shown: {count(len(outside), 'referenced file')} outside the memory" if is_crowded and outside else ""
    )
    return Picture(boxes, sorted({(numbers[source], numbers[target]) for source, target in arrows}), caption)


def _by_folder(picture: Picture) -> Iterator[tuple[str, list[tuple[int, Box]]]]:
    folders: dict[str, list[tuple[int, Box]]] = {}
    for number, box in enumerate(picture.boxes):
        folders.setdefault(box.folder, []).append((number, box))
    yield from sorted(folders.items())


def as_mermaid(graph: ReferenceGraph) -> str:
    def text(line: str) -> str:
        return re.sub(r"[^\w ./-]|__+|(?<![^\W_])_", lambda found: "".join(f"#{ord(c)};" for c in found[0]), line)

    picture = _picture(graph)
    lines = ["flowchart LR"]
    for number, (folder, boxes) in enumerate(_by_folder(picture)):
        nodes = [f'n{n}["{"<br>".join(map(text, box.lines))}"]:::{box.kind}' for n, box in boxes]
        lines += [f'subgraph folder{number}["{text(folder)}/"]', *(f"  {n}" for n in nodes), "end"] if folder else nodes
    lines += [f"n{a} {'-.->' if picture.boxes[b].kind == 'dead' else '-->'} n{b}" for a, b in picture.arrows]
    lines += [f'caption["{text(picture.caption)}"]:::outside'] if picture.caption else []
    lines += [f"classDef {kind} fill:{fill},stroke:{stroke},color:#111111" for kind, (fill, stroke) in _STYLES.items()]
    lines += [
        f"style folder{n} fill:none,stroke:#cccccc" for n, (folder, _) in enumerate(_by_folder(picture)) if folder
    ]
    return "\n  ".join(lines) + "\n"


def as_dot(graph: ReferenceGraph) -> str:
    def text(line: str) -> str:
        return line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

    def node(number: int, box: Box) -> str:
        fill, stroke = _STYLES[box.kind]
        label = "".join(f"{text(line)}\\l" for line in box.lines)
        return f'n{number} [label="{label}", fillcolor="{fill}", color="{stroke}"];'

    picture = _picture(graph)
    lines = [
        'graph [rankdir=LR, nodesep=0.1, ranksep=0.6, fontname="Helvetica", '
        f'color="#cccccc", label="{picture.caption}"];',
        'node [shape=box, style="filled,rounded", fontname="Helvetica", fontsize=11, height=0.25];',
        'edge [color="#88888899", arrowsize=0.6];',
    ]
    for number, (folder, boxes) in enumerate(_by_folder(picture)):
        nodes = [node(n, box) for n, box in boxes]
        lines += (
            [f'subgraph cluster{number} {{ label="{text(folder)}/";', *(f"  {n}" for n in nodes), "}"]
            if folder
            else nodes
        )
    dashed = f' [style=dashed, color="{_STYLES["dead"][1]}"]'
    lines += [f"n{a} -> n{b}{dashed if picture.boxes[b].kind == 'dead' else ''};" for a, b in picture.arrows]
    return "digraph memory {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
