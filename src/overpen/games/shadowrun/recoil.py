"""Recoil, what compensates it, and the rounds of full auto that hit in spite of it."""

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.games.shadowrun.loadout import Loadout
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Gun, Shooter, given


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
    """Reaching the minimum lands what is compensated; beating it lands the rest, one by one."""
    hits = recoil.compensated + (best_die - minimum_tn) // recoil.each
    return max(min(hits, recoil.rounds), 0)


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
    shotgun_burst = loadout.shotgun and kicking > 1
    by_class = shotgun_burst or bool(loadout.figures and loadout.figures.heavy)
    return given(gun.heavy, given(loadout.weapon.heavy, by_class))
