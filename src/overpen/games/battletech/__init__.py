"""BattleTech: hits, critical hits and ammunition explosions."""

ACTIONS = {
    "bt.hit": "battletech.actions:HIT",
    "bt.explode": "battletech.actions:EXPLODE",
    "bt.heat": "battletech.actions:HEAT",
    "bt.unit": "battletech.unit:UNIT",
}

KINDS = {
    "mech": "battletech.table:MECH",
}

CLOCKS: dict[str, str] = {}
