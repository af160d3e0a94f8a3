import os
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, settings
from msgspec.structs import replace

from overpen.core.step import StepFile

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own data."""
    folder = tmp_path / "home"
    monkeypatch.setenv("OVERPEN_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _unwrapped_output(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's files, which the project may not ship."""
    if not (folder := os.environ.get("OVERPEN_REFERENCE")):
        pytest.skip("OVERPEN_REFERENCE is not set")
    return Path(folder)


@pytest.fixture
def with_steps():
    """A rule set with the steps that some Python replaces."""
    return lambda rules, source: replace(rules, step_file=StepFile("ours", "ours.py", dedent(source)))
