"""Where the user's data is kept."""

import os
from pathlib import Path


def home() -> Path:
    """The user's data folder, which OVERPEN_HOME moves. It may not exist yet."""
    if moved := os.environ.get("OVERPEN_HOME"):
        return Path(moved).expanduser()
    import platformdirs

    return platformdirs.user_data_path("overpen", appauthor=False)
