"""The versions that notes give, held against the manifests."""

import pytest
from manifest_changes import package, requires, severities, told

from memlint.claims.kinds.versions import Versions
from memlint.tree.past import PastTree

from scratch import QA, brief, topic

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
    ("Build the Go glaze service (Go 1.24)", "go.mod", "go VERSION.0\n", "1.24", "1.25"),
    ("The backend (Go 1.24)", "go.mod", "go VERSION.0\n", "1.24", "1.25"),
    ("Rails 7", "Gemfile", 'gem "rails", "~> VERSION.1"\n', "7", "8"),
    ("Laravel 11", "composer.json", '{"require": {"laravel/framework": "^VERSION.0"}}', "11", "12"),
    ("Kotlin 1.9", "gradle/libs.versions.toml", '[versions]\nkotlin = "VERSION.0"\n', "1.9", "2.0"),
    (".NET 8", "a/A.csproj", "<Project><G><TargetFramework>netVERSION.0</TargetFramework></G></Project>", "8", "9"),
    *(
        (line, "package.json", requires("react", "^VERSION.2.0"), "18", "19")
        for line in (
            "前端使用React 18开发。",
            "React v18.x",
            "React version 18",
            "[React](https://react.dev) 18",
            "React 18/Vite",
            "React 18+",
        )
    ),
    ("Python 3.10+", "pyproject.toml", '[tool.poetry.dependencies]\npython = "^VERSION"\n', "3.10", "3.12"),
    ("Pydantic v1", "requirements/base.txt", "pydantic~=VERSION.5\n", "1", "2"),
    ("Vite 5", "package.json", package(workspaces={"catalog": {"vite": "^VERSION.0.0"}}), "5", "6"),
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
        ("Prefer `kiln.Fire()` (Go 1.24).", {"go.mod": "go 1.24\n"}, {"go.mod": "go 1.25\n"}),
        ("Use typed shelf handles (Go 1.24+).", {"go.mod": "go 1.24\n"}, {"go.mod": "go 1.25\n"}),
        ("Go 1.22 has ranges, Go 1.23 iterators, Go 1.24 tools.", {"go.mod": "go 1.24\n"}, {"go.mod": "go 1.25\n"}),
        ("Verified against Node 18.", {".nvmrc": "18\n"}, {".nvmrc": "22\n"}),
        ("Python 3.11以上", {".python-version": "3.11\n"}, {".python-version": "3.12\n"}),
        ("Node 18", {".nvmrc": "18\n"}, {".nvmrc": "9" * 5000}),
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


def test_another_packages_version_keeps_none_alive(repo):
    repo.commit(
        {"web/AGENTS.md": "Vue 2\n", "web/package.json": requires("vue", "2"), "old/package.json": requires("vue", "2")}
    )
    repo.commit({"web/package.json": requires("vue", "3")})
    assert repo.at("stale-version") == ["web/AGENTS.md:1"]


@pytest.mark.parametrize(
    ("spec", "is_stale"),
    [
        *((spec, False) for spec in (">=17 <20", "17 - 18", "^16.8|^18.0", "^18.0.0", ">=16, <=18.2", "~=18.0")),
        *((spec, True) for spec in ("^19", "^17.1", "~18.1.0", ">=16 <18.2.0", "16 - 17", "~> 18.1.0", "==18.1.*")),
    ],
)
def test_a_version_is_stale_only_outside_the_range(repo, spec, is_stale):
    steps = ({"package.json": requires("react", one)} for one in ("^18.2.0", spec))
    assert severities(repo, "React 18.2", *steps) == ["warning"] * is_stale


def test_a_peer_range_still_gives_its_version(repo):
    manifests = (package(peerDependencies={"react": ">=18"}, devDependencies={"react": v}) for v in ("^18", "^19"))
    assert told(repo, "Supports React 18 and 19.", *({"package.json": text} for text in manifests)) == []


def test_an_exact_version_counts_for_more_than_a_range(repo):
    before = {".nvmrc": "20\n", "package.json": package(engines={"node": ">=18"})}
    assert severities(repo, "Use Node 20.", before, {".nvmrc": "22\n"}) == ["warning"]


@pytest.mark.parametrize(
    ("line", "name"), [("The cache runs on Redis 5.0.", "redis"), ("TypeScript 5.0+", "typescript")]
)
def test_a_version_that_may_still_be_true_is_a_notice(repo, line, name):
    steps = ({"package.json": requires(name, spec)} for spec in ("^5.0.0", "^5.4.0"))
    assert severities(repo, line, *steps) == ["notice"]


def test_a_skills_own_version_is_not_the_projects(repo):
    notes = dict.fromkeys(("AGENTS.md", ".claude/skills/a/SKILL.md"), "**Version:** 1.0.0\n")
    repo.commit({**notes, "package.json": package(version="1.0.0")})
    repo.commit({"package.json": package(version="1.1.0")})
    assert repo.at("stale-version") == ["AGENTS.md:1"]


def test_an_examples_version_keeps_none_alive(repo):
    before = dict.fromkeys(("package.json", "examples/old/package.json"), requires("react", "^18"))
    assert len(told(repo, "React 18", before, {"package.json": requires("react", "^19")})) == 1


def test_only_the_commits_that_left_a_stated_version_are_read(repo, monkeypatch):
    for release in ("19.0", "19.1", "20.0"):
        repo.commit({"CLAUDE.md": "Use Node 18.\n", ".nvmrc": release})
    read, original = [], Versions.read
    monkeypatch.setattr(Versions, "read", lambda self, *args: read.append(args[1]) or original(self, *args))
    assert repo.findings() == []
    assert read and not any(isinstance(tree, PastTree) for tree in read)


@pytest.mark.parametrize(("line", "is_stale"), [("- `vite`: 5.1.0 → 6.0.0", False), ("- `vite`: 5.1.0 → fast", True)])
def test_the_start_of_an_upgrade_is_no_claim(repo, line, is_stale):
    repo.commit({"CLAUDE.md": f"{line}\n", "package.json": '{"dependencies": {"vite": "5.1.0"}}'})
    repo.commit({"package.json": '{"dependencies": {"vite": "6.0.0"}}'})
    assert bool(repo.at("stale-version")) == is_stale
