"""Run every benchmark, or the ones named, and print each as a Markdown table."""

import compileall
import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import overpen
from benchmarks import in_a_browser, lances, playtest, scale, study, table
from benchmarks.odds import ratios


def study_beside_mtf2json():
    yield "'Mechs", "Overpen's study, s", "mtf2json's parse, s", "Our time over theirs"
    taken = study.seconds()
    yield study.USUAL, taken["overpen"], taken["mtf2json"], taken["overpen"] / taken["mtf2json"]


def study_growth():
    yield "'Mechs", "Seconds", "MB, all processes"
    for size, (seconds, megabytes) in study.growth().items():
        yield size, seconds, megabytes


def log_length():
    few, many = table.SIZES
    yield "At a table", f"{few:,} entries, ms", f"{many:,} entries, ms", "Ratio"
    for name, taken in table.seconds().items():
        yield name, 1000 * taken[few], 1000 * taken[many], taken[many] / taken[few]


BENCHMARKS = {
    "odds": ratios.odds,
    "processes": ratios.processes,
    "squads": playtest.squads,
    "ready-made": playtest.ready_made,
    "tactics": playtest.mirrors,
    "lances": lances.speed,
    "mech-tactics": lances.mirrors,
    "scale": scale.growth,
    "study": study_beside_mtf2json,
    "study-scale": study_growth,
    "table": log_length,
    "browser": in_a_browser.both_forms,
}


def rounded(cell):
    if not isinstance(cell, float):
        return str(cell)
    return f"{cell:,.{2 if cell < 10 else 1 if cell < 100 else 0}f}"


def print_row(row):
    print("|", " | ".join(map(rounded, row)), "|", flush=True)


def main(names):
    if not set(names) <= BENCHMARKS.keys():
        sys.exit(f"Choose from {', '.join(BENCHMARKS)}.")
    compileall.compile_dir(Path(overpen.__file__).parent, quiet=1)  # Installed packages have their bytecode.
    print(f"Python {platform.python_version()} on {platform.machine()} with {os.cpu_count()} cores")
    with TemporaryDirectory() as home:
        os.environ["OVERPEN_HOME"] = home
        for name in names or BENCHMARKS:
            rows = BENCHMARKS[name]()
            heading = next(rows)
            print(f"\n{name}\n")
            print_row(heading)
            print("|---" * len(heading) + "|")
            for row in rows:
                print_row(row)


if __name__ == "__main__":
    main(sys.argv[1:])
