"""The columns of each kind of table: what people call them, and how a row is read and written."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from msgspec import Struct

from overpen.core.names import fold
from overpen.formats.cells import Row
from overpen.formats.shadowrun import armor, cyberware, weapons
from overpen.formats.shadowrun.weapons import Calibres
from overpen.games.shadowrun.gear import Coverage, HitLocations

Cells = Mapping[str, object]

_FILLER = re.compile(r"\b(base|code|name|rating|size|value)\b")
# What stands in brackets may say more than the heading before it, as in `RoF (rpm)` or `Armor (B/I)`.
_TELLING = {"rpm": re.compile(r"\(.*(rpm|min)"), "bi": re.compile(r"\(b\w* ?/ ?i")}


class Layout(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """A kind of table. Each column has the heading that Overpen writes, and others that it also reads."""

    kind: str
    columns: Mapping[str, str]
    needs: tuple[tuple[str, ...], ...]
    """A header is of this kind if it has a column from each of these groups."""
    read: Callable[[Row, Calibres], Any]
    write: Callable[[Any], Iterable[Cells]]
    whole: Callable[..., Any] | None = None
    """The type that the rows make together, if each is not a thing by itself."""

    @cached_property
    def headings(self) -> dict[str, tuple[str, int]]:
        """For each folded heading, its column, and how far it is from that column's own."""
        return {
            fold(heading): (key, rank)
            for key, others in self.columns.items()
            for rank, heading in enumerate((key, *others.split()))
        }

    def positions(self, headings: Sequence[str]) -> dict[str, int]:
        """Where each column is. Of two headings for one, such as Class and Type, the closer is taken."""
        matches = []
        for at, heading in enumerate(headings):
            for looseness, spelling in enumerate(_spellings(heading)):
                if spelling in self.headings:
                    key, rank = self.headings[spelling]
                    matches.append((looseness, rank, at, key))
                    break
        return {key: at for *_, at, key in sorted(matches, reverse=True)}

    def fits(self, positions: Mapping[str, int]) -> bool:
        return all(any(key in positions for key in group) for group in self.needs)

    def rows(self, things: Iterable[Any]) -> list[Sequence[object]]:
        """A header, and the rows that read back as these things."""
        written = [cells for thing in things for cells in self.write(thing)]
        headings = [key for key in self.columns if not written or key in written[0]]
        return [headings, *([cells[key] for key in headings] for cells in written)]


@lru_cache(maxsize=1024)
def _spellings(heading: str) -> tuple[str, str, str]:
    """A heading folded: whole, then without what is in brackets, then also without words such as `code`."""
    heading = heading[:100].casefold().replace("%", " percent")
    heading = heading.replace("armour", "armor").replace("caliber", "calibre")
    whole = next((meant for meant, sign in _TELLING.items() if sign.search(heading)), heading)
    bare = re.sub(r"[(\[].*", "", heading)
    return fold(whole), fold(bare), fold(_FILLER.sub("", bare))


_DAMAGE = {
    "damage": "damage-code dmg dam dv code",
    "power": "pwr",
    "level": "damage-level dmg-level wound-level wound",
    "penetration": "pen ap armor-piercing armor-penetration pen-mod penetration-modifier ap-mod",
}
_RATINGS = {
    "ballistic": "ballistic-armor ballastic bal b",
    "impact": "impact-armor imp i",
    "rating": "ratings armor-rating armor-value protection ballistic/impact b/i",
    "grade": "armor-grade hardness",
}

WEAPON = Layout(
    kind="weapon",
    columns={
        "name": "weapon weapon-name weapons firearm firearms gun guns pistols rifles model item",
        "class": "weapon-class weapon-type type category",
        **_DAMAGE,
        "shot damage": "shot flechette-damage",
        "calibre": "cal cartridge",
        "modes": "mode firing-modes firing-mode fire-modes fire-mode",
        "magazine": "ammunition ammo capacity mag clip ammo-capacity rounds shots",
        "rpm": "rounds-per-minute cyclic-rate",
        "rate of fire": "rof fire-rate rounds-per-turn",
        "recoil comp": "recoil-compensation rc",
        "device": "sight",
        "magnification": "",
        "silenced": "silencer suppressed",
        "heavy": "",
        "ranges": "range",
        **{band: f"{band}-range" for band in weapons.BANDS},
        "accessories": "",
        "reach": "",
        "blast": "",
    },
    needs=(("name",), ("damage", "power", "calibre")),
    read=weapons.read_weapon,
    write=weapons.weapon_cells,
)
CALIBRE = Layout(
    kind="calibre",
    columns={
        "name": "calibre calibre-name cartridge",
        **_DAMAGE,
        "velocity controlled": "vc subsonic",
        "ammo": "attack attack-type ammo-type",
    },
    needs=(("name",), ("penetration", "damage", "power")),
    read=weapons.read_calibre,
    write=weapons.calibre_cells,
)
ARMOR = Layout(
    kind="armor",
    columns={"name": "armor armor-name item", **_RATINGS, "adds": ""},
    needs=(("name",), ("ballistic", "rating")),
    read=armor.read_armor,
    write=armor.armor_cells,
)
CYBERWARE = Layout(
    kind="cyberware",
    columns={
        "name": "cyberware item",
        "essence": "ess-cost essence-cost ess",
        "nuyen": "cost price",
        "kind": "",
        "mp": "",
    },
    needs=(("name",), ("essence",)),
    read=cyberware.read_cyberware,
    write=cyberware.cyberware_cells,
)
HIT_LOCATIONS = Layout(
    kind="hit-locations",
    columns={
        "table": "",
        "location": "hit-location body-part part name",
        "low": "from min lowest",
        "high": "to max highest",
        "roll": "rolls dice total result 2d6 3d6 1d6 d6 1d10 d10 1d20 d20 1d100 d100 2d6-roll dice-roll",
        "power": "power-modifier power-mod",
        "levels": "level damage-levels damage-level level-modifier staging",
    },
    needs=(("location",), ("roll", "low")),
    read=armor.read_hit_location,
    write=armor.hit_location_cells,
    whole=HitLocations,
)
COVERAGE = Layout(
    kind="coverage",
    columns={
        "table": "",
        "armor": "armor-name name",
        "location": "locations hit-location body-part covers",
        "percent": "coverage coverage-percent per-cent",
        **_RATINGS,
    },
    needs=(("location",), ("armor", "percent", "ballistic")),
    read=armor.read_covered,
    write=armor.coverage_cells,
    whole=Coverage,
)

LAYOUTS = {layout.kind: layout for layout in (WEAPON, CALIBRE, ARMOR, CYBERWARE, HIT_LOCATIONS, COVERAGE)}
_HEADINGS = {heading for layout in LAYOUTS.values() for heading in layout.headings}


def layout_for(headings: Sequence[str], title: str = "") -> Layout | None:
    """The kind of table whose columns these most nearly are. Its title settles a tie."""
    if headings_known(headings) < 2:
        return None
    placed = {layout: layout.positions(headings) for layout in LAYOUTS.values()}
    fitting = [layout for layout, positions in placed.items() if layout.fits(positions)]
    of_calibres = bool(re.search(r"calib|ammo|ammunition|cartridge", title.casefold()))

    def nearness(layout: Layout) -> tuple[bool, int, bool]:
        by_rating_alone = layout is ARMOR and "ballistic" not in placed[layout]
        return not by_rating_alone, len(placed[layout]), layout is CALIBRE and of_calibres

    return max(fitting, key=nearness, default=None)


def headings_known(headings: Sequence[str]) -> int:
    return sum(not _HEADINGS.isdisjoint(_spellings(heading)) for heading in headings if heading)
