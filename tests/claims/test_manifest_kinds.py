"""Commands, package managers, flags, versions and dependencies, each held against the manifests."""

import json

import pytest

from scratch import QA, brief, topic


def package(name="studio", scripts=(), **more):
    return json.dumps({"name": name, "scripts": {s: f"node {s}.js" for s in scripts}, **more}, indent=2) + "\n"


def told(repo, line, before, after):
    """The messages about a line once some files have changed. The commit that changes them hears the same."""
    repo.commit({"AGENTS.md": f"{line}\n".encode(), **{path: text.encode() for path, text in before.items()}})
    assert repo.hook().stdout == "" and repo.findings() == []
    repo.write({path: text and text.encode() for path, text in after.items()})
    repo.git("add", "-A")
    at_the_commit = repo.hook().stdout.splitlines()
    repo.commit()
    found = repo.findings()
    assert len(found) == len(at_the_commit)
    return [f"{f['severity']} {f['rule']}: {f['message'].rpartition(' in ')[0]}" for f in found]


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
    "apps/shop/package.json": package("@studio/shop", ["tidy", "check"]),
    "apps/yard/package.json": package("yard", ["check"]),
}


@pytest.mark.parametrize(
    "command",
    [
        "pnpm --filter shop check",
        "pnpm -F=./apps/shop run check",
        "pnpm -C apps/shop check",
        "npm run check -w @studio/shop",
        "npm --prefix apps/shop run check",
        "yarn workspace @studio/shop check",
        "cd apps/shop\nyarn check",
    ],
)
def test_a_command_is_held_against_the_package_that_it_selects(repo, command):
    others = "pnpm -r check\npnpm --filter yard check\npnpm tidy\npnpm install\n"
    change = {"apps/shop/package.json": package("@studio/shop", ["tidy"])}
    assert len(told(repo, f"```sh\n{others}{command}\n```", WORKSPACE, change)) == 1


@pytest.mark.parametrize(
    "change", [{"package.json": package("studio")}, {"apps/shop/package.json": package("stall", ["tidy", "check"])}]
)
def test_another_packages_script_keeps_no_command_alive(repo, change):
    assert len(told(repo, "Run `pnpm tidy` and `pnpm --filter shop check`.", WORKSPACE, change)) == 1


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


YARN, PNPM = (
    {"package.json": package(scripts=["dev"]), "yarn.lock": "#\n"},
    {"yarn.lock": None, "pnpm-lock.yaml": "a: 1\n"},
)


def test_a_package_manager_that_the_project_left_is_one_finding_for_each_note(repo):
    assert told(repo, "Run `yarn install`, then `yarn dev`.", YARN, PNPM) == [
        "warning stale-command: the project uses `pnpm` now, not `yarn`; `yarn.lock` was removed"
    ]


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("Customers run `yarn add studio`, or `npm install -g studio`.", PNPM),
        ("Run `yarn install`.", {"pnpm-lock.yaml": "a: 1\n"}),
        ("Run `yarn install`.", {"yarn.lock": None, "docs/pnpm-lock.yaml": "a: 1\n"}),
    ],
)
def test_what_is_no_change_of_package_manager(repo, line, after):
    assert told(repo, line, YARN, after) == []


SCRIPT = 'parser.add_argument("--cone")\nparser.add_argument("--soak-time")\n'
WITHOUT_SOAK = 'parser.add_argument("--cone")\n'


@pytest.mark.parametrize(
    "command", ["uv run --no-sync python tools/plan.py \\\n  --soak-time=2", "./tools/plan.py --soak-time"]
)
def test_a_flag_that_its_script_dropped(repo, command):
    assert told(
        repo, f"```sh\n{command} --cone 6 --help\n```", {"tools/plan.py": SCRIPT}, {"tools/plan.py": WITHOUT_SOAK}
    ) == ["warning stale-command: the flag `--soak-time` was removed from `tools/plan.py`"]


@pytest.mark.parametrize(
    "after",
    [
        {"tools/plan.py": "def main(soak_time: int): ...\n"},
        {"tools/plan.py": "parser.parse_known_args()\n"},
        {"tools/plan.py": "import options\n", "tools/options.py": SCRIPT},
        {"tools/plan.py": "import shared\n", "tools/shared.py": SCRIPT},
    ],
)
def test_a_flag_that_may_be_taken_in_another_way(repo, after):
    assert (
        told(repo, "`python tools/plan.py --soak-time 2`", {"tools/plan.py": SCRIPT, "tools/options.py": "A\n"}, after)
        == []
    )


def requires(name, spec):
    return package(dependencies={name: spec})


VERSIONS = [
    ("Use Node.js 18.", ".nvmrc", "vVERSION.4\n", "18", "22"),
    ("| **Node** | 18+ |\n|-|-|", "package.json", package(engines={"node": ">=VERSION"}), "18", "20"),
    ("We pin `pnpm@8.6.2`.", "package.json", package(packageManager="pnpm@VERSION+sha1.ab"), "8.6.2", "10.4.1"),
    ("Tailwind CSS v3 styles it.", "package.json", requires("tailwindcss", "^VERSION.1.0"), "3", "4"),
    ("Der Laden läuft mit Angular 16.", "package.json", requires("@angular/core", "~VERSION.2"), "16", "17"),
    ("**Version:** 1.2", "package.json", package(version="VERSION.0"), "1.2", "1.3"),
    ("React 18", "pnpm-workspace.yaml", "catalog:\n  react: ^VERSION.2.0\n", "18", "19"),
    ("Python 3.11+", "pyproject.toml", '[project]\nrequires-python = ">=VERSION"\n', "3.11", "3.12"),
    ("Django 4.2", "requirements-dev.txt", "Django[argon2]==VERSION.1 ; os_name=='posix'  # web\n", "4.2", "5.0"),
    ("MSRV 1.75", "Cargo.toml", '[workspace.package]\nrust-version = "VERSION"\n', "1.75", "1.80"),
    ("axum 0.7", "Cargo.toml", '[dependencies.axum]\nversion = "VERSION"\n', "0.7", "0.8"),
    ("Written in Go 1.24.", "go.mod", "module a.b/c\n\ngo VERSION.0\n", "1.24", "1.25"),
    ("The backend (Go 1.24)", "go.mod", "go VERSION.0\n", "1.24", "1.25"),
    ("Rails 7", "Gemfile", 'gem "rails", "~> VERSION.1"\n', "7", "8"),
    ("Laravel 11", "composer.json", '{"require": {"laravel/framework": "^VERSION.0"}}', "11", "12"),
    ("Kotlin 1.9", "gradle/libs.versions.toml", '[versions]\nkotlin = "VERSION.0"\n', "1.9", "2.0"),
    (".NET 8", "a/A.csproj", "<Project><G><TargetFramework>netVERSION.0</TargetFramework></G></Project>", "8", "9"),
    ("Ruby 3.2", ".tool-versions", "ruby VERSION.2\n", "3.2", "3.3"),
]


@pytest.mark.parametrize(("line", "file", "text", "old", "new"), VERSIONS, ids=[row[0] for row in VERSIONS])
def test_a_version_that_its_manifest_left_behind(repo, line, file, text, old, new):
    (message,) = told(repo, line, {file: text.replace("VERSION", old)}, {file: text.replace("VERSION", new)})
    assert message.startswith("warning stale-version") and old in message and new in message


@pytest.mark.parametrize(
    ("line", "before", "after"),
    [
        ("Vue 3", {"package.json": requires("vue", "^3.4.0")}, {"package.json": requires("vue", "^3.5.0")}),
        ("Vue 3.4.1", {"package.json": requires("vue", "^3.4.1")}, {"package.json": requires("vue", "^3.4.2")}),
        ("Since Vue 2 it works.", {"package.json": requires("vue", "2")}, {"package.json": requires("vue", "3")}),
        (
            "Wait the next 15 minutes.",
            {"package.json": requires("next", "15")},
            {"package.json": requires("next", "16")},
        ),
        ("Node 18", {"package.json": requires("@types/node", "18")}, {"package.json": requires("@types/node", "20")}),
        ("Python 3.11+", {".python-version": "3.11\n"}, {".python-version": "3.12\n"}),
        ("Go 1.24", {"go.mod": "go 1.24\n"}, {"go.mod": "go 1.23\n"}),
        ("Prefer `b.Loop()` (Go 1.24).", {"go.mod": "go 1.24\n"}, {"go.mod": "go 1.25\n"}),
        ("Use generic type aliases (Go 1.24+).", {"go.mod": "go 1.24\n"}, {"go.mod": "go 1.25\n"}),
        ("Go 1.22 has ranges, Go 1.23 iterators, Go 1.24 tools.", {"go.mod": "go 1.24\n"}, {"go.mod": "go 1.25\n"}),
        ("Verified against Node 18.", {".nvmrc": "18\n"}, {".nvmrc": "22\n"}),
        ("Node 16", {".nvmrc": "18\n"}, {".nvmrc": "22\n"}),
        ("Node 18", {"a/.nvmrc": "18\n", "b/.nvmrc": "18\n"}, {"a/.nvmrc": "22\n"}),
    ],
)
def test_what_is_no_stale_version(repo, line, before, after):
    assert told(repo, line, before, after) == []


def test_a_version_is_a_notice_if_only_the_patch_of_a_pin_differs_and_in_a_topic(repo):
    repo.commit({"AGENTS.md": "Node 18.1.0\n", f"{QA}/MEMORY.md": "[a](a.md)\n", ".nvmrc": "18.1.0\n"})
    repo.commit({f"{QA}/a.md": topic("a", body="Ruby 3.2\n"), ".ruby-version": "3.2\n"})
    repo.commit({".nvmrc": "18.1.1\n", ".ruby-version": "3.3\n"})
    assert brief(repo.findings()) == [f"{QA}/a.md:6 notice stale-version", "AGENTS.md:1 notice stale-version"]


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


def test_a_package_is_not_the_file_that_had_its_name(repo):
    files = {"package.json": requires("chart.js", "4"), "chart.js": "draw()\n"}
    assert told(repo, "We draw with chart.js here.", files, {"chart.js": None}) == []


def test_another_packages_version_keeps_none_alive(repo):
    repo.commit(
        {"web/AGENTS.md": "Vue 2\n", "web/package.json": requires("vue", "2"), "old/package.json": requires("vue", "2")}
    )
    repo.commit({"web/package.json": requires("vue", "3")})
    assert repo.at("stale-version") == ["web/AGENTS.md:1"]


@pytest.mark.parametrize(
    ("line", "file", "text"),
    [
        ("`left-pad` lines them up.", "package.json", requires("left-pad", "1")),
        ("State lives in Zustand stores.", "package.json", requires("zustand", "1")),
        ("We use @scope/pad for it.", "package.json", requires("@scope/pad", "1")),
        ("`python-dotenv` reads it.", "pyproject.toml", '[dependency-groups]\ndev = ["Python_Dotenv>=1"]\n'),
        ("Mock with `go-mock`.", "go.mod", "require (\n\tgithub.com/a/go-mock/v2 v2.1.0\n)\n"),
        ("`Serilog` logs.", "A.csproj", '<Project><PackageReference Include="Serilog" Version="3"/></Project>'),
        ("`okhttp` calls.", "libs.versions.toml", '[libraries]\na = { module = "com.squareup:okhttp" }\n'),
    ],
)
def test_a_dependency_that_no_manifest_has_now(repo, line, file, text):
    (message,) = told(repo, line, {file: text}, {file: None})
    assert message.startswith("warning stale-dependency") and file in message


@pytest.mark.parametrize(
    ("name", "after"),
    [
        ("left-pad", {"web/package.json": requires("left-pad", "2")}),
        ("left-pad", {"yarn.lock": 'left-pad@^1.0.0:\n  version "1.3.0"\n'}),
        ("left-pad", {"libs/left-pad/index.js": "1\n"}),
        ("config", {"a.js": "const config = {};\n"}),
        ("@studio/pad", {}),
    ],
)
def test_a_dependency_that_is_still_there_in_some_way(repo, name, after):
    before = {"package.json": package("@studio/shop", dependencies={name: "1"})}
    assert told(repo, f"Use `{name}`.", before, {"package.json": package("@studio/shop"), **after}) == []


def test_mentions_lists_the_claims_about_a_manifest(repo):
    manifest = package(scripts=["glaze"], dependencies={"left-pad": "1"}, engines={"node": "18"})
    repo.commit({"AGENTS.md": "Node 18\n\n`pnpm glaze`\n\n`left-pad`\n\nBe calm.\n", "package.json": manifest})
    found = json.loads(repo.run("mentions", "package.json", "--format", "json").stdout)["mentions"]
    assert [mention["line"] for mention in found] == [1, 3, 5]
