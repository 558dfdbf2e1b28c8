"""Files as people save them, files that are out to do harm, and text that must stay text."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from scratch import CHECKOUT, DEAD, QA, TODAY, Repo, topic
from stores import noise

SAVED_AS = {
    "bom": lambda content: b"\xef\xbb\xbf" + content,
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "cr": lambda content: content.replace(b"\n", b"\r"),
    "no-break-spaces": lambda content: re.sub(rb"(?m)^(#+|-(?= \[)) ", b"\\1\xc2\xa0", content),
    "no-final-newline": lambda content: content.rstrip(b"\n"),
    "blank-lines-at-end": lambda content: content + b"\n\n",
}


@pytest.mark.parametrize("layout", ["claude", "cog", "nemp", "openclaw", "vault"])
def test_every_example_gives_the_same_findings_however_it_is_saved(tmp_path, layout):
    source = CHECKOUT / "examples" / layout
    files = {str(path.relative_to(source)): path.read_bytes() for path in source.rglob("*") if path.is_file()}
    results = {}
    for name, save in {"clean": lambda content: content, **SAVED_AS}.items():
        folder = Repo(tmp_path / name, tmp_path / "home", git=False)
        folder.write({path: save(content) for path, content in files.items()})
        results[name] = folder.findings(today="2026-06-15")
    assert [name for name, found in results.items() if found != results["clean"]] == []


def test_utf16_and_a_config_with_a_bom(repo):
    repo.write(
        {
            "CLAUDE.md": "Hi".encode("utf-16"),
            "AGENTS.md": "Hi".encode("utf-16-le"),
            "memlint.toml": '\ufefffail-on = "never"\r\n',
        }
    )
    done = repo.run("check")
    assert (done.returncode, done.stdout.count("is not UTF-8")) == (0, 2)


def limited():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


ALIAS_BOMB = (
    "---\na0: &a0 [x, x]\n"
    + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    + "---\n"
)
HARMFUL = {
    "one-line": ("word " * (2**22 // 5), None),
    "one-word": ("a" * 2**22, None),
    "brackets": ("[" * 100_000 + "](x)", None),
    "wiki-brackets": ("[[a" * 30_000, None),
    "quotes": (">" * 100_000, None),
    "nested-lists": ("".join(f"{'  ' * n}- x\n" for n in range(1000)), None),
    "open-comments": ("a <!--" * 50_000, None),
    "many-lines": ("- a\n" * 2**20, "over 200,000"),
    "alias-bomb": (ALIAS_BOMB, "aliases"),
    "deep-yaml": ("---\na: " + "[" * 100_000 + "\n---\n", "deeper than 100"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="limits on memory work only there")
@pytest.mark.parametrize("name", HARMFUL)
def test_a_harmful_file_ends_within_limits_and_the_others_are_checked(folder, name):
    text, cause = HARMFUL[name]
    folder.write({f"{QA}/MEMORY.md": "[x](x.md)\n" + DEAD, f"{QA}/x.md": text.encode()})
    command = [sys.executable, "-m", "memlint", "--no-cache", "--select", "*", "--ignore", "large-*"]
    done = subprocess.run(
        command, cwd=folder.root, env=folder.env, capture_output=True, text=True, preexec_fn=limited, check=False
    )
    assert (done.returncode, "gone.md" in done.stdout) == (1, True), done.stderr
    assert cause in done.stdout if cause else "unreadable-file" not in done.stdout


def test_deep_json_a_fifo_and_symlink_loops_are_findings(repo):
    repo.write({"SOUL.md": "", "AGENTS.md": "[a](loop/a.md)\n", "memory/deep.json": "[" * 100_000})
    os.mkfifo(repo.root / "memory/x.md")
    for link, target in (("a.md", "b.md"), ("b.md", "a.md"), ("loop", "loop"), ("memory/up", "..")):
        (repo.root / link).symlink_to(target)
    assert repo.at("unreadable-file") == ["a.md:1", "b.md:1", "memory/deep.json:1", "memory/x.md:1"]


def test_a_name_that_is_not_utf8_is_reported_in_every_format(repo):
    folder = os.fsencode(repo.root) + b"/caf\xe9"
    os.mkdir(folder)
    with open(folder + b"/CLAUDE.md", "w") as file:
        file.write(DEAD)
    for name in ("text", "full", "json", "sarif", "github"):
        assert "gone.md" in repo.run("check", "--format", name).stdout.encode().decode()


def test_config_never_leads_out_of_the_root(repo):
    repo.write({"../outside/a.md": DEAD})
    for config in (
        '[[stores]]\npath = "../outside"\nlayout = "notes"\n',
        '[[sync]]\nfiles = ["a.md", "/etc/hostname"]\n',
    ):
        repo.write({"memlint.toml": config})
        done = repo.run("check")
        assert (done.returncode, "outside the root" in done.stderr) == (2, True)


def test_a_closed_pipe_ends_quietly(repo):
    repo.write({"CLAUDE.md": DEAD * 3000})
    with subprocess.Popen(
        [sys.executable, "-m", "memlint"], cwd=repo.root, env=repo.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_quietly(repo, monkeypatch, request):
    former = signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores the signal.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, former))
    repo.write({"CLAUDE.md": DEAD})
    monkeypatch.setattr("memlint.engine.checker.lint", lambda *_, **__: signal.raise_signal(signal.SIGINT))
    done = repo.run("check")
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


HOSTILE = '\x1b[2J\u202e ##[group] ::error:: <img src=x onerror=y> ![i](u) `"]; a --> b {0} \\ |'


@pytest.fixture
def hostile(repo):
    name = re.sub(r"[/\\]", "", HOSTILE)
    entry = {"value": "", "created": HOSTILE, "updated": HOSTILE}
    repo.write(
        {
            f"::stop\n::x/.claude/agent-memory/{name}/{name}.md": topic(
                "a", HOSTILE, f"[[{name.replace('[', '').replace(']', '').replace('`', '')}]]\n"
            ),
            ".nemp/memories.json": json.dumps({HOSTILE + "\n::warning::x": entry}),
            "SOUL.md": "",
            "MEMORY.md": f"- [x] {HOSTILE}\n::notice::x\n- [a](<{name.replace('<', '').replace('>', '')}>)\n",
        }
    )
    return repo


@pytest.mark.parametrize(
    "command",
    [
        *(f"check --format {name}" for name in ("text", "full", "json", "sarif", "github")),
        *(f"graph --format {name}" for name in ("mermaid", "dot", "json")),
        *(f"report --format {name}" for name in ("markdown", "html", "json")),
        *("files", "fix --housekeeping --diff", "fix --housekeeping --report"),
    ],
)
def test_hostile_text_commands_neither_a_terminal_nor_a_runner(hostile, command):
    done = hostile.run(*command.split(), "--today", TODAY)
    assert done.stdout
    for line in (done.stdout + done.stderr).split("\n"):
        assert not re.search(r"[\x00-\x08\x0b-\x1f\u202e]|##\[", line)
        assert not line.lstrip().startswith("::") or re.match(r"::(error|warning|notice) file=[^:]*::", line)


def test_hostile_text_makes_no_markup_in_a_report(hostile):
    html = MarkdownIt("commonmark").enable("table").render(hostile.report())
    assert "onerror" in html
    assert set(re.findall(r"<(\w+)", html)) <= {
        "h1",
        "h2",
        "h3",
        "p",
        "ol",
        "ul",
        "li",
        "code",
        "strong",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }


def test_hostile_text_stays_inside_its_mermaid_label(hostile):
    label = r'\["(?:[\w ./-]|#\d+;|<br>)*"\]'
    shape = (
        rf"flowchart LR|end|subgraph folder\d+{label}|n\d+{label}:::\w+|n\d+ (?:-->|-\.->) n\d+|(?:classDef|style) .*"
    )
    assert [line for line in hostile.run("graph").stdout.splitlines() if not re.fullmatch(shape, line.strip())] == []


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_hostile_text_adds_no_node_to_a_dot_graph(hostile):
    drawn = json.loads(
        subprocess.check_output(["dot", "-Tjson0"], input=hostile.run("graph", "--format", "dot").stdout.encode())
    )
    assert [node["name"] for node in drawn["objects"] if not re.fullmatch(r"(?:n|cluster)\d+", node["name"])] == []


@pytest.mark.parametrize("form", ["gh" + "p_{}", "password: {}", "https://shop:{}@db.kilnworks.internal"])
def test_a_secret_is_in_no_diff_report_or_shortened_quote(repo, form):
    value = noise(36, 5)
    line = f"{'word ' * 7}{form.format(value)}"
    repo.write(
        {
            "SOUL.md": "",
            "MEMORY.md": f"- [x] {line}\n- {line}, expires: 2026-06-16\n",
            "memory/a.md": f"- {line}\n",
            "memory/b.md": f"- {line}\n",
        }
    )
    for command in (
        "check --format full",
        "check --format sarif",
        "report",
        "graph",
        "fix --housekeeping --diff",
        "fix --housekeeping --report",
    ):
        done = repo.run(*command.split(), "--today", TODAY)
        assert value[:8].lower() not in (done.stdout + done.stderr).lower(), command
