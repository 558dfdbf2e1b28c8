"""`memlint server`."""

import json
import shutil
import subprocess
import sys

import pytest

from editor import Editor
from scratch import CHECKOUT, CODE, DEAD, QA, topic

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
    assert editor.ask_at("textDocument/hover", "CLAUDE.md", 0, 2) is None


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
