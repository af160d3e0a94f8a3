"""Which pieces can take which role in an action."""

from typing import Any

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.fight import COVER, SHOOTER, TARGET, Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.names import either
from overpen.games import KINDS, every_action, find_kind


def play_of(action: Action[Any, Any]) -> Play[Any, Any]:
    """How an action is played. One that does not say keeps on its target whatever it carries."""
    if action.play:
        return action.play

    def carried(fight: Fight, roles: Roles) -> dict[str, str]:
        fields = find_kind(fight.pieces[roles.target].kind).form.fields if roles.target else {}
        return {carry.input: carry.result for carry in action.carries if carry.input in fields}

    def draw(fight: Fight, roles: Roles, _: Values) -> Values:
        return {name: getattr(fight.pieces[roles.targets[0]], name) for name in carried(fight, roles)}

    def settle(fight: Fight, roles: Roles, _: object, result: object) -> Fight:
        kept = {name: getattr(result, field) for name, field in carried(fight, roles).items()}
        return fight.change(roles.target, **kept)

    return Play(actors=(*KINDS,), targets=(*KINDS,), covers=(*KINDS,), draw=draw, settle=settle)


def kinds_for(play: Play[Any, Any], role: str) -> tuple[str, ...]:
    return {SHOOTER: play.actors, TARGET: play.targets, COVER: play.covers}[role]


def candidates(fight: Fight, action: Action[Any, Any], role: str) -> list[str]:
    """The pieces that are of a kind to take a role."""
    kinds = kinds_for(play_of(action), role)
    return [name for name, piece in fight.pieces.items() if piece.kind in kinds]


def checked(fight: Fight, action: Action[Any, Any], typed: Roles) -> Roles:
    """The roles with their pieces' own names, if each is of a kind that can take its role."""
    play, roles = play_of(action), _named(fight, typed)
    for role, name in roles.taken:
        kind, kinds = fight.pieces[name].kind, kinds_for(play, role)
        if not kinds:
            raise InputError(f"{action.name} takes no {role}.", role)
        if kind not in kinds:
            problem = f"{name} is a {kind}, and the {role} of {action.name} must be a {either(kinds)}."
            others = [other.name for other in suited(fight, roles)]
            raise InputError(problem + (f" Try {either(others)}." if others else ""), role)
    if roles.targets[1:] and not play.several_targets:
        raise InputError(f"{action.name} takes one target, not {len(roles.targets)}.", TARGET)
    return roles


def _named(fight: Fight, typed: Roles) -> Roles:
    names: list[str] = []
    for role, given in typed.taken:
        if (name := fight.called(given, role)) in names:
            raise InputError(f"{name} is named twice. Give another piece as the {role}.", role)
        names.append(name)
    actor, cover = (None if name is None else fight.called(name) for name in (typed.actor, typed.cover))
    return Roles(actor, tuple(map(fight.called, typed.targets)), cover)


def plays() -> list[tuple[Action[Any, Any], Play[Any, Any]]]:
    """The actions that say how they are played, other packages' included."""
    return [(action, action.play) for action in every_action() if action.play]


def suited(fight: Fight, roles: Roles) -> list[Action[Any, Any]]:
    """The actions that these pieces can take, the likeliest first."""
    kinds = [(role, fight.pieces[name].kind) for role, name in _named(fight, roles).taken]
    present = {piece.kind for piece in fight.pieces.values()}

    def unlikelihood(play: Play[Any, Any]) -> tuple[bool, ...]:
        # Until a target is named, an action that can go through cover is likelier than one aimed at it.
        plain = not (play.covers or roles.targets)
        return play.settle is None, present.isdisjoint(play.actors[:1]), not play.targets, plain

    fitting = [
        (action, play)
        for action, play in plays()
        if all(kind in kinds_for(play, role) for role, kind in kinds)
    ]
    fitting.sort(key=lambda fit: (not fit[1].due(fight, _named(fight, roles)), unlikelihood(fit[1])))
    return [action for action, _ in fitting]
