"""The kind that the architecture page shows, which gets all else from the model."""

import re
from collections.abc import Iterator

import pytest

from memlint.claims import kind
from memlint.claims.verdicts import faults
from memlint.engine import catalogue
from memlint.model.rule import WARNING, Rule
from memlint.parse.quoting import quote

from scratch import CHECKOUT, brief

NOTE = "The kiln listens on localhost:8080 today.\n"


@pytest.fixture(autouse=True)
def _ports(monkeypatch):
    page = (CHECKOUT / "docs/architecture.md").read_text(encoding="utf-8")
    names = vars(kind) | {"re": re, "Iterator": Iterator, "quote": quote}
    exec(re.search(r"(?s)class Ports.*?(?=```)", page)[0], names)
    rule = Rule("stale-port", WARNING, lambda store: faults(store, names["Ports"]), "Give the port.")
    monkeypatch.setitem(catalogue.GENERAL, rule.id, rule)


def test_it_stops_the_commit_that_breaks_it_and_names_that_commit_later(repo):
    repo.commit({"CLAUDE.md": NOTE, "Dockerfile": "EXPOSE 8080\n"})
    assert repo.hook().returncode == 0
    repo.write({"Dockerfile": "EXPOSE 9090\n"})
    repo.git("add", "-A")
    assert repo.hook().returncode == 1
    repo.commit()
    cause = repo.git("rev-parse", "--short=7", "HEAD").stdout.strip()
    assert repo.said("stale-port") == [f"port `8080` was removed from `Dockerfile` in {cause} (`step`)"]


def test_it_is_silent_without_a_witness(repo):
    repo.commit({"Dockerfile": "EXPOSE 8080\n"})
    repo.commit({"Dockerfile": "EXPOSE 9090\n"})
    repo.commit({"CLAUDE.md": NOTE}, date="2026-06-16")
    assert brief(repo.findings()) == []
