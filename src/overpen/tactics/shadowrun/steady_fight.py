"""A shortcut for fights in which everyone is steady. It plays the same fight as the long way, roll for roll.

A steady move depends only on the attacker, the target and the scenery. So `fight/` is asked once for each
combination of those and each way that the dice fall. The only rule that is repeated here is the turn's order.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from overpen.core.dice import NO_DICE
from overpen.core.dice.statistics import Total
from overpen.core.fight import Fight
from overpen.core.pieces import Focus, Tactic
from overpen.core.values import FrozenMap
from overpen.fight import Move
from overpen.fight.moves import settled
from overpen.games.shadowrun.table import turn
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.turn import TURNS, Combatant, Zone, combatant, combatants
from overpen.tactics.dice import answers_of
from overpen.tactics.outcome_tree import OutcomeTree
from overpen.tactics.playout import Playout
from overpen.tactics.shadowrun import pairs, steady
from overpen.tactics.shadowrun.fates import is_down, rounds_fired
from overpen.tactics.shadowrun.pairs import ATTACKER, TARGET

Declaring = Callable[[Fight, str, str], Move[Any, Any] | None]


def applies(fight: Fight, teams: list[str]) -> bool:
    """Whether every combatant has a team and is steady, and nobody is half-way through a phase."""
    everyone, now = combatants(fight), fight.turn(TURNS)
    return (
        everyone.keys() == set(teams)
        and not fight.every(Zone)
        and (now.acting in everyone if now.turn else now.acting is None)
        and not any(each.phase.attacked for name, each in everyone.items() if name not in now.acted)
        and everyone.keys().isdisjoint(pairs.scenery_of(fight))
        and all(_is_simple(each) for each in everyone.values())
    )


def _is_simple(piece: Combatant) -> bool:
    """An aim may name its target, and a great many initiative dice have too many totals to list."""
    return piece.tactic is Tactic.STEADY and not piece.phase.aim and piece.initiative_dice < 100


class _State:
    """A piece as it stands at some moment. It remembers the states and the moves that follow from it."""

    def __init__(self, piece: Combatant, steady_fight: "SteadyFight") -> None:
        self.piece, self._steady_fight = piece, steady_fight
        self.out = is_down(piece)
        self.moves: defaultdict[int, dict[_State, _KnownMove | None]] = defaultdict(dict)
        """Its move, for each scenery and target."""

    def _changed(self, **values: object) -> "_State":
        return self._steady_fight.state(replace(self.piece, **values))

    @cached_property
    def next_turn(self) -> "_State":
        alone = turn.bleed(NO_DICE, Fight(pieces=FrozenMap({ATTACKER: self.piece})))
        return self._steady_fight.state(turn.for_next_turn(combatant(alone, ATTACKER)))

    @cached_property
    def next_pass(self) -> "_State":
        return self._steady_fight.state(replace(turn.for_next_pass(self.piece), initiative=None))

    @cached_property
    def next_target(self) -> "_State":
        phase = self.piece.phase
        return self._changed(phase=replace(phase, attacked=pairs.earlier_targets(len(phase.attacked))))

    @cached_property
    def initiative(self) -> tuple[list[int], list[tuple[int, int]]]:
        """As `answers_of` gives a roll, with the score and the Reaction for each total."""
        piece, rules = self.piece, self._steady_fight.rules
        bounds, totals = answers_of(Total(piece.initiative_dice, rules.turn.initiative_sides))
        return bounds, [(turn.initiative_of(piece, total, rules), piece.full_reaction) for total in totals]

    def acting_on(self, score: int) -> "_State":
        """A bare damage code has no rate of fire to share among the passes."""
        if self.piece.damage and not self.piece.weapon:
            return self
        return self._changed(initiative=pairs.equivalent_initiative(score, self._steady_fight.rules))


class _KnownMove(NamedTuple):
    fight: Fight
    move: Move[Any, Any]
    tree: OutcomeTree
    after: dict[int, tuple[_State, _State, int, int]]
    """The attacker, the target and the scenery that each result leaves, and the rounds that were fired."""


class SteadyFight:
    def __init__(self, start: Fight, teams: Mapping[str, str], declaring: Declaring) -> None:
        self._start, self._declaring, self.rules = start, declaring, rules_of(start)
        self._enemies = {name: [each for each in teams if teams[each] != teams[name]] for name in teams}
        self._sceneries = [pairs.scenery_of(start)]
        self._states: dict[Combatant, _State] = {}
        self._trees: dict[Hashable, OutcomeTree] = {}
        self._cache: dict[Hashable, object] = {}
        pieces = {name: combatant(start, name) for name in teams}
        self._turn = start.turn(TURNS)
        self._first = {name: self._first_state(name, piece) for name, piece in pieces.items()}
        self._dice = {name: piece.initiative_dice for name, piece in pieces.items() if piece.takes_turns}
        self._choose_afresh = {
            name for name, piece in pieces.items() if piece.focus in (Focus.WEAKEST, Focus.RANDOM)
        }
        self.cached = 0

    def _first_state(self, name: str, piece: Combatant) -> _State:
        if not self._turn.turn:
            return self.state(turn.for_next_turn(piece))
        return self.state(piece).next_pass if name in self._turn.acted else self.state(piece)

    def state(self, piece: Combatant) -> _State:
        if piece.phase.knockdowns:  # Nobody rolls a test that is only due.
            piece = replace(piece, phase=replace(piece.phase, knockdowns=()))
        if piece not in self._states:
            self._states[piece] = _State(piece, self)
        return self._states[piece]

    def play(self, playout: Playout, turns: int) -> None:
        now = dict(self._first)
        self._play_turns(playout, now, turns)
        pieces = {name: state.piece for name, state in now.items()}
        playout.fight = replace(playout.fight, pieces=FrozenMap(playout.fight.pieces | pieces))

    def _play_turns(self, playout: Playout, now: dict[str, _State], turns: int) -> None:
        """One function, since a call for each phase would add a quarter to the time."""
        dice, down, fired, scenery = playout.dice, playout.down, playout.ammunition, 0
        targets: dict[str, str] = {}
        for name, score, numbers in self._phases(playout, now, turns):
            actor = now[name].acting_on(score)
            if (target := targets.get(name)) is None or target in down or name in self._choose_afresh:
                target = targets[name] = self._target(playout, now, name)
            while not actor.out:
                moves, aimed_at = actor.moves[scenery], now[target]
                if (
                    known := moves[aimed_at]
                    if aimed_at in moves
                    else self._find_move(actor, aimed_at, scenery)
                ) is None:
                    break
                result, rolls, thrown = known.tree.ending(numbers)
                actor, struck, scenery, rounds = known.after.get(result) or self._settle(known, result)
                now[name], now[target] = actor, struck
                dice.roll_count += rolls
                dice.dice_count += thrown
                fired[name] += rounds
                if struck.out or actor.out:
                    down.add(target if struck.out else name)
                    if playout.over:
                        return
                    actor, target = actor.next_target, self._target(playout, now, name)
            now[name] = actor.next_pass

    def _phases(
        self, playout: Playout, now: dict[str, _State], turns: int
    ) -> Iterator[tuple[str, int, Iterator[int]]]:
        """Whoever acts next, with its initiative and its numbers."""
        dice, down = playout.dice, playout.down
        if self._turn.turn:
            yield from self._rest_of_the_turn(playout)
        while playout.turn < turns:
            playout.start_turn()
            if playout.turn > 1:
                now.update([(name, state.next_turn) for name, state in now.items()])
            order = []
            for name, count in self._dice.items():
                if name not in down:
                    numbers, (bounds, scores) = dice.luck_of(name), now[name].initiative
                    order.append(
                        (scores[bisect(bounds, next(numbers)) if count else 0], next(numbers), name, numbers)
                    )
                    dice.roll_count += count > 0
                    dice.dice_count += count
            order.sort(reverse=True)
            for spent in range(0, order[0][0][0] if order else 0, self.rules.turn.initiative_per_pass):
                for (score, _), _, name, numbers in order:
                    if score > spent and name not in down:
                        yield name, score, numbers

    def _rest_of_the_turn(self, playout: Playout) -> Iterator[tuple[str, int, Iterator[int]]]:
        """The turn that the table is in, whose initiative has been rolled."""
        playout.start_turn()
        luck, a_pass, acting = (
            playout.dice.luck_of,
            self.rules.turn.initiative_per_pass,
            self._turn.acting or "",
        )
        scores = {name: piece.initiative or 0 for name, piece in combatants(self._start).items()}
        draws = {
            name: (scores[name], combatant(self._start, name).full_reaction, next(luck(name)))
            for name in scores
        }
        order, done = sorted(scores, key=draws.__getitem__, reverse=True), {acting, *self._turn.acted}
        if acting not in playout.down:
            yield acting, scores[acting], luck(acting)
        for spent in range(a_pass * (self._turn.initiative_pass - 1), max(scores.values()), a_pass):
            for name in order:
                if scores[name] > spent and name not in done and name not in playout.down:
                    yield name, scores[name], luck(name)
            done = set()

    def _target(self, playout: Playout, now: dict[str, _State], name: str) -> str:
        enemies = [each for each in self._enemies[name] if each not in playout.down]
        return playout.focus(name, enemies, lambda each: steady.health(now[each].piece))

    def _find_move(self, actor: _State, target: _State, scenery: int) -> _KnownMove | None:
        self.cached += 1
        fight, known = (
            pairs.fight_between(self._start, actor.piece, target.piece, self._sceneries[scenery]),
            None,
        )
        if move := self._declaring(fight, ATTACKER, TARGET):
            if move.inputs not in self._trees:
                self._trees[move.inputs] = OutcomeTree(move.action.rule, move.inputs, self._cache)
            known = _KnownMove(fight, move, self._trees[move.inputs], {})
        actor.moves[scenery][target] = known
        return known

    def _settle(self, known: _KnownMove, result: int) -> tuple[_State, _State, int, int]:
        done = known.tree.results[result]
        fight = settled(known.fight, known.move, done)
        if (scenery := pairs.scenery_of(fight)) not in self._sceneries:
            self._sceneries.append(scenery)
        attacker, target = (self.state(combatant(fight, name)) for name in (ATTACKER, TARGET))
        known.after[result] = attacker, target, self._sceneries.index(scenery), rounds_fired(known.move, done)
        return known.after[result]
