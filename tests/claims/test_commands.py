"""Commands, held against the scripts, targets and tasks of the manifests."""

import json

import pytest
from manifest_changes import package, python, severities, told

from scratch import brief

RUNNERS = [
    *(
        (command, "package.json", package(scripts=["glaze"]))
        for command in ("npm run glaze", "yarn glaze", "bun glaze")
    ),
    ("CI=1 pnpm --silent glaze --watch", "package.json", package(scripts=["glaze"])),
    ("cd web && npm run glaze", "web/package.json", package(scripts=["glaze"])),
    ("make -j 4 -C kiln V=1 glaze", "kiln/Makefile", ".PHONY: all\nglaze: clay\n\ttrue\n"),
    ("just glaze 6", "justfile", "glaze cone='6':\n    true\n"),
    ("task glaze", "Taskfile.yml", "version: '3'\ntasks:\n  glaze:\n    cmds: ['true']\n"),
    ("uv run --group dev glaze", "pyproject.toml", '[project.scripts]\nglaze = "studio:glaze"\n'),
    ("poetry run glaze", "pyproject.toml", '[tool.poetry.scripts]\nglaze = "studio:glaze"\n'),
    ("deno task glaze", "deno.jsonc", '{"tasks": {"glaze": "deno run glaze.ts"}} // tasks\n'),
    ("composer glaze", "composer.json", '{"scripts": {"glaze": ["@php glaze.php"]}}'),
    ("mise run glaze", "mise.toml", '[tasks.glaze]\nrun = "true"\n'),
    ("cargo test -p glaze", "crates/a/Cargo.toml", '[package]\nname = "glaze"\n'),
]


@pytest.mark.parametrize(("command", "file", "text"), RUNNERS, ids=[row[0] for row in RUNNERS])
def test_a_script_of_any_runner(repo, command, file, text):
    saved = "\ufeff" + text.replace("glaze", "dip").replace("\n", "\r\n")
    (message,) = told(repo, f"Run `{command}`.", {file: text}, {file: saved})
    assert message.startswith("warning stale-command") and "glaze" in message


WORKSPACE = {
    "package.json": package("studio", ["tidy"]),
    "apps/shop/package.json": package("@studio/shop", ["tidy", "verify"]),
    "apps/yard/package.json": package("yard", ["verify"]),
}


@pytest.mark.parametrize(
    "command",
    [
        "pnpm --filter shop verify",
        "pnpm -F=./apps/shop run verify",
        "pnpm -C apps/shop verify",
        "npm run verify -w @studio/shop",
        "npm --prefix apps/shop run verify",
        "yarn workspace @studio/shop verify",
        "cd apps/shop\nyarn verify",
    ],
)
def test_a_command_is_held_against_the_package_that_it_selects(repo, command):
    others = "pnpm -r verify\npnpm --filter yard verify\npnpm tidy\npnpm install\n"
    change = {"apps/shop/package.json": package("@studio/shop", ["tidy"])}
    assert len(told(repo, f"```sh\n{others}{command}\n```", WORKSPACE, change)) == 1


@pytest.mark.parametrize(
    "change", [{"package.json": package("studio")}, {"apps/shop/package.json": package("stall", ["tidy", "verify"])}]
)
def test_another_packages_script_keeps_no_command_alive(repo, change):
    assert len(told(repo, "Run `pnpm tidy` and `pnpm --filter shop verify`.", WORKSPACE, change)) == 1


def test_a_script_whose_body_has_a_new_name_is_followed(repo):
    before = package(scripts=["tidy"])
    told(
        repo,
        "Run `npm run tidy -- --fix`.",
        {"package.json": before},
        {"package.json": before.replace('"tidy"', '"a"')},
    )
    repo.fix()
    assert repo.read("AGENTS.md") == "Run `npm run a -- --fix`.\n"


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("`yarn eslint`", package(devDependencies={"eslint": "9"})),
        ("`bun test`", package()),
        ("`npm run test --if-present`", package()),
    ],
)
def test_a_command_that_works_without_its_script(repo, line, after):
    assert told(repo, line, {"package.json": package(scripts=["eslint", "test"])}, {"package.json": after}) == []


def test_a_manifest_that_does_not_parse_proves_nothing_and_is_named_once(repo):
    before = package(scripts=["glaze"], dependencies={"left-pad": "1"}, engines={"node": "18"})
    files = {"package.json": before, ".nvmrc": "22\n"}
    assert told(repo, "Node 18 runs `npm run glaze` with `left-pad`.", files, {"package.json": before[:-3]}) == []
    assert repo.run("check").stderr.count("`package.json` cannot be read") == 1


@pytest.mark.parametrize(
    "change",
    [
        {"mise.toml": "", "mise-tasks/test/unit.sh": "true\n"},
        {"mise.toml": "", ".config/mise/tasks/test/unit": "true\n"},
        {"mise.toml": '[task_config]\nincludes = ["jobs"]\n'},
    ],
)
def test_a_task_that_became_a_file_is_still_a_task_of_mise(repo, change):
    assert told(repo, "Run `mise run test:unit`.", {"mise.toml": '[tasks."test:unit"]\nrun = "true"\n'}, change) == []


def scripts(bodies, name="studio", **more):
    return json.dumps({"name": name, "scripts": bodies, **more})


def fixed(repo, line, before, after):
    severities(repo, line, before, after)
    repo.fix()
    return repo.read("AGENTS.md").removesuffix("\n")


@pytest.mark.parametrize(
    ("runner", "old", "new"),
    [
        ("npm", "start", "dev"),
        ("pnpm -s", "ship", "deploy"),
        ("bun", "unit", "test"),
        ("composer", "verify", "validate"),
    ],
)
def test_a_fixed_shorthand_gets_its_verb(repo, runner, old, new):
    file = "composer.json" if runner == "composer" else "package.json"
    steps = ({file: scripts({name: "tool --all"})} for name in (old, new))
    assert fixed(repo, f"`{runner} {old}`", *steps) == f"`{runner} run {new}`"


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("`pnpm unit`", {"package.json": scripts({"all": "a"})}),
        ("`pnpm -C api unit`", {"api/package.json": scripts({"unit tests": "a"}), "package.json": "{}"}),
        ("`pnpm -C api unit`", {"api/package.json": scripts({"unit:a": "a", "unit:b": "b"}), "package.json": "{}"}),
        ("`pnpm -r unit`", {"api/package.json": scripts({"one": "a"}), "package.json": scripts({"other": "a"})}),
    ],
    ids=["another package has it", "needs quotes", "split", "several new names"],
)
def test_a_renamed_script_that_is_reported_and_not_fixed(repo, line, after):
    before = dict.fromkeys(("package.json", "api/package.json"), scripts({"unit": "a"}))
    assert fixed(repo, line, before, after) == line
    assert brief(repo.findings()) == ["AGENTS.md:1 warning stale-command"]


@pytest.mark.parametrize(
    "line", ["```sh\npushd api\npnpm unit\n```", "In `api/`, run `pnpm unit`.", "Run `npm run unit` from `api/`."]
)
def test_a_command_that_may_be_meant_for_another_package_is_not_judged(repo, line):
    before = dict.fromkeys(("package.json", "api/package.json"), scripts({"unit": "a"}))
    assert severities(repo, line, before, {"package.json": scripts({"all": "a"})}) == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pnpm outdated", []),
        ("yarn dedupe", []),
        ("yarn check", ["notice"]),
        ("bun lint", ["notice"]),
        ("pnpm run outdated", ["warning"]),
    ],
)
def test_a_runners_own_subcommand_needs_no_script(repo, command, expected):
    before = {"package.json": package(scripts=command.split()[-1:])}
    assert severities(repo, f"`{command}`", before, {"package.json": package()}) == expected


CHANGESETS = {"devDependencies": {"@changesets/cli": "2"}}
ENTRY_POINT, TASK = '[project.scripts]\nfire = "a:main"\n', '[tasks.lint]\nrun = "ruff"\n'
STILL_RUNS = [
    ("npm start", {"package.json": package(scripts=["start"]), "server.js": "1\n"}, {"package.json": package()}),
    ("bun run seed", {"package.json": package(scripts=["seed"]), "seed.ts": "1\n"}, {"package.json": package()}),
    (
        "pnpm changeset",
        {"package.json": scripts({"changeset": "changeset"}, **CHANGESETS)},
        {"package.json": package(**CHANGESETS)},
    ),
    (
        "deno task dev",
        {"deno.json": '{"tasks": {"dev": "a"}}'},
        {"deno.json": "{}", "package.json": scripts({"dev": "a"})},
    ),
    (
        "composer cs",
        {"composer.json": scripts({"cs": "a"})},
        {"composer.json": scripts({"style": "a"}, **{"scripts-aliases": {"style": ["cs"]}})},
    ),
    ("uv run fire", {"pyproject.toml": ENTRY_POINT}, {"pyproject.toml": python("b"), "b/pyproject.toml": ENTRY_POINT}),
    ("mise run lint", {"mise.toml": TASK}, {"mise.toml": None, ".config/mise/config.toml": TASK}),
    ("make lint", {"Makefile": "lint:\n"}, {"Makefile": "CHECKS = types\nCHECKS += lint\n$(CHECKS):\n"}),
    ("make lint", {"Makefile": "lint:\n"}, {"Makefile": "CHECKS := $(notdir $(wildcard checks/*))\n$(CHECKS):\n"}),
]


@pytest.mark.parametrize(("command", "before", "after"), STILL_RUNS, ids=[row[0] for row in STILL_RUNS])
def test_a_command_that_its_runner_still_finds(repo, command, before, after):
    assert told(repo, f"`{command}`", before, after) == []


@pytest.mark.parametrize(("command", "rest"), [("make clean lint", "clean:\n"), ("make lint", "BIN = app\n$(BIN):\n")])
def test_a_target_after_another_or_beside_a_variable(repo, command, rest):
    assert told(repo, f"`{command}`", {"Makefile": f"lint:\n{rest}"}, {"Makefile": rest}) == [
        f"warning stale-command: `{command}` was removed from `Makefile`"
    ]


def test_mentions_lists_the_claims_about_a_manifest(repo):
    manifest = package(scripts=["glaze"], dependencies={"left-pad": "1"}, engines={"node": "18"})
    repo.commit({"AGENTS.md": "Node 18\n\n`pnpm glaze`\n\n`left-pad`\n\nBe calm.\n", "package.json": manifest})
    found = json.loads(repo.run("mentions", "package.json", "--format", "json").stdout)["mentions"]
    assert [mention["line"] for mention in found] == [1, 3, 5]
