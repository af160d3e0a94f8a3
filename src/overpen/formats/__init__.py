"""Other programs' files in, the games' own types out."""
