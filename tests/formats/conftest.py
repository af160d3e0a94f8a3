import pytest

from overpen.library.importing import read_import


@pytest.fixture
def read():
    """Reads a file's text or bytes as an import would, keeping nothing."""

    def read(contents, file_name="gear.csv", **options):
        return read_import(file_name, contents.encode() if isinstance(contents, str) else contents, **options)

    return read
