"""Commands that name a script, target or recipe."""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.parse.document import Document, Span, records
from memlint.parse.markdown import code_blocks, code_spans
from memlint.patterns import regex

SHELL_LANGUAGES = frozenset(
    {"sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "powershell", "pwsh", ""}
)
_COMMAND = regex(
    r"(?:^|&&|\|\||;)[ \t]{0,16}+(?:[$>] )?(?:[A-Z_]{1,40}+=\S{0,80}+ ){0,8}+"
    r"(?P<tool>(?:npm|pnpm|yarn|bun)(?= run )|make|just)(?: run(?<!make run)(?<!just run))?+ ++"
    r"(?P<name>\w[\w:.-]{0,80}+)(?![^\s;&|])(?P<rest>[^#;&|]{0,200}+)"
)
ELSEWHERE = regex(r"\b(?:cd|pushd) ++[\"']?(?:[/~$<]|\.\.)|\b(?:ssh|git clone) ")
_OTHER_MANIFEST = regex(r"(?:^| )(?:-[Cf]|--(?:directory|file|justfile|prefix|if-present))")
_NOT_A_NAME = """
    a an the it this that these those them sure use changes no one some any your all-of like in for to as works
    x y z foo bar name target targets script command cmd recipe task something
"""
_NOT_NAMES = frozenset(_NOT_A_NAME.split())


class Command(NamedTuple):
    start: int
    end: int
    tool: str
    name: str
    is_in_block: bool

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@records(Command)
def commands(document: Document) -> Iterator[Command]:
    if not any(word in document.text for word in (" run ", "make ", "just ")):
        return
    for span in code_spans(document):
        code = document[span].strip("`")
        if not ELSEWHERE.search(code):
            yield from _in_line(code, span.start + (len(document[span]) - len(code)) // 2, is_in_block=False)
    for block in code_blocks(document):
        for line in document.lines(block.span) if block.is_fenced and block.language in SHELL_LANGUAGES else ():
            code = document[line].partition("#")[0]
            if ELSEWHERE.search(code):
                break
            # A block without a language may be prose that happens to start with "make".
            if block.language or " run " in code or len(code.split()) <= 3:
                yield from _in_line(code, line.start, is_in_block=True)


def _in_line(code: str, offset: int, *, is_in_block: bool) -> Iterator[Command]:
    for found in _COMMAND.finditer(code):
        name = found["name"]
        is_stand_in = name.lower() in _NOT_NAMES or name.isupper() or name.endswith((":", "-", ".")) or name.isdigit()
        if not is_stand_in and not _OTHER_MANIFEST.search(found["rest"]):
            yield Command(offset + found.start("tool"), offset + found.end("name"), found["tool"], name, is_in_block)
