"""Shadowrun by machine: whose phase it is, and which tactic chooses its moves."""

from collections.abc import Hashable, Iterator
from typing import Any

from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError
from overpen.core.fight import Fight
from overpen.core.form import Values
from overpen.core.pieces import Tactic
from overpen.fight import Move, declare
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.actions.barrier import BARRIER
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.turn import (
    TURNS,
    Combatant,
    combatant,
    combatants,
    for_next_pass,
    is_last_phase,
    zone_of,
)
from overpen.tactics.game import Advice, Figure, GameTactics, opponents
from overpen.tactics.playout import Playout
from overpen.tactics.shadowrun import fates, steady, steady_fight
from overpen.tactics.shadowrun.best import Best
from overpen.tactics.shadowrun.intents import Intent, Shots

_MOST_CACHED = 30_000


class Tactics(GameTactics):
    def __init__(self, start: Fight, names: list[str]) -> None:
        super().__init__(start, names)
        self._best, self._shots = Best(start), Shots(start)
        self._cache: dict[Hashable, object] = {}
        self._steady_fight: steady_fight.SteadyFight | None = None
        self._armed = [name for name in names if (it := combatant(start, name)).weapon or it.damage]

    def advise(self, actor: str) -> list[Advice]:
        if fates.is_down(self.start.pieces[actor]):
            return []
        enemies = self._targets(self.start, opponents(self.start, actor))
        return list(self._best.advice(self.start, actor, enemies))

    def _targets(self, fight: Fight, names: list[str]) -> list[str]:
        pieces = ((name, fight.pieces[name]) for name in names)
        return [name for name, it in pieces if isinstance(it, Combatant | Barrier) and not fates.is_down(it)]

    def play_to_the_end(self, playout: Playout, turns: int) -> None:
        if self._steady_fight is None or self._steady_fight.cached > _MOST_CACHED:
            if not steady_fight.applies(self.start, list(playout.teams)):
                return super().play_to_the_end(playout, turns)
            self._steady_fight = steady_fight.SteadyFight(self.start, playout.teams, self._steady_move)
        return self._steady_fight.play(playout, turns)

    def play_turn(self, playout: Playout) -> None:
        playout.dice.cache = self._cache = self._cache if len(self._cache) < _MOST_CACHED else {}
        if playout.turn == 1:
            self._mark_who_is_down(playout, self.names)
        under_way = playout.turn == 1 and bool(playout.fight.turn(TURNS).acting)
        if not under_way:
            playout.pass_turn(TURNS.game)
        draws = {name: next(playout.dice.luck_of(name)) for name in combatants(playout.fight)}
        while name := playout.fight.turn(TURNS).acting:
            name = name if under_way else self._break_tie(playout, name, draws)
            under_way = False
            self._play_phase(playout, name)
            if playout.over or is_last_phase(playout.fight):
                return
            playout.pass_turn(TURNS.game)

    def _break_tie(self, playout: Playout, name: str, draws: dict[str, int]) -> str:
        """A table would favour the same name every time."""
        fight, acted = playout.fight, playout.fight.turn(TURNS).acted
        first = combatant(fight, name)
        tied = [
            other
            for other, it in combatants(fight).items()
            if it.initiative == first.initiative
            and it.full_reaction == first.full_reaction
            and not (other in acted or it.condition.down or zone_of(fight, other))
        ]
        if (drawn := max(tied, key=draws.__getitem__)) != name:
            playout.set_turn(TURNS.game, {"acting": drawn})
        return drawn

    def _play_phase(self, playout: Playout, name: str) -> None:
        focus = None
        while playout.is_fighting(name) and (enemies := self._targets(playout.fight, playout.enemies(name))):
            fight = playout.fight
            if combatant(fight, name).tactic is Tactic.BEST:
                intent = self._best.intent(fight, name, enemies)
                move = intent and self._declared(fight, intent)
            else:
                if focus is None or focus not in enemies:
                    focus = playout.focus(name, enemies, lambda each: steady.health(playout.piece(each)))
                move = self._steady_move(fight, name, focus)
            if not move:
                return
            playout.ammunition[name] += fates.rounds_fired(move, playout.play(move))
            after = playout.fight.pieces
            self._mark_who_is_down(
                playout, [each for each, it in fight.pieces.items() if after[each] is not it]
            )
            if playout.over:
                return

    def _mark_who_is_down(self, playout: Playout, names: list[str]) -> None:
        for name in filter(playout.teams.__contains__, names):
            if fates.flees(piece := playout.fight.pieces[name]):
                playout.flee(name)
            elif fates.is_down(piece):
                playout.down.add(name)

    def _steady_move(self, fight: Fight, name: str, target: str) -> Move[Any, Any] | None:
        intent = steady.intent(fight, name, target)
        return self._declared(fight, intent) if intent else None

    def _declared(self, fight: Fight, intent: Intent) -> Move[Any, Any] | None:
        """With the pool dice that the two sides keep for it."""
        attacker, defender = (
            fight.piece(name, Character) for name in (intent.roles.actor, intent.roles.target)
        )
        pools: Values = {}
        if defender and defender.pool_left and "resist_pool" in intent.action.form.fields:
            if defender.tactic is Tactic.BEST:
                pools = self._best.defence(fight, intent, defender)
            else:
                pools = steady.defence(defender, can_dodge=intent.action is FIRE)
        if attacker and intent.action is MELEE and attacker.tactic is Tactic.STEADY:
            pools = {**pools, **steady.counter_defence(attacker, intent.given.get("pool", 0))}
        intent = intent._replace(given={**intent.given, **pools})
        return self._shots.move(fight, intent) if intent.action is FIRE else intent.declared(fight)

    def is_down(self, fight: Fight, name: str) -> bool:
        return fates.is_down(fight.pieces[name])

    def is_dead(self, playout: Playout, name: str) -> bool:
        return fates.is_dead(playout.piece(name))

    def figures(self) -> Iterator[Figure]:
        yield from (Figure(("pieces", name, "boxes"), "Boxes") for name in self.names)
        yield from (Figure(("pieces", name, "ammunition"), "Rounds fired") for name in self._armed)

    def measure(self, playout: Playout) -> list[int]:
        pieces: list[Any] = [playout.piece(name) for name in self.names]
        return [max(it.boxes, it.stun) for it in pieces] + [playout.ammunition[name] for name in self._armed]

    def warnings(self) -> Iterator[str]:
        for name in self.names:
            if (actor := combatant(self.start, name)).takes_turns and not fates.is_down(actor):
                yield from self._why_idle(name)
        armed = {name: combatant(self.start, name) for name in self._armed}
        if bare := [name for name, it in armed.items() if it.at is not None and not it.weapon]:
            yield f"A bare damage code has no ranges, so {', '.join(bare)} will always fire at short range."

    def _why_idle(self, name: str) -> Iterator[str]:
        fight = self.start.put(name, for_next_pass(combatant(self.start, name)))
        enemies = self._targets(fight, opponents(fight, name))
        if not enemies:
            yield f"{name} can attack none of the other teams' pieces."
        elif combatant(fight, name).tactic is Tactic.BEST and self._best.intent(fight, name, enemies):
            return
        elif intent := steady.intent(fight, name, enemies[0]):
            try:
                move = declare(fight, *intent)
            except InputError as error:
                yield f"{name} cannot attack {enemies[0]}. {error}"
                return
            if move.action is BARRIER and NO_DICE.run(BARRIER.rule, move.inputs).rating == move.inputs.rating:
                yield f"{name}'s shots do nothing to {enemies[0]}."

    def left_out(self) -> Iterator[str]:
        yield (
            "There is no map, so nobody flanks, hides or finds new cover. Nobody suppresses, calls a shot, "
            "heals or surrenders, vehicles stand still, and spare clips never run out."
        )
        if not rules_of(self.start).knockdown:
            yield "Knockdown tests are not rolled, since the table's rules leave them to the game master."
