"""The controls that edit a piece or the turn. Gear and other pieces are chosen by name, row by row."""

from collections.abc import Container, Mapping
from typing import Any, get_args, get_origin

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.fields import Field, bare, is_a
from overpen.core.form import Form
from overpen.core.pieces import Focus, Piece, name_order
from overpen.core.report import label
from overpen.core.values import FrozenMap, Named
from overpen.fight import Fight
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.words import input_title
from overpen.web.forms.controls import Choices, Control, ControlMaker
from overpen.web.forms.layout import Fold, Layout, lay_out
from overpen.web.forms.params import KEY, as_typed, by_name
from overpen.web.library import LIBRARY

# The kinds of piece that each value may name; any, if none is listed.
_PIECES: dict[str, tuple[str, ...]] = {
    "behind": ("barrier", "vehicle"),
    "inside": ("vehicle",),
    "shooter": ("character", "vehicle"),
    "asleep": ("mech",),
    **dict.fromkeys(("node", "tested", "jammed", "ended"), ("node",)),
    **dict.fromkeys(("acting", "acted", "attacked", "aiming_at", "focus"), ()),
}
# Gear is stored whole, and edited by its name.
_BY_NAME = {"weapons": tuple[str, ...], "melee_weapons": tuple[str, ...], "grenades": FrozenMap[str, int]}
_IN_ORDER = ("melee_weapons", "initiative")
_FOLDS = {
    "Attributes and skills": "quickness strength intelligence willpower reaction initiative_dice combat_pool "
    "skills reach vision dermal",
    "Weapons and ammunition": "weapons loaded ammo damage melee_weapons grenades smartlink",
    "Armor": "armor impact armor_grade",
    "Magic": "magic spells spell_pool spell_pool_spent",
    "Wounds and this turn": "boxes stun overflow stabilized bleeding posture initiative pool_spent fired",
    "Playtest": "tactic focus orders flee_at",
}


class Editor(Struct, frozen=True):
    """Lays out the values of a piece, or of the turn, in a fight."""

    fight: Fight
    form: Form[Any]
    values: Mapping[str, Any]

    def layout(self, only: Container[str] = ()) -> Layout:
        typed = {name: self._typed(name, value) for name, value in self.values.items()}
        layout = lay_out(self.form, typed, LIBRARY, folded=True, first=("at", "gunnery", "piloting"))
        titles = {each.name: fold.title for fold in layout.folds for each in fold.controls if not only}
        titles |= {name: title for title, names in _FOLDS.items() for name in names.split() if name in titles}
        parts: dict[str, list[Control]] = {"": []}
        for control in layout.controls:
            field = self.form.fields[control.name]
            if not _is_kept_elsewhere(field) and (field.name in only or not only):
                own = self._control(field, typed.get(field.name, ""), control)
                parts.setdefault(titles.get(field.name, ""), []).append(own)
        usual = tuple(parts.pop(""))
        folds = (Fold(title, tuple(controls), open=False) for title, controls in parts.items())
        return Layout(usual, tuple(sorted(folds, key=lambda fold: fold.title == "Playtest")))

    def _typed(self, name: str, value: Any) -> str:
        if name == "ammo":
            return as_typed({gun.name: value.get(gun.name, "") for gun in self.values["weapons"]})
        return as_typed({it.name: it.count for it in value} if name == "grenades" else by_name(value))

    def _control(self, field: Field, typed: str, usual: Control) -> Control:
        if field.name in _BY_NAME:
            shelf = "weapon" if field.name == "weapons" else None
            field = replace(field, kind=_BY_NAME[field.name], about=replace(field.about, shelf=shelf))
        elif field.name == "team":
            return replace(usual, hints=tuple(self._teams()))
        elif not any(self._choices(replace(field, part=part)) for part in (None, KEY)):
            return usual
        maker = ControlMaker(self._choices)
        maker = replace(maker, most_ticks=0) if field.name in _IN_ORDER else maker
        control = maker.control(field, typed, usual.default)
        if not control.new_row:
            return control
        new_row, *rows = (tuple(map(_as_a_menu, row)) for row in (control.new_row, *control.rows))
        return replace(
            control, help=control.help if field.name == "orders" else "", rows=tuple(rows), new_row=new_row
        )

    def _teams(self) -> list[str]:
        return sorted({piece.team for piece in self.fight.pieces.values() if piece.team})

    def _choices(self, field: Field) -> Choices:
        rules, name, is_key = self.fight.rules("sr3", RULEBOOK), field.name, field.part == KEY
        if name in ("loaded", "ammo") and is_key:
            return {gun.name: gun.name for gun in self.values.get("weapons", ())}
        if name == "orders" and is_key:
            return {order.value: input_title(order) for order in get_args(self.form.fields[name].kind)[0]}
        if name in ("spells", "grenades", "melee_weapons") and (is_key or name == "melee_weapons"):
            own = (getattr(each, "name", each) for each in self.values.get(name, ()))
            return {each: label(each) for each in (*own, *_names(getattr(rules, name)).values())}
        if is_key or field.kind is int:
            return {}
        if name in ("ammo", "posture"):
            return _names(rules.loads if name == "ammo" else rules.postures, titled=True)
        if name == "initiative":
            sides = (piece.team or each for each, piece in self.fight.pieces.items() if piece.kind == "mech")
            return {side: side for side in sides}
        if name not in _PIECES or ("unit" in self.form.fields and name == "jammed"):
            return {}
        ways = {each.value: label(each.value) for each in Focus} if name == "focus" else {}
        pieces = (each for each, piece in self.fight.pieces.items() if _is_one_of(piece, _PIECES[name]))
        return ways | {each: each for each in sorted(pieces, key=name_order)}


def _as_a_menu(cell: Control) -> Control:
    return replace(cell, widget="menu", wide=False) if cell.options else cell


def _is_one_of(piece: Piece, kinds: tuple[str, ...]) -> bool:
    return not kinds or piece.kind in kinds


def _names(rows: Named[Any], *, titled: bool = False) -> dict[str, str]:
    return {key: label(name) if titled else name for key, row in rows.items() if (name := row.name or key)}


def _is_kept_elsewhere(field: Field) -> bool:
    """A 'Mech's locations and bins are edited on its diagram. Other tables of tables are bookkeeping."""
    inner = bare(get_args(field.kind)[1]) if get_origin(field.kind) is FrozenMap else None
    return field.name == "shots_left" or is_a(get_origin(inner) or inner, Struct, Mapping)
