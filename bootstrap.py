"""Set up Overpen in .venv, with the pinned versions of constraints.txt, and run something there.

python bootstrap.py overpen ...   the command, with its arguments
python bootstrap.py test ...      the tests, with any arguments for pytest
python bootstrap.py lint          Ruff, mypy and the import contract
python bootstrap.py packaging     check that a wheel and an install from git each work
python bootstrap.py bench ...     the benchmarks
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")


def run(*command: str | Path, cwd: Path | None = ROOT) -> None:
    if code := subprocess.call(command, cwd=cwd):
        sys.exit(code)


def install(extras: str) -> None:
    """Install the project, unless it is there already with these extras and these versions."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed{extras}-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if not stamp.exists():
        print("Setting up .venv; this happens once.", file=sys.stderr)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        run(PYTHON, "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", f".{extras}")
        run(PYTHON, "-m", "compileall", "-q", "src")  # As pip does for an install that is not editable.
        stamp.touch()


def install_chromium() -> None:
    """The browser tests take the system's Chromium if there is one, and otherwise Playwright's."""
    if os.environ.get("OVERPEN_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", "chromium"], stdout=subprocess.DEVNULL)
    if not shutil.which("chromium"):
        subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"])


def main(task: str = "", *args: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Overpen needs Python 3.11 or later.")
    if task not in ("overpen", "test", "lint", "packaging", "bench"):
        sys.exit(__doc__)
    install("" if task == "overpen" else "[dev]")
    if task == "overpen":
        run(PYTHON, "-m", "overpen", *args, cwd=None)
    elif task == "test":
        install_chromium()
        run(PYTHON, "-m", "pytest", *(args or ("-q", "-n", "auto")))
    elif task == "lint":
        run(PYTHON, "-m", "ruff", "check")
        run(PYTHON, "-m", "ruff", "format", "--check")
        run(PYTHON, "-m", "mypy")
        run(SCRIPTS / "lint-imports")
    elif task == "packaging":
        run(PYTHON, "-m", "pytest", "-q", "-m", "packaging", "tests/test_packaging.py")
    else:
        run(PYTHON, "-m", "benchmarks", *args)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
