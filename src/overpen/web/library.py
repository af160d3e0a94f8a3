"""What the user keeps, as every route sees it: by name, and never by a path."""

from overpen.library import Library

LIBRARY = Library(files=False)
