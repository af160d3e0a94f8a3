"""Set up Overpen in .venv, with the pinned versions of constraints.txt, and run something there.

python bootstrap.py overpen ...   the command, with its arguments
python bootstrap.py site FOLDER   build the web app as static files, to run in a browser with no server
python bootstrap.py test ...      the tests, with any arguments for pytest
python bootstrap.py lint          Ruff, mypy and the import contract
python bootstrap.py packaging     check a wheel, an install from git, and the lowest versions that we state
python bootstrap.py bench ...     the benchmarks
"""

# Even Python 2 must get as far as this check, so the file has no annotations, f-strings or newer syntax.
import sys

VERSION = ".".join(map(str, sys.version_info[:2]))
if sys.version_info < (3, 11):
    sys.exit("Overpen needs Python 3.11 or later, and this is " + VERSION + ". Run this with a newer one.")

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")

NO_VENV = """Python {} could not make .venv, for the reason above.
On Debian and Ubuntu, it needs the package python3-venv."""
NOT_PINNED = """
The pinned versions could not be installed for Python {}. Trying the newest that are built for it."""
NOT_INSTALLED = """
Overpen could not be set up, for the reason above. If pip could not connect, check the network. If it found no
version of a package, that is not built for Python {} on this system yet: run this with another Python."""


def tell(message):
    sys.stderr.write(message + "\n")
    sys.stderr.flush()


def succeeds(command):
    """Run a step of the setting up. What it prints is kept apart from the answer that a script may read."""
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0


def run(command, cwd=ROOT):
    code = subprocess.call(command, cwd=cwd)
    if code:
        sys.exit(code)


def install(extras):
    """Install the project, unless it is there already with these extras and these versions."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / ("installed" + extras + "-" + hashlib.sha256(wanted).hexdigest()[:12])
    if stamp.exists() and PYTHON.exists():
        return
    tell("Setting up .venv; this happens once.")
    make_venv()
    # Without a wheel, pip would compile a package such as msgspec, which takes ages and mostly fails.
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--only-binary", ":all:"]
    project = ["-e", "." + extras]
    if not succeeds(pip + project + ["-c", "constraints.txt"]):
        tell(NOT_PINNED.format(VERSION))
        if not succeeds(pip + project):
            sys.exit(NOT_INSTALLED.format(VERSION))
    run([PYTHON, "-m", "compileall", "-q", "src"])  # As pip does for an install that is not editable.
    stamp.touch()


def make_venv():
    """One that another Python made is cleared, or it would go on running that Python."""
    same = [PYTHON, "-c", "import sys; sys.exit(sys.version != sys.argv[1])", sys.version]
    clear = [] if PYTHON.exists() and succeeds(same) else ["--clear"]
    if not succeeds([sys.executable, "-m", "venv", VENV] + clear):
        sys.exit(NO_VENV.format(VERSION))


def install_from_debian(program):
    if not shutil.which(program) and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", program], stdout=subprocess.DEVNULL)


def install_chromium():
    """The browser tests take the system's Chromium if there is one, and otherwise Playwright's."""
    if os.environ.get("OVERPEN_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    install_from_debian("chromium")
    if not shutil.which("chromium"):
        subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"])


def main(task, args):
    if task not in ("overpen", "site", "test", "lint", "packaging", "bench"):
        sys.exit(__doc__)
    install("" if task in ("overpen", "site") else "[dev]")
    if task == "overpen":
        overpen = [PYTHON, "-P", "-m", "overpen"] + args
        if os.name == "posix":
            os.execv(PYTHON, overpen)  # So that a signal meant for Overpen reaches it.
        run(overpen, cwd=None)
    elif task == "site":
        run([PYTHON, "-m", "static_site"] + [Path(folder).expanduser().resolve() for folder in args])
    elif task == "test":
        install_chromium()
        install_from_debian("npm")  # The static site is built with it.
        run([PYTHON, "-m", "pytest"] + (args or ["-q", "-n", "auto"]))
    elif task == "lint":
        run([PYTHON, "-m", "ruff", "check"])
        run([PYTHON, "-m", "ruff", "format", "--check"])
        run([PYTHON, "-m", "mypy"])
        run([SCRIPTS / "lint-imports"])
    elif task == "packaging":
        run([PYTHON, "-m", "pytest", "-q", "-m", "packaging", "tests/test_packaging.py"])
    else:
        run([PYTHON, "-m", "benchmarks"] + args)


if __name__ == "__main__":
    try:
        main("".join(sys.argv[1:2]), sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
