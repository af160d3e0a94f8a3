"""The best move of a Shadowrun piece: the attack that is worth most, or the move that leads to it."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from math import ceil, fsum

from msgspec.structs import replace

from overpen.core.dice import NO_DICE
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.limits import ROUNDS
from overpen.core.values import FrozenMap
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.actions.barrier import BARRIER
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.movement import MOVE, STAND
from overpen.games.shadowrun.actions.weapons import AIM, READY, RELOAD
from overpen.games.shadowrun.gear import Weapon
from overpen.games.shadowrun.initiative import passes
from overpen.games.shadowrun.table import scene
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.turn import Combatant, combatant, for_next_pass
from overpen.games.shadowrun.wounds import Tracks
from overpen.tactics.game import Advice
from overpen.tactics.shadowrun import pairs, steady
from overpen.tactics.shadowrun.attacks import Attacks, Pools, kinds_of_attack, with_pool
from overpen.tactics.shadowrun.intents import Intent, drawn, ways
from overpen.tactics.shadowrun.pairs import Pair
from overpen.tactics.shadowrun.weighing import Option, Weighing, hindrance, will_act

_A_PHASE_LATER = 0.6
"""What an attack is worth if it has to wait for a phase."""
_HARMLESS = 0.1
"""What an enemy who is no danger counts for. With more, an easy mark draws fire from a machine gunner."""
_LAST_RESORT = 0.001
"""The score of a move that is made for want of a better."""


class Best:
    def __init__(self, start: Fight) -> None:
        self._start, self._rules, self._attacks = start, rules_of(start), Attacks(start)
        self._threat, self._dodges_better = cache(self._threat_of), cache(self._dodge_is_better)

    def intent(self, fight: Fight, name: str, enemies: list[str]) -> Intent | None:
        if combatant(fight, name).phase.actions >= self._rules.phase.simple_actions:
            return None
        weighing = self._weighing(fight, name, enemies, thorough=False)
        best = _top(self._options(fight, name, enemies, weighing))
        return best.intent if best and best.score > 0 else None

    def advice(self, fight: Fight, name: str, enemies: list[str]) -> Iterator[Advice]:
        options = self._options(fight, name, enemies, self._weighing(fight, name, enemies, thorough=True))
        for option in options:
            if move := option.intent.declared(fight):
                yield Advice(move, option.score, option.reason())

    def _weighing(self, fight: Fight, name: str, enemies: list[str], thorough: bool) -> Weighing:
        """An enemy counts for as much as it is dangerous, and for 1 on average."""
        threats = {each: self._threat(each, name) for each in enemies if not fight.piece(each, Barrier)}
        total = fsum(threats.values())
        shares = {each: threat * len(threats) / total if total else 1 for each, threat in threats.items()}
        weights = {each: _HARMLESS + (1 - _HARMLESS) * share for each, share in shares.items()}
        if thorough:
            weights = {each: weight * self._still_a_danger(fight, each) for each, weight in weights.items()}
        return Weighing(self._attacks, fight, name, weights, thorough)

    def _still_a_danger(self, fight: Fight, name: str) -> float:
        """Wounds hinder a swordsman twice, since he rolls both to strike and to strike back."""
        enemy = combatant(fight, name)
        return hindrance(enemy, self._rules) ** 2 if kinds_of_attack(enemy) == [MELEE] else 1

    def _threat_of(self, enemy: str, name: str) -> float:
        """What an enemy could do to a piece in a usual turn, as both stood at the start of the fight."""
        attacker = for_next_pass(combatant(self._start, enemy))
        pair = Pair(
            pairs.as_unwounded_attacker(attacker),
            pairs.as_target(combatant(self._start, name)),
            self._attacks.starting_scenery,
        )
        attacks = (
            each
            for action in kinds_of_attack(attacker)
            for each in self._attacks.of(action, pair, Pools(), False)
        )
        most = max((each.forecast.wounds.worth(Tracks()) * each.in_a_phase for each in attacks), default=0)
        roll = attacker.initiative_dice * (self._rules.turn.initiative_sides + 1) // 2
        return most * passes(attacker.full_reaction + roll, self._rules)

    def _options(self, fight: Fight, name: str, enemies: list[str], weighing: Weighing) -> list[Option]:
        actor = combatant(fight, name)
        options = [
            option
            for action in kinds_of_attack(actor)
            for target in weighing.enemies
            for option in weighing.options(action, actor, target)
        ]
        options += _shots_at_barriers(fight, name, enemies, weighing)
        options += self._reloads_and_other_guns(fight, name, weighing)
        if isinstance(actor, Character) and not (actor.phase.moved or actor.phase.actions):
            to_beat = max((option.score for option in options), default=0)
            options += self._closing_for_melee(fight, name, actor, weighing, to_beat)
        if enemies and not any(option.score > 0 for option in options):
            return _last_resort(fight, name, enemies[0], options)
        return options

    def _reloads_and_other_guns(self, fight: Fight, name: str, weighing: Weighing) -> Iterator[Option]:
        """Another gun, or a fresh clip, is worth the shot that follows it."""

        def before_a_shot(intent: Intent, ready: Combatant) -> Iterator[Option]:
            shots = (shot for target in weighing.enemies for shot in weighing.options(FIRE, ready, target))
            if shot := _top(shots):
                yield Option(shot.score * _A_PHASE_LATER, intent, partial(_led_by, "After that,", shot))

        actor = combatant(fight, name)
        if actor.weapon and actor.loaded.get(actor.weapon.name, ROUNDS) < 2 * self._rules.bursts.rounds:
            for reload in ways(fight, RELOAD, Roles(name)):
                yield from before_a_shot(reload, replace(for_next_pass(actor), loaded=FrozenMap()))
        others = {gun.name: gun for gun in actor.weapons if gun != actor.weapon}
        for ready in ways(fight, READY, Roles(name)) if others else ():
            if gun := others.get(ready.given["weapon"]):
                yield from before_a_shot(ready, replace(for_next_pass(actor), weapon=gun, damage=None))

    def _closing_for_melee(
        self, fight: Fight, name: str, actor: Character, weighing: Weighing, to_beat: float
    ) -> Iterator[Option]:
        """Running at an enemy is worth the blow that follows, less something for each phase of running."""
        rules = self._rules
        a_run = actor.quickness * rules.phase.run_times / max(passes(actor.initiative or 0, rules), 1)
        for target, weight in weighing.enemies.items():
            roles = Roles(name, (target,))
            if not a_run or (metres := (scene.distance(fight, roles) or 0) - rules.melee.distance) <= 0:
                continue
            if (discount := 0.95 * _A_PHASE_LATER ** (ceil(metres / a_run) - 1)) * weight <= to_beat:
                continue
            there = replace(
                actor, at=scene.place_of(fight, target), position=replace(actor.position, inside=None)
            )
            if (blow := _top(weighing.options(MELEE, there, target))) and blow.score * discount > to_beat:
                is_up = actor.posture == "standing"
                for intent in _running(fight, roles) if is_up else ways(fight, STAND, Roles(name)):
                    yield Option(
                        blow.score * discount,
                        intent,
                        partial(_led_by, "It closes for melee. After that,", blow),
                    )

    def defence(self, fight: Fight, intent: Intent, defender: Character) -> Values:
        """Half of the pool that is left, or all of it once the piece has no phase to come."""
        attacker, target = intent.roles.actor or "", intent.roles.targets[0]
        dice = ceil(defender.pool_left / 2) if will_act(fight, target) else defender.pool_left
        if intent.action is MELEE and (skill := drawn(fight, intent).get("defence")):
            return {"defence_pool": min(dice, skill)}
        gun = combatant(fight, attacker).weapon
        dodges = intent.action is FIRE and self._dodges_better(
            attacker, gun, with_pool(intent.given, 0), target
        )
        return {"dodge" if dodges else "resist_pool": dice}

    def _dodge_is_better(
        self, attacker: str, gun: Weapon | None, given: FrozenMap[str, object], target: str
    ) -> bool:
        shooter = pairs.as_unwounded_attacker(replace(combatant(self._start, attacker), weapon=gun))
        defender = pairs.as_target(combatant(self._start, target))
        pair = Pair(shooter, defender, self._attacks.starting_scenery)
        dodged, resisted = (
            self._attacks.forecasts.of(FIRE, FrozenMap(given | {pool: defender.pool_left}), pair)
            for pool in ("dodge", "resist_pool")
        )
        return not (dodged and resisted) or dodged.wounds.worth(Tracks()) <= resisted.wounds.worth(Tracks())


def _top(options: Iterable[Option]) -> Option | None:
    return max(options, key=lambda option: option.score, default=None)


def _running(fight: Fight, roles: Roles) -> list[Intent]:
    """A walk if that gets there, or else a run."""
    return list(ways(fight, MOVE, roles))[-1:]


def _led_by(lead: str, attack: Option) -> str:
    reason = attack.reason()
    return f"{lead} {reason[0].lower()}{reason[1:]}"


def _shots_at_barriers(fight: Fight, name: str, enemies: list[str], weighing: Weighing) -> Iterator[Option]:
    """A barrier that has a team is an objective. Gunfire at one rolls no dice."""
    for target in enemies:
        if (wall := fight.piece(target, Barrier)) and (wall.team or not weighing.enemies):
            intent = steady.intent(fight, name, target)
            if intent and intent.action is BARRIER and (move := intent.declared(fight)):
                left = NO_DICE.run(BARRIER.rule, move.inputs).rating
                reason = partial("{} goes from {} to {}.".format, target, wall.rating, left)
                yield Option(1 - left / wall.rating, intent, reason)


def _last_resort(fight: Fight, name: str, target: str, options: list[Option]) -> list[Option]:
    """With no attack worth making, it still attacks, or gets within range, or aims."""
    roles, ordered = Roles(name, (target,)), steady.intent(fight, name, target)
    blow = _top(option for option in options if option.intent.action is MELEE)
    if ordered and ordered.action is MELEE and blow:
        poor_odds = partial(_led_by, "No blow is likely to do more good than harm, but with this one", blow)
        return [Option(_LAST_RESORT, blow.intent, poor_odds), *(each for each in options if each is not blow)]
    if ordered is None:
        intents, reason = list(ways(fight, AIM, roles)), "There is no time for a shot, but aiming will help."
    elif ordered.declared(fight):
        intents, reason = [ordered], "No attack is likely to do more good than harm."
    else:
        intents, reason = _running(fight, roles), "No enemy is within range."
    return [*options, *(Option(_LAST_RESORT, intent, lambda: reason) for intent in intents)]
