"""'Mechs at a table: the piece, its card, how each action is played on it, and the turn."""
