"""Refusals that a caller may want to tell from other bad input."""

from overpen.core.errors import InputError


class NoSuchTable(InputError):
    """No table has the name that was given."""


class StaleRevision(InputError):
    """The table has changed since the revision that a write was made against."""
