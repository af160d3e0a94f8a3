"""The HTTP API, for chat bots and virtual tabletops."""
