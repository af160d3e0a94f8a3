"""Weapon attacks: what can fire, what it needs to hit, and what comes of it."""
