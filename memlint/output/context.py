"""The picture of what an agent starts with."""

from collections.abc import Iterator, Sequence

from memlint.engine.context import Context, LoadedFile
from memlint.model.loading.terms import When
from memlint.parse.quoting import count, printable

BAR_WIDTH = 20
MAX_ON_DEMAND = 12
_TITLES = {When.PATH: "Later, with the files that it opens", When.DEMAND: "On demand", When.NEVER: "Never"}


def draw_context(context: Context) -> str:
    labels = dict(zip((file.path for file in context.files), _labels(context.files), strict=True))
    width = min(max(map(len, labels.values()), default=0), 60)
    largest = max((file.tokens for file in context.files if file.when is When.START), default=0)
    source = "" if context.client.version else " (by its docs)"
    lines = [f"{context.title}{source} starts with about {count(context.tokens, 'token')}"]
    for when in When:
        files = [file for file in context.files if file.when is when]
        lines += [f"  {_TITLES[when]}:"] if files and when in _TITLES else []
        plain = [file for file in files if not file.lost_lines] if when is When.DEMAND else []
        rest = plain[MAX_ON_DEMAND - 1 :] if len(plain) > MAX_ON_DEMAND else []
        for file in (file for file in files if file not in rest):
            remark = "█" * max(round(BAR_WIDTH * file.tokens / (largest or 1)), 1) if when is When.START else ""
            remark = remark or ("" if file.via else file.why)
            cut = f"  cut: {count(file.lost_lines, 'line')} lost" if file.lost_lines else ""
            tokens = "" if when is When.NEVER else f"{file.tokens:,}"
            lines.append(f"    {labels[file.path]:{width}} {tokens:>7}  {remark}{cut}".rstrip())
        lines += [f"    … and {len(rest)} more, which `--format json` lists"] if rest else []
    return "".join(f"{printable(line)}\n" for line in lines)


def _labels(files: Sequence[LoadedFile]) -> Iterator[str]:
    """Each path, indented below the file that imports it."""

    def goes_on(number: int, depth: int) -> bool:
        return next((file.load.depth for file in files[number + 1 :] if file.load.depth <= depth), -1) == depth

    for number, file in enumerate(files):
        rails = "".join("│  " if goes_on(number, depth) else "   " for depth in range(1, file.load.depth))
        yield rails + ("" if not file.load.depth else "├─ " if goes_on(number, file.load.depth) else "└─ ") + file.path
