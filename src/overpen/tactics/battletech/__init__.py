"""BattleTech by machine. A phase's attacks are simultaneous, so all are chosen as the phase begins."""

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
    without_stray_heat,
)
from overpen.tactics.battletech import fates, losses, movement, steady
from overpen.tactics.battletech.physical import adjacent, blows
from overpen.tactics.battletech.volleys import Gunner
from overpen.tactics.battletech.weapons import attack, distance_to, fire_modes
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
        # A move that is set before the first turn is an order. Later, it is only the move of that turn.
        ordered = (name for name in self._steady if mechs[name].moved not in (None, Moved.NONE))
        self._ordered_to_move = set(() if turn_of(start).now else ordered)
        self._figures = losses.figures(start, names)

    def advise(self, actor: str) -> list[Advice]:
        fight = without_stray_heat(self.start)
        phase, mech = turn_of(fight).now, mech_in(fight, actor)
        others = [name for name in opponents(fight, actor) if name in self._mechs]
        left = [name for name in others if not self._mechs[name].why_out(self._rules)]
        enemies = [name for name in left if not fates.is_disarmed(self._mechs[name], self._rules)] or left
        if not enemies or as_it_stood(fight, actor).why_idle(self._rules):
            return []
        advice: list[Advice] = []
        friends = sum(not self.is_down(fight, name) for name in self.names if name not in (actor, *others))
        if phase in (None, Phase.MOVEMENT):
            advice += movement.advice_on_standing(fight, actor)
        if phase is Phase.MOVEMENT and not (mech.moved or mech.prone):
            advice += movement.Mover(fight, actor, enemies, friends).advice()
        if phase in (None, Phase.WEAPONS):
            gunner = Gunner(fight, actor, enemies, friends)
            # Once it has fired, the weapons that it was right to hold back are not offered again.
            advice += (volley for volley in gunner.advice() if volley.score > 0 or not gunner.done.fired)
        if phase in (None, Phase.PHYSICAL):
            advice += (blow.advice(fight) for blow in blows(fight, actor, adjacent(fight, actor, enemies)))
        return advice

    def play_turn(self, playout: Playout) -> None:
        acts = {Phase.MOVEMENT: self._move, Phase.WEAPONS: self._fire, Phase.PHYSICAL: self._strike}
        while not playout.over and any(map(playout.is_fighting, self.names)):
            began = playout.fight
            if (phase := turn_of(began).now) in acts:
                acts[phase](playout)
            self._end_phase(playout, began)
            if phase is Phase.PHYSICAL:
                return

    def _end_phase(self, playout: Playout, began: Fight) -> None:
        """A 'Mech goes down only when the phase ends, since until then it can still attack."""
        before = playout.fight
        playout.pass_turn(GAME)
        for name, mech in playout.fight.every(MechPiece).items():
            if mech is not before.pieces[name]:
                losses.count_damage(playout, name, mech_in(before, name))
            if playout.is_fighting(name) and (playout.turn == 1 or _is_worse(mech, mech_in(began, name))):
                if fates.flees(mech, self._rules):
                    playout.flee(name)
                elif fates.is_down(mech, self._rules):
                    playout.down.add(name)

    def _enemies(self, playout: Playout, name: str) -> list[str]:
        return [enemy for enemy in playout.enemies(name) if enemy in self._mechs]

    def _friends(self, playout: Playout, enemies: list[str]) -> int:
        return sum(map(playout.is_fighting, self.names)) - len(enemies) - 1

    def _acting(self, playout: Playout) -> Iterator[tuple[str, list[str]]]:
        for name in still_to_act(playout.fight):
            if playout.is_fighting(name) and (enemies := self._enemies(playout, name)):
                yield name, enemies

    def _move(self, playout: Playout) -> None:
        fighting = filter(playout.is_fighting, self.names)
        if all(self._stays_put(playout.fight, name) for name in fighting):
            return
        for name, enemies in self._acting(playout):
            while movement.tries_to_stand(playout.fight, name):
                self._play(playout, movement.standing_up(playout.fight, name), name)
            if (mech := mech_in(playout.fight, name)).prone or mech.why_idle(self._rules):
                continue
            if name not in self._steady:
                playout.play(
                    movement.Mover(playout.fight, name, enemies, self._friends(playout, enemies)).choice()
                )
            elif name in self._ordered_to_move and (
                move := steady.ordered_move(playout.fight, name, self._mechs[name])
            ):
                playout.play(move)

    def _stays_put(self, fight: Fight, name: str) -> bool:
        return name in self._steady and name not in self._ordered_to_move and not mech_in(fight, name).prone

    def _fire(self, playout: Playout) -> None:
        began, expected = playout.fight, dict[str, float]()
        for name, enemies in self._acting(playout):
            if name in self._steady:
                mech, enemy = as_it_stood(began, name), steady.target(playout, began, name, enemies)
                modes = steady.volley(mech, self._rules, moved_by(began, name), as_it_stood(began, enemy))
            else:
                enemy, modes = Gunner(began, name, enemies, self._friends(playout, enemies)).choice(expected)
            if modes:
                move = attack(playout.fight, name, enemy, modes)
                losses.count_shots(playout, move, self._play(playout, move, enemy))

    def _strike(self, playout: Playout) -> None:
        began = playout.fight
        brawlers = [name for name in self.names if name not in self._steady and playout.is_fighting(name)]
        near = {name: adjacent(began, name, self._enemies(playout, name)) for name in brawlers}
        for name in still_to_act(began) if any(near.values()) else ():
            best = max(blows(began, name, near.get(name, ())), key=lambda blow: blow.score, default=None)
            if best and best.score > 0:
                self._play(playout, best.declared(playout.fight), best.enemy)

    def _play(self, playout: Playout, move: Move[Any, Any], struck: str) -> Any:
        before = mech_in(playout.fight, struck)
        result = playout.play(move)
        losses.count_damage(playout, struck, before)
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
            if not mech.why_out(self._rules):
                if why := self._why_harmless(name, mech):
                    yield f"{name} {why}."
                yield from mech.target(self._rules).mech.doubts_about_weapons

    def _why_harmless(self, name: str, mech: MechPiece) -> str | None:
        if self.is_down(self.start, name):
            why = "flees, being crippled" if fates.flees(mech, self._rules) else "can fire no forward weapon"
            return f"{why}, so it is down from the start"
        if not (enemies := [self._mechs[it] for it in opponents(self.start, name) if it in self._mechs]):
            return "has no enemy 'Mech, and attacks nothing else"
        closes = any(distance_between(mech, it) and Tactic.BEST in (mech.tactic, it.tactic) for it in enemies)
        if closes or mech.prone or any(fire_modes(mech, self._rules, enemy) for enemy in enemies):
            return None
        nearest = min(distance_to(mech, enemy) for enemy in enemies)
        return (
            f"has no weapon that reaches {nearest} hexes, and will not close: give the 'Mechs nearer places"
        )

    def left_out(self) -> Iterator[str]:
        yield (
            "'Mechs fight on open ground and face each other: there is no terrain, no shot at a side or "
            "the back, and no use for rear weapons. Without places they stay 6 hexes apart."
        )
        yield "No 'Mech charges, splits its fire, dumps ammunition or switches its stealth armor."
        mechs = [mech.target(self._rules).mech for mech in self._mechs.values()]
        gear = {name for mech in mechs for name in mech.left_to_you()}
        gear |= {it.weapon.name for mech in mechs for it in mech.mounts.values() if it.weapon.by_hand}
        if gear:
            yield f"This equipment does nothing in a playtest: {', '.join(sorted(gear))}."


def _is_worse(now: MechPiece, was: MechPiece) -> bool:
    return now.condition is not was.condition or now.prone > was.prone or now.jammed != was.jammed
