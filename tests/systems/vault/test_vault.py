"""Vault: structure, artifact ages, the inbox, Obsidian links, the report and the fixes."""

import json
import re
from datetime import date, timedelta

import pytest

from scratch import TODAY

KILN, ORCHARD = "Projects/kiln/_context.md", "Projects/orchard/_context.md"


def ago(days):
    return (date.fromisoformat(TODAY) - timedelta(days)).isoformat()


def row(text, priority, day):
    return f"`{text}` | {priority} | {day}"


def context(*rows, columns="Artifact | Priority | Date"):
    """A project's `_context.md`. The first artifact is on line 7."""
    table = "".join(f"| {number} | {cells} |\n" for number, cells in enumerate(rows, 1))
    return (
        f"# Context\n\n## Active Reasoning Artifacts\n\n| # | {columns} |\n|---|---|---|---|\n{table}\n"
        "## Document Index\n\n| Document | Summary | Status |\n|---|---|---|\n"
        "\n## Open Questions\n\n*  Who  orders spares?\n"
    )


def note(body="Plain text.\n", **fields):
    """A note with all ten frontmatter keys, but for those given as None."""
    usual = {"title": "A note", "type": "note", "project": "kiln", "tags": "[craft/clay, craft/heat, ops/logs]"}
    usual |= {
        "created": ago(200),
        "updated": ago(1),
        "status": "active",
        "confidence": "high",
        "language": "en",
        "summary": "In brief",
    }
    return (
        "---\n"
        + "".join(f"{key}: {value}\n" for key, value in (usual | fields).items() if value is not None)
        + f"---\n{body}"
    )


def found(repo, rule):
    return [f for f in repo.findings() if f["rule"] == rule]


def paths(repo, rule):
    return [(f["path"], f["severity"]) for f in found(repo, rule)]


def verdicts(repo):
    """Every finding in the kiln project's `_context.md`."""
    return [(f["line"], f["rule"], f["severity"]) for f in repo.findings() if f["path"] == KILN]


def holding(repo, text):
    return sorted(name for name, content in repo.snapshot().items() if text.encode() in content)


def kept(old, new):
    """Every line of `old` is in `new`, in order and byte for byte."""
    remaining = iter(new.splitlines(keepends=True))
    return all(line in remaining for line in old.splitlines(keepends=True))


def serious(repo):
    return [f["rule"] for f in repo.findings() if f["severity"] != "notice"]


# Structure


def test_healthy_vault_is_read_and_has_no_findings(repo):
    artifacts = context(
        row("[D] Keep logs in SQLite — invalidates if two writers appear", "critical", ago(40)),
        row("[S] Add a dashboard — activates when five sites report", "settled", ago(10)),
    )
    repo.commit(
        {
            KILN: note(artifacts + "\n## Related\n\n- [[Firing curves]]\n", type="project-context"),
            "Projects/kiln/Research/Firing curves.md": note(
                "Slow ramps crack less. See [[MOC — Pottery]].\n", type="research"
            ),
            "Knowledge/MOC — Pottery.md": note("- [[Firing curves]]\n", type="guide"),
            "_meta/conventions.md": "# Conventions\n\nUse sentence case.\n",
            "_inbox/.gitkeep": "",
        }
    )
    done = repo.run("check", "--format", "json", "--today", TODAY)
    result = json.loads(done.stdout)
    assert [store["layout"] for store in result["stores"]] == ["vault"]
    assert (result["findings"], done.returncode) == ([], 0)


def test_project_without_context_is_an_error_but_subfolders_are_optional(repo):
    repo.commit(
        {
            KILN: context(),
            "Projects/orchard/Notes/Pruning.md": "Cut in winter.\n",
            "Projects/Overview.md": "Two projects.\n",
        }
    )
    missing = found(repo, "vault-missing-context")
    assert [(f["severity"], f["line"]) for f in missing] == [("error", 1)]
    assert "orchard" in missing[0]["message"]
    assert repo.run("check", "--today", TODAY).returncode == 1


def test_project_context_needs_the_artifact_table(repo):
    repo.commit(
        {
            "Projects/apiary/_context.md": "# Apiary\n\n## Active Reasoning Artifacts\n\nNone so far.\n",
            KILN: context().replace(
                "Active Reasoning Artifacts\n", "active reasoning artifacts\n<!-- newest last -->\n"
            ),
            ORCHARD: "# Orchard\n\n## Key Metrics\n\n| Metric | Value |\n|---|---|\n| Trees | 40 |\n",
        }
    )
    assert paths(repo, "vault-missing-artifacts") == [("Projects/apiary/_context.md", "warning"), (ORCHARD, "warning")]


def test_lone_context_file_with_an_artifact_table_is_a_vault(folder):
    table = context(row("[I] The trial plan is enough", "volatile", ago(31)))
    folder.write({"memento/_context.md": table})
    assert [(f["path"].split("/")[-1], f["line"]) for f in found(folder, "vault-stale-artifact")] == [
        ("_context.md", 7)
    ]


# Artifacts


def test_artifacts_go_stale_over_90_30_and_90_days(repo):
    ages = [("critical", 90), ("critical", 91), ("volatile", 30), ("volatile", 31), ("settled", 90), ("settled", 91)]
    repo.commit(
        {KILN: context(*(row(f"[D] Choice {n}", priority, ago(days)) for n, (priority, days) in enumerate(ages)))}
    )
    assert verdicts(repo) == [(line, "vault-stale-artifact", "warning") for line in (8, 10, 12)]
    assert repo.run("check", "--today", TODAY).returncode == 0


def test_each_priority_gets_its_own_advice(repo):
    repo.commit(
        {KILN: context(*(row("[D] Use gas", priority, ago(100)) for priority in ("critical", "volatile", "settled")))}
    )
    stale = found(repo, "vault-stale-artifact")
    assert [f["line"] for f in stale] == [7, 8, 9]
    assert len({re.sub(r"critical|volatile|settled|\d", "", f"{f['message']} {f['help']}".lower()) for f in stale}) == 3


def test_noise_superseded_and_resolved_rows_are_dead_at_any_age(repo):
    rows = [
        row("[I] The fan hums", "noise", ago(0)),
        row("[D] Fire on Mondays [critical]", "superseded", ago(1)),
        row("[E] The probe drifted", "resolved", ago(200)),
        row("[I] Fan noise is resolved and the old plan superseded", "critical", ago(1)),
    ]
    repo.commit({KILN: context(*rows)})
    assert verdicts(repo) == [(line, "vault-dead-artifact", "warning") for line in (7, 8, 9)]


def test_expiry_overrides_priority(repo):
    rows = [
        row(f"[D] New but lapsed — expires: {ago(1)}", "critical", ago(5)),
        row(f"[I] Old and lapsed — expires: {ago(1)}", "volatile", ago(200)),
        row(f"[I] Old and on its last day — expires: {TODAY}", "volatile", ago(200)),
        row("[D] Old and still good — expires: 2027-01-31", "settled", ago(200)),
    ]
    repo.commit({KILN: context(*rows)})
    assert verdicts(repo) == [(7, "expired-entry", "warning"), (8, "expired-entry", "warning")]


def test_seed_over_90_days_is_dormant_instead_of_stale(repo):
    rows = [
        row("[S] Add a dashboard", "settled", ago(90)),
        row("[S] Sell glaze", "settled", ago(91)),
        row("[D] Use gas", "settled", ago(91)),
    ]
    repo.commit({KILN: context(*rows)})
    assert verdicts(repo) == [(8, "vault-dormant-seed", "notice"), (9, "vault-stale-artifact", "warning")]


def test_row_with_unreadable_date_or_priority_cannot_be_judged(repo):
    rows = [
        row("[D] Use gas", "critical", "last spring"),
        row("[D] Use cones", "critical", "2026-02-30"),
        row("[D] Use racks", "", ago(200)),
        row("[D] Use shelves", "critical", ago(1)),
    ]
    repo.commit({KILN: context(*rows)})
    assert verdicts(repo) == [(line, "vault-artifact-format", "warning") for line in (7, 8, 9)]


def test_columns_are_found_by_heading_and_backticks_protect_a_pipe(repo):
    rows = [
        f"{ago(30)} | `[I] Since 2025-01-05 we run dump | gzip` | volatile",
        f"{ago(31)} | `[I] Read it with cat | less` | volatile",
        f"{ago(31)} | [I] Backticks are optional | volatile",
    ]
    repo.commit({KILN: context(*rows, columns="Date | Artifact | Priority")})
    assert verdicts(repo) == [(8, "vault-stale-artifact", "warning"), (9, "vault-stale-artifact", "warning")]


# Notes


def test_inbox_notes_are_listed_with_their_likely_type_and_project(repo):
    inbox = {
        "_inbox/.gitkeep": "",
        "_inbox/Grafts.md": note(type="research", project="orchard"),
        "_inbox/Scrap.md": "Buy string.\n",
    }
    repo.commit({KILN: context(), ORCHARD: context(), **inbox})
    items = found(repo, "vault-inbox-item")
    assert [(f["path"], f["line"], f["severity"]) for f in items] == [
        ("_inbox/Grafts.md", 1, "notice"),
        ("_inbox/Scrap.md", 1, "notice"),
    ]
    assert "research" in items[0]["message"].lower() and "orchard" in items[0]["message"].lower()


def test_draft_is_stale_over_30_days_after_updated_else_created(repo):
    repo.commit(
        {
            KILN: context(),
            "Knowledge/Active.md": note(updated=ago(100)),
            "Knowledge/Created 30.md": note(status="draft", created=ago(30), updated=None),
            "Knowledge/Created 31.md": note(status="draft", created=ago(31), updated=None),
            "Knowledge/Updated 30.md": note(status="draft", updated=ago(30)),
            "Knowledge/Updated 31.md": note(status="draft", updated=ago(31)),
        }
    )
    assert paths(repo, "vault-stale-draft") == [
        ("Knowledge/Created 31.md", "notice"),
        ("Knowledge/Updated 31.md", "notice"),
    ]


def test_experiment_expires_after_its_teardown_date_in_any_spelling(repo):
    kind = {"type": "experiment-context", "hypothesis": "It holds", "success_criteria": "No cracks"}
    experiments = {
        "a": note(teardown=ago(1), **kind),
        "b": note(teardown_date=ago(1), **kind),
        "c": note(**{"teardown-date": ago(1)}, **kind),
        "d": note(f"Teardown: {ago(1)}\n", **kind),
        "due-today": note(teardown=TODAY, **kind),
        "open-ended": note(**kind),
    }
    files = {f"Projects/kiln/Experiments/{name}/_context.md": text for name, text in experiments.items()}
    repo.commit({KILN: context(), "Projects/kiln/Notes/Shed.md": note(f"Teardown: {ago(1)}\n"), **files})
    assert paths(repo, "vault-expired-experiment") == [
        (f"Projects/kiln/Experiments/{name}/_context.md", "warning") for name in "abcd"
    ]


def test_paragraph_of_eight_words_repeated_across_projects_is_a_duplicate(repo):
    eight, seven = "Order spare parts before the busy season starts.", "Check the weather before working outside alone."
    first, later = "Projects/kiln/Notes/Spares.md", "Projects/orchard/Notes/Supplies.md"
    repo.commit({KILN: context(), ORCHARD: context(), first: f"{seven}\n\nElements wear.\n\n{eight}\n"})
    repo.commit({later: f"# Supplies\n\n{eight.upper().replace(' ', '  ')}\n\nLadders rust.\n\n{seven}\n"})
    copies = found(repo, "duplicate-content")
    assert [(f["path"], f["line"], f["severity"]) for f in copies] == [(later, 3, "notice")]
    assert "Spares" in copies[0]["message"]


# Links


def test_wikilinks_resolve_as_in_obsidian(repo):
    links = """
        [[Firing curves]] and [[firing CURVES]]
        [[Projects/kiln/Research/Firing curves]] and [[Firing curves|the curves]]
        [[Firing curves#Slow ramp]] and [[Firing curves#Slow ramp|go slowly]]
        ![[Firing curves]] and ![[ramp.svg]] and `[[only an example]]`
        [[Cooling curves|Firing curves]]
        ![[cooling.svg]]
        [[Firing curves#Fast ramp]]
        """
    target = {
        "Projects/kiln/Research/Firing curves.md": "# Firing curves\n\n## Slow ramp\n",
        "Attachments/ramp.svg": "<svg/>\n",
    }
    repo.commit({KILN: context(), "Knowledge/Links.md": links, **target})
    assert [(f["rule"], f["path"], f["line"], f["severity"]) for f in repo.findings()] == [
        ("dead-wikilink", "Knowledge/Links.md", 5, "warning"),
        ("dead-wikilink", "Knowledge/Links.md", 6, "warning"),
        ("dead-anchor", "Knowledge/Links.md", 7, "warning"),
    ]


def test_template_placeholders_are_not_data(repo):
    sample = "\n<!--\n| 2 | `[D] Sample — see [[Some note]]` | noise | YYYY-MM-DD |\n-->\n\n## Document Index"
    text = context(row("[I] The fan hums", "noise", ago(1))).replace("\n## Document Index", sample)
    repo.commit({KILN: text + "\n## Related\n\n- [[MOC — relevant hub]]\n"})
    assert verdicts(repo) == [(7, "vault-dead-artifact", "warning")]


def test_note_with_no_wikilink_in_or_out_is_unlinked(repo):
    repo.commit(
        {
            KILN: context(),
            "Knowledge/Alone.md": "Write links as `[[Linked to]]`.\n",
            "Knowledge/Links out.md": "See [[linked to|the other note]].\n",
            "Knowledge/Linked to.md": "No links here.\n",
            "Knowledge/MOC — Empty.md": "Nothing yet.\n",
            "_meta/conventions.md": "Use sentence case.\n",
            "_inbox/Scrap.md": "Buy string.\n",
        }
    )
    assert [(f["path"], f["line"], f["severity"]) for f in found(repo, "vault-unlinked-note")] == [
        ("Knowledge/Alone.md", 1, "notice")
    ]


def test_hub_needs_a_backlink(repo):
    repo.commit(
        {
            KILN: context() + "\n## Related\n\n- [[MOC — Pottery]]\n",
            "Knowledge/MOC — Pottery.md": "- [[Glazes]]\n",
            "Knowledge/MOC — Chemistry.md": "- [[Glazes]]\n",
            "Knowledge/Glazes.md": "Tin makes it white.\n",
            "Knowledge/Mocha slip.md": "One of the [[Glazes]].\n",
        }
    )
    assert [(f["path"], f["line"], f["severity"]) for f in found(repo, "vault-orphan-hub")] == [
        ("Knowledge/MOC — Chemistry.md", 1, "notice")
    ]


# Report


def test_report_covers_structure_stale_artifacts_inbox_and_suggestions(repo):
    repo.commit(
        {
            KILN: context(
                *(row(f"[I] Guess {letter}", "volatile", ago(45)) for letter in "abc"),
                row("[D] Use gas", "critical", ago(120)),
            ),
            "Projects/orchard/Notes/Pruning.md": "Cut in winter.\n",
            "Knowledge/Half written.md": note(status="draft", updated=ago(60)),
            **{f"_inbox/Scrap {letter}.md": "Buy string.\n" for letter in "abcdefghijklm"},
        }
    )
    report = repo.report().lower()
    parts = [TODAY, "structure", "orchard", "stale", "volatile", "critical", "inbox", "suggestion"]
    assert [part for part in parts if part not in report] == []
    assert {"3", "13"} <= set(re.findall(r"\d+", report))  # stale volatile rows; notes in the inbox


# Fixes


def test_fix_adds_an_empty_artifact_table_and_keeps_every_line(repo):
    old = "\ufeff# Kiln  \r\n\r\n## Key Numbers\r\n\r\n*  Shelves:   4\r\n\r\n## Open Questions\r\n\r\nNone.\r\n"
    repo.commit({KILN: old.encode()})
    repo.fix()
    assert "## Active Reasoning Artifacts" in repo.read(KILN)
    assert kept(old, repo.read(KILN))
    assert repo.findings() == []


def test_fix_moves_settled_and_dead_rows_to_decisions_only_as_housekeeping(repo):
    moving = {
        "[D] Pipe logs through sort | uniq": "settled",
        "[I] The fan hums": "noise",
        "[D] Fire on Mondays": "superseded",
    }
    staying = {"[D] Use gas": "critical", "[I] The trial plan is enough": "volatile", "[S] Sell glaze": "settled"}
    old = context(
        *(row(text, priority, ago(91)) for text, priority in (moving | staying).items()),
        row("[D] Use cones", "settled", ago(90)),
    )
    repo.commit({KILN: old})
    assert [f["fix"] for f in found(repo, "vault-stale-artifact")] == [
        "housekeeping",
        None,
        None,
    ]  # settled, critical, volatile
    repo.fix()
    assert repo.read(KILN) == old
    repo.fix("--housekeeping")
    for text in moving:
        assert [name.rsplit("/", 1)[0] for name in holding(repo, text)] == ["Projects/kiln/Decisions"]
    assert kept(
        "".join(line for line in old.splitlines(keepends=True) if not any(text in line for text in moving)),
        repo.read(KILN),
    )
    assert serious(repo) == ["vault-stale-artifact"] * 2  # the critical and the volatile row wait for a person


def test_fix_routes_an_inbox_note_by_its_frontmatter_and_links_follow(repo):
    body = "# Grafts\n\nWhip grafts  took best.\n"
    repo.commit(
        {
            KILN: context(),
            ORCHARD: context(),
            "_inbox/Grafts.md": note(body, type="research", project="orchard"),
            "Knowledge/Trees.md": "See [the trial](../_inbox/Grafts.md).\n",
        }
    )
    repo.fix("--housekeeping")
    assert holding(repo, body) == ["Projects/orchard/Research/Grafts.md"]
    assert "Grafts" in repo.read(ORCHARD).split("## Document Index")[1].split("## Open Questions")[0]
    assert kept(context(), repo.read(ORCHARD)) and repo.read(KILN) == context()
    assert repo.read("Knowledge/Trees.md") == "See [the trial](../Projects/orchard/Research/Grafts.md).\n"
    assert serious(repo) == []


def test_fix_routes_a_raw_note_only_when_it_names_exactly_one_project(repo):
    one, two, none = "The kiln door sticks.\n", "Burn orchard wood in the kiln.\n", "Buy string.\n"
    repo.commit(
        {KILN: context(), ORCHARD: context(), "_inbox/Door.md": one, "_inbox/Wood.md": two, "_inbox/Scrap.md": none}
    )
    repo.fix("--housekeeping")
    assert holding(repo, one) == ["Projects/kiln/Notes/Door.md"]
    assert re.match(r"---\n(.*\n)*?type: ['\"]?note\b", repo.read("Projects/kiln/Notes/Door.md"))
    assert (repo.read("_inbox/Wood.md"), repo.read("_inbox/Scrap.md")) == (two, none)
    assert serious(repo) == []


def test_fix_never_overwrites_a_note_of_the_same_name(repo):
    existing, clashing, free = "The hinge was oiled.\n", "The kiln door sticks.\n", "The kiln shelf sags.\n"
    repo.commit(
        {KILN: context(), "Projects/kiln/Notes/Door.md": existing, "_inbox/Door.md": clashing, "_inbox/Shelf.md": free}
    )
    repo.fix("--housekeeping")
    assert holding(repo, free) == ["Projects/kiln/Notes/Shelf.md"]
    assert repo.read("Projects/kiln/Notes/Door.md") == existing
    assert len(holding(repo, clashing)) == 1


def test_rows_after_a_blank_line_short_rows_and_other_spellings(repo):
    table = context(row("[D] Use gas", "**Volatile**", "March 3, 2026"), "short").replace(
        "\n## Doc", f"\n| 3 | {row('[D] Late', 'noise', TODAY)} |\n\n## Doc"
    )
    repo.commit({KILN: table})
    assert [verdict[:2] for verdict in verdicts(repo)] == [
        (7, "vault-stale-artifact"),
        (8, "vault-artifact-format"),
        (10, "vault-dead-artifact"),
    ]


def test_a_vault_leaves_instructions_templates_and_hidden_folders_alone(repo):
    repo.commit(
        {KILN: context(), "CLAUDE.md": "Use [[links]].\n", "Templates/Note.md": "[[x]]\n", ".trash/Old.md": "[[x]]\n"}
    )
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("name", "text", "home"),
    [
        ("a", "Go to the shop and buy milk.", "_inbox"),
        ("a", "Shop for milk.", "_inbox"),
        ("a", "An orchard of rules.", "_inbox"),
        ("a", "For the Shop project.", "Projects/Shop/Notes"),
        ("a", "The Orchard gate sticks.", "Projects/Orchard/Notes"),
        ("a", "# Decision: close early\n\n#shop", "Projects/Shop/Decisions"),
        ("Research - tills", "See [[Shop]].", "Projects/Shop/Research"),
        ("a", "# Research budget is gone\n\n#shop", "Projects/Shop/Notes"),
    ],
)
def test_a_note_is_routed_by_a_name_and_not_by_a_word(repo, name, text, home):
    contexts = {f"Projects/{project}/_context.md": context() for project in ("Shop", "Orchard")}
    repo.commit({**contexts, f"_inbox/{name}.md": f"{text}\n"})
    repo.fix("--housekeeping")
    assert holding(repo, text) == [f"{home}/{name}.md"]


def test_a_routed_note_keeps_the_day_on_which_it_was_created(repo):
    repo.commit({KILN: context(), "_inbox/Door.md": "The kiln door sticks.\n"}, date="2026-04-01")
    repo.commit({"_inbox/Door.md": "The kiln door sticks badly.\n"}, date="2026-05-20")
    repo.fix("--housekeeping")
    assert "created: 2026-04-01\nupdated: 2026-05-20\n" in repo.read("Projects/kiln/Notes/Door.md")


def test_an_undated_draft_is_as_old_as_its_file(repo):
    repo.commit({KILN: context(), "Knowledge/Old.md": "---\nstatus: draft\n---\n"}, date="2026-04-01")
    repo.commit({"Knowledge/New.md": "---\nstatus: draft\n---\n"})
    assert repo.at("vault-stale-draft") == ["Knowledge/Old.md:2"]


def test_a_note_that_a_table_names_is_linked(repo):
    table = context(f"Use gas, see `gas.md` | critical | {TODAY}").replace(
        "\n\n## Open", "\n| Wood | - | - |\n\n## Open"
    )
    repo.commit({KILN: table, **{f"Projects/kiln/Notes/{name}.md": "Text.\n" for name in ("gas", "Wood", "Coal")}})
    assert repo.at("vault-unlinked-note") == ["Projects/kiln/Notes/Coal.md:1"]


def test_the_report_names_an_expired_row_and_counts_every_inbox_file(repo):
    rows = context(row("[I] Trial plan is enough — expires: 2026-05-30", "critical", ago(40)))
    repo.commit({KILN: rows, "_inbox/sheet.pdf": b"%PDF\xff", "_inbox/voice.txt": "Call\n", "_inbox/.gitkeep": ""})
    report = repo.report()
    assert "`[I] Trial plan is enough` expired on 2026-05-30" in report and "0 processed, 2 remaining" in report


def test_a_settled_rule_is_not_evicted_for_its_age(repo):
    repo.commit({KILN: context(row("[D] Never fire alone", "settled", ago(200)))})
    assert "standing rule" in repo.fix("--housekeeping").stderr
    assert holding(repo, "Never fire alone") == [KILN]


def test_wikilinks_in_properties_are_links_and_follow_a_rename(repo):
    note = '---\nparent: "[[Tin]]"\nrelated:\n  - "[[Nowhere|x]]"\n---\nSieve it.\n'
    repo.commit({"Projects/kiln/_context.md": "# Kiln\n", "Knowledge/Ash.md": note, "Knowledge/Tin.md": "White.\n"})
    assert repo.at("dead-wikilink") == ["Knowledge/Ash.md:4"]
    repo.git("mv", "Knowledge/Tin.md", "Knowledge/Oxide.md")
    repo.fix()
    assert repo.read("Knowledge/Ash.md") == note.replace("Tin", "Oxide")
