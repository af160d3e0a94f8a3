"""What the game master does by hand."""

from overpen.fight.edits import FROM, NewPiece

__all__ = ["FROM", "NewPiece"]
