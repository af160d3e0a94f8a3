import re
from pathlib import Path

import overpen.web

WEB = Path(overpen.web.__file__).parent
FROM_THE_HOST = {
    "templates/**/*.html": r"""(?:href|src|action|data-[\w-]+)=["'][/?].*""",
    "static/*.js": r"""["'`]/[a-z]+[/?"'`].*""",
}


def test_every_address_is_relative_to_the_root_of_the_app():
    """One that starts with a slash would leave a site that is published under a sub-path."""
    texts = [(wrong, file) for files, wrong in FROM_THE_HOST.items() for file in WEB.glob(files)]
    assert len(texts) > 20
    assert [
        (file.name, it) for wrong, file in texts for it in re.findall(wrong, file.read_text("utf-8"))
    ] == []
