"""A Shadowrun character on a table: attributes, skills, guns, armor and wounds."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, ClassVar, TypeVar

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from overpen.core.errors import InputError
from overpen.core.fields import Input, read_value, signed
from overpen.core.fight import Fight, Kind
from overpen.core.form import Values
from overpen.core.limits import DICE_IN_A_POOL, NUMBER, RATING, ROUNDS
from overpen.core.names import fold, quoted, unknown
from overpen.core.pieces import Card, Monitor, Piece
from overpen.core.shelf import NO_SHELF, Shelf
from overpen.core.values import FrozenMap, from_json, to_json
from overpen.games.shadowrun import wounds
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Armor, Grade, Weapon, WeaponClass
from overpen.games.shadowrun.initiative import Reflexes
from overpen.games.shadowrun.rules import RULEBOOK, Rules
from overpen.games.shadowrun.terms import TRACK, Vision

T = TypeVar("T")

AVERAGE = 3
"""An ordinary human's rating in an attribute."""

# The skills that fire each class of weapon, the third edition's first and the second's after.
_PISTOLS, _RIFLES = ("pistols", "firearms"), ("rifles", "firearms")
_HEAVY, _LAUNCHED = ("heavy weapons", "gunnery"), ("launch weapons", "gunnery", "firearms")
SKILLS = {
    WeaponClass.HOLD_OUT_PISTOL: _PISTOLS,
    WeaponClass.LIGHT_PISTOL: _PISTOLS,
    WeaponClass.MACHINE_PISTOL: _PISTOLS,
    WeaponClass.HEAVY_PISTOL: _PISTOLS,
    WeaponClass.TASER: _PISTOLS,
    WeaponClass.SMG: ("smgs", "submachine guns", "firearms"),
    WeaponClass.SHOTGUN: ("shotguns", "firearms"),
    WeaponClass.SPORTING_RIFLE: _RIFLES,
    WeaponClass.SNIPER_RIFLE: _RIFLES,
    WeaponClass.ASSAULT_RIFLE: ("assault rifles", "firearms"),
    WeaponClass.LMG: ("heavy weapons", "firearms", "gunnery"),
    WeaponClass.MMG: _HEAVY,
    WeaponClass.HMG: _HEAVY,
    WeaponClass.MINIGUN: _HEAVY,
    WeaponClass.ASSAULT_CANNON: _HEAVY,
    WeaponClass.GRENADE_LAUNCHER: _LAUNCHED,
    WeaponClass.MISSILE_LAUNCHER: _LAUNCHED,
}

# Naming gear clears the bare figures that would otherwise outrank it.
_STANDS_IN_FOR = {"weapon": ("damage",), "wearing": ("armor", "armor_grade")}

Skills = FrozenMap[str, Annotated[int, Meta(ge=0, le=DICE_IN_A_POOL)]]
Loaded = FrozenMap[str, Annotated[int, Meta(ge=0, le=NUMBER)]]


class Character(Piece, frozen=True, kw_only=True):
    kind: ClassVar[str] = "character"
    body: Annotated[int, Input("Body, with any dermal armor.", 0, DICE_IN_A_POOL, usual=True)] = AVERAGE
    quickness: Annotated[int, Input("Quickness.", 0, RATING)] = AVERAGE
    strength: Annotated[int, Input("Strength.", 0, RATING)] = AVERAGE
    intelligence: Annotated[int, Input("Intelligence.", 0, RATING)] = AVERAGE
    willpower: Annotated[int, Input("Willpower.", 0, RATING)] = AVERAGE
    reaction: Annotated[int | None, Input("Reaction, if not as the attributes give.", 0, RATING)] = None
    initiative_dice: Annotated[int, Input("Initiative dice.", 0, DICE_IN_A_POOL)] = 1
    combat_pool: Annotated[int | None, Input("Combat Pool, if not as the attributes give.", 0, RATING)] = None
    skill: Annotated[
        int | None, Input("Skill with any gun that skills does not cover.", 0, DICE_IN_A_POOL, usual=True)
    ] = None
    skills: Annotated[
        Skills, Input("Skills by name, such as pistols=6,smgs=4. A blank, as in smgs=, takes one out.")
    ] = FrozenMap()
    weapon: Annotated[Weapon | None, Input("The weapon in hand, by name.", usual=True, shelf="weapon")] = None
    weapons: Annotated[tuple[Weapon, ...], Input("All the weapons carried, by name.")] = ()
    damage: Annotated[DamageCode | None, Input("A damage code, in place of a weapon.")] = None
    loaded: Annotated[Loaded, Input("Rounds in the weapon in hand; full reloads it.")] = FrozenMap()
    ammo: Annotated[FrozenMap[str, str], Input("The kind of round in the weapon in hand.")] = FrozenMap()
    wearing: Annotated[Armor | None, Input("Armor by name.", usual=True, shelf="armor")] = None
    armor: Annotated[int | None, Input("Ballistic armor, in place of armor by name.", 0, RATING)] = None
    armor_grade: Annotated[Grade | None, Input("The armor's grade.")] = None
    smartlink: Annotated[bool, Input("Can use a smartgun's link, if the gun has one.")] = True
    dermal: Annotated[bool, Input("Has dermal armor.")] = False
    vision: Annotated[Vision, Input("The character's own eyes.")] = Vision.NORMAL
    posture: Annotated[str, Input("Standing, crouching, prone or another stance.")] = "standing"
    boxes: Annotated[int, Input("Physical damage, in boxes.", 0, TRACK, tally=True)] = 0
    stun: Annotated[int, Input("Stun damage, in boxes.", 0, TRACK, tally=True)] = 0
    overflow: Annotated[int, Input("Boxes past the end of the physical track.", 0, tally=True)] = 0
    initiative: Annotated[int | None, Input("This turn's initiative score.", -RATING, RATING)] = None
    pool_spent: Annotated[int, Input("Combat Pool dice spent this turn.", 0)] = 0
    fired: Annotated[int, Input("Rounds fired in this pass.", 0, ROUNDS)] = 0

    def __post_init__(self) -> None:
        if self.boxes < TRACK:
            force_setattr(self, "overflow", 0)

    @property
    def condition(self) -> wounds.Monitor:
        return wounds.Monitor(self.boxes, self.stun, self.overflow)

    @property
    def full_reaction(self) -> int:
        return (self.quickness + self.intelligence) // 2 if self.reaction is None else self.reaction

    def reflexes(self, rules: Rules) -> Reflexes:
        return Reflexes(
            reaction=self.full_reaction,
            dice=self.initiative_dice,
            boxes=self.boxes,
            stun=self.stun,
            rules=rules,
        )

    @property
    def full_pool(self) -> int:
        derived = (self.quickness + self.intelligence + self.willpower) // 2
        return derived if self.combat_pool is None else self.combat_pool

    @property
    def pool_left(self) -> int:
        return max(self.full_pool - self.pool_spent, 0)

    def skill_with(self, weapon: Weapon | None) -> int | None:
        known = {fold(name).removesuffix("s"): rating for name, rating in self.skills.items()}
        names = SKILLS[weapon.weapon_class] if weapon and weapon.weapon_class else ("firearms",)
        keys = (fold(name).removesuffix("s") for name in names)
        return next((known[key] for key in keys if key in known), self.skill)

    def carried(self, name: str) -> Weapon | None:
        """The weapon with this name, or the only one that has it as part of its name."""
        exact = [weapon for weapon in self.weapons if fold(weapon.name) == fold(name)]
        partial = [weapon for weapon in self.weapons if fold(name) and fold(name) in fold(weapon.name)]
        return exact[0] if exact else partial[0] if len(partial) == 1 else None


def weapon_for(given: object, owner: Character, shelf: Shelf, *, renewed: bool = False) -> Weapon:
    """The weapon that is meant. A whole name beats part of one, and then one that is carried is preferred.

    To have it `renewed`, the library's figures for a carried weapon are taken if it has any.
    """
    if not isinstance(given, str):
        return given if isinstance(given, Weapon) else from_json(given, Weapon, "weapon")
    carried = owner.carried(given)
    if carried is None:
        return _kept(given, shelf)
    for name in (given, carried.name) if renewed else (given,):
        with suppress(InputError):
            if fold((kept := _kept(name, shelf)).name) == fold(name):
                return kept if renewed or fold(kept.name) != fold(carried.name) else carried
    return carried


def _kept(name: str, shelf: Shelf) -> Weapon:
    weapon = CHARACTER.form.field("weapon").read(name, None, shelf)
    assert isinstance(weapon, Weapon)
    return weapon


def _read(values: Values, character: Character | None, _: Fight, shelf: Shelf) -> Values:
    """Weapons go by name, and `loaded` and `ammo` may speak of just the one in hand."""
    owner = character or Character()
    read = {**values, **_wounds(values, owner)}
    for gear, figures in _STANDS_IN_FOR.items():
        if read.get(gear) is not None:
            read = dict.fromkeys(figures) | read
    armed = owner
    if "weapons" in read:
        armed = _carrying(owner, read["weapons"] or (), shelf)
    if read.get("weapon") is not None:
        armed = _holding(armed, weapon_for(read["weapon"], armed, shelf, renewed=True))
    if armed is not owner:
        read |= {"weapon": armed.weapon, "weapons": to_json(armed.weapons)}
    for name in ("loaded", "ammo"):
        if (raw := read.get(name)) is not None:
            read[name] = _by_full_names(name, raw, armed)
    return read


def _wounds(values: Values, character: Character) -> Values:
    """More boxes than a track holds run on, as a wound's do; and overflow needs a full physical track."""
    marked = {}
    boxes = character.boxes + (signed(values.get("boxes")) or 0)
    if (extra := character.stun + (signed(values.get("stun")) or 0) - TRACK) > 0 and "boxes" not in values:
        boxes += extra
        marked["boxes"] = min(boxes, TRACK)
    if boxes > TRACK and "overflow" not in values:
        marked["overflow"] = character.overflow + boxes - TRACK
    overflow = values.get("overflow")
    if overflow is not None and "boxes" not in values:
        field = CHARACTER.form.field("overflow")
        marked |= {"boxes": TRACK} if field.read_over(character.overflow, overflow, None, NO_SHELF) else {}
    return marked


def _carrying(owner: Character, listed: object, shelf: Shelf) -> Character:
    names = [name for name in listed.split(",") if name.strip()] if isinstance(listed, str) else listed
    if not isinstance(names, list | tuple):
        raise InputError(f"weapons must be a list of names, not {quoted(names)}.", "weapons")
    weapons = tuple(weapon_for(name, owner, shelf, renewed=True) for name in names)
    in_hand = [weapon for weapon in weapons if owner.weapon and weapon.name == owner.weapon.name]
    return replace(owner, weapons=weapons, weapon=next(iter([*in_hand, *weapons]), None))


def _by_full_names(field: str, raw: object, owner: Character) -> dict[str, object]:
    """What is typed for `loaded` or `ammo`, under each weapon's full name."""
    if isinstance(raw, int | str) and not set(str(raw)) & set("={"):
        if owner.weapon is None:
            raise InputError(f"{field} is for the weapon in hand, so give a weapon too.", field)
        raw = {owner.weapon.name: raw}
    rows: dict[str, object] = {}
    for name, row in read_value(raw, dict[str, int | str], field).items():
        if (weapon := owner.carried(name)) is None:
            raise unknown("carried weapon", name, map(str, owner.weapons), field)
        reloads = field == "loaded" and fold(str(row)) == "full"
        if reloads and weapon.magazine is None:
            raise InputError(f"The magazine of {weapon} is not known: give a number of rounds.", field)
        rows[weapon.name] = weapon.magazine if reloads else row
    return rows


def _holding(character: Character, weapon: Weapon | None) -> Character:
    """The weapon in hand is one of those carried."""
    weapons = {carried.name: carried for carried in (*character.weapons, weapon) if carried}
    return replace(character, weapon=weapon, weapons=tuple(weapons.values()))


def _completed(character: Character, fight: Fight) -> Character:
    """Each weapon is full until it is fired."""
    rules = fight.rules("sr3", RULEBOOK)
    character = _holding(character, character.weapon)
    full = {weapon.name: weapon.magazine for weapon in character.weapons if weapon.magazine}
    ammo = _by_weapon(character.ammo, character)
    return replace(
        character,
        loaded=FrozenMap(full | _by_weapon(character.loaded, character)),
        ammo=FrozenMap({name: rules.loads.key_for(kind, "ammo", "ammo") for name, kind in ammo.items()}),
        posture=rules.postures.key_for(character.posture, "posture", "posture"),
    )


def _by_weapon(rows: FrozenMap[str, T], character: Character) -> dict[str, T]:
    """Rows under their weapons' full names, without those of weapons that are no longer carried."""
    return {weapon.name: row for name, row in rows.items() if (weapon := character.carried(name))}


def _fresh(character: Character) -> Character:
    """Whoever is wounded and prone may have been knocked down, so a copy stands."""
    unhurt = not (character.boxes or character.stun)
    rested = replace(character, boxes=0, stun=0, overflow=0, initiative=None, pool_spent=0, fired=0)
    return replace(rested, loaded=FrozenMap(), posture=character.posture if unhurt else "standing")


def _card(character: Character, fight: Fight) -> Card:
    rules = fight.rules("sr3", RULEBOOK)
    dead = character.condition.kills(character.body)
    modifier = wounds.wound_modifier(character.boxes, character.stun, rules)
    status = {
        "dead": dead,
        "unconscious": character.condition.down and not dead,
        f"wounds +{modifier}": modifier and not character.condition.down,
        character.posture: character.posture != "standing",
    }
    monitors = (
        Monitor("Physical", character.boxes, TRACK, "boxes"),
        Monitor("Stun", character.stun, TRACK, "stun"),
        Monitor(
            "Pool",
            character.full_pool - character.pool_left,
            character.full_pool,
            "pool_spent",
            counts_down=True,
        ),
    )
    return Card(
        tuple(fact for fact in _facts(character) if fact[1] is not None),
        monitors,
        tuple(words for words, holds in status.items() if holds),
        down=dead or character.condition.down,
    )


def _facts(character: Character) -> Iterator[tuple[str, object]]:
    weapon, wearing = character.weapon, character.wearing
    yield "Initiative", character.initiative
    yield "Overflow", character.overflow or None
    yield "Body", character.body
    yield "Skill", character.skill_with(weapon)
    yield "Armor", character.armor if wearing is None or character.armor is not None else _worn(wearing)
    yield "Weapon", _held(weapon, character) if weapon else None
    yield "Damage", character.damage
    yield "Also", ", ".join(_held(other, character) for other in character.weapons if other != weapon) or None


def _worn(armor: Armor) -> str:
    return f"{armor} {armor.ballistic}/{armor.impact}"


def _held(weapon: Weapon, character: Character) -> str:
    left = character.loaded.get(weapon.name)
    load = " ".join(filter(None, ("" if left is None else f"{left} left", character.ammo.get(weapon.name))))
    return f"{weapon} ({load})" if load else str(weapon)


CHARACTER: Kind[Character] = Kind(
    summary="A Shadowrun character, with weapons, armor, Combat Pool and wounds.",
    type=Character,
    card=_card,
    example={"body": 5, "skill": 6, "weapon": "Hornet SMG", "wearing": "Street coat"},
    clock="sr3",
    edited_whole=("skills",),
    read=_read,
    completed=_completed,
    fresh=_fresh,
)
