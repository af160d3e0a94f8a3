"""Shadowrun: the second edition's barrier rules and the third edition's firearms rules."""

ACTIONS = {
    "sr2.barrier": "shadowrun.actions.barrier:BARRIER",
    "sr2.attacks": "shadowrun.actions.barrier:ATTACKS",
    "sr3.fire": "shadowrun.actions.fire:FIRE",
    "sr3.suppress": "shadowrun.actions.fire:SUPPRESS",
    "sr3.rate": "shadowrun.actions.character:RATE",
    "sr3.initiative": "shadowrun.actions.character:INITIATIVE",
    "sr3.posture": "shadowrun.actions.character:POSTURE",
    "sr3.cyberware": "shadowrun.cyberware:CYBERWARE",
}

KINDS = {
    "character": "shadowrun.table.characters:CHARACTER",
    "zone": "shadowrun.table.zones:ZONE",
}

CLOCKS = {
    "sr3": "shadowrun.table.turn:TURNS",
}
