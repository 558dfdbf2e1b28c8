"""The commands in code spans and shell blocks, as words with their positions."""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.parse.document import Document, Span, records
from memlint.parse.markdown import code_blocks, code_spans
from memlint.parse.shell import ELSEWHERE, SHELL_LANGUAGES
from memlint.patterns import regex

MAX_COMMAND_LENGTH = 500

_ONE_COMMAND = regex(r"""(?:"[^"]*+"|'[^']*+'|[^;&|()\n]|(?<=\\)\n)++""")
_WORD = regex(r""""[^"]*+"|'[^']*+'|[^\s\\]\S*+""")
_COMMENT = regex(r"(?:^|\s)#")
_PREAMBLE = regex(r"\s*+(?:[$>%] )?(?:(?:[A-Z_][A-Z0-9_]*+=\S*+|sudo|time) ++)*+")


class Word(NamedTuple):
    start: int
    end: int
    text: str


class Command(NamedTuple):
    start: int
    end: int
    program: str
    folder: str
    """What a `cd` before it names."""
    may_be_prose: bool
    """True in a block that has no language."""

    def words(self, document: Document) -> list[Word]:
        found = _WORD.finditer(document.text, self.start, self.end)
        return [Word(*word.span(), word[0].strip("\"'")) for word in found]


@records(Command)
def commands(document: Document) -> Iterator[Command]:
    """Those of two words or more, up to a `cd` out of the tree."""
    for span in code_spans(document):
        code = document[span].strip("`")
        if " " in code and not ELSEWHERE.search(code):
            start = span.start + (len(document[span]) - len(code)) // 2
            yield from _in_lines(document, [Span(start, start + len(code))], may_be_prose=False)
    for block in code_blocks(document):
        if block.is_fenced and block.language in SHELL_LANGUAGES:
            yield from _in_lines(document, _joined(document, block.span), may_be_prose=not block.language)


def _joined(document: Document, block: Span) -> list[Span]:
    """The lines of a block, with those that a backslash continues as one."""
    lines: list[Span] = []
    for line in document.lines(block)[1:]:
        if lines and document.text[lines[-1].end - 1] == "\\":
            lines[-1] = Span(lines[-1].start, line.end)
        else:
            lines.append(line)
    return lines


def _in_lines(document: Document, lines: list[Span], *, may_be_prose: bool) -> Iterator[Command]:
    """A `cd` on a line of its own holds for the lines below. Notes write `cd web && …` as if each line began anew."""
    text, lasting_folder = document.text, ""
    for start, end in (line for line in lines if line.end - line.start <= MAX_COMMAND_LENGTH):
        comment = _COMMENT.search(text[start:end])
        end = start + comment.start() if comment else end
        if ELSEWHERE.search(text, start, end):
            return
        folder, is_only_cd = lasting_folder, True
        for found in _ONE_COMMAND.finditer(text, start, end):
            preamble = _PREAMBLE.match(text, *found.span())
            assert preamble
            words = text[preamble.end() : found.end()].split()
            if len(words) == 2 and words[0] == "cd":
                folder = words[1].strip("\"'")
            elif words:
                is_only_cd = False
                if len(words) > 1:
                    yield Command(preamble.end(), found.end(), words[0], folder, may_be_prose)
        lasting_folder = folder if is_only_cd else lasting_folder
