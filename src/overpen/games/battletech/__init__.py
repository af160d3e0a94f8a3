"""BattleTech: hits, critical hits and ammunition explosions."""
