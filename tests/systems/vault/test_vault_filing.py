"""What a filed note is given, why one is not filed, and rows that are easy to miss."""

import pytest
import yaml

HEAD = "# Kiln\n\n## Active Reasoning Artifacts\n\n| # | Artifact | Priority | Date |\n|---|---|---|---|\n"
KILN = "Projects/Kiln Works/_context.md"
ROW = "| 1 | `[D] Fire with gas` | critical | 2026-06-01 |\n"


def filed(repo, text, context=KILN):
    repo.commit({context: HEAD, "_inbox/0401.md": text.encode()}, date="2026-04-01")
    repo.fix("--housekeeping")
    note = repo.read(context.replace("_context.md", "Notes/0401.md"))
    assert note.endswith(text)
    return yaml.safe_load(note.split("---")[1])


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_filed_note_gets_every_field_that_can_be_derived(repo, ending):
    text = '# Cones: the "hot" ones\n\nUse the chart with Kiln Works.\n\nSee #12 `#not/this` #craft/heat\n'
    fields = filed(repo, text.replace("\n", ending))
    assert {key: str(value) for key, value in fields.items()} == {
        "title": 'Cones: the "hot" ones',
        "type": "note",
        "project": "kiln-works",
        "tags": "['craft/heat']",
        "created": "2026-04-01",
        "updated": "2026-04-01",
        "status": "draft",
        "confidence": "low",
        "language": "en",
        "summary": "Use the chart with Kiln Works.",
    }
    assert '| [[0401]] | Cones: the "hot" ones | draft |' in repo.read(KILN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Why\n\n- Kiln Works leaks.\n\n## How\n", {"title": "0401", "summary": None, "tags": None}),
        ("Kiln Works needs:\n\n# Bricks\n", {"title": "0401", "summary": None}),
        ("Bricks\n======\n\nKiln Works needs ~~ten~~ six.\n", {"title": "Bricks", "summary": None}),
        ("# Печь\n\nKiln Works: это то, что нужно.\n", {"title": "Печь", "language": "ru"}),
        ("# Ofen\n\nKiln Works braucht die neuen Steine.\n", {"language": None}),
        (f"# Key\n\nKiln Works has ghp_{'a1B2c3D4e' * 4}.\n", {"title": "0401", "summary": None}),
    ],
)
def test_a_field_in_doubt_is_left_out(repo, text, expected):
    fields = filed(repo, text)
    assert {key: fields.get(key) for key in expected} == expected


def test_a_slug_that_yaml_would_take_for_a_number_stays_text(repo):
    assert filed(repo, "For project 2049.\n", "Projects/2049/_context.md")["project"] == "2049"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Buy bricks.\n", "it names no project"),
        ("For Kiln Works and project Loom.\n", "it names several projects"),
        ("For project Loom.\n", "`Loom` has no `_context.md`"),
        ("---\ntype: guide\n---\nFor Kiln Works.\n", "no folder is known for the type `guide`"),
        ("---\ntitle: a: b\n---\nFor Kiln Works.\n", "its frontmatter cannot be read"),
        ("```yaml\n---\ntitle: Bricks\n---\n```\nFor Kiln Works.\n", "its frontmatter cannot be read"),
    ],
)
def test_fix_says_why_a_note_stays_in_the_inbox(repo, text, cause):
    repo.commit({KILN: HEAD, "Projects/Loom/a.md": "Warp.\n", "_inbox/a.md": text})
    assert f"not fixed, because {cause}" in repo.fix("--housekeeping", "--select", "vault-inbox-item").stderr
    assert repo.read("_inbox/a.md") == text


@pytest.mark.parametrize(
    ("gap", "is_code"), [("\n  ", False), ("\n    ", True), ("\n\t", True), ("\n<!-- x -->\n\n ", False)]
)
def test_a_row_after_a_blank_line_and_an_indent_is_judged(repo, gap, is_code):
    repo.commit({KILN: f"{HEAD}{ROW}{gap}| 2 | `[D] Buy wood` | volatile | 2026-01-01 |\n".encode()})
    (message,) = repo.said("vault-stale-artifact")
    assert "Buy wood" in message and "`#2`" in message
    assert len(repo.at("vault-artifact-format")) == is_code


def test_an_indented_row_after_other_text_is_a_sample(repo):
    repo.commit({KILN: f"{HEAD}{ROW}\nWrite a row so:\n\n    | 2 | `[D] Buy wood` | volatile | 2026-01-01 |\n"})
    assert repo.findings() == []


def test_the_report_gives_the_number_of_an_expired_artifact(repo):
    repo.commit({KILN: f"{HEAD}| 47 | `[D] Promo price expires: 2026-06-14` | critical | 2026-06-01 |\n"})
    assert "(artifact `#47`)" in repo.report()


def test_fix_says_why_a_dead_seed_stays(repo):
    repo.commit({KILN: f"{HEAD}| 1 | `[S] Sell glaze` | noise | 2026-06-01 |\n"})
    assert "because a seed is for its owner" in repo.fix("--housekeeping").stderr


@pytest.mark.parametrize(
    ("row", "is_a_copy"),
    [
        ("| 9 | [I] fire with GAS. | volatile | 2026-06-10 |\n", True),
        (ROW.replace("gas", "wood"), False),
        (ROW.replace("critical", "superseded"), False),
    ],
)
def test_the_same_artifact_in_two_projects(repo, row, is_a_copy):
    repo.commit({KILN: HEAD + ROW + ROW, "Projects/Loom/_context.md": HEAD + row})
    assert repo.at("duplicate-content") == (["Projects/Loom/_context.md:7"] if is_a_copy else [])
