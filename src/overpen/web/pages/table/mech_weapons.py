"""A 'Mech's weapons as rows to tick, each with what it needs to hit."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import OverpenError
from overpen.fight import Fight
from overpen.fight.moves import drawn
from overpen.games.battletech.firing.action import FIRE
from overpen.games.battletech.firing.declaration import Aim, every_aim
from overpen.games.battletech.firing.readiness import bins_with_shots, why_not
from overpen.games.battletech.mech.mounts import Mount
from overpen.games.battletech.sheets import damage_by_range
from overpen.games.battletech.table.piece import rules_of
from overpen.games.battletech.table.turn import as_it_stood, done_by
from overpen.web.library import LIBRARY
from overpen.web.pages.table.draft import Draft

WEAPONS = "weapons"


class WeaponRow(Struct, frozen=True, kw_only=True):
    mount: Mount
    ticked: bool
    bears: bool
    aim: Aim | None
    """None until there is a target."""
    problem: str | None
    """What stops it from firing at anything, as the end of a sentence."""
    bins: dict[str, str]
    """Those that it can fire from, in words by their slots, if there is a choice."""
    rates: dict[str, str]

    @property
    def damage(self) -> int | str:
        return (
            self.aim.weapon.damage_at(self.aim.at)
            if self.aim and self.aim.tn
            else damage_by_range(self.mount.weapon)
        )

    @property
    def heat(self) -> int:
        return self.aim.heat if self.aim else self.mount.weapon.heat


def weapon_rows(fight: Fight, name: str, draft: Draft) -> list[WeaponRow]:
    """Only the 'Mech whose attack is drafted has ticks. Until one is tapped, all that bear are ticked."""
    mech, fired = as_it_stood(fight, name), done_by(fight, name).fired
    stood, is_firing = mech.target(rules_of(fight)), (draft.piece, draft.action) == (name, FIRE.name)
    aims = _aims(fight, draft) if is_firing and draft.targets else {}
    named = draft.inputs.get(WEAPONS, "").upper().replace(",", " ").split()

    def row(mount: Mount) -> WeaponRow:
        problem = "has fired" if mount.slot in fired else why_not(stood, mount, mech.jammed)
        aim = aims.get(mount.slot)
        bears = not problem and (aim.tn is not None if aim else not mount.rear)
        bins, most = list(bins_with_shots(stood, mount, stood.shots)), mount.weapon.most_shots
        return WeaponRow(
            mount=mount,
            ticked=is_firing and (mount.slot in named if named else bears),
            bears=bears,
            aim=aim,
            problem=problem,
            bins={
                at: f"{at} {stood.mech.part_at[at].gear.name} ({stood.shots[at]})" for at in bins if bins[1:]
            },
            rates={str(rate): f"{rate} shots" for rate in range(2, most + 1)},
        )

    return [row(mount) for mount in stood.mech.mounts.values() if mount.weapon.use != "defence"]


def _aims(fight: Fight, draft: Draft) -> dict[str, Aim]:
    """What each would need. A weapon that is ticked has the first claim on a bin's last shots."""
    aims: dict[str, Aim] = {}
    with suppress(OverpenError):
        inputs = FIRE.form.build(drawn(fight, FIRE, draft.roles, draft.given, LIBRARY)[0])
        for declared in (replace(inputs, weapons=None, if_able=True), replace(inputs, if_able=True)):
            aims |= {aim.mount.slot: aim for aim in every_aim(declared)}
    return aims


def toggled(fight: Fight, draft: Draft, slot: str, *, afresh: bool) -> Draft:
    """The draft with one weapon's tick changed. An attack that starts `afresh` has only that one."""
    now = weapon_rows(fight, draft.piece or "", draft)
    slots = [it.mount.slot for it in now if (it.ticked and not afresh) != (it.mount.slot == slot)]
    return replace(draft, inputs=draft.inputs | {WEAPONS: ", ".join(slots) or "none"})
