"""The 'Mechs of a fight, by team: as a unit list for MegaMek, and as salvage."""

from collections import Counter

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.fight import Fight
from overpen.core.names import unknown
from overpen.core.pieces import name_key, name_order
from overpen.core.report import Sheet
from overpen.formats.mul import ListedMech
from overpen.formats.mul_writer import write_mul
from overpen.games.battletech.aftermath import cause_of_destruction, outcome
from overpen.games.battletech.mech.state import Salvage
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import MechPiece, rules_of

_GRADES = {Salvage.REPAIRABLE: "to repair", Salvage.PARTS: "for parts", Salvage.NOTHING: "lost outright"}


class Remains(Struct, frozen=True, kw_only=True):
    """What a fight has left of one 'Mech."""

    piece: str
    team: str | None
    design: str
    destroyed: bool
    cause: str | None
    salvage: Salvage
    salvage_percent: int
    lost: tuple[str, ...]
    weapons: tuple[str, ...]
    """Those that can be recovered."""
    pilot_hits: int
    pilot_dead: bool
    ejected: bool

    @property
    def is_a_wreck(self) -> bool:
        return self.destroyed or self.ejected


def unit_list(fight: Fight, team: str | None = None) -> tuple[str, list[str]]:
    """A `.mul` of one team's 'Mechs, or of them all, and what it cannot hold."""
    if not (mechs := _mechs(fight, team)):
        raise InputError("A .mul lists 'Mechs, and this table has none. Export it as .json.", "out")
    rules = rules_of(fight)
    text, notes = write_mul((_listed(name, mech, rules), mech.target(rules)) for name, mech in mechs.items())
    if len({name_key(mech.team or "") for mech in mechs.values()}) > 1:
        notes.append(
            "A list has no teams, so these 'Mechs are now one force. Name a team to keep them apart."
        )
    return text, notes


def salvage(fight: Fight, team: str | None = None) -> list[Remains]:
    return [_remains(name, mech, rules_of(fight)) for name, mech in _mechs(fight, team).items()]


def salvage_sheets(remains: list[Remains]) -> list[tuple[str | None, Sheet]]:
    """Each team, with its sheet."""
    teams: dict[str, list[Remains]] = {}
    for mech in remains:
        teams.setdefault(name_key(mech.team or ""), []).append(mech)
    columns = ("'Mech", "State", "Salvage", "Slots unharmed", "Lost", "Pilot", "Weapons in the wreck")
    return [
        (mechs[0].team, Sheet(_title(mechs), columns, tuple(map(_row, mechs)))) for mechs in teams.values()
    ]


def _mechs(fight: Fight, team: str | None) -> dict[str, MechPiece]:
    every = fight.every(MechPiece)
    chosen = [name for name in every if team is None or name_key(every[name].team or "") == name_key(team)]
    if team is not None and not chosen:
        teams = sorted({mech.team for mech in every.values() if mech.team})
        if teams:
            raise unknown("team of 'Mechs", team, teams, "team")
        raise InputError("No 'Mech here has a team. Give one with `table set PIECE --team NAME`.", "team")
    chosen.sort(key=lambda name: (name_key(every[name].team or ""), name_order(name)))
    return {name: every[name] for name in chosen}


def _listed(name: str, mech: MechPiece, rules: Rules) -> ListedMech:
    return ListedMech(
        name=name,
        design=mech.unit,
        condition=mech.held_to(rules),
        pilot=mech.pilot or "",
        gunnery=mech.gunnery,
        piloting=mech.piloting,
        auto_eject=mech.eject,
        as_listed=mech.as_listed,
    )


def _remains(name: str, mech: MechPiece, rules: Rules) -> Remains:
    sheet = mech.target(rules)
    left = outcome(sheet, sheet.start)
    return Remains(
        piece=name,
        team=mech.team,
        design=mech.unit.name,
        destroyed=left.destroyed,
        cause=cause_of_destruction(sheet, sheet.start),
        salvage=left.salvage,
        salvage_percent=left.salvage_percent,
        lost=left.lost,
        weapons=tuple(
            mount.weapon.name
            for mount in sheet.mech.mounts.values()
            if not {*mount.slots} & {*left.slots_hit} and not {*mount.locations} & {*left.lost}
        ),
        pilot_hits=left.pilot_hits,
        pilot_dead=left.pilot_dead,
        ejected=left.ejected,
    )


def _title(mechs: list[Remains]) -> str:
    wrecks = Counter(_GRADES[mech.salvage] for mech in mechs if mech.is_a_wreck)
    counts = [f"{len(mechs) - wrecks.total()} of {len(mechs)} still in the fight"]
    counts += [f"{wrecks[grade]} {grade}" for grade in _GRADES.values() if wrecks[grade]]
    return f"{mechs[0].team or 'No team'}: {', '.join(counts)}"


def _row(mech: Remains) -> tuple[object, ...]:
    state = f"destroyed: {mech.cause}" if mech.destroyed else "abandoned" if mech.ejected else "in the fight"
    hurt = {0: "unhurt", 1: "1 hit"}.get(mech.pilot_hits, f"{mech.pilot_hits} hits")
    pilot = "dead" if mech.pilot_dead else hurt + ", ejected" * mech.ejected
    lost = "all" if mech.salvage is Salvage.NOTHING else ", ".join(mech.lost)
    if not mech.is_a_wreck:
        return mech.piece, state, "", f"{mech.salvage_percent}%", lost, pilot, ""
    weapons = [name if count == 1 else f"{count} {name}" for name, count in Counter(mech.weapons).items()]
    return mech.piece, state, _GRADES[mech.salvage], f"{mech.salvage_percent}%", lost, pilot, weapons
