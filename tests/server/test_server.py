"""`memlint server`."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from memlint.server.workspace import Workspace

from editor import Editor
from scratch import CHECKOUT, CODE, DEAD, QA, Repo, topic

WHOLE = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}


@pytest.fixture
def start(repo):
    started = []

    def start(**capabilities):
        started.append(Editor(repo.root, repo.env, **capabilities))
        return started[-1]

    yield start
    for editor in started:
        editor.close()


def applied(text, edits):
    lines = text.splitlines(keepends=True)
    for edit in sorted(edits, key=lambda edit: list(edit["range"]["start"].values()), reverse=True):
        first, last = (
            sum(map(len, lines[: at["line"]])) + at["character"]
            for at in (edit["range"]["start"], edit["range"]["end"])
        )
        text = text[:first] + edit["newText"] + text[last:]
    return text


def actions(editor, name, **context):
    return editor.ask(
        "textDocument/codeAction",
        textDocument={"uri": editor.uri(name)},
        range=WHOLE,
        context={"diagnostics": [], **context},
    )


@pytest.mark.parametrize(("encoding", "column"), [("utf-16", 3), ("utf-8", 5), ("utf-32", 2)])
def test_a_buffer_that_was_never_saved_is_checked_in_the_clients_encoding(start, encoding, column):
    editor = start(general={"positionEncodings": [encoding]})
    editor.open("CLAUDE.md", f"🌲 {DEAD}")
    assert editor.diagnostics("CLAUDE.md", "dead-link")[0]["range"]["start"] == {"line": 0, "character": column}
    editor.change("CLAUDE.md", "Be kind.\n")
    assert editor.diagnostics("CLAUDE.md") == []


def test_other_files_follow_an_edit_a_close_and_the_disk(repo, start):
    index, note = f"{QA}/MEMORY.md", f"{QA}/a.md"
    repo.commit({index: "[a](a.md)\n", note: topic("a", body="See `src/a.py`.\n"), "src/a.py": CODE, "src/b.py": ""})
    editor = start()
    editor.open(index, "# Nothing\n")
    assert editor.diagnostics(note, "orphan-file")
    editor.tell("textDocument/didClose", textDocument={"uri": editor.uri(index)})
    assert editor.diagnostics(note) == []
    repo.write({"src/a.py": None})
    editor.disk_changed("src/a.py")
    assert editor.diagnostics(note, "stale-path")


def test_a_heading_that_is_edited_away_shows_in_another_store(repo, start):
    repo.commit({"CLAUDE.md": "[a](guide.md#firing)\n", "guide.md": "# Firing\n"})
    editor = start()
    editor.open("guide.md", "# Firing\n")
    editor.change("guide.md", f"# Cooling\n{DEAD}")
    message = editor.until(lambda message: "publishDiagnostics" in message.get("method", ""))["params"]
    assert (message["uri"], message["diagnostics"][0]["code"]) == (editor.uri("CLAUDE.md"), "dead-anchor")


def test_a_store_that_only_reads_an_edited_note_is_checked_in_the_next_pause(repo, start):
    repo.commit({"CLAUDE.md": "[a](memory-bank/guide.md#firing)\n", "memory-bank/guide.md": "# Firing\n"})
    editor = start()
    editor.open("memory-bank/guide.md", f"# Cooling\n{DEAD}")
    assert editor.diagnostics("memory-bank/guide.md", "dead-link")
    assert editor.diagnostics("CLAUDE.md", "dead-anchor")


def test_a_stale_name_stays_while_its_file_is_edited(repo, start):
    repo.commit({"CLAUDE.md": "Call `fire()`.\n", "a.py": CODE})
    repo.commit({"a.py": ""})
    editor = start()
    editor.open("CLAUDE.md", f"{DEAD}\nCall `fire()`.\n")
    assert editor.diagnostics("CLAUDE.md", "dead-link", "stale-symbol")[1]["range"]["start"]["line"] == 2


def test_quick_fixes_suppressions_and_fix_all(repo, start):
    text = "[a](Guide.md)\r\n\r\n| x |\r\n|---|\r\n| [b](GUIDE.md) |\r\n"
    repo.commit({"CLAUDE.md": text.encode(), "guide.md": ""})
    editor = start()
    editor.open("CLAUDE.md", text)
    results = [
        applied(text, action["edit"]["changes"][editor.uri("CLAUDE.md")]) for action in actions(editor, "CLAUDE.md")
    ]
    assert results[0] == text.replace("Guide", "guide")
    assert results[-1] == text.lower()
    for suppressed in results[2:4]:
        repo.write({"CLAUDE.md": suppressed.encode()})
        assert len(repo.findings()) == 1
    assert [action["kind"] for action in actions(editor, "CLAUDE.md", only=["source.fixAll"])] == [
        "source.fixAll.memlint"
    ]


def test_definition_and_hover(repo, start):
    text = f"[a](guide.md#slow-firing) @guide.md `src/a.py`\n{DEAD}"
    repo.commit({"CLAUDE.md": text, "guide.md": "# Guide\n\n## Slow firing\n", "src/a.py": CODE})
    editor = start()
    editor.open("CLAUDE.md", text)
    places = [editor.ask_at("textDocument/definition", "CLAUDE.md", 0, column) for column in (1, 28, 40)]
    assert [(place["uri"], place["range"]["start"]["line"]) for place in places] == [
        (editor.uri(name), line) for name, line in (("guide.md", 2), ("guide.md", 0), ("src/a.py", 0))
    ]
    assert "**dead-link**" in editor.ask_at("textDocument/hover", "CLAUDE.md", 1, 2)["contents"]["value"]
    assert editor.ask_at("textDocument/hover", "CLAUDE.md", 0, 2)["contents"]["value"].endswith("by `guide.md`")


def test_renaming_a_folder_updates_the_notes(repo, start):
    text = "`src/a.py`, [it](src/a.py) and `src/` but not `a.py`.\n"
    repo.commit({"CLAUDE.md": text, "src/a.py": CODE})
    editor = start()
    edit = editor.ask("workspace/willRenameFiles", files=[{"oldUri": editor.uri("src"), "newUri": editor.uri("lib")}])
    assert applied(text, edit["changes"][editor.uri("CLAUDE.md")]) == text.replace("src", "lib")


def test_a_broken_config_is_a_message_and_mending_it_recovers(repo, start):
    repo.commit({"CLAUDE.md": DEAD, "memlint.toml": "colour = 1\n"})
    editor = start()
    assert "colour" in editor.until(lambda message: message.get("method") == "window/showMessage")["params"]["message"]
    repo.write({"memlint.toml": ""})
    editor.disk_changed("memlint.toml")
    assert editor.diagnostics("CLAUDE.md", "dead-link")


@pytest.mark.parametrize(("requests", "status"), [(["shutdown"], 0), ([], 1)])
def test_it_takes_the_flags_of_clients_and_exits_as_the_protocol_asks(start, requests, status):
    editor = start(flags=["--stdio", f"--clientProcessId={os.getpid()}"])
    for method in requests:
        editor.ask(method)
    editor.tell("exit")
    assert editor.server.wait(5) == status


@pytest.fixture
def linked(repo):
    """`CLAUDE.md` is a symlink to `AGENTS.md`, which has a link that can be fixed."""
    repo.write({"AGENTS.md": "[a](Guide.md)\n", "guide.md": ""})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit()
    return repo.read("AGENTS.md")


def test_a_diagnostic_follows_the_buffer_of_a_symlink(start, linked):
    editor = start()
    assert editor.settled() == {editor.uri("AGENTS.md"): ["dead-link"]}
    editor.open("CLAUDE.md", linked)
    assert editor.settled() == {editor.uri("CLAUDE.md"): ["dead-link"]}
    editor.change("CLAUDE.md", "Be kind.\n")
    assert editor.settled() == {}
    editor.tell("textDocument/didClose", textDocument={"uri": editor.uri("CLAUDE.md")})
    assert editor.settled() == {editor.uri("AGENTS.md"): ["dead-link"]}


def test_a_file_that_is_open_twice_gets_fixes_for_the_text_of_the_buffer_that_asks(start, linked):
    editor = start()
    editor.open("AGENTS.md", linked)
    editor.open("CLAUDE.md", linked)
    assert editor.settled().keys() == {editor.uri("AGENTS.md"), editor.uri("CLAUDE.md")}
    editor.change("CLAUDE.md", f"Be kind. {linked}")
    assert editor.settled().keys() == {editor.uri("CLAUDE.md")}
    assert (
        applied(linked, actions(editor, "AGENTS.md")[0]["edit"]["changes"][editor.uri("AGENTS.md")]) == linked.lower()
    )
    editor.change("CLAUDE.md", "Be kind.\n")
    editor.tell("textDocument/didClose", textDocument={"uri": editor.uri("AGENTS.md")})
    assert editor.settled() == {}


def test_renaming_a_symlink_leaves_the_mentions_of_its_target(repo, start):
    repo.write({"CLAUDE.md": "See [it](guide.md).\n", "guide.md": ""})
    (repo.root / "manual.md").symlink_to("guide.md")
    repo.commit()
    editor = start()
    rename = {"oldUri": editor.uri("manual.md"), "newUri": editor.uri("book.md")}
    assert editor.ask("workspace/willRenameFiles", files=[rename]) is None


def test_a_folder_that_is_opened_through_a_symlink_keeps_the_editors_spelling(repo, start, tmp_path):
    repo.commit({"CLAUDE.md": DEAD})
    (tmp_path / "shortcut").symlink_to(repo.root)
    assert start(folders=[tmp_path / "shortcut"]).settled() == {
        (tmp_path / "shortcut/CLAUDE.md").as_uri(): ["dead-link"]
    }


def test_a_new_spelling_of_a_uri_is_published_after_the_old_one_is_cleared(repo, start):
    repo.commit({"a=b/CLAUDE.md": DEAD})
    editor = start()
    ours, theirs = editor.uri("a=b/CLAUDE.md"), editor.uri("a=b/CLAUDE.md").replace("CLAUDE", "%43LAUDE")
    assert editor.settled() == {ours: ["dead-link"]}
    editor.tell("textDocument/didOpen", textDocument={"uri": theirs, "languageId": "", "version": 1, "text": DEAD})
    assert [editor.until(lambda message: "params" in message)["params"]["uri"] for _ in range(2)] == [ours, theirs]


@pytest.mark.parametrize(
    ("command", "name", "form"),
    [
        ("npm run lint", "package.json", '{"scripts": {"NAME": "x"}}'),
        ("make lint", "Makefile", "NAME:\n\ttrue\n"),
        ("just lint", "justfile", "NAME:\n    true\n"),
    ],
)
def test_an_unsaved_manifest_counts(repo, start, command, name, form):
    repo.commit({"CLAUDE.md": f"Run `{command}`.\n", name: form.replace("NAME", "lint")})
    editor = start()
    editor.open(name, form.replace("NAME", "check"))
    assert editor.settled() == {editor.uri("CLAUDE.md"): ["stale-command"]}
    editor.change(name, form.replace("NAME", "lint"))
    assert editor.settled() == {}


@pytest.mark.parametrize("broken", ["memlint.toml", ".git/config"])
def test_a_broken_root_is_named_once_and_spares_the_others(repo, start, tmp_path, broken):
    repo.commit({"CLAUDE.md": DEAD})
    other = Repo(tmp_path / "other", tmp_path / "home")
    other.write({"CLAUDE.md": DEAD, broken: "[[["})
    editor = start(folders=[repo.root, other.root])
    editor.open("CLAUDE.md", DEAD * 2)
    editor.disk_changed("CLAUDE.md")
    assert editor.settled() == {editor.uri("CLAUDE.md"): ["dead-link", "dead-link"]}
    assert [str(other.root) in message for message in editor.messages] == [True]


def test_a_config_that_is_mended_in_its_buffer_brings_its_root_back(repo, start, tmp_path):
    repo.commit({"CLAUDE.md": DEAD, "memlint.toml": "[[["})
    other = Repo(tmp_path / "other", tmp_path / "home")
    editor = start(folders=[repo.root, other.root])
    editor.open("memlint.toml", "")
    assert editor.settled() == {editor.uri("CLAUDE.md"): ["dead-link"]}


def test_a_checkout_inside_another_folder_of_the_workspace_is_checked_once(start, tmp_path):
    inner = Repo(tmp_path / "all/inner", tmp_path / "home")
    inner.commit({"CLAUDE.md": DEAD})
    assert list(start(folders=[tmp_path / "all", inner.root]).settled().values()) == [["dead-link"]]


def test_a_broken_checkout_spares_the_others_in_its_folder(start, tmp_path):
    for name, config in (("broken", "[[["), ("sound", "")):
        Repo(tmp_path / "all" / name, tmp_path / "home").commit({"CLAUDE.md": DEAD, "memlint.toml": config})
    editor = start(folders=[tmp_path / "all"])
    assert list(editor.settled().values()) == [["dead-link"]]
    assert ["broken" in message for message in editor.messages] == [True]


def test_no_path_is_worked_out_from_one_root_to_another(repo, tmp_path, monkeypatch):
    """On Windows there is none if they are on two drives."""
    other = Repo(tmp_path / "other", tmp_path / "home")
    for root in (repo, other):
        root.commit({"CLAUDE.md": DEAD})

    def on_one_drive(function, places):
        if len({os.path.abspath(place).startswith(str(other.root)) for place in places}) > 1:
            raise ValueError("the paths are on two drives")
        return function()

    relpath, commonpath = os.path.relpath, os.path.commonpath
    monkeypatch.setattr(os.path, "relpath", lambda a, b=".": on_one_drive(lambda: relpath(a, b), [a, b]))
    monkeypatch.setattr(os.path, "commonpath", lambda places: on_one_drive(lambda: commonpath(places), places))
    monkeypatch.setattr(os, "environ", repo.env)
    workspace = Workspace()
    workspace.folders = [str(repo.root), str(other.root)]
    workspace.reload()
    assert [[finding.rule.id for finding in root.findings] for root in workspace.roots] == [["dead-link"]] * 2
    workspace.close()


def test_the_context_follows_the_buffer_and_a_client_that_asks_hears_of_it(repo, start):
    repo.commit({"CLAUDE.md": "Wedge the clay first.\n"})
    editor = start(experimental={"memlint/checked": True})
    (before,) = editor.ask("memlint/context")
    assert (before["root"], before["client"], before["text"]) == (
        editor.uri(""),
        "Claude Code",
        repo.run("context").stdout,
    )
    editor.open("CLAUDE.md", "Wedge the clay first.\n" * 20)
    editor.until(lambda message: message.get("method") == "memlint/checked")
    assert editor.ask("memlint/context")[0]["tokens"] > 10 * before["tokens"] > 0


def test_no_other_command_imports_it(repo):
    repo.commit({"CLAUDE.md": DEAD})
    probe = (
        "import sys; from memlint.cli import main; main(['--format', 'sarif', '--output', 'x']); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", probe], cwd=repo.root, env=repo.env, text=True).split()
    assert [name for name in modules if name.startswith(("pygls", "lsprotocol", "memlint.server"))] == []


NEOVIM_SCRIPT = """
vim.cmd.edit('CLAUDE.md')
assert(vim.wait(20000, function() return #vim.diagnostic.get(0) == 1 end))
io.stdout:write(vim.diagnostic.get(0)[1].code)
vim.lsp.buf.code_action({apply = true, filter = function(action) return action.title:find('^Point') end})
assert(vim.wait(20000, function() return #vim.diagnostic.get(0) == 0 end))
vim.cmd('silent write')
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed")
def test_real_neovim_sees_the_diagnostic_and_applies_the_fix(repo, tmp_path):
    repo.commit({"CLAUDE.md": "[a](Guide.md)\n", "guide.md": ""})
    command = ", ".join(map(json.dumps, (sys.executable, "-m", "memlint")))
    set_up = (CHECKOUT / "integrations/neovim/memlint.lua").read_text().replace("{ 'memlint',", f"{{ {command},")
    (tmp_path / "run.lua").write_text(f"vim.cmd('filetype on')\n{set_up}{NEOVIM_SCRIPT}")
    arguments = ["nvim", "--headless", "--clean", "-l", tmp_path / "run.lua"]
    done = subprocess.run(
        arguments, cwd=repo.root, env=repo.env, capture_output=True, text=True, timeout=60, check=False
    )
    assert (done.stdout, repo.read("CLAUDE.md")) == ("dead-link", "[a](guide.md)\n"), done.stderr
