"""The paths that the commands of a shell block expect to find."""

from collections.abc import Iterator

from memlint.parse.document import Document, Span, records
from memlint.parse.markdown import code_blocks
from memlint.parse.plain_paths import Mention, find_paths
from memlint.patterns import regex

SHELL_LANGUAGES = frozenset(
    {"sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "powershell", "pwsh", ""}
)
ELSEWHERE = regex(r"\b(?:cd|pushd) ++[\"']?(?:[/~$<]|\.\.)|\b(?:ssh|git clone) ")
_ONE_COMMAND = regex(r"[^;&|]++")
_COMMENT = regex(r"(?:^|\s)#")
_MAKES_OR_RECALLS = regex(
    r"\s*+(?:[$>] )?(?:sudo )?(?:mkdir|touch|rm|rmdir|mv|ln|tee|echo|scp|rsync|curl|wget|test|\[|if|docker (?:exec|cp)"
    r"|kubectl exec|git (?!add))"
)
_WRITES_TO = regex(r"(?:>|\s(?:-o|--out(?:put|file|dir|-dir|-file)?)[ =])\s*+\S++")
_COPIES = regex(r"\s*+(?:[$>] )?cp ")
_HERE_DOCUMENT = regex(r"<<-?\s*+['\"]?(\w++)")


@records(Mention)
def shell_paths(document: Document) -> Iterator[Mention]:
    """Without comments, here-documents, what a command writes or removes, and all after a `cd` out of the tree."""
    for block in code_blocks(document):
        if block.is_fenced and block.language and block.language in SHELL_LANGUAGES:
            lines = document.lines(block.span)[1:]
            has_prompts = any(document[line].lstrip().startswith("$ ") for line in lines)
            for line in _command_lines(document, lines):
                if not has_prompts or document[line].lstrip().startswith("$ "):
                    yield from _in_line(document[line], line.start)


def _command_lines(document: Document, lines: list[Span]) -> Iterator[Span]:
    terminator = None
    for line in lines:
        text = document[line]
        if terminator:
            terminator = None if text.strip() == terminator else terminator
            continue
        comment = _COMMENT.search(text)
        text = text[: comment.start()] if comment else text
        if ELSEWHERE.search(text):
            return
        terminator = (found := _HERE_DOCUMENT.search(text)) and found[1]
        if not any(mark in text for mark in "├└│"):
            yield Span(line.start, line.start + len(text))


def _in_line(text: str, offset: int) -> Iterator[Mention]:
    for command in _ONE_COMMAND.finditer(text):
        if not _MAKES_OR_RECALLS.match(command[0]):
            code = _WRITES_TO.sub(lambda found: " " * len(found[0]), command[0])
            code = code.rstrip().rpartition(" ")[0] if _COPIES.match(code) else code
            start = offset + command.start()
            for found in find_paths(code, [Span(0, len(code))]):
                yield found._replace(start=start + found.start, end=start + found.end)
