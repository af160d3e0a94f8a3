"""A Shadowrun character on a table: attributes, skills, guns, armor and wounds."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from overpen.core.fields import Input, signed
from overpen.core.fight import Fight, Kind
from overpen.core.form import Values
from overpen.core.limits import DICE_IN_A_POOL, POWER, RATING
from overpen.core.names import all_of, fold
from overpen.core.pieces import Actor, Card, Monitor
from overpen.core.report import Sheet, label
from overpen.core.shelf import NO_SHELF, Shelf
from overpen.core.values import FrozenMap
from overpen.games.shadowrun import wounds
from overpen.games.shadowrun.gear import Armor, Grade, Weapon, WeaponClass
from overpen.games.shadowrun.rules import MeleeWeapon, Rules
from overpen.games.shadowrun.table import carrying
from overpen.games.shadowrun.table.carrying import Ammo, BareCode, Grenades, InHand, Loaded, Weapons, held
from overpen.games.shadowrun.table.parts import Fired, FleeAt, Orders, Phase, Position, Score, rules_of
from overpen.games.shadowrun.table.scene import position_in_words, read_position
from overpen.games.shadowrun.terms import ATTRIBUTES, AVERAGE, TRACK, USUAL_MAGIC, Vision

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

Skills = FrozenMap[str, Annotated[int, Meta(ge=0, le=DICE_IN_A_POOL)]]
Forces = FrozenMap[str, Annotated[int, Meta(ge=1, le=POWER)]]


class Character(Actor, frozen=True, kw_only=True):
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
        int | None,
        Input("Skill with any weapon or spell that skills does not cover.", 0, DICE_IN_A_POOL, usual=True),
    ] = None
    skills: Annotated[
        Skills, Input("Skills by name, such as pistols=6,smgs=4. A blank, as in smgs=, takes one out.")
    ] = FrozenMap()
    weapon: InHand = None
    weapons: Weapons = ()
    damage: BareCode = None
    loaded: Loaded = FrozenMap()
    ammo: Ammo = FrozenMap()
    melee_weapons: Annotated[
        tuple[MeleeWeapon, ...], Input("Melee weapons by name; the first is ready.")
    ] = ()
    reach: Annotated[int, Input("Reach of the character's own, such as a troll's 1.", -RATING, RATING)] = 0
    grenades: Annotated[
        tuple[Grenades, ...], Input("All that are carried, such as offensive=2,concussion=1.")
    ] = ()
    magic: Annotated[int | None, Input("Magic.", 0, RATING)] = None
    spells: Annotated[
        Forces, Input("Spells with their Force, such as manabolt=5. A blank takes one out.")
    ] = FrozenMap()
    spell_pool: Annotated[int | None, Input("Spell Pool, if not as the attributes give.", 0, RATING)] = None
    wearing: Annotated[Armor | None, Input("Armor by name.", usual=True, shelf="armor")] = None
    armor: Annotated[int | None, Input("Ballistic armor, in place of armor by name.", 0, RATING)] = None
    impact: Annotated[int | None, Input("Impact armor, in place of armor by name.", 0, RATING)] = None
    armor_grade: Annotated[Grade | None, Input("The armor's grade.")] = None
    smartlink: Annotated[bool, Input("Can use a smartgun's link, if the gun has one.")] = True
    dermal: Annotated[bool, Input("Has dermal armor.")] = False
    vision: Annotated[Vision, Input("The character's own eyes.")] = Vision.NORMAL
    posture: Annotated[str, Input("Standing, crouching, prone or another stance.")] = "standing"
    boxes: Annotated[int, Input("Physical damage, in boxes.", 0, TRACK, tally=True)] = 0
    stun: Annotated[int, Input("Stun damage, in boxes.", 0, TRACK, tally=True)] = 0
    overflow: Annotated[int, Input("Boxes past the end of the physical track.", 0, tally=True)] = 0
    stabilized: Annotated[bool, Input("Has been treated, so a full physical track gets no worse.")] = False
    bleeding: Annotated[int, Input("Turns since a full physical track last got worse.", 0)] = 0
    initiative: Score = None
    pool_spent: Annotated[int, Input("Combat Pool dice spent this turn.", 0)] = 0
    spell_pool_spent: Annotated[int, Input("Spell Pool dice spent this turn.", 0)] = 0
    fired: Fired = 0
    orders: Orders = FrozenMap()
    flee_at: FleeAt = None
    position: Position = Position()
    phase: Phase = Phase()

    takes_turns: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if self.boxes < TRACK and (self.overflow or self.bleeding or self.stabilized):
            for name, nothing in (("overflow", 0), ("bleeding", 0), ("stabilized", False)):
                force_setattr(self, name, nothing)

    @property
    def is_bleeding(self) -> bool:
        return self.boxes == TRACK and not (self.stabilized or self.condition.kills(self.body))

    @property
    def condition(self) -> wounds.Tracks:
        return wounds.Tracks(self.boxes, self.stun, self.overflow)

    @property
    def full_reaction(self) -> int:
        return (self.quickness + self.intelligence) // 2 if self.reaction is None else self.reaction

    @property
    def full_pool(self) -> int:
        derived = (self.quickness + self.intelligence + self.willpower) // 2
        return derived if self.combat_pool is None else self.combat_pool

    @property
    def pool_left(self) -> int:
        return max(self.full_pool - self.pool_spent, 0)

    def full_spell_pool(self, rules: Rules) -> int:
        attributes = self.intelligence + self.willpower + (USUAL_MAGIC if self.magic is None else self.magic)
        return (
            attributes // rules.magic.attributes_per_pool_die if self.spell_pool is None else self.spell_pool
        )

    def spell_pool_left(self, rules: Rules) -> int:
        return max(self.full_spell_pool(rules) - self.spell_pool_spent, 0)

    def best_of(self, *names: str) -> int | None:
        """The first of these skills that the character has, or else `skill`."""
        known = {fold(name).removesuffix("s"): rating for name, rating in self.skills.items()}
        keys = (fold(name).removesuffix("s") for name in names)
        return next((known[key] for key in keys if key in known), self.skill)

    def skill_with(self, weapon: Weapon | None) -> int | None:
        return self.best_of(
            *(SKILLS[weapon.weapon_class] if weapon and weapon.weapon_class else ("firearms",))
        )


def _read(values: Values, character: Character | None, fight: Fight, shelf: Shelf) -> Values:
    """Gear goes by name, and clears the bare figures that would otherwise outrank it."""
    owner, rules = character or Character(), rules_of(fight)
    read = carrying.read_guns(read_position({**values, **_wounds(values, owner)}, fight), owner, shelf)
    if read.get("wearing") is not None:
        read = dict.fromkeys(("armor", "impact", "armor_grade")) | read
    if (raw := read.get("melee_weapons")) is not None:
        read["melee_weapons"] = carrying.read_melee_weapons(raw, owner.melee_weapons, rules)
    if (raw := read.get("grenades")) is not None:
        read["grenades"] = carrying.read_grenades(raw, owner.grenades, rules)
    if (raw := read.get("spells")) is not None:
        read["spells"] = carrying.read_spells(raw, owner.spells, rules)
    return read


def _wounds(values: Values, character: Character) -> Values:
    """More boxes than a track holds run on, as a wound's do, and healing takes off overflow first."""
    marked, change = {}, signed(values.get("boxes")) or 0
    boxes = character.boxes + change
    if (extra := character.stun + (signed(values.get("stun")) or 0) - TRACK) > 0 and "boxes" not in values:
        boxes += extra
        marked["boxes"] = min(boxes, TRACK)
    if (boxes > TRACK or (change < 0 and character.overflow)) and "overflow" not in values:
        total = max(character.overflow + boxes, 0)
        marked |= {"boxes": min(total, TRACK), "overflow": max(total - TRACK, 0)}
    overflow = values.get("overflow")
    if overflow is not None and "boxes" not in values:
        # Overflow needs a full physical track.
        field = CHARACTER.form.field("overflow")
        marked |= {"boxes": TRACK} if field.read_over(character.overflow, overflow, None, NO_SHELF) else {}
    return marked


def _completed(character: Character, fight: Fight) -> Character:
    rules = rules_of(fight)
    posture = rules.postures.key_for(character.posture, "posture", "posture")
    for each in character.grenades:
        rules.grenade_kinds.key_for(each.kind, "kind of grenade", "grenades")
    return replace(character, **carrying.completed_guns(character, rules), posture=posture)


def _remade(character: Character, before: Fight, after: Fight) -> Character:
    was, now = rules_of(before), rules_of(after)
    blades = (carrying.remade(it, was.melee_weapons, now.melee_weapons) for it in character.melee_weapons)
    grenades = (carrying.remade(it, was.grenades, now.grenades) for it in character.grenades)
    return replace(character, melee_weapons=tuple(blades), grenades=tuple(grenades))


def _fresh(character: Character) -> Character:
    """Whoever is wounded and prone may have been knocked down, so a copy stands."""
    unhurt = not (character.boxes or character.stun)
    rested = replace(
        character, boxes=0, stun=0, overflow=0, initiative=None, pool_spent=0, spell_pool_spent=0
    )
    posture = character.posture if unhurt else "standing"
    return replace(rested, fired=0, loaded=FrozenMap(), phase=Phase(), posture=posture)


def _card(character: Character, fight: Fight) -> Card:
    rules, down = rules_of(fight), character.condition.down
    dead = character.condition.kills(character.body)
    modifier = wounds.wound_modifier(character.boxes, character.stun, rules)
    status = {
        "dead": dead,
        "unconscious": down and not dead,
        "bleeding": character.is_bleeding,
        "stabilized": character.stabilized and not dead,
        f"wounds +{modifier}": modifier and not down,
        character.posture: character.posture != "standing",
        "knockdown test due": character.phase.knockdowns,
    }
    pool = character.full_pool
    monitors = [
        Monitor("Physical", character.boxes, TRACK, "boxes"),
        Monitor("Stun", character.stun, TRACK, "stun"),
        Monitor("Pool", pool - character.pool_left, pool, "pool_spent", counts_down=True),
    ]
    if character.spells or character.spell_pool_spent:
        pool = character.full_spell_pool(rules)
        spent = pool - character.spell_pool_left(rules)
        monitors.append(Monitor("Spell Pool", spent, pool, "spell_pool_spent", counts_down=True))
    weapon = held(character.weapon, character) if character.weapon else character.damage
    return Card(
        tuple(fact for fact in _facts(character) if fact[1] is not None),
        tuple(monitors),
        (
            *(words for words, holds in status.items() if holds),
            *position_in_words(character.position, character.phase, fight),
        ),
        down=dead or down,
        brief=(f"overflow {character.overflow}",) * bool(character.overflow) if down else (weapon or "",),
        sheets=tuple(_ratings(character)),
    )


def _ratings(character: Character) -> Iterator[Sheet]:
    attributes = {name: getattr(character, name) for name in ATTRIBUTES}
    attributes["reaction"] = character.full_reaction
    yield Sheet("Attributes", tuple(map(label, attributes)), (tuple(attributes.values()),))
    if skills := character.skills | ({} if character.skill is None else {"any other": character.skill}):
        yield Sheet("Skills", ("Skill", "Rating"), tuple(skills.items()))


def _facts(character: Character) -> Iterator[tuple[str, object]]:
    weapon, wearing = character.weapon, character.wearing
    yield "Initiative", character.initiative
    yield "Actions used", character.phase.actions or None
    yield "Overflow", character.overflow or None
    yield "Body", character.body
    yield "Magic", character.magic or None
    yield "Skill", character.skill_with(weapon)
    yield "Armor", character.armor if wearing is None or character.armor is not None else _worn(wearing)
    yield "Impact", character.impact
    yield "Weapon", held(weapon, character) if weapon else None
    yield "Device", character.position.device
    yield "Damage", character.damage
    yield "Also", ", ".join(held(other, character) for other in character.weapons if other != weapon) or None
    yield "Melee", ", ".join(f"{each.name} {each.damage}" for each in character.melee_weapons) or None
    yield "Grenades", ", ".join(f"{each.name} ({each.count} left)" for each in character.grenades) or None
    yield "Spells", ", ".join(f"{name} {force}" for name, force in character.spells.items()) or None


def _worn(armor: Armor) -> str:
    return f"{armor} {armor.ballistic}/{armor.impact}"


def _warns(character: Character, typed: Values) -> Iterator[str]:
    yield from carrying.overfilled(character, typed)
    if typed.get("skill") is not None and "skills" not in typed and character.skills:
        yield f"This leaves {all_of(character.skills)} unchanged: skill is only for what skills leaves out."


def _placed(fight: Fight, name: str) -> tuple[Fight, list[str]]:
    new = fight.every(Character)[name]
    is_late = "sr3" in fight.turns and new.initiative is None and not new.condition.down
    return fight, [f"{name} has no initiative, and so first acts in the next turn."] if is_late else []


CHARACTER: Kind[Character] = Kind(
    summary="A Shadowrun character, with weapons, armor, Combat Pool and wounds.",
    type=Character,
    card=_card,
    example={"body": 5, "skill": 6, "weapon": "Hornet SMG", "wearing": "Street coat"},
    clock="sr3",
    read=_read,
    completed=_completed,
    warns=_warns,
    fresh=_fresh,
    placed=_placed,
    remade=_remade,
)
