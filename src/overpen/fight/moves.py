"""A move: declaring it, listing those that are legal, playing one, and all the ways that it can go."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.dice import Dice
from overpen.core.dice.budget import Budget, Meter
from overpen.core.dice.exact import ExactDice
from overpen.core.errors import InputError, RuleError
from overpen.core.fight import TARGET, Fight, GroupRules, Roles
from overpen.core.form import Values
from overpen.core.shelf import NO_SHELF, RULES, Shelf
from overpen.fight.edits import with_group_rules
from overpen.fight.roles import candidates, checked, play_of, suited
from overpen.fight.turns import acting, playable
from overpen.games import SECTION_OF

In = TypeVar("In", bound=Struct)
Out = TypeVar("Out", bound=Struct)

_KEEPS = "{} keeps the figures that it has from the table's rules, though these rules change them."


class Move(Struct, Generic[In, Out], frozen=True, kw_only=True):
    """A move that is legal in the fight that it was declared in."""

    action: Action[In, Out]
    roles: Roles
    inputs: In
    given: Values
    """What was chosen outright. With the roles, it is the request that plays the move."""
    echo: Values
    """All that was chosen or drawn. It is the request that replays the move without the fight."""
    warnings: tuple[str, ...]


def declare(
    fight: Fight,
    action: Action[In, Out],
    roles: Roles,
    given: Values,
    shelf: Shelf = NO_SHELF,
    *,
    for_odds: bool = False,
) -> Move[In, Out]:
    """The move, or an InputError that says why it is not legal. `given` is as people type it."""
    play, roles = play_of(action), checked(fight, action, roles)
    remade = _by_own_rules(fight, action, given, shelf)
    # A move that is played is marked on the pieces, and so has to take them as they are.
    fight = remade if for_odds else fight
    values, echo = drawn(fight, action, roles, given, shelf)
    inputs, given = action.form.build(values), {name: raw for name, raw in given.items() if raw is not None}
    warnings = tuple(play.check(fight, roles, inputs) or ())
    if remade is not fight:
        outdated = (name for name, piece in fight.pieces.items() if piece != remade.pieces[name])
        warnings += tuple(map(_KEEPS.format, outdated))
    if for_odds:
        between = {name: value for name, value in play.for_odds.items() if name not in given}
        inputs, echo = action.form.changed(inputs, between), echo | between
    return Move(action=action, roles=roles, inputs=inputs, given=given, echo=echo, warnings=warnings)


def _by_own_rules(fight: Fight, action: Action[Any, Any], given: Values, shelf: Shelf) -> Fight:
    """The fight with its pieces as they would be under a rule set that is given for one move."""
    if given.get(RULES) is None or action.game not in SECTION_OF:
        return fight
    own = GroupRules(action.form.rules(given[RULES], shelf), {})
    games = (game for game, section in SECTION_OF.items() if section == SECTION_OF[action.game])
    remade = with_group_rules(fight, fight.group_rules | dict.fromkeys(games, own))
    return replace(fight, pieces=remade.pieces)


def if_legal(fight: Fight, action: Action[In, Out], roles: Roles, given: Values) -> Move[In, Out] | None:
    """As `declare`, for a caller that need not know why not."""
    with suppress(InputError):
        return declare(fight, action, roles, given)
    return None


def drawn(
    fight: Fight, action: Action[Any, Any], roles: Roles, given: Values, shelf: Shelf
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The group's rules, then what the pieces supply, then what is given: as values, and as a request."""
    form, play = action.form, play_of(action)
    typed = play.read(fight, roles, {name: raw for name, raw in given.items() if raw is not None}, shelf)
    settings, rules = _group_rules(fight, action, typed)
    changes = {name: raw for name, raw in typed.items() if form.field(name).builds_on_a_value(raw)}
    outright = form.read(rules | {name: raw for name, raw in typed.items() if name not in changes}, shelf)
    supplied = {}
    for name, value in play.draw(fight, roles, outright).items():
        if name not in form.fields:
            raise RuleError(f"{action.name} draws {name} from its pieces, but has no such input.")
        if value is not None and name not in outright:
            supplied[name] = form.fields[name].checked(value, outright.get(RULES))
    values = form.read(changes, shelf, over=supplied | outright)
    # What was looked up by name keeps the name, which finds it again.
    named = {name: raw for name, raw in typed.items() if name == RULES or form.fields[name].about.shelf}
    return values, settings | {name: values[name] for name in (*supplied, *typed)} | named


def _group_rules(
    fight: Fight, action: Action[Any, Any], typed: Values
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The group's settings that the action reads, and what to read them from."""
    kept = fight.group_rules.get(action.game)
    if kept is None or action.rulebook is None:
        return {}, {}
    settings = {name: raw for name, raw in kept.settings.items() if name in action.form.fields}
    if RULES in typed:
        return settings, settings
    playable(fight, action.game)
    return settings, {RULES: kept.rule_set}


def moves(fight: Fight, actor: str | None = None) -> Iterator[Move[Any, Any]]:
    """The legal moves of a piece, or of whoever acts now, each with one target if it takes any."""
    for name in acting(fight) if actor is None else [fight.called(actor)]:
        for action in suited(fight, Roles(name)):
            if play_of(action).settle:
                yield from moves_of(fight, action, name)


def moves_of(fight: Fight, action: Action[Any, Any], actor: str) -> Iterator[Move[Any, Any]]:
    """The legal ways for a piece to take one action."""
    play = play_of(action)
    others = (other for other in candidates(fight, action, TARGET) if other != actor)
    for roles in [Roles(actor, (other,)) for other in others] if play.targets else [Roles(actor)]:
        for given in play.choices(fight, roles):
            if move := if_legal(fight, action, roles, given):
                yield move


def apply(fight: Fight, move: Move[Any, Out], dice: Dice) -> tuple[Fight, Out]:
    """The fight after a move, and the move's result."""
    for warning in move.warnings:
        dice.warn("{}", warning)
    play_of(move.action).explain(dice, fight, move.roles, move.given, move.inputs)
    result: Out = dice.run(move.action.rule, move.inputs)
    after = settled(fight, move, result)
    for warning in play_of(move.action).afterwards(fight, after):
        dice.warn("{}", warning)
    return after, result


def outcomes(fight: Fight, move: Move[Any, Any], budget: Budget | None = None) -> dict[Fight, Fraction]:
    """Every fight that a move can leave, with its exact chance. Raises OverBudget if there are too many."""
    dice = ExactDice(move.action.result.__struct_fields__, lambda result: result, Meter(budget or Budget()))
    results, total = dice.weigh(move.action.rule, move.inputs)
    weights: dict[Fight, int] = defaultdict(int)
    for result, weight in results.items():
        weights[settled(fight, move, result)] += weight
    return {after: Fraction(weight, total) for after, weight in weights.items()}


def settled(fight: Fight, move: Move[Any, Out], result: Out) -> Fight:
    """The fight after a move that had this result."""
    settle = play_of(move.action).settle
    return settle(fight, move.roles, move.inputs, result) if settle else fight
