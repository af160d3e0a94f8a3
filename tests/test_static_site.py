import sys
from pathlib import Path

import pytest

from static_site import packages
from static_site.build import build
from static_site.packages import PINS, BuildError


def test_the_site_has_the_versions_that_are_tested():
    pinned = Path(__file__).parents[1].joinpath("constraints.txt").read_text("utf-8").lower().splitlines()
    assert {"==".join(wheel.split("-")[:2]) for wheel in PINS["wheels"]} <= set(pinned)


def test_a_package_with_another_checksum_is_refused_and_not_kept(tmp_path, monkeypatch):
    fetch = [sys.executable, "-c", f"open({next(iter(PINS['wheels']))!r}, 'w').write('something else')"]
    monkeypatch.setattr(packages, "DOWNLOADS", tmp_path)
    monkeypatch.setattr(packages, "_pip_download", lambda _: fetch)
    with pytest.raises(BuildError, match="checksum"):
        packages.wheels()
    assert list(tmp_path.iterdir()) == []


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(BuildError, match="holds other files"):
        build(tmp_path)
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["mine"]
