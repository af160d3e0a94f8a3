"""CASE, CASE II and the Core Rulebook's caps: what holds a blast back. The house text has none of them."""

from math import ceil

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.games.battletech.damage import Damaged, Layer, blast_armor
from overpen.games.battletech.mech.locations import NAMES, TORSOS, armor_name
from overpen.games.battletech.mech.parts import PROTECTION_NAMES
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.pending import Blast
from overpen.games.battletech.target import Target

_SWITCH = " The house text does not mention CASE: set case to false (--no-case) to let it spread."


def let_in(dice: Dice, target: Target, blast: Blast) -> int:
    """The damage that reaches the structure."""
    if held_back := _held_back(target, blast):
        told = "With {} in the {}, only {} of the {} reaches the structure."
        _explain(
            dice, target, blast.location, told, NAMES[blast.location], blast.damage - held_back, blast.damage
        )
    return blast.damage - held_back


def stops(dice: Dice, target: Target, location: str, excess: int) -> bool:
    """Whether what the structure cannot take is lost."""
    if stopped := target.case(location).stops:
        _explain(dice, target, location, "{} stops the other {} here.", excess, depth=1)
    return stopped


def vented(target: Target, state: State, blast: Blast) -> int:
    """How much of what a cap held back goes into the armor. A number of points needs a survivor."""
    vents = target.case(blast.location).vents
    lets_out = vents == "half" or (isinstance(vents, int) and not state.wrecked(blast.location))
    return _held_back(target, blast) if lets_out else 0


def let_out(dice: Dice, target: Target, state: State, blast: Blast, damage: int) -> tuple[State, bool]:
    """Damage leaves through the armor, a torso's through the rear. A capped blast strips it where it ends.

    Gives the 'Mech afterwards, and whether what goes on from here is such a blast.
    """
    location, vents = blast.location, target.case(blast.location).vents
    layer: Layer = "rear" if location in TORSOS else "armor"
    if damage:
        half = damage if location in TORSOS else ceil(target.mech.fresh[location].armor / 2)
        most = vents if isinstance(vents, int) else half
        state = blast_armor(dice, _source(target), state, blast, layer, damage, most)
    strips = blast.strips or (vents == "all" and _held_back(target, blast) > 0)
    if strips and not state.wrecked(location):
        armor = getattr(state.locations[location], layer)
        dice.book(
            "The capped blast blows out the {}: from {} to 0.", armor_name(location, layer), armor, depth=1
        )
        dice.trace(Damaged(blast.number, location, location, layer, 0, points=armor))
        state = state.with_points(location, replace(state.locations[location], **{layer: 0}))
    return state, strips


def _held_back(target: Target, blast: Blast) -> int:
    cap = target.case(blast.location).cap
    return max(blast.damage - cap, 0) if cap else 0


def _explain(dice: Dice, target: Target, location: str, told: str, *values: object, depth: int = 0) -> None:
    """Say what a location's protection does. Its name is the first value of `told`."""
    protection = target.protection(location)
    if target.rules.source is Source.HOUSE and protection != "none":
        told += _SWITCH
    dice.note(_source(target), told, PROTECTION_NAMES[protection], *values, depth=depth)


def _source(target: Target) -> Source:
    return Source.BOOK if target.rules.source is Source.BOOK else Source.ASSUMED
