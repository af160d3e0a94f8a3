"""The `overpen` process."""

import gc
import io
import signal
import sys


def main() -> None:
    # Imports and exact odds make many objects and almost no cycles, so looking for cycles often is waste.
    gc.set_threshold(100_000)
    from overpen.cli.main import run

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console that lacks a letter must not stop the fight.
    # Leave as on Ctrl-C: with workers stopped, drafts removed and the terminal's cursor back.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    code = run(sys.argv[1:])
    gc.freeze()  # Nor need Python look on its way out.
    sys.exit(code)


if __name__ == "__main__":
    main()
