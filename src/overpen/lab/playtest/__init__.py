"""Playtests: a table's fight played to its end many times, as rules and pieces vary."""
