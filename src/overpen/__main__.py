"""The `overpen` process."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module


def main() -> None:
    # Imports and exact odds make many objects and almost no cycles, so looking for cycles often is waste.
    gc.set_threshold(100_000)
    code: list[int] = []
    atexit.register(_leave_at_once, code)  # It is registered first, and so runs last.
    _import_msgspec_alone()
    from overpen.cli.main import run

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console that lacks a letter must not stop the fight.
    # Leave as on Ctrl-C: with workers stopped, drafts removed and the terminal's cursor back.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    code.append(run(sys.argv[1:]))
    sys.exit(code[0])


def _import_msgspec_alone() -> None:
    """It would import typing_extensions if it could, which is slow, for three names that `typing` has too."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        try:
            import_module("msgspec")
        finally:
            del sys.modules["typing_extensions"]


def _leave_at_once(code: list[int]) -> None:
    """If the command came to its end. Python would spend a tenth of a short one's time on freeing memory."""
    if code:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(code[0])


if __name__ == "__main__":
    main()
