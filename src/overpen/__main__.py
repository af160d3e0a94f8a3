"""The `overpen` process."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import suppress


def main() -> None:
    # Imports and exact odds make many objects and almost no cycles, so looking for cycles often is waste.
    gc.set_threshold(100_000)
    code: list[int] = []
    atexit.register(_leave_at_once, code)  # It is registered first, and so runs last.
    from overpen.cli.main import run

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console that lacks a letter must not stop the fight.
    # Leave as on Ctrl-C: with workers stopped, drafts removed and the terminal's cursor back.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    code.append(run(sys.argv[1:]))
    sys.exit(code[0])


def _leave_at_once(code: list[int]) -> None:
    """If the command came to its end. Python would spend a tenth of a short one's time on freeing memory."""
    if code:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(code[0])


if __name__ == "__main__":
    main()
