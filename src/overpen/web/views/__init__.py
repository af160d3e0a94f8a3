"""Turns what the lower floors give into HTML."""
