import pytest
from hypothesis import settings

from scratch import Repo

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=150)
settings.register_profile("fuzz", database=None, deadline=None, max_examples=20_000)
settings.load_profile("quick")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", tmp_path / "home")


@pytest.fixture
def folder(tmp_path):
    """Outside git."""
    return Repo(tmp_path / "folder", tmp_path / "home", git=False)
