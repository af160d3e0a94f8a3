"""The exact odds of each attack that one piece has on another, and what those are worth."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from overpen.core.action import Action
from overpen.core.dice import NO_DICE
from overpen.core.dice.budget import Budget, Meter, OverBudget
from overpen.core.dice.exact import ExactDice
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.actions.grenade import GRENADE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.spell import SPELL
from overpen.games.shadowrun.damage import Wound
from overpen.games.shadowrun.gear import Mode
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.table.turn import Combatant
from overpen.games.shadowrun.wounds import Monitor, marked, wound_modifier
from overpen.tactics.dice import DrawnDice
from overpen.tactics.shadowrun import pairs, steady
from overpen.tactics.shadowrun.pairs import ATTACKER, PAIR, TARGET, Scenery
from overpen.tactics.shadowrun.steady import Intent, ways

Hurt = tuple[Wound, bool]
"""A wound, and whether it is stun."""

_NO_HURT = Wound.NONE, False
# What a piece that is still up has lost, as a share of being down.
_FOR_A_BOX, _FOR_A_MODIFIER = 0.05, 0.1
# Steps alone limit the counting, so that a slow machine plays the same fight.
_BUDGET = Budget(steps=20_000, seconds=3600)
_TRIALS = 200
_MOST_KEPT = 20_000
_ROUNDS = {False: (6, 10), True: (4, 6, 8, 10, 12, 15, 20)}
"""The lengths of full auto that are weighed in a playtest, and for advice."""
_TWO_SIMPLE_ACTIONS = 1.8
_CHANCE_TO_RUN_DRY = 0.5


class Wounds:
    """The chance of each wound to one piece."""

    def __init__(self, chances: Mapping[Hurt, float], rules: Rules, exact: bool = True) -> None:
        self._chances = {
            hurt: chance for hurt, chance in sorted(chances.items()) if hurt[0] is not Wound.NONE
        }
        self._rules, self.exact = rules, exact
        self.chance = sum(self._chances.values())
        self._worths: dict[Monitor, float] = {}

    def _after(self, before: Monitor) -> Iterator[tuple[Monitor, float]]:
        for (wound, stun), chance in self._chances.items():
            yield marked(NO_DICE, before, getattr(self._rules.wounds.boxes, wound), stun), chance

    def chance_down(self, before: Monitor) -> float:
        return sum(chance for after, chance in self._after(before) if after.down)

    def worth(self, before: Monitor) -> float:
        """How much of the piece it takes out of the fight, on average: 1 is all of it."""
        if before not in self._worths:
            lost = self._lost(before)
            self._worths[before] = sum(chance * (self._lost(it) - lost) for it, chance in self._after(before))
        return self._worths[before]

    def _lost(self, monitor: Monitor) -> float:
        if monitor.down:
            return 1
        modifier = wound_modifier(monitor.boxes, monitor.stun, self._rules)
        return min(_FOR_A_BOX * max(monitor.boxes, monitor.stun) + _FOR_A_MODIFIER * modifier, 0.8)


def _hurt(done: Any) -> Hurt:
    return done.wound, bool(done.damage and done.damage.stun)


def _own_hurt(done: Any) -> Hurt:
    """From drain, or from a counterstrike."""
    if hasattr(done, "drain"):
        return done.drain, bool(done.drain_code and done.drain_code.stun)
    return _hurt(done.attacker)


_VIEWS = {
    "target": (("wound", "damage"), _hurt),
    "attacker": (("attacker", "drain", "drain_code"), _own_hurt),
    "bystander": (("others",), lambda done: _hurt(done.others[TARGET])),
}


class Pools(NamedTuple):
    """The dice that an attacker may add."""

    spare: int = 0
    """Of Combat Pool, beyond what it keeps for defence."""
    most: int = 0
    spells: int = 0


class Attack(NamedTuple):
    action: Action[Any, Any]
    given: FrozenMap[str, Any]
    wounds: Wounds
    own: Wounds
    """To the attacker, from drain or a counterstrike."""
    in_a_phase: float
    """What a whole phase is worth beside this one move, allowing for recoil and for reloading."""
    area: float
    """The metres from its target within which it may catch others."""
    rounds: int
    dice: int
    combat_dice: int


class Forecasts:
    """Each is worked out for a pair as `pairs` gives it, and so serves all pieces that are alike."""

    def __init__(self, start: Fight) -> None:
        self._start, self.rules = start, steady.rules_of(start)
        self._meter = Meter(_BUDGET)
        self._nothing = Wounds({}, self.rules)
        self.attacks = lru_cache(_MOST_KEPT)(self._attacks)
        self.wounds = lru_cache(_MOST_KEPT)(self._wounds)
        self._inputs = lru_cache(_MOST_KEPT)(self._declared)
        self._counted = lru_cache(_MOST_KEPT)(self._count)
        self._dice: dict[str, ExactDice] = {}

    def _attacks(
        self, attacker: Combatant, target: Combatant, scenery: Scenery, pools: Pools, thorough: bool
    ) -> list[Attack]:
        fight, attacks = pairs.face_to_face(self._start, attacker, target, scenery), []
        for action in (FIRE, MELEE, GRENADE, SPELL):
            for intent in ways(fight, action, PAIR):
                if action is FIRE and intent.given["rounds"] not in (
                    1,
                    self.rules.bursts.rounds,
                    *_ROUNDS[thorough],
                ):
                    continue
                for dice in _dice_to_add(fight, intent, pools, thorough):
                    given = FrozenMap(
                        {**intent.given, **{name: count for name, count in dice.items() if count}}
                    )
                    if attack := self._attack(action, given, attacker, target, scenery):
                        attacks.append(attack)
        return attacks

    def again(self, attack: Attack, attacker: Combatant, target: Combatant, scenery: Scenery) -> Attack:
        """The same attack on another target."""
        return self._attack(attack.action, attack.given, attacker, target, scenery) or attack

    def _attack(
        self,
        action: Action[Any, Any],
        given: FrozenMap[str, Any],
        attacker: Combatant,
        target: Combatant,
        scenery: Scenery,
    ) -> Attack | None:
        if (wounds := self.wounds(action, given, attacker, target, scenery)) is None:
            return None
        inputs, rounds = self._inputs(action, given, attacker, target, scenery), given.get("rounds", 0)
        own = self._counted(action, inputs, "attacker") if action in (MELEE, SPELL) else None
        is_simple = action is GRENADE or (action is FIRE and given.get("mode") is not Mode.AUTO)
        once = action is FIRE and attacker.weapon and attacker.weapon.single_shot
        in_a_phase = _TWO_SIMPLE_ACTIONS if is_simple and not once else 1
        if magazine := attacker.weapon and attacker.weapon.magazine:
            in_a_phase /= 1 + rounds * in_a_phase / magazine * _CHANCE_TO_RUN_DRY
        dice = given.get("pool", 0) + given.get("drain_pool", 0)
        return Attack(
            action,
            given,
            wounds,
            own or self._nothing,
            in_a_phase,
            _area(action, inputs),
            rounds,
            dice,
            dice * (action is not SPELL),
        )

    def _declared(
        self,
        action: Action[Any, Any],
        given: Values,
        attacker: Combatant,
        target: Combatant,
        scenery: Scenery,
    ) -> Any:
        """A grenade that is aimed at a place has the target as its one bystander."""
        fight, is_aside = pairs.face_to_face(self._start, attacker, target, scenery), "aim_at" in given
        if (move := Intent(action, Roles(ATTACKER) if is_aside else PAIR, given).declared(fight)) is None:
            return None
        if action is not GRENADE:
            return move.inputs
        caught = tuple(each for each in move.inputs.others.others if is_aside and each.name == TARGET)
        return action.form.changed(move.inputs, {"others": caught}) if caught or not is_aside else None

    def _wounds(
        self,
        action: Action[Any, Any],
        given: Values,
        attacker: Combatant,
        target: Combatant,
        scenery: Scenery,
    ) -> Wounds | None:
        """None if the move is not legal."""
        inputs = self._inputs(action, given, attacker, target, scenery)
        return inputs and self._counted(action, inputs, "bystander" if "aim_at" in given else "target")

    def _count(self, action: Action[Any, Any], inputs: Hashable, whose: str) -> Wounds | None:
        fields, view = _VIEWS[whose]
        if whose not in self._dice or self._counted.cache_info().misses % _MOST_KEPT == 0:
            self._dice[whose] = ExactDice(fields, view, self._meter)
        try:
            self._meter.restart()
            weights, total = self._dice[whose].weigh(action.rule, inputs)
            return Wounds({hurt: weight / total for hurt, weight in weights.items()}, self.rules)
        except InputError:
            return None
        except OverBudget:
            dice, chances = DrawnDice("forecast"), defaultdict[Hurt, float](float)
            for _ in range(_TRIALS):
                chances[view(dice.for_move(ATTACKER).run(action.rule, inputs))] += 1 / _TRIALS
            return Wounds(chances, self.rules, exact=False)


def _dice_to_add(fight: Fight, intent: Intent, pools: Pools, thorough: bool) -> Iterator[Values]:
    skill = steady.drawn(fight, intent).get("skill") or 0
    if intent.action is SPELL:
        shares = (0, pools.spells // 2, pools.spells) if thorough else (pools.spells // 2,)
        for dice in sorted({min(share, skill) for share in shares}):
            yield {"pool": dice, "drain_pool": pools.spells - dice}
    else:
        for dice in sorted(
            {min(dice, skill) for dice in ((0, pools.spare, pools.most) if thorough else (pools.spare,))}
        ):
            yield {"pool": dice}


def _area(action: Action[Any, Any], inputs: Any) -> float:
    if action is SPELL:
        return float(inputs.caster.magic if inputs.row.area else 0)
    return inf if action is GRENADE else 0
