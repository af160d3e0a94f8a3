"""Dice, odds, working and actions. Nothing here knows a game."""
