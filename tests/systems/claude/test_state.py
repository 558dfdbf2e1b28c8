"""State that belongs in a tracker."""

import pytest

from scratch import QA, brief
from stores import STATE_RULES, messages, per_file, store


def test_a_dated_phrase_is_reported_once_per_file_as_whole_words_outside_code(repo):
    repo.write(
        store(
            {
                "fine.md": (
                    "We bought the kiln on 2025-02-03.\nIt is an alias of Q3, and the label reads `in progress`.\n"
                ),
                "quarter.md": "Ship in Q3 2026.\n",
                "repair.md": "# Kiln\n\nAs of 2025-02-03 the lid is off.\nThe repair is in progress.\n",
            }
        )
    )
    found = repo.findings()
    assert brief(found, *STATE_RULES) == [
        f"{QA}/quarter.md:1 notice dated-phrase",
        f"{QA}/repair.md:3 notice dated-phrase",
    ]
    assert "as of" in messages(found, "dated-phrase").lower()


def test_three_close_lines_that_begin_with_a_path_are_an_inventory(repo):
    items = [f"- `src/{name}.py` does one job\n" for name in "abc"]
    repo.write({f"src/{name}.py": "pass\n" for name in "abc"})
    repo.write(
        store(
            {
                "close.md": "- and so on\n".join(items),
                "far.md": "- and so on\n- and so forth\n".join(items),
                "inside.md": "".join(f"- Look in `src/{name}.py`\n" for name in "abc"),
                "two.md": "".join(items[:2]),
            }
        )
    )
    assert per_file(repo.findings(), *STATE_RULES) == [f"{QA}/close.md notice path-inventory"]


def test_three_distinct_tracker_ids_are_a_list(repo):
    repo.write(
        store(
            {
                "terms.md": "KILN-1 and KILN-2 cover UTF-8, sha-256, Layer-2, us-east-1 and ADR-041.\n",
                "three.md": "See KILN-1, KILN-2 and bd-7.\n",
                "two.md": "See KILN-1, KILN-2 and KILN-1 again.\n",
            }
        )
    )
    assert per_file(repo.findings(), *STATE_RULES) == [f"{QA}/three.md notice issue-id-list"]


def test_a_work_item_table_is_known_by_a_whole_word_in_its_heading(repo):
    repo.write(
        store(
            {
                "glazes.md": "| Glaze | Details |\n|---|---|\n| owner | status |\n",
                "jobs.md": "# Jobs\n\n| Job | Due date |\n|---|---|\n| Sweep | soon |\n",
            }
        )
    )
    assert brief(repo.findings(), *STATE_RULES) == [f"{QA}/jobs.md:3 notice work-item-table"]


def test_state_beside_strategy_is_one_mixed_finding(repo):
    strategy = "One invariant: the lid stays shut.\n"
    repo.write(store({"mixed.md": strategy + "\nFiring is blocked by the vent.\n", "strategy.md": strategy}))
    found = repo.findings()
    assert per_file(found, *STATE_RULES) == [f"{QA}/mixed.md notice mixed-content"]
    assert all(word in messages(found, "mixed-content") for word in ("invariant", "blocked by"))


def test_a_table_that_explains_statuses_tracks_no_work(repo):
    repo.write(store({"codes.md": "| HTTP status | Status code | Status option |\n|---|---|---|\n| a | b | c |\n"}))
    assert repo.findings() == []


@pytest.mark.parametrize("column", ["Owners", "due_date", "DueDate", "Assigned to", "**Priorities**", "Deadline"])
def test_a_work_item_column_in_its_usual_forms(repo, column):
    repo.write({f"{QA}/MEMORY.md": f"| Job | {column} |\n|---|---|\n| Sweep | a |\n"})
    assert repo.at("work-item-table") == [f"{QA}/MEMORY.md:1"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("- KILN-4: mend the lid\n- KILN-9: swap the probe\n- KILN-12: seal the flue\n", 1),
        ("Use short keys, not KILN-2.\n\n| 1 | KILN-4 |\n|---|---|\n| 2 | KILN-9 |\n| 3 | KILN-12 |\n", 3),
        ("- Shut the lid first (KILN-4)\n- Probes drift when wet (KILN-9)\n- Soot cracks glaze (KILN-12)\n", None),
    ],
)
def test_ids_that_only_say_where_a_fact_came_from_are_no_list(repo, text, line):
    repo.write(store({"a.md": text}))
    assert repo.at("issue-id-list") == [f"{QA}/a.md:{line}"] * bool(line)


@pytest.mark.parametrize(
    "text",
    [
        "# Jobs\n\n## Completed work\n\n| Job | Status |\n|---|---|\n| Sweep | done |\n",
        "The chart shows this month's firings.\n",
    ],
)
def test_a_table_of_past_work_and_the_name_of_a_figure_are_no_state(repo, text):
    repo.write(store({"a.md": text}))
    assert brief(repo.findings(), *STATE_RULES) == []
