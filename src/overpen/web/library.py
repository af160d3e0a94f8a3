"""The user's library as every route sees it: things are found by name, and never by a path."""

from overpen.library import Library

LIBRARY = Library(files=False)
