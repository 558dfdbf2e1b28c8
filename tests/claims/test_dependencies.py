"""The packages that notes name, held against the manifests."""

import pytest
from manifest_changes import package, python, requires, severities, told


@pytest.mark.parametrize(
    ("line", "file", "text"),
    [
        ("`left-pad` lines them up.", "package.json", requires("left-pad", "1")),
        ("日付はdate-fnsを使う。", "package.json", requires("date-fns", "1")),
        ("`chart.js` draws.", "package.json", requires("chart.js", "1")),
        ("`gorilla/mux` routes.", "go.mod", "require github.com/gorilla/mux v1.8.0\n"),
        ("`celery` queues.", "requirements/base.txt", "celery==5\n"),
        ("We use @scope/pad for it.", "package.json", requires("@scope/pad", "1")),
        ("`python-dotenv` reads it.", "pyproject.toml", '[dependency-groups]\ndev = ["Python_Dotenv>=1"]\n'),
        ("Mock with `go-mock`.", "go.mod", "require (\n\tgithub.com/a/go-mock/v2 v2.1.0\n)\n"),
        ("`Serilog` logs.", "A.csproj", '<Project><PackageReference Include="Serilog" Version="3"/></Project>'),
        ("`okhttp` calls.", "libs.versions.toml", '[libraries]\na = { module = "com.squareup:okhttp" }\n'),
    ],
)
def test_a_dependency_that_no_manifest_has_now(repo, line, file, text):
    (message,) = told(repo, line, {file: text}, {file: None})
    assert message.startswith("notice stale-dependency") and file in message


@pytest.mark.parametrize(
    ("name", "after"),
    [
        ("left-pad", {"web/package.json": requires("left-pad", "2")}),
        ("left-pad", {"yarn.lock": 'left-pad@^1.0.0:\n  version "1.3.0"\n'}),
        ("left-pad", {"libs/left-pad/index.js": "1\n"}),
        ("left-pad", {"requirements/prod.txt": "left-pad\n"}),
        ("left-pad", {"requirements.txt": "-e git+https://example.com/a.git#egg=left-pad\n"}),
        ("left-pad", {"environment.yml": "dependencies:\n  - left-pad\n"}),
        ("pre-commit", {".pre-commit-config.yaml": "repos: []\n"}),
        ("config", {"a.js": "const config = {};\n"}),
        ("@studio/pad", {}),
    ],
)
def test_a_dependency_that_is_still_there_in_some_way(repo, name, after):
    before = {"package.json": package("@studio/shop", dependencies={name: "1"})}
    assert told(repo, f"Use `{name}`.", before, {"package.json": package("@studio/shop"), **after}) == []


def test_a_package_is_not_the_file_that_had_its_name(repo):
    files = {"package.json": requires("chart.js", "4"), "chart.js": "draw()\n"}
    assert told(repo, "We draw with chart.js here.", files, {"chart.js": None}) == []


@pytest.mark.parametrize(
    ("code", "is_named"),
    [
        ('setup(install_requires=["left-pad"])', True),
        ('# dependencies = ["left-pad"]', True),
        ("import left_pad", True),
        ("# This replaces left-pad.", False),
    ],
)
def test_source_code_that_still_has_the_name_is_named(repo, code, is_named):
    after = {"pyproject.toml": python(), "a.py": f"{code}\n"}
    told(repo, "Use `left-pad`.", {"pyproject.toml": python("left-pad")}, after)
    (message,) = repo.said("stale-dependency")
    assert message.endswith("`a.py` still names it") == is_named


def test_requirements_that_powershell_wrote_are_read(repo):
    steps = ({"requirements.txt": text.encode("utf-16")} for text in ("left-pad==1\r\nrich\r\n", "rich\r\n"))
    assert severities(repo, "Use `left-pad` and `rich`.", *steps) == ["notice"]


@pytest.mark.parametrize(
    "other", [{"docs/old.md": "left-pad\n"}, {".windsurfrules": "left-pad\n"}, {"a.js": "left-pad-two\n"}]
)
def test_a_document_a_note_or_a_longer_name_is_no_use_of_a_package(repo, other):
    repo.commit({"AGENTS.md": "Use `left-pad`.\n", "package.json": requires("left-pad", "1"), **other})
    repo.commit({"package.json": package()})
    assert "AGENTS.md:1" in repo.at("stale-dependency")
