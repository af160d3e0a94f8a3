import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
