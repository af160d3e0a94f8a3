"""The combat turn at a table: initiative, passes, pools, bleeding, and how long suppression lasts."""

from collections.abc import Callable
from typing import Annotated, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice import NO_DICE, Dice
from overpen.core.fields import Input
from overpen.core.fight import Clock, Fight, TurnDice
from overpen.core.limits import RATING, ROUNDS
from overpen.core.pieces import Piece, name_order
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.gear import Weapon
from overpen.games.shadowrun.initiative import Reflexes, passes, score_of
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.vehicles import Vehicle
from overpen.games.shadowrun.terms import Range
from overpen.games.shadowrun.wounds import wound_modifier

Combatant = Character | Vehicle


class Turn(Struct, frozen=True, kw_only=True):
    turn: Annotated[int, Input("The combat turn; 0 before initiative is rolled.", 0, usual=True)] = 0
    initiative_pass: Annotated[int, Input("The pass within the turn.", 1, RATING, usual=True)] = 1
    acting: Annotated[str | None, Input("Who acts now.", usual=True)] = None
    acted: Annotated[tuple[str, ...], Input("Who has already acted in this pass.")] = ()


class Zone(Piece, frozen=True, kw_only=True):
    kind: ClassVar[str] = "zone"
    can_be_fought: ClassVar[bool] = False
    shooter: Annotated[str, Input("The character who suppresses it.")]
    squares: Annotated[
        int | None, Input("Square metres under fire; by default, the fewest allowed.", 1, ROUNDS, usual=True)
    ] = None
    rounds: Annotated[
        int | None, Input("Rounds fired; by default, all that the weapon can.", 1, ROUNDS, usual=True)
    ] = None
    range: Annotated[Range, Input("The range band.", usual=True)] = Range.SHORT
    weapon: Annotated[Weapon | None, Input("The weapon, if not the one in hand.", shelf="weapon")] = None
    until_turn: Annotated[int, Input("The turn in which it ends.", 0)] = 0
    until_pass: Annotated[int, Input("The pass in which it ends.", 1, RATING)] = 1
    until_initiative: Annotated[int, Input("The initiative at which it ends.", -RATING, RATING)] = RATING

    def has_ended(self, turn: Turn, count: int) -> bool:
        ends = (self.until_turn, self.until_pass, -self.until_initiative)
        return (turn.turn, turn.initiative_pass, -count) >= ends


def combatants(fight: Fight) -> dict[str, Combatant]:
    return {name: piece for name, piece in fight.pieces.items() if isinstance(piece, Combatant)}


def combatant(fight: Fight, name: str) -> Combatant:
    piece = fight.pieces[name]
    assert isinstance(piece, Combatant)
    return piece


def count_of(character: Combatant, fight: Fight) -> int:
    """What is left of a character's initiative in this pass."""
    return (character.initiative or 0) - _each_pass(fight) * (fight.turn(TURNS).initiative_pass - 1)


def _each_pass(fight: Fight) -> int:
    return rules_of(fight).turn.initiative_per_pass


def zone_of(fight: Fight, shooter: str | None) -> str | None:
    """The zone that a character is suppressing."""
    return next((name for name, zone in fight.every(Zone).items() if zone.shooter == shooter), None)


def _waiting(fight: Fight) -> list[str]:
    """Who has yet to act in this pass, highest first. Reaction breaks a tie."""
    turn = fight.turn(TURNS)
    spent, done = _each_pass(fight) * (turn.initiative_pass - 1), (turn.acting, *turn.acted)
    ready = [
        (-score, -piece.full_reaction, name_order(name), name)
        for name, piece in combatants(fight).items()
        if (score := piece.initiative or 0) > spent and name not in done and not piece.condition.down
    ]
    return [name for *_, name in sorted(ready)]


def advance(dice: TurnDice, fight: Fight) -> Fight:
    """Call whoever acts next. When nobody is left, a new turn starts."""
    if fight.turn(TURNS).turn:
        fight = _call_next(dice, fight)
        if fight.turn(TURNS).acting:
            return fight
    return _call_next(dice, _new_turn(dice, fight))


def _call_next(dice: Dice, fight: Fight) -> Fight:
    """The next character who is free to act, in this pass or a later one; or nobody."""
    while True:
        turn = fight.turn(TURNS)
        waiting = _waiting(fight)
        if not waiting:
            following = fight.with_turn(TURNS, Turn(turn=turn.turn, initiative_pass=turn.initiative_pass + 1))
            if not _waiting(following):
                return fight.with_turn(TURNS, replace(turn, acting=None, acted=_done(turn)))
            template = "Everyone takes {} off their initiative for pass {}."
            dice.book(template, _each_pass(fight), turn.initiative_pass + 1)
            fight = _with_all(following, for_next_pass)
            continue
        name = waiting[0]
        fight = fight.with_turn(TURNS, replace(turn, acting=name, acted=_done(turn)))
        fight = _end_zones(dice, fight, count_of(combatant(fight, name), fight))
        if zone_of(fight, name) is None:
            return fight
        dice.house("{} is still suppressing {}, and can do nothing else.", name, zone_of(fight, name))


def is_last_phase(fight: Fight) -> bool:
    """Whether passing the turn would start a new one."""
    return _call_next(NO_DICE, fight).turn(TURNS).acting is None


def _done(turn: Turn) -> tuple[str, ...]:
    return (*turn.acted, turn.acting) if turn.acting else turn.acted


def _with_all(fight: Fight, changed: Callable[[Combatant], Combatant]) -> Fight:
    pieces = {name: changed(piece) for name, piece in combatants(fight).items()}
    return replace(fight, pieces=FrozenMap(fight.pieces | pieces))


def for_next_pass(piece: Combatant) -> Combatant:
    return replace(piece, fired=0, phase=piece.phase.next_pass())


def for_next_turn(piece: Combatant) -> Combatant:
    piece = replace(piece, fired=0, initiative=None, phase=piece.phase.next_turn())
    return replace(piece, pool_spent=0, spell_pool_spent=0) if isinstance(piece, Character) else piece


def _new_turn(dice: TurnDice, fight: Fight) -> Fight:
    turn = Turn(turn=fight.turn(TURNS).turn + 1)
    if turn.turn > 1:
        fight = bleed(dice, fight)
    dice.book("Turn {} starts, and every pool is refreshed.", turn.turn)
    fight = _roll_initiative(dice, _with_all(fight.with_turn(TURNS, turn), for_next_turn))
    return _end_zones(dice, fight, RATING)


def bleed(dice: Dice, fight: Fight) -> Fight:
    """Untreated, a full physical track gains a box of overflow every Body turns."""
    for name, runner in fight.every(Character).items():
        if not runner.is_bleeding:
            continue
        if (turns := runner.bleeding + 1) < runner.body:
            dice.book("{} is bleeding, and loses a box in {:turn|turns}.", name, runner.body - turns)
            fight = fight.change(name, bleeding=turns)
            continue
        worse = replace(runner, bleeding=0, overflow=runner.overflow + 1)
        fate = ", and is dead" if worse.condition.kills(worse.body) else ""
        dice.book("{} bleeds to overflow {}, against Body {}{}.", name, worse.overflow, worse.body, fate)
        fight = fight.put(name, worse)
    return fight


def initiative_of(piece: Combatant, rolled: int, rules: Rules) -> int:
    reflexes = Reflexes(reaction=piece.full_reaction, boxes=piece.boxes, stun=piece.stun, rules=rules)
    return min(max(score_of(reflexes, rolled), -RATING), RATING)


def _roll_initiative(dice: TurnDice, fight: Fight) -> Fight:
    """All roll, in order of name, and are then listed in the order in which they act."""
    rules, lines = rules_of(fight), {}
    runners = {name: piece for name, piece in combatants(fight).items() if piece.takes_turns}
    for name, runner in runners.items():
        if not runner.condition.down:
            rolled = dice.of(name).total("initiative", runner.initiative_dice, rules.turn.initiative_sides)
            score, wounds = (
                initiative_of(runner, rolled, rules),
                wound_modifier(runner.boxes, runner.stun, rules),
            )
            hurt = f", less {wounds} for wounds" if wounds else ""
            lines[name] = name, score, passes(score, rules), runner.full_reaction, dice.last_roll, hurt
            fight = fight.change(name, initiative=score)
    for name in dict.fromkeys((*_waiting(fight), *lines)):
        dice.book("{} has {}, for {:pass|passes}: Reaction {} plus the roll of {}{}.", *lines[name], depth=1)
    if down := [name for name in runners if name not in lines]:
        dice.book("Down, and not acting: {}.", ", ".join(down), depth=1)
    return fight


def _end_zones(dice: Dice, fight: Fight, count: int) -> Fight:
    for name, zone in fight.every(Zone).items():
        shooter = combatants(fight).get(zone.shooter)
        if shooter is None or shooter.condition.down:
            dice.assumed("{} is out of the fight, so the fire on {} stops.", zone.shooter, name)
        elif zone.has_ended(fight.turn(TURNS), count):
            dice.house("{} has been suppressed for a whole turn, and the fire stops.", name)
        else:
            continue
        fight = fight.without(name)
    return fight


def _describe(fight: Fight) -> str:
    turn = fight.turn(TURNS)
    if not turn.turn:
        return "Initiative has not been rolled."
    where = f"Turn {turn.turn}, pass {turn.initiative_pass}"
    if acting := combatants(fight).get(turn.acting or ""):
        return f"{where}: {turn.acting} acts, on {count_of(acting, fight)}."
    return f"{where}: nobody acts."


def _order(fight: Fight) -> tuple[str, ...]:
    turn = fight.turn(TURNS)
    acting = [name for name in combatants(fight) if name == turn.acting]
    return (*acting, *_waiting(fight)) if turn.turn else ()


TURNS: Clock[Turn] = Clock(
    game="sr3", type=Turn, advance=advance, describe=_describe, order=_order, names=("acting", "acted")
)
