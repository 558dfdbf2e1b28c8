"""What each client loads. `benchmarks/loading.py` holds the same model against the real clients."""

import json

import pytest

from scratch import CODE, QA, brief

AGENT = "---\nname: {}\ndescription: Checks pots\nmemory: project\n---\nCheck.\n"


def context(repo, client, *path):
    (loaded,) = json.loads(repo.run("context", *path, "--client", client, "--format", "json").stdout)["clients"]
    return loaded


def moments(repo, client, *path):
    return {file["path"]: file["when"] for file in context(repo, client, *path)["files"]}


def long(lines):
    return "".join(f"Fact {number:04} ".ljust(99, "z") + "\n" for number in range(lines))


def test_claude_in_order_and_what_opening_a_file_adds(repo):
    rule = "---\npaths: {}\n---\n@../../b.md\n"
    repo.write({"CLAUDE.local.md": "Me.", "CLAUDE.md": "@a.md", "a.md": "A.", "b.md": "B.", "AGENTS.md": "Wedge."})
    repo.write({".claude/rules/py.md": rule.format("'*.py'"), ".claude/rules/ts.md": rule.format("'*.ts'")})
    repo.write({"shop/CLAUDE.md": "Count.", "yard/CLAUDE.md": "Stack.", "shop/till.ts": ""})
    assert list(moments(repo, "claude", "shop/till.ts").items()) == [
        *((path, "start") for path in ("CLAUDE.md", "a.md", "CLAUDE.local.md")),
        *((path, "path") for path in (".claude/rules/ts.md", "b.md", "shop/CLAUDE.md")),
        ("AGENTS.md", "never"),
    ]


def test_the_picture(repo):
    repo.write(
        {"CLAUDE.md": "<!-- not loaded -->\n@a.md\n@c.md\n", "a.md": "@b.md " + "x" * 394, "b.md": "", "c.md": ""}
    )
    assert repo.run("context").stdout.splitlines() == [
        "Claude Code starts with about 103 tokens",
        "    CLAUDE.md        3  █",
        "    ├─ a.md        100  " + "█" * 20,
        "    │  └─ b.md       0  █",
        "    └─ c.md          0  █",
    ]
    assert "the clients are" in repo.run("context", "--client", "clade").stderr


@pytest.mark.parametrize(
    ("text", "readers"),
    [
        ("@a.md", "claude gemini"),
        ("**@a.md**", "claude"),
        ("[@a.md](a.md)", "claude"),
        ("@a.md#part", "claude"),
        ("<rules>@a.md</rules>", "claude"),
        ("- run `cat @a.md now`", "claude"),
        ("<!-- @a.md -->", "gemini"),
        ("<rules>\n@a.md\n</rules>", "gemini"),
        ("run `cat @a.md now`", ""),
        ("(@a.md)", ""),
        ("See @a.md.", "claude"),
        ("(see @a.md)!", "claude"),
        ("See @a.md。", ""),
    ],
)
def test_each_clients_import_syntax(repo, text, readers):
    repo.write({"CLAUDE.md": text, "GEMINI.md": text, "a.md": "A."})
    assert [client for client in ("claude", "gemini") if "a.md" in moments(repo, client)] == readers.split()


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("See @a.md.", "See @a.md ."),
        ("Fire (@a.md) slowly", "Fire ( @a.md ) slowly"),
        ("见@a.md。好", "见 @a.md 。好"),
        ("Read @b c/d e.md now", "Read @b\\ c/d\\ e.md now"),
        ("@é.md", "@./é.md"),
        ("<rules>\n@a.md\n</rules>", None),
        ("@f.mdc", None),
    ],
)
def test_an_import_that_does_not_load_is_mended_if_spacing_is_all(repo, text, mended):
    repo.write({"CLAUDE.md": text, **dict.fromkeys(("a.md", "b c/d e.md", "é.md", "f.mdc"), "Fire.")})
    assert [f["rule"] for f in repo.findings()] == ["import-not-loaded"]
    repo.fix()
    assert repo.read("CLAUDE.md") == (mended or text)
    assert len(moments(repo, "claude")) == 1 + bool(mended)


def test_a_mention_of_a_file_that_loads_anyway_is_no_fault(repo):
    repo.write({"CLAUDE.md": "@a.md\n\nAs I said in @a.md.\n", "a.md": "A."})
    assert repo.findings() == []


def test_an_at_sign_in_agents_md_is_judged_leniently(repo):
    repo.write({"AGENTS.md": "Use @studio/wheel.js and see @a.md.\n\n@./gone.md\n", "a.md": "A."})
    assert brief(repo.findings()) == ["AGENTS.md:1 notice import-not-loaded", "AGENTS.md:3 error dead-link"]


def test_gemini_follows_five_hops_and_replaces_what_is_no_file(repo):
    repo.write(
        {"GEMINI.md": "@1a\n@h1.md for @alice"} | {f"h{n}.md": f"@h{n + 1}.md" for n in range(1, 6)} | {"h6.md": ""}
    )
    assert brief(repo.findings()) == ["GEMINI.md:2 warning import-not-loaded", "h5.md:1 warning import-depth"]


@pytest.mark.parametrize(
    ("files", "finding"),
    [
        ({"Agents.md": "Fire."}, "Agents.md:1 warning"),
        ({"CLAUDE.md": "AGENTS.md", "AGENTS.md": "Fire."}, "CLAUDE.md:1 warning"),
        ({"AGENTS.md": "Fire.", "AGENTS.override.md": ""}, "AGENTS.md:1 warning"),
        ({"AGENTS.md": "Fire.", "AGENTS.override.md": "Cool."}, "AGENTS.md:1 notice"),
        ({".claude/rules/a.mdc": "---\na: b\n---\n"}, ".claude/rules/a.mdc:1 warning"),
        ({".claude/skills/a/skill.md": "Fire."}, ".claude/skills/a/skill.md:1 warning"),
        ({".claude/agents/a.md": "---\nname: a\n---\n"}, ".claude/agents/a.md:1 error"),
        ({".claude/agents/a.md": "---\ntitle: a\n---\n"}, ".claude/agents/a.md:1 warning"),
        ({".cursor/rules/a.md": "---\nalwaysApply: true\n---\n"}, ".cursor/rules/a.md:1 notice"),
        ({"SOUL.md": "Be calm.", "AGENTS.md": "Fire.", "user.md": "Likes tea."}, "user.md:1 warning"),
        ({"docs/agents.md": "About agents.", "CLAUDE.md": "Fire."}, None),
        ({"claude.md": "Fire.", "CLAUDE.md": "@claude.md"}, None),
        ({".claude/agents/README.md": "Our team.", ".cursor/rules/README.md": "Our rules."}, None),
    ],
)
def test_a_file_that_never_loads(repo, files, finding):
    repo.write(files)
    assert brief(repo.findings(), "file-not-loaded") == ([f"{finding} file-not-loaded"] if finding else [])


@pytest.mark.parametrize("target", ["../shared/USER.md", "/nowhere/USER.md"])
def test_openclaw_refuses_a_symlink(repo, target):
    repo.write({"shared/USER.md": "Likes tea.", "w/SOUL.md": "Be calm.", "w/AGENTS.md": "Fire."})
    (repo.root / "w/USER.md").symlink_to(target)
    assert ["is a symlink" in message for message in repo.said("file-not-loaded")] == [True]


def test_a_store_whose_subagent_was_renamed_stops_the_commit(repo):
    repo.commit({".claude/agents/qa.md": AGENT.format("qa"), f"{QA}/MEMORY.md": "- Tap it\n"})
    repo.commit({".claude/agent-memory/plugin-glazer/MEMORY.md": "- Sieve\n"})
    assert repo.findings() == []
    repo.git("mv", ".claude/agents/qa.md", ".claude/agents/tester.md")
    repo.write({".claude/agents/tester.md": AGENT.format("tester")})
    repo.git("add", "-A")
    done = repo.hook()
    assert done.returncode == 1 and "now called `tester`" in done.stdout


def test_carriage_returns_count_in_an_index(repo):
    text = ("- " + "x" * 122 + "\n") * 200
    repo.write({f"{QA}/MEMORY.md": text.encode()})
    assert repo.at("truncated-memory") == []
    repo.write({f"{QA}/MEMORY.md": text.replace("\n", "\r\n").encode()})
    assert repo.at("truncated-memory") == [f"{QA}/MEMORY.md:199"]


def test_codex_can_lose_a_file_whole_unless_its_config_raises_the_limit(repo):
    repo.write({"AGENTS.md": long(400), "shop/AGENTS.md": "Count the till.\n"})
    assert [file["lost_lines"] for file in context(repo, "codex")["files"]] == [73, 1]
    assert "never loads this file" in repo.said("truncated-memory", "--select", "truncated-memory")[1]
    repo.commit({".codex/config.toml": "project_doc_max_bytes = 65536\n"})
    assert repo.at("truncated-memory") == []
    repo.write({".codex/config.toml": "project_doc_max_bytes = 1000\n"})
    repo.git("add", "-A")
    assert "[truncated-memory]" in repo.hook().stdout


def test_openclaw_cuts_agents_md_earlier_and_reads_its_own_limits(repo):
    repo.write({"workspace-a/SOUL.md": long(210), "workspace-a/AGENTS.md": long(210)})
    assert repo.at("truncated-memory") == ["workspace-a/AGENTS.md:91", "workspace-a/SOUL.md:151"]
    repo.write({"openclaw.json": "{agents: {list: [{id: 'a', bootstrapMaxChars: 30000,}]}}"})
    assert repo.at("truncated-memory") == []


def test_other_settings_change_which_files_load(repo):
    repo.write({"CLAUDE.md": "Fire.", ".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'})
    repo.write({"NOTES.md": "[a](gone.md)", ".gemini/settings.json": '{"context": {"fileName": "NOTES.md"}}'})
    assert (moments(repo, "claude"), moments(repo, "gemini")) == ({"CLAUDE.md": "never"}, {"NOTES.md": "start"})
    assert brief(repo.findings()) == ["NOTES.md:1 error dead-link"]


def test_cursors_modes_and_globs(repo):
    heads = {
        "a": "alwaysApply: true\nglobs: gone/**",
        "b": "globs: *.py, *.js",
        "c": "description: Wheels",
        "d": "globs: x/**",
    }
    repo.write({f".cursor/rules/{name}.mdc": f"---\n{head}\n---\n" for name, head in heads.items()} | {"src/a.py": ""})
    assert sorted(moments(repo, "cursor").items()) == [
        (f".cursor/rules/{name}.mdc", when)
        for name, when in zip("abcd", ("start", "path", "demand", "path"), strict=True)
    ]
    assert repo.at("dead-glob") == [".cursor/rules/d.mdc:2"]


def test_in_a_skill_only_history_proves_a_name_stale(repo):
    text = "---\ndescription: Use it: for pots\n---\n"
    text += "[a](src/clay.py) `src/sample.py` `src/oven.py`\n\n`make old` `make any`\n"
    repo.commit({".claude/skills/a/SKILL.md": text, "src/oven.py": CODE, "src/clay.py": "", "Makefile": "old:\n"})
    assert repo.findings() == []
    repo.commit({"src/oven.py": None, "Makefile": "new:\n"})
    assert [f["rule"] for f in repo.findings()] == ["stale-path", "stale-command"]


def test_a_subagents_frontmatter_has_a_schema(repo):
    repo.write({".claude/agents/a.md": AGENT.format("a").replace("project", "team")})
    assert repo.at("schema-violation") == [".claude/agents/a.md:4"]
