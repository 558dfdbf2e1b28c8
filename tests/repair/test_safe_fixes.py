"""Safe fixes of the general rules. `repo.fix` also checks that a second run changes nothing."""

import yaml

from scratch import CODE, QA, topic

AGENTS = ".claude/agent-memory"
INDEX = f"{QA}/MEMORY.md"
FERRIES = {"ferries.md": "# Winter\n\nHourly.\n"}
WRONG_CASE, RIGHT_CASE = "Take [boats](Ferries.md).\n", "Take [boats](ferries.md).\n"


def rename(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)
    repo.commit()


def description(repo, name):
    return yaml.safe_load(repo.read(name).split("---\n")[1])["description"]


def other_lines(text):
    return [line for line in text.splitlines(keepends=True) if not line.startswith("description:")]


def test_a_link_in_the_wrong_case_is_fixed_by_fix_and_not_by_check(repo):
    repo.write({**FERRIES, "CLAUDE.md": WRONG_CASE})
    before = repo.snapshot()
    assert [(f["rule"], f["fix"]) for f in repo.findings()] == [("dead-link", "safe")]
    assert repo.snapshot() == before
    repo.fix()
    assert repo.snapshot() == {**before, "CLAUDE.md": RIGHT_CASE.encode()}


def test_a_link_follows_a_git_rename_and_keeps_its_text_anchor_and_title(repo):
    repo.commit({**FERRIES, "web/AGENTS.md": 'See [the boats](../ferries.md#winter "Times").\n'})
    rename(repo, "ferries.md", "docs/boats.md")
    repo.fix()
    assert repo.read("web/AGENTS.md") == 'See [the boats](../docs/boats.md#winter "Times").\n'


def test_an_import_follows_a_git_rename(repo):
    repo.commit({"docs/style.md": "Plain words.\n", "CLAUDE.md": "Follow @docs/style.md always.\n"})
    rename(repo, "docs/style.md", "docs/voice.md")
    repo.fix()
    assert repo.read("CLAUDE.md") == "Follow @docs/voice.md always.\n"


def test_a_look_alike_name_is_no_proof(repo):
    guesses = "See [one](ferry.md), [two](feries.md) and [three](old/ferries.md).\n"
    repo.commit({**FERRIES, "CLAUDE.md": guesses + WRONG_CASE})
    repo.fix()
    assert repo.read("CLAUDE.md") == guesses + RIGHT_CASE


def test_a_renamed_path_is_updated_and_a_deleted_one_is_left_to_a_person(repo):
    text = "Firing starts in `src/{}.py:2`.\n\nPrices are in `src/tax.py`.\n"
    repo.commit({"src/oven.py": CODE, "src/tax.py": "RATE = 7\n", "CLAUDE.md": text.format("oven")})
    repo.git("rm", "-q", "src/tax.py")
    rename(repo, "src/oven.py", "src/kiln.py")
    repo.fix()
    assert repo.read("CLAUDE.md") == text.format("kiln")


def test_a_wikilink_follows_a_git_rename_and_a_forward_reference_stays(repo):
    repo.commit(
        {
            INDEX: "- [Kiln](kiln.md)\n",
            f"{QA}/kiln.md": "See [[glazes]] and [[slip]].\n",
            f"{QA}/glazes.md": "Celadon is green.\n",
        }
    )
    rename(repo, f"{QA}/glazes.md", f"{QA}/finishes.md")
    repo.fix()
    assert repo.read(f"{QA}/kiln.md") == "See [[finishes]] and [[slip]].\n"


def test_an_orphan_gets_a_pointer_from_its_frontmatter_and_is_not_touched(repo):
    index = "# Memory\n\n- [Kiln](kiln.md) — firing\n"
    repo.write(
        {INDEX: index, f"{QA}/kiln.md": topic("kiln"), f"{QA}/clay.md": topic("clay", "Which clay suits which pot")}
    )
    before = repo.snapshot()
    repo.fix()
    added = [line for line in repo.read(INDEX).splitlines() if line not in index.splitlines()]
    assert ["](clay.md)" in line and "Which clay suits which pot" in line for line in added] == [True]
    assert set(index.splitlines()) <= set(repo.read(INDEX).splitlines())
    assert {**repo.snapshot(), INDEX: before[INDEX]} == before


def test_no_pointer_is_added_when_the_index_would_be_truncated(repo):
    def pointers(count):
        return "".join(f"- [Shelf {n}](kiln.md)\n" for n in range(count))

    for name, count in (("room", 199), ("full", 200)):
        files = {"MEMORY.md": pointers(count), "kiln.md": topic("kiln"), "clay.md": topic("clay")}
        repo.write({f"{AGENTS}/{name}/{file}": text for file, text in files.items()})
    repo.fix()
    assert "](clay.md)" in repo.read(f"{AGENTS}/room/MEMORY.md")
    assert repo.read(f"{AGENTS}/full/MEMORY.md") == pointers(200)
    assert repo.at("truncated-memory") == []


def test_a_missing_index_is_written_with_a_pointer_to_each_topic(repo):
    repo.write({f"{QA}/kiln.md": topic("kiln", "How to fire"), f"{QA}/clay.md": topic("clay", "What to buy")})
    repo.fix()
    assert INDEX in repo.snapshot()
    assert all(text in repo.read(INDEX) for text in ("](kiln.md)", "How to fire", "](clay.md)", "What to buy"))
    assert repo.findings() == []


def test_a_value_that_breaks_the_frontmatter_is_quoted(repo):
    values = {
        "colon": "Queue layout: one per tenant",
        "quote": '"Fast" means under 50 ms',
        "tick": "`retry` isn't on in C:\\new",
    }
    repo.write({INDEX: "".join(f"- [{name}]({name}.md)\n" for name in values)})
    repo.write({f"{QA}/{name}.md": topic(name, value) for name, value in values.items()})
    repo.fix()
    for name, value in values.items():
        assert repo.read(f"{QA}/{name}.md") != topic(name, value)
        assert description(repo, f"{QA}/{name}.md") == value
        assert other_lines(repo.read(f"{QA}/{name}.md")) == other_lines(topic(name))


def test_a_description_cut_at_a_hash_is_quoted_whole(repo):
    value = "Retry rule from ticket #88 still applies"
    repo.write({INDEX: "- [Retry](retry.md)\n", f"{QA}/retry.md": topic("retry", value)})
    repo.fix()
    assert description(repo, f"{QA}/retry.md") == value
    assert other_lines(repo.read(f"{QA}/retry.md")) == other_lines(topic("retry"))


def test_a_leaked_closing_tag_is_removed_and_a_gap_marker_is_not(repo):
    gap = "Use metric units.\n\n[... rest unchanged ...]\n"
    repo.write({"CLAUDE.md": "Use metric units.\n</content>\n", "AGENTS.md": gap})
    repo.fix()
    assert (repo.read("CLAUDE.md"), repo.read("AGENTS.md")) == ("Use metric units.\n", gap)


def test_an_unused_suppression_is_removed_and_a_used_one_stays(repo):
    used = "[later](later.md) <!-- memlint: ignore[dead-link] built later -->\n"
    repo.write({"CLAUDE.md": f"{used}<!-- memlint: ignore[dead-anchor] was broken -->\nBe brief.\n"})
    repo.fix()
    assert [line for line in repo.read("CLAUDE.md").splitlines() if line] == [used.rstrip(), "Be brief."]


def test_diff_shows_the_change_writes_nothing_and_exits_1_until_it_is_made(repo):
    repo.write({**FERRIES, "CLAUDE.md": WRONG_CASE + "[gone](gone.md)\n"})
    before = repo.snapshot()
    done = repo.run("fix", "--diff")
    assert (done.returncode, repo.snapshot()) == (1, before)
    assert RIGHT_CASE in done.stdout
    repo.fix()
    assert repo.run("fix", "--diff").returncode == 0


def test_everything_outside_the_edit_stays_as_it_was(repo):
    text = (
        "Title\n=====\n\n*  Größe 😀 [boats]({}.md)  \n\n\n"
        "+\tType `[boats](Ferries.md)`, read [tides].\n\n[tides]: ferries.md"
    )
    repo.write({**FERRIES, "CLAUDE.md": text.format("Ferries").encode()})
    (repo.root / "CLAUDE.md").chmod(0o754)
    mode = (repo.root / "CLAUDE.md").stat().st_mode
    repo.fix()
    assert repo.read("CLAUDE.md") == text.format("ferries")
    assert (repo.root / "CLAUDE.md").stat().st_mode == mode


def test_a_file_with_conflict_markers_is_left_alone(repo):
    conflicted = f"{WRONG_CASE}\n{'<' * 7} HEAD\nFire hot.\n{'=' * 7}\nFire slowly.\n{'>' * 7} side\n"
    repo.write({**FERRIES, "AGENTS.md": WRONG_CASE, "CLAUDE.md": conflicted})
    repo.fix()
    assert (repo.read("AGENTS.md"), repo.read("CLAUDE.md")) == (RIGHT_CASE, conflicted)


def test_a_pointer_does_not_join_the_last_section(repo):
    index = "# Memory\n\n## Never do\n\n- Shout\n"
    repo.write({INDEX: index, f"{QA}/clay.md": topic("clay"), f"{QA}/slip.md": topic("slip")})
    repo.fix()
    assert (
        repo.read(INDEX)
        == f"{index}\n## Other topics\n\n- [clay](clay.md) — Studio notes\n- [slip](slip.md) — Studio notes\n"
    )


def test_a_name_in_the_frontmatter_of_the_index_is_a_reference(repo):
    repo.write(
        {INDEX: "---\nrelated: [clay.md]\n---\n", f"{QA}/clay.md": topic("clay"), f"{QA}/slip.md": topic("slip")}
    )
    assert repo.at("orphan-file") == [f"{QA}/slip.md:1"]
