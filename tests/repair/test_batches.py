"""Steps that are sound alone, and must not be taken together or in the wrong place."""

from dataclasses import replace

import pytest

from memlint.engine.catalogue import GENERAL
from memlint.model.changes import SAFE, Fix, Insert, Move, Relocate, Spot
from memlint.model.rule import Fault
from memlint.parse.document import Span
from memlint.repair.batch import Job, compatible

A, B, C = (f"memory-bank/{name}.md" for name in "abc")
LINE = Span(0, 6)


def job(*changes):
    return Job(None, Fix(SAFE, "try", changes), "", "")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Relocate(A, LINE, Spot(B)), Relocate(B, LINE, Spot(C))),
        (Relocate(A, LINE, Spot(B)), Relocate(A, Span(3, 9), Spot(C))),
        (Insert(A, 0, "a"), Insert(A, 0, "a")),
        (Move(A, "old/Kiln.md"), Move(B, "old/kiln.md")),
    ],
)
def test_of_two_steps_that_collide_the_second_waits(first, second):
    apart = job(Insert(C, 50, "z"))
    assert compatible([job(first), job(second), apart]) == [job(first), apart]


@pytest.fixture
def ask(monkeypatch):
    """Replaces a rule by one that asks for whatever change a function of the store gives."""

    def install(change_for):
        def check(store):
            if change := change_for(store):
                yield Fault(A, None, "bad", repr(change), Fix(SAFE, "try", (change,)))

        monkeypatch.setitem(GENERAL, "large-file", replace(GENERAL["large-file"], check=check))

    return install


def test_text_does_not_leave_its_store(folder, ask):
    ask(lambda store: "Fire" in store.pages[A].document.text and Relocate(A, LINE, Spot("elsewhere/a.md")))
    folder.write({A: "- Fire\n- Cool\n"})
    assert "leads to" in folder.fix().stderr
    assert folder.snapshot().keys() == {A}


@pytest.mark.parametrize("is_private", [True, False])
def test_text_is_as_private_as_it_was_in_a_file_that_the_run_creates(folder, ask, is_private):
    def onward(store):
        texts = {path: page.document.text for path, page in store.pages.items()}
        holder = next((path for path in (A, B) if texts.get(path, "").startswith("- Fire")), None)
        return holder and Relocate(holder, LINE, Spot(B if holder == A else C))

    ask(onward)
    folder.write({A: "- Fire\n- Cool\n", C: "- Open\n"})
    (folder.root / A).chmod(0o600 if is_private else 0o644)
    assert ("more people can read" in folder.fix().stderr) == is_private
    assert ("Fire" in folder.read(B), "Fire" in folder.read(C)) == (is_private, not is_private)


def test_a_folder_that_becomes_a_symlink_during_the_run_is_not_written_through(folder, ask, tmp_path):
    def swap_after_planning(store):
        if "Fire" in store.pages[A].document.text:
            return Relocate(A, LINE, Spot("memory-bank/old/a.md"))
        if not (folder.root / "memory-bank/old").is_symlink():
            (folder.root / "memory-bank/old").symlink_to(tmp_path / "home")
        return None

    ask(swap_after_planning)
    folder.write({A: "- Fire\n- Cool\n"})
    assert "changed during the run" in folder.run("fix").stderr
    assert (folder.read(A), (tmp_path / "home/a.md").exists()) == ("- Fire\n- Cool\n", False)
