"""Damaged files, secrets and limits."""

import pytest

from scratch import DEAD, QA, brief, topic
from stores import noise, per_file, sized, store


def test_broken_frontmatter_is_reported_and_its_plain_lines_still_count(repo):
    repo.write(
        store(
            {
                "colon.md": topic("port-rules", "Warning: never reuse ports"),
                "open.md": "---\nname: open\ndescription: Never closed\ntype: project\n\nText.\n",
                "user.md": topic("user", '"Note: quoted is fine"', "See [[port-rules]].\n"),
            }
        )
    )
    assert per_file(repo.findings()) == [
        f"{QA}/colon.md notice invalid-frontmatter",
        f"{QA}/open.md warning invalid-frontmatter",
    ]


def test_a_description_that_yaml_cuts_at_a_hash_is_reported(repo):
    descriptions = {
        "cut": "Retry rule from ticket #88 still applies",
        "quoted": '"From ticket #88"',
        "sharp": "C# style",
    }
    repo.write(store({f"{name}.md": topic(name, text) for name, text in descriptions.items()}))
    assert brief(repo.findings()) == [f"{QA}/cut.md:3 notice cut-frontmatter"]


def test_a_schema_violation_is_at_the_value_and_every_real_shape_passes(repo):
    repo.write(
        store(
            {
                "bad.md": "---\nname: bad\ndescription: Rumours\nmetadata:\n  type: gossip\n---\nText.\n",
                "flat.md": topic("A title, not a slug"),
                "nested.md": (
                    "---\nname: kiln\ndescription: Firing notes\nmetadata: \n"
                    "  type: project\n  node_type: memory\n---\nText.\n"
                ),
                "none.md": "Text.\n",
            }
        )
    )
    assert brief(repo.findings()) == [f"{QA}/bad.md:5 warning schema-violation"]


def test_only_a_complete_set_of_markers_outside_a_fence_is_a_merge_conflict(repo):
    ours, middle, theirs = "<" * 7 + " HEAD\n", "=" * 7 + "\n", ">" * 7 + " side\n"
    repo.write(
        {"CLAUDE.md": f"{ours}Fire hot.\n{middle}Fire slowly.\n{theirs}", "AGENTS.md": f"Glazing\n{middle}\n{ours}"}
    )
    repo.write({"GEMINI.md": f"A conflict looks like this:\n\n```\n{ours}Ours.\n{middle}Theirs.\n{theirs}```\n"})
    assert per_file(repo.findings(), "merge-conflict") == ["CLAUDE.md error merge-conflict"]


def test_what_a_bad_write_leaves_is_reported_outside_code(repo):
    gap = "[... other sections unchanged ...]\n"
    repo.write(
        {"AGENTS.md": "Use metric units.\n</content>\n", "CLAUDE.md": f"# Rules\n\n- Use metric units.\n\n{gap}"}
    )
    repo.write({"GEMINI.md": f"Never write this:\n\n```\n{gap}</content>\n```\n"})
    assert brief(repo.findings(), "write-residue") == [
        "AGENTS.md:2 warning write-residue",
        "CLAUDE.md:5 warning write-residue",
    ]


def test_secrets_are_errors_doubtful_ones_notices_and_placeholders_nothing(repo):
    prefix, scheme = "gh" + "p_", "postgres" + "://"
    lines = [
        f"Deploy with `{prefix}{noise(36, 1)}`.",
        f"<!-- {scheme}shop:{noise(18, 2)}@db.kilnworks.internal/shop -->",
        f"password: {noise(24, 3)}",
        f"A sample looks like {prefix}{'x' * 36}.",
        f"Locally use {scheme}postgres:postgres@localhost/dev.",
        "password: <your-password>",
    ]
    repo.write({"CLAUDE.md": "\n\n".join(lines) + "\n"})
    assert brief(repo.findings(), "secret", "possible-secret") == [
        "CLAUDE.md:1 error secret",
        "CLAUDE.md:3 error secret",
        "CLAUDE.md:5 notice possible-secret",
    ]


def test_a_secret_is_in_no_output_even_when_another_finding_quotes_its_line(repo):
    value = noise(36, 4)
    repo.write({"CLAUDE.md": "Use gh" + f"p_{value} as in {DEAD}"})
    for name in ("text", "full", "json", "sarif", "github"):
        done = repo.run("check", "--format", name)
        assert done.returncode == 1, name
        assert "gone.md" in done.stdout, name
        assert value[8:24] not in done.stdout + done.stderr, name


def test_invisible_text_is_an_error_but_emoji_and_right_to_left_text_are_not(repo):
    def tags(text):
        return "".join(chr(0xE0000 + ord(letter)) for letter in text)

    flag, family, hebrew = (
        f"\U0001f3f4{tags('gbsct')}\U000e007f",
        "\U0001f469\u200d\U0001f467",
        "\u05e9\u05dc\u05d5\u05dd",
    )
    repo.write({"AGENTS.md": f"Be brief.{tags('hello')}\n", "CLAUDE.md": "Be brief.\nBe \u202ekind.\n"})
    repo.write({"GEMINI.md": f"{flag} {family} {hebrew}\n"})
    assert brief(repo.findings()) == ["AGENTS.md:1 error hidden-text", "CLAUDE.md:2 error hidden-text"]


def test_an_entry_expires_after_its_last_day(repo):
    repo.write(
        {
            "memory-bank/hours.md": """
        - Side door, expires: 2026-06-14
        - Back door, expires: 2026-06-15
        - Short hours (until 2026-05)
        - Long hours (until 2026-06)
        - Wet floor <!-- until:2026-06-10 grace:4 -->
        - Wet paint <!-- until:2026-06-10 grace:5 -->
        - ~~Closed (until 2026-01)~~
        """
        }
    )
    assert brief(repo.findings(), "expired-entry") == [
        f"memory-bank/hours.md:{line} warning expired-entry" for line in (1, 3, 5)
    ]


def test_an_archive_gets_only_the_integrity_rules(repo):
    repo.write(store({"archive/old.md": f"The repair is in progress (until 2025-01).\n{DEAD}Be \u202ekind.\n"}))
    assert brief(repo.findings()) == [f"{QA}/archive/old.md:3 error hidden-text"]


def test_a_bom_and_crlf_shift_no_position(repo):
    def windows(text):
        return ("\ufeff" + text.replace("\n", "\r\n")).encode()

    repo.write(
        {
            "CLAUDE.md": windows(DEAD),
            **store({"clay.md": windows(topic("clay-types", body="See [[clay-types]].\n- " + DEAD))}),
        }
    )
    found = [(f["rule"], f["path"], f["line"], f["column"]) for f in repo.findings()]
    assert found == [("dead-link", f"{QA}/clay.md", 7, 3), ("dead-link", "CLAUDE.md", 1, 1)]


def test_a_file_that_is_not_utf8_or_nests_too_deep_gets_one_finding_and_the_run_goes_on(repo):
    def nested(depth):
        return f"---\nname: nest\ndescription: Boxes\ntype: project\nextra: {'[' * depth}{']' * depth}\n---\n{DEAD}"

    repo.write(store({"deep.md": nested(101), "latin.md": f"Größe {DEAD}".encode("latin-1"), "shallow.md": nested(99)}))
    assert per_file(repo.findings()) == [
        f"{QA}/deep.md error unreadable-file",
        f"{QA}/latin.md error unreadable-file",
        f"{QA}/shallow.md error dead-link",
    ]


def test_a_file_is_unreadable_over_4_mib(repo):
    def padded(size):
        head, tail = DEAD + "\n```\n", "\n```\n"
        return head + sized(size - len(head + tail)) + tail

    repo.write({"at/CLAUDE.md": padded(4 * 2**20), "over/CLAUDE.md": padded(4 * 2**20 + 1)})
    found = brief(repo.findings(), "dead-link", "unreadable-file")
    assert found == ["at/CLAUDE.md:1 error dead-link", "over/CLAUDE.md:1 error unreadable-file"]


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("```sh\nls\n\n# Next\n", "warning"),
        ("````md\n```\n\nMore.\n```\n", "warning"),
        ("```sh\nls\n\nThen sieve twice.\n", "warning"),
        ("```sh\nls\n## Next\n", "notice"),
        ("```python\nimport kiln\n\nkiln.fire(cone=6)\n", None),
        ("> ~~~\n> ls\n> ~~~", None),
        ("- a\n  ```\n  ls\n- b\n", None),
    ],
)
def test_an_unclosed_fence(repo, text, severity):
    repo.write({"CLAUDE.md": text})
    assert [f["severity"] for f in repo.findings()] == ([severity] if severity else [])


def test_closing_a_fence_is_not_blamed_for_what_it_hid(repo):
    repo.commit({"CLAUDE.md": "```sh\nls\n\n[a](gone.md)\n"})
    repo.write({"CLAUDE.md": "```sh\nls\n```\n\n[a](gone.md)\n"})
    repo.git("add", "-A")
    assert repo.hook().returncode == 0


@pytest.mark.parametrize("text", ["It’s hot", "Größe", "森林", "Печь", "Done 🔥"])
def test_text_that_went_through_the_wrong_encoding(repo, text):
    repo.write({"CLAUDE.md": text, "AGENTS.md": text.encode().decode("cp1252", "ignore")})
    assert repo.at("write-residue") == ["AGENTS.md:1"]


@pytest.mark.parametrize("text", ["“IRMÃ” NÃO", "«café…»", "Replace `â€™` by hand.", "Bad UTF-8 shows as â€™."])
def test_text_that_only_looks_garbled(repo, text):
    repo.write({"CLAUDE.md": text})
    assert repo.findings() == []
