"""Chromatic Shadows: the revised rules for barriers, vehicles and ICE."""
