"""Chromatic Shadows: the revised rules for barriers, vehicles and ICE."""

ACTIONS = {
    "cs.attack": "chromatic.actions:ATTACK",
    "cs.hack": "chromatic.actions:HACK",
}

KINDS = {
    "node": "chromatic.table:NODE",
    "hacker": "chromatic.table:HACKER",
    "fighter": "chromatic.table:FIGHTER",
}

CLOCKS = {
    "cs": "chromatic.table:ROUNDS",
}
