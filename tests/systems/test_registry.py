"""A memory system is one folder and one line of the registry."""

import ast
import re
import subprocess
import sys

from memlint.systems import CLIENTS_WITH_HOOKS, SYSTEMS, agent_clients

from scratch import CHECKOUT, DEAD

PACKAGE = CHECKOUT / "memlint"


def test_each_folder_has_its_line():
    assert {path.parent.name for path in PACKAGE.glob("systems/*/__init__.py")} == SYSTEMS.keys()
    assert [system.layout.store.layout for system in SYSTEMS.values()] == list(SYSTEMS)


def test_no_code_outside_names_a_system_or_one_of_its_rules():
    names = re.compile(rf"({'|'.join(SYSTEMS.keys() - {'notes'})})(-[\w*-]*)?")
    outside = (path for path in PACKAGE.rglob("*.py") if "systems" not in path.relative_to(PACKAGE).parts)
    constants = (node for path in outside for node in ast.walk(ast.parse(path.read_bytes())))
    assert [n.value for n in constants if isinstance(n, ast.Constant) and names.fullmatch(str(n.value))] == []


def test_only_the_systems_that_are_present_are_loaded(repo):
    repo.commit({"CLAUDE.md": DEAD, ".serena/memories/a.md": "Fire.\n"})
    probe = "import sys, memlint; memlint.check(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", probe], cwd=repo.root, env=repo.env, text=True).split()
    assert {name.split(".")[2] for name in modules if name.startswith("memlint.systems.")} == {
        "clients",
        "homes",
        "instructions",
        "serena",
    }


def test_each_kind_of_file_that_a_client_reads_wakes_a_system():
    patterns = (
        p for client in agent_clients() for kind in client.kinds for p in (kind.beside or kind.pattern, kind.misnamed)
    )
    paths = {"/" + pattern.replace("**/", "").replace("*", "a") for pattern in patterns if pattern}
    assert [path for path in paths if not any(system.wakes_for(path) for system in SYSTEMS.values())] == []


def test_the_clients_with_hooks_are_those_that_have_a_paste():
    pasted = {client.name for client in agent_clients() if (CHECKOUT / "integrations" / client.name).is_dir()}
    assert pasted == set(CLIENTS_WITH_HOOKS)
