"""Manifests, and what memlint says of a line when they change."""

import json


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


def requires(name, spec):
    return package(dependencies={name: spec})


def python(*requirements):
    return f'[project]\nname = "studio"\ndependencies = {json.dumps(requirements)}\n'


def severities(repo, line, before, after):
    """Those of the findings about a line once some files have changed."""
    repo.commit({"AGENTS.md": f"{line}\n".encode(), **before})
    repo.commit(after)
    return [finding["severity"] for finding in repo.findings()]
