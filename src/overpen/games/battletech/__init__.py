"""BattleTech: whole turns, from initiative to ammunition explosions."""

ACTIONS = {
    "bt.hit": "battletech.actions:HIT",
    "bt.fire": "battletech.firing.action:FIRE",
    "bt.kick": "battletech.turn.actions:KICK",
    "bt.punch": "battletech.turn.actions:PUNCH",
    "bt.hatchet": "battletech.turn.actions:HATCHET",
    "bt.sword": "battletech.turn.actions:SWORD",
    "bt.move": "battletech.turn.actions:MOVE",
    "bt.stand": "battletech.turn.actions:STAND",
    "bt.piloting": "battletech.turn.actions:PILOTING",
    "bt.fall": "battletech.turn.actions:FALL",
    "bt.explode": "battletech.actions:EXPLODE",
    "bt.heat": "battletech.actions:HEAT",
    "bt.unit": "battletech.unit:UNIT",
}

KINDS = {
    "mech": "battletech.table.edits:MECH",
}

CLOCKS = {
    "bt": "battletech.table.phases:TURNS",
}

TOLD_BY_THE_TURN = ("moved", "hexes", "heat_made")
