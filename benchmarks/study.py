"""The study beside mtf2json, which only parses the same files; and the study at ten times the size."""

import json
import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from overpen.library.catalogue import SHIPPED

USUAL, TENFOLD = 4_189, 40_000
PEER = """
import pathlib, sys
from mtf2json.mtf2json import read_mtf
for path in pathlib.Path(sys.argv[1]).rglob("*.mtf"):
    try:
        read_mtf(path)
    except Exception:  # It reads only bipeds.
        pass
"""
# The study in a process of its own, which then tells its peak memory and the largest of its workers'.
MEASURED = """
import resource, sys
from overpen.cli.main import run
code = run(sys.argv[1:])
peaks = [resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
print(*[peak * (1 if sys.platform == "darwin" else 1024) for peak in peaks], file=sys.stderr)
sys.exit(code)
"""


def _texts() -> list[bytes]:
    """MegaMek's catalogue, from OVERPEN_REFERENCE; or else Overpen's own 'Mechs, which have more bins."""
    if reference := os.environ.get("OVERPEN_REFERENCE"):
        with zipfile.ZipFile(Path(reference, "data", "battletech", "catalogue-2025.zip")) as archive:
            return [archive.read(name) for name in archive.namelist() if name.endswith(".mtf")]
    return [path.read_bytes() for path in sorted(SHIPPED.glob("*.mtf"))]


@contextmanager
def _catalogue(size: int) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "mechs")
        folder.mkdir()
        for number, text in zip(range(size), cycle(_texts())):
            (folder / f"{number}.mtf").write_bytes(text)
        yield folder


def timed(*command: object) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = perf_counter()
    done = subprocess.run([sys.executable, *map(str, command)], capture_output=True, text=True, check=True)
    return perf_counter() - start, done


def _study(folder: Path, size: int, *program: str) -> tuple[float, str]:
    took, done = timed(*program, "study", folder, "--out", folder.with_name("report.html"), "--json")
    if json.loads(done.stdout)["units"] != size:
        raise SystemExit("The study did not read every 'Mech.")
    return took, done.stderr


def seconds(rounds: int = 3) -> dict[str, float]:
    """The best time of each as a whole process, taking turns. Ours writes its HTML, charts and CSV too."""
    with _catalogue(USUAL) as folder:
        times = [
            (_study(folder, USUAL, "-m", "overpen")[0], timed("-c", PEER, folder)[0]) for _ in range(rounds)
        ]
    return {"overpen": min(ours for ours, _ in times), "mtf2json": min(peer for _, peer in times)}


def growth() -> dict[int, tuple[float, float]]:
    """Seconds and peak megabytes at each size; memory counts a worker for each core. Not on Windows."""
    costs = {}
    for size in (USUAL, TENFOLD):
        with _catalogue(size) as folder:
            took, peaks = _study(folder, size, "-c", MEASURED)
        main, worker = map(int, peaks.split()[-2:])
        costs[size] = took, (main + worker * (os.cpu_count() or 1)) / 1e6
    return costs


if __name__ == "__main__":
    print(seconds(), growth())
