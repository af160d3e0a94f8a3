"""How many rounds are fired, in which mode, and what their recoil does."""

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.working import Source, words
from overpen.games.shadowrun.gear import Mode, WeaponClass
from overpen.games.shadowrun.loadout import Loadout, given
from overpen.games.shadowrun.pace import passes, rate_of_fire, rounds_per_pass
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Gun, Shooter

BURST = 3
MOST_ROUNDS_BY_THE_BOOK = 10


class Recoil(Struct, frozen=True):
    """Of the rounds that kick, how many are compensated; earlier rounds can take that under 0."""

    rounds: int
    compensated: int
    each: int = 1
    """What an uncompensated round adds to the target number."""

    @property
    def modifier(self) -> int:
        return self.each * max(self.rounds - self.compensated, 0)


def hits_from_full_auto(best_die: int, minimum_tn: int, recoil: Recoil) -> int:
    """Compensated rounds hit at the minimum target number, and one more for each point over it."""
    hits = recoil.compensated + (best_die - minimum_tn) // recoil.each
    return max(min(hits, recoil.rounds), 0)


def mode_and_rounds(dice: Dice, gun: Gun, loadout: Loadout) -> tuple[Mode, int]:
    """Each follows from the other, if only one is given."""
    weapon = loadout.weapon
    rounds = gun.rounds or (1 if gun.mode in (None, Mode.SINGLE) else BURST)
    auto_only = Mode.AUTO in weapon.modes and Mode.BURST not in weapon.modes
    mode = gun.mode or (
        Mode.SINGLE if rounds == 1 else Mode.AUTO if rounds > BURST or auto_only else Mode.BURST
    )
    if mode is not Mode.AUTO and rounds > (most := BURST if mode is Mode.BURST else 1):
        template = "Mode {} fires at most {:round|rounds}, not {}: for more, use mode auto."
        raise InputError(words(template, (mode, most, rounds)), "rounds")
    if weapon.modes and mode not in weapon.modes:
        dice.warn("{} has no {} mode.", weapon, mode)
    if weapon.magazine and rounds + gun.searching > weapon.magazine:
        dice.warn("{} holds only {:round|rounds}.", weapon, weapon.magazine)
    return mode, rounds


def rounds_allowed(
    dice: Dice, rounds: int, others: int, loadout: Loadout, initiative: int | None, rules: Rules
) -> int:
    """Full auto is held to the rate of fire, or cut to the book's limit. `others` share the allowance."""
    if rules.use_rate_of_fire:
        hold_to_rate(dice, rounds + others, loadout, initiative)
        return rounds
    most = (loadout.figures.most_rounds if loadout.figures else None) or MOST_ROUNDS_BY_THE_BOOK
    if others >= most:
        raise InputError(
            f"The book allows {most} rounds in a phase, and {others} are spent already.", "rounds"
        )
    if rounds + others > most:
        dice.book(
            "Full auto stops at {} rounds in a phase: {} are fired, not {}.", most, most - others, rounds
        )
        dice.warn("By the book, full auto stops at {} rounds.", most)
    return min(rounds, most - others)


def hold_to_rate(dice: Dice, rounds: int, loadout: Loadout, initiative: int | None) -> None:
    if loadout.rpm is None:
        if initiative:
            dice.warn("The weapon's rate of fire is not known, so it is not enforced: give its rpm.")
        return
    rate = most = rate_of_fire(loadout.rpm)
    why = f"{loadout.rpm} rpm{', the usual for its class,' * loadout.rpm_assumed} is {rate} rounds a turn"
    if initiative:
        most = rounds_per_pass(loadout.rpm, initiative)
        why += words(", and {} a pass over {:pass|passes}", (most, passes(initiative)))
    if rounds > most:
        raise InputError(f"The rate of fire allows {most} rounds, not {rounds}: {why}.", "rounds")
    dice.note(Source.ASSUMED if loadout.rpm_assumed else Source.HOUSE, "The rate of fire allows it: {}.", why)


def recoil_of(
    dice: Dice, kicking: int, shooter: Shooter, gun: Gun, loadout: Loadout, gyro_left: int, rules: Rules
) -> Recoil:
    """Compensation from gear, posture and sighting adds up. Earlier and searching rounds use it first."""
    earlier = gun.fired + gun.searching
    if not kicking + earlier:
        return Recoil(0, 0)
    gear = given(gun.recoil_comp, loadout.weapon.recoil_comp) + gyro_left
    posture = rules.postures[shooter.posture].recoil_comp if rules.use_posture else 0
    sighting = int(rules.use_sighting and shooter.sighted)
    total = gear + posture + sighting
    if posture or sighting:
        template = "Recoil compensation is {}: {} from gear, {} from posture and {} from sighting."
        dice.house(template, total, gear, posture, sighting)
    else:
        dice.book("Recoil compensation is {}.", total)
    if earlier:
        dice.book("Recoil from {:round|rounds} fired first counts too.", earlier)
    doubled = rules.double_heavy_recoil and is_heavy(gun, loadout, kicking)
    if doubled:
        dice.book("This weapon doubles uncompensated recoil.")
    return Recoil(kicking, total - earlier, 2 if doubled else 1)


def is_heavy(gun: Gun, loadout: Loadout, kicking: int) -> bool:
    """Machine guns and cannon are heavy, and so is a shotgun that fires a burst."""
    shotgun_burst = loadout.weapon_class is WeaponClass.SHOTGUN and kicking > 1
    by_class = shotgun_burst or bool(loadout.figures and loadout.figures.heavy)
    return given(gun.heavy, given(loadout.weapon.heavy, by_class))
