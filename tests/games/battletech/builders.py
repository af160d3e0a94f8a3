"""'Mechs made to order. At 50 tons, structure is: head 3, center 16, side 12, arm 8, leg 12."""

from overpen.core.values import FrozenMap
from overpen.games.battletech.mech.design import Design, Section, structure_of
from overpen.games.battletech.mech.locations import LAYOUTS, TORSOS

RULE_SETS = ("omni", "multi", "tw", "core")
AC10 = "IS Ammo AC/10"
ENGINE = "Fusion Engine"
GAUSS = ["ISGaussRifle"] * 7
MISS, ONE_HIT, TWO_HITS, TWELVE = [1, 1], [4, 4], [5, 5], [6, 6]


def mech(tons=50, layout="biped", armor_type="Standard", armor=8, **more):
    """Armor of 8 all round and 4 at the rear. A location that is not named holds one actuator."""
    usual = {"HD": ["Cockpit", "Sensors"], "CT": [ENGINE] * 3 + ["Gyro"]}
    locations = {
        name: Section(
            structure_of(name, tons),
            armor,
            4 if name in TORSOS else 0,
            tuple(more.pop(name, usual.get(name, ["Actuator"]))),
            armor_type,
        )
        for name in LAYOUTS[layout]
    }
    return Design(chassis="Test", model="", tons=tons, layout=layout, locations=FrozenMap(locations), **more)


def structure(result):
    return {name: points.structure for name, points in result.locations.items()}


def points(result, location):
    at = result.locations[location]
    return at.structure, at.armor, at.rear


def two_dice(total):
    return [total // 2, total - total // 2]
