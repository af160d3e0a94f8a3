"""BattleTech by machine. All that happens in a phase is at once, so every attack is chosen as it begins."""

from collections.abc import Iterator
from typing import Any

from overpen.core.fight import Fight
from overpen.core.pieces import Tactic
from overpen.fight import Move
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.table.piece import GAME, MechPiece, distance_between, rules_of
from overpen.games.battletech.table.turn import (
    Phase,
    as_it_stood,
    mech_in,
    moved_by,
    still_to_act,
    turn_of,
)
from overpen.tactics.battletech import fates, losses, moving, steady
from overpen.tactics.battletech.blows import blows
from overpen.tactics.battletech.volleys import Gunner
from overpen.tactics.battletech.weapons import attack, distance_to, ways_to_fire
from overpen.tactics.game import Advice, Figure, GameTactics, opponents
from overpen.tactics.playout import Playout


class Tactics(GameTactics):
    def __init__(self, start: Fight, names: list[str]) -> None:
        super().__init__(start, names)
        self._rules = rules_of(start)
        self._mechs = mechs = {name: mech_in(start, name) for name in names}
        for name, mech in mechs.items():
            if not mech.why_out(self._rules):
                mech.require_figures(name)
        self._steady = {name for name, mech in mechs.items() if mech.tactic is Tactic.STEADY}
        # In a turn that is being played, a move is only that turn's.
        set_moving = (name for name in self._steady if mechs[name].moved not in (None, Moved.NONE))
        self._set_moving = set(() if turn_of(start).now else set_moving)
        self._figures = losses.figures(start, names)

    def advise(self, actor: str) -> list[Advice]:
        fight, phase, mech = self.start, turn_of(self.start).now, mech_in(self.start, actor)
        others = [name for name in opponents(fight, actor) if name in self._mechs]
        left = [name for name in others if not self._mechs[name].why_out(self._rules)]
        enemies = [name for name in left if not fates.is_disarmed(self._mechs[name], self._rules)] or left
        if not enemies or as_it_stood(fight, actor).why_idle(self._rules):
            return []
        advice = []
        if phase in (None, Phase.MOVEMENT) and (stand := moving.standing_up(fight, actor)):
            advice.append(stand)
        if phase is Phase.MOVEMENT and not (mech.moved or mech.prone):
            friends = (name for name in self.names if name not in others and not self.is_down(fight, name))
            advice += moving.Mover(fight, actor, enemies, len(set(friends) - {actor})).advice()
        if phase in (None, Phase.WEAPONS):
            advice += Gunner(fight, actor).advice(enemies)
        if phase in (None, Phase.PHYSICAL):
            advice += blows(fight, actor, enemies, fight)
        return advice

    def play_turn(self, playout: Playout) -> None:
        if not any(map(playout.fights, self.names)):
            return
        if turn_of(playout.fight).now in (None, Phase.END):
            self._end_phase(playout)
        phases = {Phase.MOVEMENT: self._move, Phase.WEAPONS: self._fire, Phase.PHYSICAL: self._strike}
        while not playout.over and (play := phases.get(turn_of(playout.fight).phase)):
            play(playout)
            self._end_phase(playout)
            if not any(map(playout.fights, self.names)):
                return

    def _end_phase(self, playout: Playout) -> None:
        """It is only now that a 'Mech goes down, since until now it could still attack."""
        before, began = playout.fight, turn_of(playout.fight)
        playout.pass_turn(GAME)
        for name in self.names:
            if (mech := playout.fight.piece(name, MechPiece)) is None:
                continue
            if is_changed := mech is not before.pieces[name]:
                losses.note(playout, name, mech_in(before, name))
            if name not in playout.down and (is_changed or name in began.done or name in began.suffered):
                if fates.flees(mech, self._rules):
                    playout.flee(name)
                elif fates.is_down(mech, self._rules):
                    playout.down.add(name)

    def _enemies(self, playout: Playout, name: str) -> list[str]:
        return [enemy for enemy in playout.enemies(name) if enemy in self._mechs]

    def _acting(self, playout: Playout) -> Iterator[tuple[str, list[str]]]:
        for name in still_to_act(playout.fight):
            if playout.fights(name) and (enemies := self._enemies(playout, name)):
                yield name, enemies

    def _move(self, playout: Playout) -> None:
        fighting = filter(playout.fights, self.names)
        if all(self._stays_put(playout.fight, name) for name in fighting):
            return
        for name, enemies in self._acting(playout):
            while (stand := moving.standing_up(playout.fight, name)) and (
                name in self._steady or stand.score > 0
            ):
                self._play(playout, stand.move, name)
            if mech_in(playout.fight, name).why_idle(self._rules) or mech_in(playout.fight, name).prone:
                continue
            if name not in self._steady:
                friends = sum(map(playout.fights, self.names)) - len(enemies) - 1
                playout.play(moving.Mover(playout.fight, name, enemies, friends).choice())
            elif name in self._set_moving and (move := steady.as_set(playout.fight, name, self._mechs[name])):
                playout.play(move)

    def _stays_put(self, fight: Fight, name: str) -> bool:
        return name in self._steady and name not in self._set_moving and not mech_in(fight, name).prone

    def _fire(self, playout: Playout) -> None:
        began = playout.fight
        for name, enemies in self._acting(playout):
            given = {}
            if name in self._steady:
                mech, enemy = as_it_stood(began, name), steady.target(playout, began, name, enemies)
                ways = steady.volley(mech, self._rules, as_it_stood(began, enemy))
                if not mech.moved and moved_by(began, name) is not Moved.NONE:
                    given["moved"] = Moved.NONE.value
            else:
                enemy, ways = Gunner(began, name).choice(enemies)
            if ways:
                move = attack(playout.fight, name, enemy, ways, **given)
                losses.note_shots(playout, move, self._play(playout, move, enemy))

    def _strike(self, playout: Playout) -> None:
        began = playout.fight
        brawlers = (name for name in self.names if name not in self._steady and playout.fights(name))
        if not any(self._is_adjacent(playout, name) for name in brawlers):
            return
        for name, enemies in self._acting(playout):
            options = [] if name in self._steady else blows(playout.fight, name, enemies, began)
            if (best := max(options, key=lambda advice: advice.score, default=None)) and best.score > 0:
                self._play(playout, best.move, best.move.roles.targets[0])

    def _is_adjacent(self, playout: Playout, name: str) -> bool:
        pieces = playout.fight.pieces
        return any(distance_between(pieces[name], pieces[enemy]) == 1 for enemy in playout.enemies(name))

    def _play(self, playout: Playout, move: Move[Any, Any], struck: str) -> Any:
        before = mech_in(playout.fight, struck)
        result = playout.play(move)
        losses.note(playout, struck, before)
        return result

    def is_down(self, fight: Fight, name: str) -> bool:
        return fates.is_down(as_it_stood(fight, name), self._rules)

    def is_dead(self, playout: Playout, name: str) -> bool:
        mech = playout.fight.piece(name, MechPiece)
        return mech is not None and losses.is_destroyed(mech, self._rules)

    def figures(self) -> list[Figure]:
        return self._figures

    def measure(self, playout: Playout) -> list[int]:
        return losses.measure(playout, self.names, self._figures)

    def warnings(self) -> Iterator[str]:
        for name, mech in self._mechs.items():
            if self.is_down(self.start, name):
                if not mech.why_out(self._rules):
                    why = (
                        "is crippled and flees"
                        if fates.flees(mech, self._rules)
                        else "has no forward weapon that can fire"
                    )
                    yield f"{name} {why}, so it is down from the start."
                continue
            enemies = [self._mechs[other] for other in opponents(self.start, name) if other in self._mechs]
            if not enemies:
                yield f"{name} has no enemy 'Mech, and attacks nothing else."
            elif (name in self._steady or mech.at is None) and not any(
                ways_to_fire(mech, self._rules, enemy) for enemy in enemies
            ):
                nearest = min(distance_to(mech, enemy) for enemy in enemies)
                yield f"No weapon of {name} reaches {nearest} hexes, and it will not close. Place it nearer."
            yield from mech.target(self._rules).mech.unheard_of()

    def left_out(self) -> Iterator[str]:
        yield (
            "'Mechs fight on open ground and face each other: there is no terrain, no shot at a side or "
            "the back, and no use for rear weapons. Without places they stay 6 hexes apart."
        )
        yield "No 'Mech charges, splits its fire, dumps ammunition or switches its stealth armor."
        gear = {name for mech in self._mechs.values() for name in mech.target(self._rules).mech.left_to_you}
        if gear:
            yield f"This equipment does nothing in a playtest: {', '.join(sorted(gear))}."
