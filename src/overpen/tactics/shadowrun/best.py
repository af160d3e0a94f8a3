"""The best move of a Shadowrun piece: every attack that it has is weighed by its exact odds.

A score is the share of an enemy that a whole phase of such moves takes out of the fight, on average, less
the harm to the piece's own side and the price of the pool dice and the rounds that it uses up.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from overpen.core.dice import NO_DICE
from overpen.core.dice.working import words
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.limits import ROUNDS
from overpen.core.values import FrozenMap
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.actions.barrier import BARRIER
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.actions.grenade import GRENADE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.movement import MOVE, STAND
from overpen.games.shadowrun.actions.weapons import AIM, READY, RELOAD
from overpen.games.shadowrun.initiative import passes
from overpen.games.shadowrun.table import scene
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.turn import (
    TURNS,
    Combatant,
    combatant,
    combatants,
    count_of,
    for_next_pass,
)
from overpen.games.shadowrun.wounds import Monitor
from overpen.tactics.game import Advice
from overpen.tactics.shadowrun import pairs, steady
from overpen.tactics.shadowrun.forecasts import Attack, Forecasts, Pools, Wounds
from overpen.tactics.shadowrun.steady import Intent, ways

# These weights were settled by mirror matches.
_SPARE_DIE, _DIE_FOR_DEFENCE = 0.002, 0.05
_KEPT_FOR_DEFENCE = 1 / 3
_FRIEND, _BYSTANDER = -1.5, -0.5
_A_PHASE_LATER = 0.6
_LAST_RESORT = 0.001


class Option(NamedTuple):
    score: float
    intent: Intent
    reason: Callable[[], str]


class Best:
    def __init__(self, start: Fight) -> None:
        self.start, self.forecasts = start, Forecasts(start)
        self._threats: dict[tuple[str, str], float] = {}
        self._dodges: dict[tuple[object, ...], bool] = {}

    def intent(self, fight: Fight, name: str, enemies: list[str]) -> Intent | None:
        """As the first advice, but from fewer ways of making each attack."""
        options = _Choice(self, fight, name, enemies, thorough=False).options()
        best = max(options, key=lambda option: option.score, default=None)
        return best.intent if best and best.score > 0 else None

    def advice(self, fight: Fight, name: str, enemies: list[str]) -> list[Advice]:
        options = _Choice(self, fight, name, enemies, thorough=True).options()
        moves = ((option.intent.declared(fight), option) for option in options)
        return [Advice(move, option.score, option.reason()) for move, option in moves if move]

    def threat(self, enemy: str, to: str) -> float:
        """The worth of the enemy's best attack on a piece in a usual turn, as the two began the fight."""
        if (enemy, to) not in self._threats:
            attacker, rules = for_next_pass(combatant(self.start, enemy)), self.forecasts.rules
            pair = pairs.as_attacker(attacker, to, rules), pairs.as_target(combatant(self.start, to))
            attacks = self.forecasts.attacks(*pair, pairs.scenery_of(self.start), Pools(), thorough=False)
            most = max((attack.wounds.worth(Monitor()) * attack.in_a_phase for attack in attacks), default=0)
            usual = attacker.full_reaction + attacker.initiative_dice * (rules.turn.initiative_sides + 1) // 2
            self._threats[enemy, to] = most * passes(usual, rules)
        return self._threats[enemy, to]

    def defence(self, fight: Fight, intent: Intent, defender: Character) -> Values:
        """Half of the pool that is left, or all of it once the piece has no phase to come."""
        acts_again = _will_act(fight, intent.roles.targets[0])
        dice = ceil(defender.pool_left / 2) if acts_again else defender.pool_left
        if intent.action is MELEE:
            skill = steady.drawn(fight, intent).get("defence", 0)
            return {"defence_pool": min(dice, skill)} if skill else {"resist_pool": dice}
        return {
            "dodge" if intent.action is FIRE and self._dodges_better(fight, intent) else "resist_pool": dice
        }

    def _dodges_better(self, fight: Fight, intent: Intent) -> bool:
        attacker, target = intent.roles.actor or "", intent.roles.targets[0]
        weapon, defender = combatant(fight, attacker).weapon, combatant(self.start, target)
        key = attacker, target, weapon, intent.given.get("mode"), intent.given["rounds"]
        if key not in self._dodges:
            shooter = replace(for_next_pass(combatant(self.start, attacker)), weapon=weapon)
            pair = pairs.as_attacker(shooter, target, self.forecasts.rules), pairs.as_target(defender)
            given, dice = (
                {name: raw for name, raw in intent.given.items() if name != "pool"},
                pair[1].pool_left,
            )
            dodged, resisted = (
                self.forecasts.wounds(
                    FIRE, FrozenMap(given | {pool: dice}), *pair, pairs.scenery_of(self.start)
                )
                for pool in ("dodge", "resist_pool")
            )
            self._dodges[key] = not (dodged and resisted) or dodged.worth(Monitor()) <= resisted.worth(
                Monitor()
            )
        return self._dodges[key]


def _will_act(fight: Fight, name: str) -> bool:
    """Whether the piece has a phase to come in this turn, or initiative is yet to be rolled."""
    turn, piece = fight.turn(TURNS), combatant(fight, name)
    done_for_now = name == turn.acting or name in turn.acted
    return (
        not turn.turn
        or count_of(piece, fight) > done_for_now * steady.rules_of(fight).turn.initiative_per_pass
    )


class _Choice:
    """The options of one piece at one moment."""

    def __init__(self, best: Best, fight: Fight, name: str, enemies: list[str], thorough: bool) -> None:
        self._best, self._forecasts, self._rules = best, best.forecasts, best.forecasts.rules
        self._fight, self._name, self._actor = fight, name, combatant(fight, name)
        self._enemies, self._thorough = enemies, thorough
        self._fighters = {each: it for each in enemies if isinstance(it := fight.pieces[each], Combatant)}
        self._scenery = pairs.scenery_of(fight)

    def options(self) -> list[Option]:
        if self._actor.phase.actions >= self._rules.phase.simple_actions or self._actor.condition.down:
            return []
        options = [option for target in self._fighters for option in self._attacks(self._actor, target)]
        to_beat = 0 if self._thorough else max((option.score for option in options), default=0)
        options += self._breaking()
        options += self._preparing(to_beat)
        if not any(option.score > 0 for option in options):
            options += self._pressing_on()
        return options

    @cached_property
    def _weights(self) -> dict[str, float]:
        """An enemy counts for more the more dangerous it is; the average is 1."""
        threats = {enemy: self._best.threat(enemy, self._name) for enemy in self._fighters}
        mean = sum(threats.values()) / len(threats)
        return {enemy: (1 + threat / mean) / 2 if mean else 1 for enemy, threat in threats.items()}

    @cached_property
    def _pools(self) -> Pools:
        actor = self._actor
        if not isinstance(actor, Character):
            return Pools()
        in_danger = any(_will_act(self._fight, enemy) for enemy in self._fighters)
        spare = max(actor.pool_left - int(actor.full_pool * _KEPT_FOR_DEFENCE) * in_danger, 0)
        spells = actor.spell_pool_left(self._rules) if actor.spells else 0
        return Pools(spare, actor.pool_left if self._thorough else spare, spells)

    def _attacks(self, actor: Combatant, target: str, only_melee: bool = False) -> Iterator[Option]:
        attacker, victim = pairs.as_attacker(actor, target, self._rules), self._fighters[target]
        loaded = actor.loaded.get(actor.weapon.name, ROUNDS) if actor.weapon else ROUNDS
        weight, condition, own = self._weights[target], victim.condition, actor.condition
        pair = attacker, pairs.as_target(victim)
        for attack in self._forecasts.attacks(*pair, self._scenery, self._pools, self._thorough):
            if attack.rounds > loaded or (only_melee and attack.action is not MELEE):
                continue
            if attack.action is MELEE and (victim.boxes or victim.stun):
                attack = self._forecasts.again(
                    attack, attacker, pairs.as_defender(victim, self._rules), self._scenery
                )
            caught = self._caught(attack, attacker, target) if attack.area else {}
            worth = weight * attack.wounds.worth(condition) - attack.own.worth(own)
            worth += sum(
                self._weight(name) * wounds.worth(self._condition(name)) for name, wounds in caught.items()
            )
            price = _SPARE_DIE * attack.dice + _DIE_FOR_DEFENCE * max(
                attack.combat_dice - self._pools.spare, 0
            )
            intent = Intent(attack.action, Roles(self._name, (target,)), attack.given)
            yield Option(
                (worth - price) * attack.in_a_phase, intent, partial(self._odds, attack, target, caught)
            )

    def _weight(self, name: str) -> float:
        team = self._fight.pieces[name].team
        return self._weights.get(
            name, _FRIEND if team == self._actor.team or name == self._name else _BYSTANDER
        )

    def _condition(self, name: str) -> Monitor:
        return combatant(self._fight, name).condition

    def _caught(self, attack: Attack, attacker: Combatant, target: str) -> dict[str, Wounds]:
        """The wounds to the others who are in the area and still up."""
        fight, caught = self._fight, {}
        centre = scene.place_of(fight, target)
        for name, metres in self._around(target).items():
            if metres > attack.area or (name == self._name and attack.action is not GRENADE):
                continue
            given = (
                FrozenMap(attack.given | {"aim_at": centre})
                if metres and attack.action is GRENADE
                else attack.given
            )
            victim = pairs.as_target(combatant(fight, name))
            wounds = self._forecasts.wounds(attack.action, given, attacker, victim, self._scenery)
            if wounds and wounds.chance:
                caught[name] = wounds
        return caught

    def _around(self, target: str) -> dict[str, float]:
        centre, standing = scene.place_of(self._fight, target), self._places
        return (
            {}
            if centre is None
            else {name: abs(at - centre) for name, at in standing.items() if name != target}
        )

    @cached_property
    def _places(self) -> dict[str, float]:
        up = (name for name, piece in combatants(self._fight).items() if not piece.condition.down)
        return {name: at for name in up if (at := scene.place_of(self._fight, name)) is not None}

    def _odds(self, attack: Attack, target: str, caught: dict[str, Wounds]) -> str:
        wounds, victim = attack.wounds, self._fighters[target]
        about = "" if wounds.exact else "About "
        unless = ", if it spends no pool" if victim.pool_left else ""
        down = wounds.chance_down(victim.condition)
        sentences = [f"{about}{wounds.chance:.0%} to wound {target} and {down:.0%} to put it down{unless}."]
        if caught:
            others = ", ".join(f"{name} ({each.chance:.0%})" for name, each in caught.items())
            sentences.append(f"It may also wound {others}.")
        if attack.own.chance:
            cause = "a counterstrike" if attack.action is MELEE else "drain"
            sentences.append(f"{attack.own.chance:.0%} to be hurt by {cause}.")
        if attack.combat_dice:
            sentences.append(
                words("It leaves {:pool die|pool dice}.", (self._actor.pool_left - attack.combat_dice,))
            )
        return " ".join(sentences)

    def _breaking(self) -> Iterator[Option]:
        """A barrier that is an enemy's is an objective. Attacks on one roll no dice."""
        for name in self._enemies:
            if (wall := self._fight.piece(name, Barrier)) and (wall.team or not self._fighters):
                intent = steady.intent(self._fight, self._name, name)
                if intent and intent.action is BARRIER and (move := intent.declared(self._fight)):
                    left = NO_DICE.run(BARRIER.rule, move.inputs).rating
                    yield Option(
                        1 - left / wall.rating,
                        intent,
                        partial("{} goes from {} to {}.".format, name, wall.rating, left),
                    )

    def _preparing(self, to_beat: float) -> Iterator[Option]:
        """Moves that are worth the attack that they lead to."""
        fight, actor, alone = self._fight, self._actor, Roles(self._name)
        if actor.weapon and actor.loaded.get(actor.weapon.name, ROUNDS) < self._rules.bursts.rounds * 2:
            for intent in ways(fight, RELOAD, alone):
                yield self._leading_to(
                    intent, replace(for_next_pass(actor), loaded=FrozenMap()), _A_PHASE_LATER / 2
                )
        for gun in actor.weapons:
            if gun != actor.weapon:
                intent = Intent(READY, alone, {"weapon": gun.name})
                yield self._leading_to(intent, replace(actor, weapon=gun, damage=None), _A_PHASE_LATER)
        if isinstance(actor, Character) and not (actor.phase.moved or actor.phase.actions):
            for target in self._fighters:
                yield from self._closing(actor, target, to_beat)

    def _leading_to(self, intent: Intent, ready: Combatant, discount: float) -> Option:
        shots = (
            it for target in self._fighters for it in self._attacks(ready, target) if it.intent.action is FIRE
        )
        if (shot := max(shots, key=lambda option: option.score, default=None)) is None:
            return Option(0, intent, lambda: "It would have no shot to take.")
        return Option(shot.score * discount, intent, lambda: f"After that: {shot.reason()}")

    def _closing(self, actor: Character, target: str, to_beat: float) -> Iterator[Option]:
        fight, rules, roles = self._fight, self._rules, Roles(self._name, (target,))
        if (metres := (scene.distance(fight, roles) or 0) - rules.melee.distance) <= 0 or not actor.quickness:
            return
        a_run = actor.quickness * rules.phase.run_times / max(passes(actor.initiative or 0, rules), 1)
        discount = 0.95 * _A_PHASE_LATER ** (ceil(metres / a_run) - 1)
        if discount * self._weights[target] <= to_beat:
            return
        there = replace(
            actor, at=scene.place_of(fight, target), position=replace(actor.position, inside=None)
        )
        blow = max(
            self._attacks(there, target, only_melee=True), key=lambda option: option.score, default=None
        )
        if blow and blow.score * discount > to_beat:
            on_its_feet = actor.posture == "standing"
            for intent in (
                [*ways(fight, MOVE, roles)][-1:] if on_its_feet else ways(fight, STAND, Roles(self._name))
            ):
                yield Option(
                    blow.score * discount, intent, lambda: f"It closes for melee. Then: {blow.reason()}"
                )

    def _pressing_on(self) -> Iterator[Option]:
        """With no attack worth making: get within range, or aim, or do what a steady piece would."""
        fight, name = self._fight, self._name
        for target in self._enemies[:1]:
            roles, ordered = Roles(name, (target,)), steady.intent(fight, name, target)
            if ordered and ordered.declared(fight):
                yield Option(_LAST_RESORT, ordered, lambda: "No attack is likely to do more good than harm.")
            elif ordered:
                for intent in [*ways(fight, MOVE, roles)][-1:]:
                    yield Option(_LAST_RESORT, intent, lambda: "No enemy is within range.")
            else:
                for intent in ways(fight, AIM, roles):
                    yield Option(
                        _LAST_RESORT, intent, lambda: "There is no time for a shot, and aim helps the next."
                    )
