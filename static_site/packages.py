"""Fetching the pinned packages, through whichever registries the user's own npm and pip are set to."""

import shutil
import subprocess
import sys
import tomllib
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

PINS = tomllib.loads(Path(__file__).with_name("packages.toml").read_text("utf-8"))
DOWNLOADS = Path(__file__).parents[1] / "build" / "downloads"


class BuildError(Exception):
    """Why the site cannot be built, in words for whoever asked."""


def program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise BuildError(
        f"Building the site needs {name}, which comes with Node.js. Install that, and try again."
    )


def run(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise BuildError(f"This failed: {' '.join(command)}\n{done.stdout}{done.stderr}")


def from_npm(name: str) -> Path:
    pin = PINS[name]
    command = [program("npm"), "pack", f"{name}@{pin['version']}"]
    return _fetched(f"{name}-{pin['version']}.tgz", pin["sha256"], command)


def wheels() -> list[Path]:
    return [_fetched(name, checksum, _pip_download(name)) for name, checksum in PINS["wheels"].items()]


def _pip_download(wheel: str) -> list[str]:
    name, version, *_, platform = wheel.removesuffix(".whl").split("-")
    target = ["--platform", platform, "--python-version", PINS["pyodide"]["python"], "--only-binary", ":all:"]
    return [sys.executable, "-m", "pip", "download", "--no-deps", *target, f"{name}=={version}"]


def _fetched(name: str, checksum: str, command: list[str]) -> Path:
    kept = DOWNLOADS / name
    if not _has_checksum(kept, checksum):
        DOWNLOADS.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=DOWNLOADS) as scratch:
            run(command, Path(scratch))
            if not _has_checksum(fetched := Path(scratch, name), checksum):
                raise BuildError(f"What was fetched as {name} does not have the checksum in packages.toml.")
            fetched.replace(kept)
    return kept


def _has_checksum(file: Path, checksum: str) -> bool:
    return file.is_file() and sha256(file.read_bytes()).hexdigest() == checksum
