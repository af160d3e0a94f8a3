"""Naming a new table or piece."""

from overpen.core.pieces import checked_name

__all__ = ["checked_name"]
