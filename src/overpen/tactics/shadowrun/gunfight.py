"""A shortcut for fights in which everyone is steady. It plays the same fight as the long way, roll for roll.

It holds no rule but the order of a turn. A steady move depends only on the attacker, the target and the
scenery, so the fight layer is asked once for each such three and each way that the dice fall.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from overpen.core.dice import NO_DICE
from overpen.core.dice.statistics import Total
from overpen.core.fight import Fight
from overpen.core.pieces import Tactic
from overpen.core.values import FrozenMap
from overpen.fight import Move
from overpen.fight.moves import settled
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.table import turn
from overpen.games.shadowrun.table.turn import TURNS, Combatant, Zone, combatant, combatants
from overpen.tactics.dice import answering
from overpen.tactics.playout import Playout
from overpen.tactics.replays import Replays
from overpen.tactics.shadowrun import pairs, steady
from overpen.tactics.shadowrun.fates import flees, rounds_fired
from overpen.tactics.shadowrun.pairs import ATTACKER, TARGET

Declaring = Callable[[Fight, str, str], Move[Any, Any] | None]


def fits(fight: Fight, teams: list[str]) -> bool:
    """Whether those with teams are the combatants, all steady, and the first turn is yet to begin."""
    everyone = combatants(fight)
    return (
        everyone.keys() == set(teams)
        and not (fight.turn(TURNS).turn or fight.every(Zone))
        and everyone.keys().isdisjoint(pairs.scenery_of(fight))
        and all(each.tactic is Tactic.STEADY and not each.phase.aim for each in everyone.values())
    )


class _State:
    """A piece as it stands at some moment, with what comes next once that has been asked."""

    def __init__(self, piece: Combatant, gunfight: "Gunfight") -> None:
        self.piece, self._gunfight = piece, gunfight
        self.fled = flees(piece)
        self.out = self.fled or piece.condition.down
        self.steps: dict[tuple[_State, int], _Step | None] = {}

    def _changed(self, **values: object) -> "_State":
        return self._gunfight.state(replace(self.piece, **values))

    @cached_property
    def next_turn(self) -> "_State":
        alone = turn.bleed(NO_DICE, Fight(pieces=FrozenMap({ATTACKER: self.piece})))
        return self._gunfight.state(turn.for_next_turn(combatant(alone, ATTACKER)))

    @cached_property
    def next_pass(self) -> "_State":
        return self._gunfight.state(replace(turn.for_next_pass(self.piece), initiative=None))

    @cached_property
    def next_target(self) -> "_State":
        phase = self.piece.phase
        return self._changed(phase=replace(phase, attacked=pairs.earlier_targets(len(phase.attacked))))

    @cached_property
    def roll_initiative(self) -> Callable[[int], int]:
        piece, rules = self.piece, self._gunfight.rules
        roll = Total(piece.initiative_dice, rules.turn.initiative_sides)
        total, scores = (
            answering(roll),
            {each: turn.initiative_of(piece, each, rules) for each, _ in roll.ways()},
        )
        return lambda number: scores[total(number)]

    def acting_on(self, score: int) -> "_State":
        """A bare damage code has no rate of fire to share among the passes."""
        if self.piece.damage and not self.piece.weapon:
            return self
        return self._changed(initiative=pairs.score_alike(score, self._gunfight.rules))


class _Step:
    """A move, with the attacker, target and scenery that each result leaves, and the rounds fired."""

    __slots__ = ("after", "fight", "move", "replays")

    def __init__(self, fight: Fight, move: Move[Any, Any], replays: Replays) -> None:
        self.fight, self.move, self.replays = fight, move, replays
        self.after: dict[Hashable, tuple[_State, _State, int, int]] = {}


class Gunfight:
    def __init__(self, start: Fight, teams: dict[str, str], declaring: Declaring) -> None:
        self._start, self._declaring, self.rules = start, declaring, steady.rules_of(start)
        self._names = list(teams)
        self._enemies = {name: [each for each in teams if teams[each] != teams[name]] for name in teams}
        self._sceneries = [pairs.scenery_of(start)]
        self._states: dict[Combatant, _State] = {}
        self._replays: dict[Hashable, Replays] = {}
        self._first = {name: self.state(turn.for_next_turn(combatant(start, name))) for name in teams}
        self.learnt = 0

    def state(self, piece: Combatant) -> _State:
        if piece.phase.knockdowns:  # Nobody rolls a test that is only due.
            piece = replace(piece, phase=replace(piece.phase, knockdowns=()))
        if piece not in self._states:
            self._states[piece] = _State(piece, self)
        return self._states[piece]

    def play(self, playout: Playout, turns: int) -> None:
        now, scenery, _dice = self._first, 0, playout.dice
        per_pass, over = self.rules.turn.initiative_per_pass, False
        while not over and playout.turn < turns:
            playout.start_turn()
            now = {name: state.next_turn for name, state in now.items()} if playout.turn > 1 else dict(now)
            order = sorted(self._initiative(playout, now), reverse=True)
            for spent in range(0, order[0][0] if order else 0, per_pass):
                for score, _, _, name, numbers in order:
                    if score > spent and not (over or now[name].out):
                        scenery, over = self._phase(playout, now, scenery, name, score, numbers)
        pieces = {name: state.piece for name, state in now.items()}
        playout.fight = replace(playout.fight, pieces=FrozenMap(playout.fight.pieces | pieces))
        playout.fled.update((name, pieces[name]) for name, state in now.items() if state.fled)

    def _initiative(
        self, playout: Playout, now: dict[str, _State]
    ) -> Iterator[tuple[int, int, int, str, Iterator[int]]]:
        dice = playout.dice
        for name, state in now.items():
            if not state.out and state.piece.takes_turns:
                numbers, count = dice.luck_of(name), state.piece.initiative_dice
                score = state.roll_initiative(next(numbers) if count else 0)
                dice.roll_count += count > 0
                dice.dice_count += count
                yield score, state.piece.full_reaction, next(numbers), name, numbers

    def _phase(
        self,
        playout: Playout,
        now: dict[str, _State],
        scenery: int,
        name: str,
        score: int,
        numbers: Iterator[int],
    ) -> tuple[int, bool]:
        """The scenery after a piece's phase, and whether the fight is over."""
        actor, dice = now[name].acting_on(score), playout.dice
        target = self._target(playout, now, name)
        while not actor.out:
            key = now[target], scenery
            step = actor.steps[key] if key in actor.steps else self._learn(actor, key)
            if step is None:
                break
            result = step.replays.result(numbers, dice)
            actor, struck, scenery, rounds = step.after.get(result) or self._settle(step, result)
            now[target] = struck
            playout.ammunition[name] += rounds
            if struck.out or actor.out:
                playout.down.update(each for each, it in ((target, struck), (name, actor)) if it.out)
                if playout.over:
                    now[name] = actor
                    return scenery, True
                actor, target = actor.next_target, target if actor.out else self._target(playout, now, name)
        now[name] = actor.next_pass
        return scenery, False

    def _target(self, playout: Playout, now: dict[str, _State], name: str) -> str:
        down = playout.down
        enemies = [each for each in self._enemies[name] if each not in down]
        return playout.focus(name, enemies, lambda each: steady.strength(now[each].piece))

    def _learn(self, actor: _State, key: tuple[_State, int]) -> _Step | None:
        self.learnt += 1
        fight = pairs.face_to_face(self._start, actor.piece, key[0].piece, self._sceneries[key[1]])
        if (move := self._declaring(fight, ATTACKER, TARGET)) is None:
            return actor.steps.setdefault(key, None)
        inputs = move.inputs
        if move.action is FIRE:
            tracks = {"shooter_boxes": actor.piece.boxes, "shooter_stun": actor.piece.stun}
            inputs = FIRE.form.changed(
                inputs, {name: pairs.boxes_alike(it, self.rules) for name, it in tracks.items()}
            )
        if inputs not in self._replays:
            self._replays[inputs] = Replays(move.action.rule, inputs)
        return actor.steps.setdefault(key, _Step(fight, move, self._replays[inputs]))

    def _settle(self, step: _Step, result: Hashable) -> tuple[_State, _State, int, int]:
        fight = settled(step.fight, step.move, result)
        if (scenery := pairs.scenery_of(fight)) not in self._sceneries:
            self._sceneries.append(scenery)
        attacker, target = (self.state(combatant(fight, name)) for name in (ATTACKER, TARGET))
        step.after[result] = attacker, target, self._sceneries.index(scenery), rounds_fired(step.move, result)
        return step.after[result]
