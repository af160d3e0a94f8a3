"""Where the user's data is kept."""

import os
from pathlib import Path

from overpen.library.files import user_path


def home() -> Path:
    """The user's data folder, which OVERPEN_HOME moves. It may not exist yet."""
    if moved := os.environ.get("OVERPEN_HOME"):
        return user_path(moved)
    import platformdirs

    return platformdirs.user_data_path("overpen", appauthor=False)
