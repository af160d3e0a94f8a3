"""Shadowrun: the second edition's barrier rules, and the third edition's firearms and the rest of a fight."""

ACTIONS = {
    "sr2.barrier": "shadowrun.actions.barrier:BARRIER",
    "sr2.attacks": "shadowrun.actions.barrier:ATTACKS",
    "sr3.fire": "shadowrun.actions.fire:FIRE",
    "sr3.suppress": "shadowrun.actions.fire:SUPPRESS",
    "sr3.melee": "shadowrun.actions.melee:MELEE",
    "sr3.grenade": "shadowrun.actions.grenade:GRENADE",
    "sr3.spell": "shadowrun.actions.spell:SPELL",
    "sr3.resist": "shadowrun.actions.simple_tests:RESIST",
    "sr3.test": "shadowrun.actions.simple_tests:TEST",
    "sr3.knockdown": "shadowrun.actions.simple_tests:KNOCKDOWN",
    "sr3.aim": "shadowrun.actions.weapons:AIM",
    "sr3.reload": "shadowrun.actions.weapons:RELOAD",
    "sr3.ready": "shadowrun.actions.weapons:READY",
    "sr3.stand": "shadowrun.actions.movement:STAND",
    "sr3.drop": "shadowrun.actions.movement:DROP",
    "sr3.move": "shadowrun.actions.movement:MOVE",
    "sr3.rate": "shadowrun.actions.character:RATE",
    "sr3.initiative": "shadowrun.actions.character:INITIATIVE",
    "sr3.posture": "shadowrun.actions.character:POSTURE",
    "sr3.cyberware": "shadowrun.cyberware:CYBERWARE",
}

KINDS = {
    "character": "shadowrun.table.characters:CHARACTER",
    "scene": "shadowrun.table.scene:SCENE",
    "zone": "shadowrun.table.zones:ZONE",
}

CLOCKS = {
    "sr3": "shadowrun.table.turn:TURNS",
}

TOLD_BY_THE_TURN = (
    *("initiative", "fired", "pool_spent", "spell_pool_spent", "bleeding"),
    *("actions", "free_actions", "attacked", "moved", "pace", "knockdowns"),
)
