"""What each attack of a piece is worth at one moment of a fight, and the reason in words.

A score is the share of an enemy that a whole phase of such attacks takes out of the fight, on average, less
the harm to the piece's own side and the price of the pool dice that it uses up.
"""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from math import fsum
from typing import Any, NamedTuple

from overpen.core.action import Action
from overpen.core.dice.working import words
from overpen.core.fight import Fight, Roles
from overpen.core.limits import ROUNDS
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.actions.grenade import GRENADE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.spell import SPELL
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.scene import place_of
from overpen.games.shadowrun.table.turn import TURNS, Combatant, combatant, combatants, count_of
from overpen.games.shadowrun.wounds import wound_modifier
from overpen.tactics.game import as_percent
from overpen.tactics.shadowrun import pairs
from overpen.tactics.shadowrun.attacks import Attack, Attacks, Pools, Wounds, with_pool
from overpen.tactics.shadowrun.intents import Intent
from overpen.tactics.shadowrun.pairs import Pair

_KEPT_FOR_DEFENCE = 1 / 3
_FOR_EACH_WOUND_MODIFIER = 0.75
# What a pool die costs, as a score.
_SPARE_DIE, _DIE_FOR_DEFENCE = 0.002, 0.05
# What harm to a piece counts for, where an average enemy counts for 1.
_FRIEND, _BYSTANDER, _DANGEROUS = -1.5, -0.5, 1.1
_WAYS_LISTED = 4


class Option(NamedTuple):
    score: float
    intent: Intent
    reason: Callable[[], str]


def will_act(fight: Fight, name: str) -> bool:
    """Whether the piece has a phase to come in this turn, or initiative is yet to be rolled."""
    turn, a_pass = fight.turn(TURNS), rules_of(fight).turn.initiative_per_pass
    has_acted = name == turn.acting or name in turn.acted
    return not turn.turn or count_of(combatant(fight, name), fight) > has_acted * a_pass


def hindrance(piece: Combatant, rules: Rules) -> float:
    """About what its attacks are worth, beside those that it would make unwounded."""
    return _FOR_EACH_WOUND_MODIFIER ** wound_modifier(piece.boxes, piece.stun, rules)


class Weighing:
    """Scores the attacks of one piece. Advice is `thorough`, and a playtest is not.

    A playtest weighs fewer lengths of full auto, and only one number of pool dice. For any attack but gunfire
    it takes the odds of an unwounded attacker at the start of the fight, and scales them down for wounds.
    """

    def __init__(
        self, attacks: Attacks, fight: Fight, name: str, enemies: Mapping[str, float], thorough: bool
    ) -> None:
        self._attacks, self._fight, self._name, self._thorough = attacks, fight, name, thorough
        self._actor, self._rules = combatant(fight, name), rules_of(fight)
        self.enemies = enemies
        """What harm to each counts for."""

    def options(self, action: Action[Any, Any], actor: Combatant, target: str) -> list[Option]:
        """The best few ways of making an attack. The `actor` may be as it would be after a reload or run."""
        victim, rules = combatant(self._fight, target), self._rules
        if self._thorough or action is FIRE:
            aimed_at = pairs.as_defender(victim, rules) if action is MELEE else pairs.as_target(victim)
            pair, hindered = Pair(pairs.as_attacker(actor, target, rules), aimed_at, self._scenery), 1.0
        else:
            pair = Pair(
                pairs.as_unwounded_attacker(actor), pairs.as_target(victim), self._attacks.starting_scenery
            )
            hindered = hindrance(actor, rules)
        if not (attacks := self._attacks.of(action, pair, self._pools(action), self._thorough)):
            return []
        loaded = actor.loaded.get(actor.weapon.name, ROUNDS) if actor.weapon else ROUNDS
        weight, theirs, own, scored = self.enemies[target], victim.condition, actor.condition, []
        for attack in attacks:
            if attack.given.get("rounds", 0) <= loaded:
                wounds, risk, area = attack.forecast
                caught = self._caught(attack, pair, target) if area else {}
                worth = weight * wounds.worth(theirs) + fsum(map(self._worth, caught.items()))
                score = (worth * hindered - risk.worth(own) - self._price(attack)) * attack.in_a_phase
                scored.append((score, attack, caught))
        scored.sort(key=lambda each: -each[0])
        return [
            Option(score, self._intent(attack, target), partial(self._odds, attack, target, caught))
            for score, attack, caught in scored[: _WAYS_LISTED if self._thorough else 1]
        ]

    def _intent(self, attack: Attack, target: str) -> Intent:
        """A playtest weighs an attack with a round number of pool dice, but spends all it can spare."""
        as_weighed = self._thorough or attack.action is SPELL
        given = attack.given if as_weighed else with_pool(attack.given, min(self._spare, attack.skill))
        return Intent(attack.action, Roles(self._name, (target,)), given)

    @cached_property
    def _scenery(self) -> pairs.Scenery:
        return pairs.scenery_of(self._fight)

    @cached_property
    def _spare(self) -> int:
        """The Combat Pool that is not kept for defence."""
        actor = self._actor
        if not (isinstance(actor, Character) and actor.pool_left):
            return 0
        in_danger = any(will_act(self._fight, enemy) for enemy in self.enemies)
        return max(actor.pool_left - int(actor.full_pool * _KEPT_FOR_DEFENCE) * in_danger, 0)

    def _pools(self, action: Action[Any, Any]) -> Pools:
        if action is SPELL and isinstance(self._actor, Character):
            left = self._actor.spell_pool_left(self._rules)
            return Pools((0, left // 2, left) if self._thorough else (left // 2,), for_drain=left)
        return Pools(
            (0, self._spare, self._actor.pool_left) if self._thorough else (round(self._spare / 3) * 3,)
        )

    def _price(self, attack: Attack) -> float:
        dice: int = attack.given.get("pool", 0)
        if attack.action is SPELL or not self._thorough:
            return 0
        return _SPARE_DIE * dice + _DIE_FOR_DEFENCE * max(dice - self._spare, 0)

    def _worth(self, caught: tuple[str, Wounds]) -> float:
        name, wounds = caught
        piece = combatant(self._fight, name)
        is_a_friend = name == self._name or (piece.team and piece.team == self._actor.team)
        return self.enemies.get(name, _FRIEND if is_a_friend else _BYSTANDER) * wounds.worth(piece.condition)

    def _caught(self, attack: Attack, pair: Pair, target: str) -> dict[str, Wounds]:
        """The wounds to the others who are up and in the area. A caster is spared."""
        if target not in self._placed:
            return {}
        centre, caught, is_grenade = self._placed[target][0], {}, attack.action is GRENADE
        aside = FrozenMap(attack.given | {"aim_at": centre}) if is_grenade else attack.given
        for name, (place, piece) in self._placed.items():
            if (
                name != target
                and abs(place - centre) <= attack.forecast.area
                and (is_grenade or name != self._name)
            ):
                given = attack.given if place == centre else aside
                forecast = self._attacks.forecasts.of(
                    attack.action, given, Pair(pair.attacker, piece, pair.scenery)
                )
                if forecast and forecast.wounds.chance:
                    caught[name] = forecast.wounds
        return caught

    @cached_property
    def _placed(self) -> dict[str, tuple[float, Combatant]]:
        return {
            name: (place, pairs.as_target(piece))
            for name, piece in combatants(self._fight).items()
            if not piece.condition.down and (place := place_of(self._fight, name)) is not None
        }

    def _odds(self, attack: Attack, target: str, caught: dict[str, Wounds]) -> str:
        (wounds, risk, _), victim = attack.forecast, combatant(self._fight, target)
        hurt, down = (as_percent(each) for each in (wounds.chance, wounds.chance_down(victim.condition)))
        about, unless = "about " * (not wounds.exact), ", if they spend no pool" * bool(victim.pool_left)
        sentences = [f"The chance to wound {target} is {about}{hurt}, and to put them down {down}{unless}."]
        if self.enemies[target] == max(self.enemies.values()) > _DANGEROUS:
            sentences.append(f"No enemy is a greater danger to {self._name}.")
        if attack.in_a_phase > 1 and not self._actor.phase.actions:
            sentences.append("There is time for a second attack in this phase.")
        if caught:
            others = ", ".join(f"{name} ({as_percent(each.chance)})" for name, each in caught.items())
            sentences.append(f"It may also wound {others}.")
        if risk.chance:
            cause = "a counterstrike" if attack.action is MELEE else "drain"
            sentences.append(f"The chance of a wound from {cause} is {as_percent(risk.chance)}.")
        if attack.action is not SPELL and (dice := attack.given.get("pool")):
            left = self._actor.pool_left - dice
            kept = (
                words("{}{:pool die|pool dice}", ("only " * (dice > self._spare), left))
                if left
                else "no pool"
            )
            sentences.append(f"It leaves {kept} for defence.")
        return " ".join(sentences)
