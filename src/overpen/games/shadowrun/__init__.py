"""Shadowrun: the second edition's barrier rules and the third edition's firearms rules."""
