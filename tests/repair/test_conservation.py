"""No rule can make a fix lose text: the engine checks each claim, and then the outcome."""

import random
from dataclasses import replace

import pytest

from memlint.engine.catalogue import GENERAL
from memlint.model.changes import SAFE, DropCopy, Fix, Insert, Regenerate, Relocate, Rewrite, Spot
from memlint.model.rule import Fault
from memlint.parse.document import Span
from memlint.repair import edits, plan, relocation

from keeping import essence, missing
from scratch import CHECKOUT

NOTE, OTHER = "memory-bank/note.md", "memory-bank/other.md"
TO = Spot(OTHER, "From the note")


@pytest.fixture
def attempt(folder, monkeypatch):
    """Runs a rule that asks for one change to `part` of a note, and gives the cause for which it was declined."""

    def run(text, part, change, other="# Other\n"):
        def check(store):
            document = store.pages[NOTE].document
            if document.text == text:
                span = Span(text.index(part), text.index(part) + len(part))
                asked = change(span)
                yield Fault(NOTE, None, "bad", fix=Fix(SAFE, "try", (*asked,) if isinstance(asked, list) else (asked,)))

        monkeypatch.setitem(GENERAL, "large-file", replace(GENERAL["large-file"], check=check))
        folder.write({NOTE: text.encode(), OTHER: other})
        cause = folder.fix().stderr.partition("not fixed, because ")[2]
        assert bool(cause) == ((folder.read(NOTE), folder.read(OTHER)) == (text, other))
        return cause

    return run


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda span: Rewrite(NOTE, span, ""), "neither a target nor markup"),
        (lambda span: Rewrite(NOTE, span, "- Fire fast"), "neither a target nor markup"),
        (lambda span: Regenerate(NOTE, span, ""), "not generated"),
        (lambda span: DropCopy(NOTE, span, OTHER), "would not stand whole"),
        (lambda span: DropCopy(NOTE, span, NOTE), "would not stand whole"),
        (lambda span: Insert(NOTE, span.start + 4, "\n# Title\n"), "in the middle"),
        (lambda span: Insert(NOTE, span.start, "```\n"), "would lose"),
    ],
)
def test_a_change_that_is_not_what_it_claims_is_declined(attempt, change, cause):
    assert cause in attempt("- Fire slowly\n- Cool slowly\n", "- Fire slowly", change)


@pytest.mark.parametrize(
    ("other_code", "is_a_copy"),
    [("if hot:\n      vent()", True), ("if hot:\n  vent()", False), ("if hot:\n  \tvent()", False)],
)
def test_indentation_inside_code_is_meaning(attempt, other_code, is_a_copy):
    text, other = (f"- Run:\n  ```\n  {code}\n  ```\n" for code in ("if hot:\n      vent()", other_code))
    cause = attempt(text, text[:-1], lambda span: DropCopy(NOTE, span, OTHER), other)
    assert cause == "" if is_a_copy else "would not stand whole" in cause


def test_code_may_move_left_as_a_whole_but_not_lose_its_shape(attempt, folder, monkeypatch):
    text = "# Kiln\n\n  - Run:\n    ```\n    if hot:\n        vent()\n    ```\n"
    part = text[text.index("- Run") : -1]
    assert attempt(text, part, lambda span: Relocate(NOTE, span, TO)) == ""
    assert "\n  if hot:\n      vent()\n" in folder.read(OTHER)
    sound = edits._arriving
    monkeypatch.setattr(edits, "_arriving", lambda *args: sound(*args).replace("      vent", "  vent"))
    assert "would not stand whole" in attempt(text, part, lambda span: Relocate(NOTE, span, TO))


def test_a_copy_that_git_ignores_stands_in_for_no_tracked_line(attempt, folder):
    text = "- Fire slowly\n"
    folder.write({".gitignore": "other.md\n"})
    assert "is ignored by git" in attempt(text, text[:-1], lambda span: DropCopy(NOTE, span, OTHER), text)


def test_a_copy_counts_only_whole_and_outside_code(attempt):
    text = "- Fire slowly\n  - and cool\n"
    for other in ("- Fire slowly\n- Sweep\n  - and cool\n", f"```\n{text}```\n"):
        assert "would not stand whole" in attempt(text, text[:-1], lambda span: DropCopy(NOTE, span, OTHER), other)
    assert attempt(text, text[:-1], lambda span: DropCopy(NOTE, span, OTHER), text) == ""


@pytest.mark.parametrize(
    ("text", "part", "cause"),
    [
        ("Has no allergies except\npenicillin.\n", "penicillin.", "longer passage"),
        ("Has no allergies except\nPenicillin.\n", "Has no", "longer passage"),
        (f"Works {'very ' * 12}closely alongside\nNorth Apiary.\n", "North", "longer passage"),
        ("- Fire\n  - slowly\n", "- Fire", "more lines below"),
        ("- Fire\n  - slowly\n", "- slowly", "larger item"),
        ("- Fire\nKeep the lid shut.\n", "- Fire\nKeep", "may not be meant"),
        ("1. Fire\n2. Cool\n3. Open\n", "2. Cool", "numbered list"),
        ("```\na\nb\n```\n", "a\n", "code block"),
        ("> One.\n>\n> Two.\n", "> Two.", "quotation"),
        ("| a |\n|---|\n| b |\n", "| a |", "heads a table"),
        ("---\nname: a\n---\n", "name", "frontmatter"),
        ("Never do:\n\n- Shout\n", "Never do:", "introduces"),
        ("<details>\n\n- Fire\n</details>\n", "- Fire\n</details>", "HTML element"),
        ("<!-- observed: 2026-01-01 -->\n- Fire\n", "- Fire", "comment above"),
        ("user: Hi\n\n- Fire\n\nassistant: Yes\n", "- Fire", "conversation"),
        ("[f]: https://a.example\n\nSee [it][f].\n", "[f]: h", "still uses"),
    ],
)
def test_a_part_of_a_block_is_not_moved(attempt, text, part, cause):
    assert cause in attempt(text, part, lambda span: Relocate(NOTE, span, TO))


def test_a_block_brings_its_definitions_and_footnotes(attempt, folder):
    text = "- Ask [them][a] and [b][^1]\n- Keep [b]\n\n[a]: https://a.example\n[b]: other.md\n"
    text += "\n[^1]: By post,\n    twice.\n"
    assert attempt(text, "- Ask", lambda span: Relocate(NOTE, span, TO._replace(path="memory-bank/old/a.md"))) == ""
    assert folder.read(NOTE) == "- Keep [b]\n\n[b]: other.md\n"
    arrived = folder.read("memory-bank/old/a.md")
    assert all(
        part in arrived for part in ("[a]: https://a.example\n", "[b]: ../other.md\n", "[^1]: By post,\n    twice.")
    )


@pytest.mark.parametrize("text", ["- See [a]\n\n[a]: https://a.example\n", "- See [a]\n\n  [a]: https://a.example\n"])
def test_a_block_does_not_land_where_its_label_means_something_else(attempt, text):
    part = text.rstrip() if "  [a]" in text else "- See"
    assert "`a`" in attempt(text, part, lambda span: Relocate(NOTE, span, TO), "[a]: https://b.example\n")


def test_links_of_every_kind_keep_working(attempt, folder):
    folder.write({"pic.png": "", "guide.md": ""})
    text = '- <img src="../pic.png"> [a](../guide.md) `../guide.md` [up](../../x.md) [top](#top) <a href="//a.b">\n'
    attempt(text, "- <img", lambda span: Relocate(NOTE, span, Spot("memory-bank/archive/a.md")))
    assert folder.read("memory-bank/archive/a.md") == text.replace('"../', '"../../').replace(
        "(../", "(../../"
    ).replace("`../", "`../../").replace("(#", "(../note.md#")


@pytest.mark.parametrize(
    ("module", "name", "broken", "cause"),
    [
        (edits, "_arriving", lambda document, change: "", "would not stand whole"),
        (edits, "_arriving", lambda document, change: "- Fire\n", "would not stand whole"),
        (edits, "_closed_up", lambda document, cuts: [Span(0, len(document.text))], "would lose `- Cool`"),
        (relocation, "retargets", lambda *_, **__: [Rewrite(NOTE, Span(2, 6), '"Fire"')] * 2, "twice"),
        (relocation, "retargets", lambda *_, **__: [Rewrite(NOTE, Span(2, 6), "Bake")], "would reword"),
    ],
)
def test_a_fault_in_the_engines_own_editing_is_caught(attempt, monkeypatch, module, name, broken, cause):
    monkeypatch.setattr(module, name, broken)
    text = "- Fire\n  - slowly\n- Cool\n"
    assert cause in attempt(text, "- Fire\n  - slowly", lambda span: Relocate(NOTE, span, TO))


def test_an_equal_line_at_the_destination_stands_in_for_none(attempt, monkeypatch):
    monkeypatch.setattr(edits, "_arriving", lambda document, change: "")
    assert "would lose one" in attempt("- Fire\n", "- Fire", lambda span: Relocate(NOTE, span, TO), "- Fire\n")


@pytest.mark.parametrize("name", ["move_writes", "following"])
def test_a_fault_in_moving_a_file_is_caught(repo, monkeypatch, name):
    sound, note = getattr(plan, name), "memory/2026-01-05.md"
    broken = {
        "move_writes": lambda *args: [write._replace(after=write.after and b"Sowed\n") for write in sound(*args)],
        "following": lambda project, *_: [(project.stores[0], Rewrite(note, Span(6, 10), ""))],
    }
    monkeypatch.setattr(plan, name, broken[name])
    repo.commit({"SOUL.md": "", note: "Sowed peas\n"})
    assert "not fixed" in repo.fix("--housekeeping").stderr
    assert repo.read(note) == "Sowed peas\n"


def test_fixes_that_undo_each_other_write_nothing(folder, monkeypatch):
    def check(store):
        yield Fault(NOTE, None, "bad", fix=Fix(SAFE, "grow", (Insert(NOTE, 0, "a"),)))

    monkeypatch.setitem(GENERAL, "large-file", replace(GENERAL["large-file"], check=check))
    folder.write({NOTE: "Fire.\n"})
    assert (folder.run("fix").returncode, folder.read(NOTE)) == (2, "Fire.\n")


HANDWRITTEN = (
    "{0} is a plain sentence.",
    "{0} has no allergies except\npenicillin and wasps",
    "- {0} item",
    "- [x] {0} is ticked\n  and wraps\n  - {0} child",
    "- [ ] {0} is open",
    "- ~~{0} is struck~~",
    "- {0} DONE on 2026-01-05",
    "- {0} rents the barn (until 2026-01). {0} keeps bees.",
    "- **{0}** — in the form of an index entry",
    "- [{0}](https://water.example/{0}) — a link",
    "- `make {0}` runs it",
    "**{0}:** a label\n- {0} under it",
    "1. {0} first\n2. [x] {0} second\n3. {0} third",
    "> {0} quoted\n> {0} still",
    "```sh\n{0} --run\n\n- [x] {0} sample\n```",
    "    {0} indented",
    "| {0} | b |\n|---|---|\n| **{0}** | {0} cell |",
    "<!-- {0} remark\n{0} goes on -->",
    "<details>\n<summary>{0}</summary>\n\n- [x] {0} folded\n\n</details>",
    "### {0} heading",
    "## {0} section",
    "- [x] {0} cites [it][{0}][^{0}]\n\n[{0}]: https://a.example/{0}\n\n[^{0}]: {0} footnote",
    '- [x] {0} shows <img src="pic.png">',
    "{0} 手写的一行。",
)


def with_handwriting(text, rng, name):
    """The text with blocks put between its lines, and the parts of them that must each stay whole."""
    lines = text.splitlines()
    first = lines.index("---", 1) + 1 if text.startswith("---") else 0
    parts = []
    for number, place in enumerate(sorted(rng.choices(range(first, len(lines) + 1), k=4), reverse=True)):
        block = rng.choice(HANDWRITTEN).format(f"Own{name}x{number}")
        lines.insert(place, rng.choice(["\n{}\n", "\n{}\n", "{}"]).format(block))
        parts += block.split("\n\n")
    return "\n".join(lines) + "\n", parts


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("example", ["claude", "cog", "nemp", "openclaw", "vault"])
def test_handwritten_blocks_anywhere_in_an_example_stay_whole(repo, example, seed):
    rng, source = random.Random(seed), CHECKOUT / "examples" / example
    repo.commit({str(p.relative_to(source)): p.read_bytes() for p in source.rglob("*") if p.is_file()}, "2026-04-01")
    if seed % 2:  # So that the generated files are written in too.
        repo.fix("--housekeeping", today="2026-05-01")
    parts = []
    for number, (name, content) in enumerate(sorted(repo.snapshot().items())):
        if name.endswith(".md"):
            text, own = with_handwriting(content.decode(), rng, number)
            repo.write({name: text.encode()})
            parts += own
    repo.commit(date="2026-05-02")
    for options in ((), ("--housekeeping",)):
        repo.fix(*options, today="2026-08-01")
        assert missing(map(essence, parts), repo.snapshot()) == []


def test_a_definition_is_not_sent_to_two_files(attempt):
    text = "- See [a]\n- Ask [a]\n\n[a]: https://a.example\n"
    second = Relocate(NOTE, Span(10, 19), Spot("memory-bank/third.md"))
    assert "more than one file" in attempt(text, "- See [a]", lambda span: [Relocate(NOTE, span, TO), second])


def test_a_definition_does_not_join_a_different_one_of_its_label(attempt):
    text, other = "- See [a]\n\n[a]: https://a.example\n", "Ask [a].\n\n[a]: https://b.example\n"
    assert "has another definition" in attempt(text, "- See", lambda span: Relocate(NOTE, span, TO), other)


def test_a_fix_that_changes_nothing_is_declined(attempt):
    assert "change nothing" in attempt("- Fire\n", "- Fire", lambda span: Insert(NOTE, span.start, ""))
