"""Serena's memories."""

from scratch import CODE, DEAD

NOTE = ".serena/memories/layout.md"


def test_memories_are_found_and_the_rest_of_the_folder_is_not(repo):
    repo.commit({NOTE: DEAD, ".serena/project.yml": "a: [", ".serena/cache/a.md": DEAD, "memories/a.md": DEAD})
    assert repo.run("files").stdout == f"{NOTE}\tserena\tlive\n"
    assert repo.at("dead-link") == [f"{NOTE}:1"]


def test_a_commit_that_removes_a_named_file_is_stopped(repo):
    repo.commit({NOTE: "Firing starts in `src/kiln.py`.\n", "src/kiln.py": CODE, "src/clay.py": ""})
    repo.git("rm", "-q", "src/kiln.py")
    done = repo.hook()
    assert (done.returncode, "[stale-path]" in done.stdout) == (1, True)


def test_outside_git_links_may_lead_to_the_project(folder):
    folder.write({NOTE: "[a](../../guide.md) [b](../../gone.md)\n", "guide.md": ""})
    assert [f["column"] for f in folder.findings(".serena/memories")] == [21]


def test_a_reference_to_a_renamed_memory_is_a_dead_link_that_follows_it(repo):
    text = "Read `mem:kiln/{0}` and mem:kiln/{0}.md. Not `mem:<name>`, `mem:global/style` or `jdbc:h2:mem:studio`.\n"
    repo.commit({".serena/memories/core.md": text.format("cooling"), ".serena/memories/kiln/cooling.md": "Wait.\n"})
    assert repo.findings() == []
    repo.git("mv", ".serena/memories/kiln/cooling.md", ".serena/memories/kiln/venting.md")
    assert repo.at("dead-link") == [".serena/memories/core.md:1"] * 2
    repo.fix()
    assert repo.read(".serena/memories/core.md") == text.format("venting")


def test_the_references_in_serenas_own_guide_are_samples(repo):
    repo.commit({".serena/memories/memory_maintenance.md": "Write `mem:kiln/core`.\n", NOTE: "Read `mem:kiln/core`.\n"})
    assert repo.at("dead-link") == [f"{NOTE}:1"]
