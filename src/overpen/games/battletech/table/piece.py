"""A 'Mech on a table: its design, whole, and all that has happened to it."""

from enum import StrEnum
from functools import cache, lru_cache
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight
from overpen.core.pieces import Actor, Piece
from overpen.core.shell import shell_word
from overpen.core.values import FrozenMap
from overpen.games.battletech.aftermath import cause_of_destruction
from overpen.games.battletech.firing.inputs import USUAL_GUNNERY
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.mech import performance
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.parts import mech_for
from overpen.games.battletech.mech.state import Condition
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.games.battletech.target import REMEMBERED, Eject, Target, Unit, starting_shots, target_for
from overpen.games.battletech.turn.heat_phase import of_running_systems
from overpen.games.battletech.turn.movement_points import MovementPoints, movement_points
from overpen.games.battletech.turn.moving import MOST_MP, Jump, Walk
from overpen.games.battletech.turn.piloting import USUAL_PILOTING

GAME = "bt"
MECHS = ("mech",)
MOST_HEAT = 1000
Sinks = Annotated[
    int | None, Input("The heat that it sheds in a turn when undamaged, if not its design's.", 0, MOST_HEAT)
]


class Order(StrEnum):
    MAX_HEAT = "max_heat"


class MechPiece(Actor, frozen=True, kw_only=True):
    kind: ClassVar[str] = "mech"
    unit: Unit
    pilot: Annotated[str | None, Input("The pilot's name.", usual=True)] = None
    gunnery: Annotated[int | None, Input("The pilot's gunnery skill; 4 if it is not given.", 0, 20)] = None
    piloting: Annotated[int | None, Input("The pilot's piloting skill; 5 if it is not given.", 0, 20)] = None
    eject: Eject = False
    heat: Annotated[int, Input("Its heat now.", 0, MOST_HEAT, tally=True)] = 0
    heat_made: Annotated[
        int, Input("Heat that waits for the heat phase, apart from that of moving.", 0, MOST_HEAT, tally=True)
    ] = 0
    moved: Annotated[Moved | None, Input("How it has moved this turn.")] = None
    hexes: Annotated[int, Input("The hexes that it has covered this turn.", 0, MOST_MP)] = 0
    prone: Annotated[bool, Input("It is on the ground.")] = False
    shut_down: Annotated[bool, Input("It is shut down.")] = False
    stealth: Annotated[bool, Input("Its stealth armor is switched on.")] = False
    jammed: Annotated[tuple[Slot, ...], Input("Jammed weapons, by their first slots.")] = ()
    walk: Walk = None
    jump: Jump = None
    sinks: Sinks = None
    flee_at: Annotated[
        int | None, Input("In a playtest, any number makes it leave the field once it is crippled.", 0)
    ] = None
    orders: Annotated[
        FrozenMap[Order, Annotated[int, Meta(ge=0, le=MOST_HEAT)]],
        Input("What it keeps to when steady: max_heat=12 is the most heat that it will be left with."),
    ] = FrozenMap()
    as_listed: Annotated[
        FrozenMap[str, FrozenMap[str, str]],
        Input("The names and ids that its .mul gave it, which an export gives back."),
    ] = FrozenMap()
    condition: Condition = Condition()

    @property
    def gunnery_skill(self) -> int:
        return USUAL_GUNNERY if self.gunnery is None else self.gunnery

    @property
    def piloting_skill(self) -> int:
        return USUAL_PILOTING if self.piloting is None else self.piloting

    def target(self, rules: Rules) -> Target:
        """As the rules see it."""
        return _target(self.unit, self.condition, rules, self.eject, self.piloting_skill, self.prone)

    def held_to(self, rules: Rules) -> Condition:
        """Its condition within the limits of rules that may have changed since it was checked."""
        return _held_to(self.unit, self.condition, rules)

    def why_out(self, rules: Rules) -> str | None:
        """Why it has left the fight for good."""
        return _why_out(self.unit, self.condition, rules)

    def why_idle(self, rules: Rules) -> str | None:
        """Why it can do nothing now."""
        asleep = None if self.condition.conscious else "its pilot is unconscious"
        return self.why_out(rules) or ("it is shut down" if self.shut_down else asleep)

    def movement_points(self, rules: Rules) -> MovementPoints | None:
        if self.walk is None and self.unit.walk is None:
            return None
        return movement_points(self.target(rules), self.heat, self.walk, self.jump)

    def heat_shed(self, rules: Rules) -> int | None:
        """In a turn, by the sinks that it has left."""
        return _heat_shed(self.target(rules).capability, self.sinks)

    def heat_sources(self, rules: Rules, moved: Moved) -> dict[str, int]:
        """What the heat phase would add now, after such a move."""
        made = {"firing and the like": self.heat_made}
        if not self.shut_down:
            made.update(of_running_systems(self.target(rules), moved, self.hexes, stealth=self.stealth))
        return made

    @property
    def has_figures(self) -> bool:
        return self.unit.walk is not None and self.unit.sink_count is not None

    def require_figures(self, name: str) -> None:
        """A design from an earlier release may lack them."""
        known = {"walk": (self.walk, self.unit.walk), "sinks": (self.sinks, self.unit.sink_count)}
        if lacking := [field for field, figures in known.items() if figures == (None, None)]:
            command = " ".join(
                [f"overpen table set {shell_word(name)}", *(f"--{field} N" for field in lacking)]
            )
            raise InputError(
                f"{name} was stored without its movement and heat sinks, and the catalogue has no "
                f"{self.unit.name} with the same slots. Give its walking MP and the heat that it "
                f"sheds in a turn: `{command}`.",
                lacking[0],
            )


@lru_cache(maxsize=REMEMBERED)
def _held_to(unit: Design, condition: Condition, rules: Rules) -> Condition:
    if condition.pilot_hits >= rules.pilot_hits_to_kill:
        condition = replace(condition, pilot_hits=rules.pilot_hits_to_kill, pilot_dead=True, conscious=False)
    return _within_room(unit, condition, rules)


def reloaded(unit: Design, condition: Condition, before: Rules, after: Rules) -> Condition:
    """A bin that holds all that one rule set loads it with holds all that the other does. None overflows."""
    unused = Condition(load=condition.load)
    was, now = (starting_shots(mech_for(unit, rules), unused) for rules in (before, after))
    shots = {at: now.get(at, 0) if left == was.get(at) else left for at, left in condition.shots_left.items()}
    return _within_room(unit, replace(condition, shots_left=FrozenMap(shots)), after)


def _within_room(unit: Design, condition: Condition, rules: Rules) -> Condition:
    room = _room(unit, rules)
    shots = {at: min(left, room[at]) for at, left in condition.shots_left.items() if at in room}
    return condition if shots == condition.shots_left else replace(condition, shots_left=FrozenMap(shots))


@lru_cache(maxsize=REMEMBERED)
def _room(unit: Design, rules: Rules) -> dict[Slot, int]:
    mech = mech_for(unit, rules)
    room = {slot: 1 for slot, mount in mech.mounts.items() if mount.weapon.one_shot}
    return room | {part.slot: part.room if part.gear.known else limits.MECH_POINTS for part in mech.stores}


@lru_cache(maxsize=REMEMBERED)
def _target(unit: Design, condition: Condition, rules: Rules, eject: bool, skill: int, prone: bool) -> Target:
    return target_for(unit, _held_to(unit, condition, rules), rules, eject, skill, prone)


@lru_cache(maxsize=REMEMBERED)
def _why_out(unit: Design, condition: Condition, rules: Rules) -> str | None:
    target = _target(unit, condition, rules, False, USUAL_PILOTING, False)
    if cause := cause_of_destruction(target, target.start):
        return f"it is destroyed, since {cause}"
    return "its pilot has ejected" if target.start.ejected else None


@lru_cache(maxsize=REMEMBERED)
def _heat_shed(target: Target, sinks: int | None) -> int | None:
    whole = performance.sinks(target.mech) if sinks is None else sinks
    return None if whole is None else max(whole - performance.sinks_lost(target.mech, target.start), 0)


def rules_of(fight: Fight) -> Rules:
    return fight.rules(GAME, RULEBOOK) if fight.group_rules else _usual_rules()


_usual_rules = cache(RULEBOOK.built_in)


def side_of(fight: Fight, name: str) -> str:
    """A 'Mech with no team is a side of its own."""
    return fight.pieces[name].team or name


def distance_between(one: Piece, other: Piece) -> int | None:
    """Two 'Mechs at the same place are side by side."""
    return None if one.at is None or other.at is None else max(round(abs(one.at - other.at)), 1)
