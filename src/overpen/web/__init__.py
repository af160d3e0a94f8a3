"""The web app and the HTTP API: they parse, call and present, and hold no rule."""

import sys
from types import ModuleType

# An anyio worker has no `__main__` when its parent's is no file, as under Windows' overpen.exe.
# From Python 3.13, importing Litestar needs one.
sys.modules.setdefault("__main__", ModuleType("__main__"))
