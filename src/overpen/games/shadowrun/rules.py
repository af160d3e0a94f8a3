"""The tables and switches of both editions."""

from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from overpen.core import limits
from overpen.core.dice.statistics import ExplodingDie
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.rule_sets import RuleBook, RuleSet
from overpen.core.values import FrozenMap, Named
from overpen.games.shadowrun import figures
from overpen.games.shadowrun.damage import Burst, DamageCode, MeleeCode
from overpen.games.shadowrun.figures import ByRange, Factor
from overpen.games.shadowrun.gear import (
    Change,
    Count,
    Coverage,
    Device,
    Grade,
    HitLocations,
    Rating,
    WeaponClass,
)
from overpen.games.shadowrun.terms import Cover, Visibility


class Method(StrEnum):
    BURST = "burst"
    ERRATA = "errata"
    PER_ROUND = "per-round"


class Combine(StrEnum):
    AVERAGE = "average"
    HIGHEST = "highest"
    LOWEST = "lowest"


class Row(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, cache_hash=True):
    """A row of a table, which answers to its key, its name and its aliases."""

    name: str = ""
    aliases: tuple[str, ...] = ()


class AttackType(Row, frozen=True, kw_only=True):
    """What a barrier's rating is multiplied by, against damage and against penetration."""

    damage: Factor
    penetration: Factor = 1
    plus: Change = 0
    """Added to the penetration rating."""
    book_damage: Factor | None = None
    stopped_by: Rating | None = None
    """It never passes a barrier of this rating or more."""
    corrodes: bool = False
    spell: bool = False
    anti_vehicle: bool = False
    note: str = ""


class Ammunition(Row, frozen=True, kw_only=True):
    """What the third edition's book has a round do to its target."""

    attack: str | None = None
    """Its attack type against barriers, if that has another key."""
    power: Change = 0
    halves_armor: bool = False
    flechette: bool = False
    gel: bool = False
    tracer: bool = False


class Material(Row, frozen=True, kw_only=True):
    rating: Rating
    transparent: bool = False


class Posture(Row, frozen=True, kw_only=True):
    modifiers: ByRange = (0, 0, 0, 0)
    recoil_comp: Rating = 0
    speed: Annotated[float, Meta(ge=0, le=1)] = 1
    """The share of walking speed. Only at 1 can a character run."""
    turning: str = "free"


class MeleeWeapon(Row, frozen=True, kw_only=True):
    damage: MeleeCode
    reach: Change = 0
    sharp: bool = False
    skills: tuple[str, ...] = ()


class GrenadeKind(Row, frozen=True, kw_only=True):
    ranges: tuple[Count, Count, Count, Count]
    tn: tuple[Rating, Rating, Rating, Rating]
    scatter_dice: Annotated[int, Meta(ge=0, le=20)]
    correction: Rating
    launched: bool = False
    closest: Rating = 0


class Grenade(Row, frozen=True, kw_only=True):
    damage: DamageCode
    loss: Annotated[float, Meta(ge=0, le=limits.RATING)] = 1
    kind: str = "standard"


class SpellType(StrEnum):
    MANA = "mana"
    PHYSICAL = "physical"
    ELEMENTAL = "elemental"


class Spell(Row, frozen=True, kw_only=True):
    type: SpellType
    area: bool = False
    stun: bool = False
    drain: Change = 0
    drain_levels: Change = 0


class ClassFigures(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A weapon class's ranges, and what is assumed of a weapon whose source does not say."""

    ranges: tuple[Count, Count, Count, Count]
    closest: Rating = 0
    heavy: bool = False
    most_rounds: Count | None = None
    rpm: Count | None = None
    penetration: Change = 0


class Rules(RuleSet, frozen=True, kw_only=True):
    method: Annotated[Method, Input("How a burst meets a barrier.")]
    combine: Annotated[Combine, Input("Round by round, which Power the rounds that get through have.")]
    house_bursts: Annotated[bool, Input("Any of the three methods may be used, not just the book's errata.")]
    book_ratings: Annotated[bool, Input("APDS and anti-vehicle weapons damage barriers at the book's x2.")]

    falloff: Annotated[bool, Input("Rounds lose Power and penetration with range.")]
    stack_shot_falloff: Annotated[
        bool, Input("Shot loses the general point of Power a band, as well as its own.")
    ]
    use_choke: Annotated[bool, Input("Shot spreads by the book's choke, in place of the house rules.")]
    book_ammo: Annotated[bool, Input("Ammunition has the book's effects on Power and armor.")]
    use_penetration: Annotated[bool, Input("A round's penetration rating changes the armor that it meets.")]
    use_hard_armor: Annotated[bool, Input("Hard armor gives extra Body dice.")]
    hardened_stops: Annotated[
        int, Input("Hardened armor stops a hit left with this much Power or less.", 0, limits.POWER)
    ]
    burst_against_grade: Annotated[bool, Input("Hard and hardened armor judge Power with the burst added.")]
    past_deadly: Annotated[
        bool, Input("Levels past Deadly must be staged off; if not, they are capped first.")
    ]
    use_posture: Annotated[bool, Input("Posture changes target numbers and recoil.")]
    use_sighting: Annotated[bool, Input("Sighting gives its benefits, and unsighted fire its penalty.")]
    unsighted_penalty: Annotated[
        ByRange, Input("The penalty at each range, as in 1,2,3,4; the text does not say.")
    ]
    laser_limits: Annotated[bool, Input("A laser sight fails past 50 m, and in mist, smoke, fog or rain.")]
    partial_auto: Annotated[bool, Input("Full auto hits with some of its rounds, not all or nothing.")]
    double_heavy_recoil: Annotated[bool, Input("Heavy weapons and shotguns double uncompensated recoil.")]
    use_rate_of_fire: Annotated[
        bool, Input("Rate of fire limits full auto, in place of the book's 10 rounds.")
    ]
    house_suppression: Annotated[bool, Input("Suppression goes by potential hits, not by the book.")]
    compound_dodge: Annotated[bool, Input("Each dodge success takes its share of what the last one left.")]
    burst_cap: Annotated[
        int, Input("The most rounds that hit in one square; 0 for no cap.", 0, limits.ROUNDS)
    ]
    house_cyberware: Annotated[bool, Input("The four cyberware changes apply.")]
    compound_synthskin: Annotated[bool, Input("SynthSkin's 15% comes off what the 25% leaves.")]
    grades_beyond_guns: Annotated[
        bool, Input("The house grades of armor also hold against blows, blasts and spells.")
    ]
    knockdown: Annotated[bool, Input("Roll the knockdown test too.")] = False
    hit_locations: Annotated[
        HitLocations | None, Input("A hit location table, by name.", shelf="hit-locations")
    ] = None
    coverage: Annotated[Coverage | None, Input("An armor coverage table, by name.", shelf="coverage")] = None

    lowest_tn: figures.Positive
    range_tn: tuple[Rating, Rating, Rating, Rating]
    die: ExplodingDie
    modifiers: figures.Modifiers
    devices: FrozenMap[Device, Change]
    cover: FrozenMap[Cover, figures.Percent]
    visibility: FrozenMap[Visibility, figures.ByVision]
    range_falloff: figures.RangeFalloff
    shot: figures.ShotFigures
    recoil: figures.RecoilFigures
    bursts: figures.BurstFigures
    dodge: figures.DodgeFigures
    armor: figures.ArmorFigures
    wounds: figures.WoundFigures
    knockdown_test: figures.KnockdownFigures
    suppression: figures.SuppressionFigures
    turn: figures.TurnFigures
    phase: figures.PhaseFigures
    vehicles: figures.VehicleFigures
    melee: figures.MeleeFigures
    magic: figures.MagicFigures
    barriers: figures.BarrierFigures
    cyberware: figures.CyberwareFigures
    attacks: Named[AttackType]
    ammunition: Named[Ammunition]
    materials: Named[Material]
    postures: Named[Posture]
    melee_weapons: Named[MeleeWeapon]
    grenade_kinds: Named[GrenadeKind]
    grenades: Named[Grenade]
    spells: Named[Spell]
    weapon_classes: FrozenMap[WeaponClass, ClassFigures]
    grade_words: FrozenMap[Grade, tuple[str, ...]]
    """Armor of no known grade is taken to have the first whose word is in its name."""

    def __post_init__(self) -> None:
        for key, row in self.ammunition.items():
            if (row.attack or key) not in self.attacks:
                raise InputError(f"Name one of the attack types. - at `$.ammunition.{key}.attack`")
        for key, grenade in self.grenades.items():
            if grenade.kind not in self.grenade_kinds:
                raise InputError(f"Name one of the grenade_kinds. - at `$.grenades.{key}.kind`")

    def burst(self, past_deadly: bool = False, from_first_round: bool = False, tracer: bool = False) -> Burst:
        return Burst(
            power_per_round=self.bursts.power_per_round,
            rounds_per_level=self.bursts.rounds_per_level,
            rounds_per_tracer=self.bursts.rounds_per_tracer if tracer else None,
            past_deadly=past_deadly,
            from_first_round=from_first_round,
        )

    @property
    def loads(self) -> Named[Row]:
        """All that a gun can fire: each attack type, and the ammunition that is not one."""
        return _loads(self.attacks, self.ammunition)


@lru_cache(maxsize=16)
def _loads(attacks: Named[AttackType], ammunition: Named[Ammunition]) -> Named[Row]:
    return Named({**attacks, **{key: row for key, row in ammunition.items() if key not in attacks}})


RULEBOOK = RuleBook("shadowrun", Rules, *map(Path(__file__).with_name, ("rules.toml", "combat.toml")))
