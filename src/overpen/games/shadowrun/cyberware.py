"""The four changes to what cyberware costs in Essence and nuyen."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from msgspec import Struct

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.report import Report, Sheet
from overpen.games.shadowrun.gear import Cyberware, Implant
from overpen.games.shadowrun.rules import RULEBOOK, Rules
from overpen.games.shadowrun.scene import given

MP_IN_AN_ESSENCE = 500
MP_IN_AN_ESSENCE_BY_THE_BOOK = 300
NUYEN_AN_MP = 150


class Discount(Struct, frozen=True):
    """Per cent off the book's Essence and price, and the modifier to tests of touch."""

    essence: float = 0
    nuyen: int = 0
    touch: int = 0


_DISCOUNTS = {
    Implant.BONE_LACING: Discount(essence=20),
    Implant.OBVIOUS_LIMB: Discount(essence=50, nuyen=50, touch=2),
    Implant.SYNTHETIC_LIMB: Discount(essence=25, nuyen=50),
    Implant.SYNTHSKIN_LIMB: Discount(essence=25 + 15, nuyen=50, touch=2),
}
_SYNTHSKIN_COMPOUNDED = Discount(essence=25 + 15 * 0.75, nuyen=50, touch=2)


class Order(Struct, frozen=True, kw_only=True):
    kind: Annotated[Implant | None, Input("What the item is.", usual=True)] = None
    essence: Annotated[float | None, Input("Its Essence in the book.", 0, limits.RATING, usual=True)] = None
    nuyen: Annotated[int | None, Input("Its price in the book.", 0, usual=True)] = None
    mp: Annotated[int | None, Input("Megapulses, for headware memory.", 1, usual=True)] = None
    item: Annotated[
        Cyberware | None, Input("An item by name, in place of its figures.", usual=True, shelf="cyberware")
    ] = None
    items: Annotated[
        tuple[Cyberware, ...], Input("More items: names with commas between, or JSON.", shelf="cyberware")
    ] = ()
    rules: Rules


class Price(Struct, frozen=True, kw_only=True):
    essence: Fraction
    nuyen: float
    """A whole number, unless an odd price was halved."""
    touch_modifier: int
    book_essence: Fraction
    book_nuyen: int


class Line(Price, frozen=True, kw_only=True):
    name: str


class Bill(Price, frozen=True, kw_only=True):
    """The totals, the worst touch modifier, and each item."""

    items: tuple[Line, ...]


def cyberware(dice: Dice, order: Order) -> Bill:
    lines = tuple(priced(dice, item, order.rules) for item in items_of(order))
    return Bill(
        essence=sum((line.essence for line in lines), Fraction(0)),
        nuyen=tidy(sum(line.nuyen for line in lines)),
        touch_modifier=max(line.touch_modifier for line in lines),
        book_essence=sum((line.book_essence for line in lines), Fraction(0)),
        book_nuyen=sum(line.book_nuyen for line in lines),
        items=lines,
    )


def items_of(order: Order) -> tuple[Cyberware, ...]:
    if len(order.items) > limits.CYBERWARE_ITEMS:
        raise InputError(f"A list may have at most {limits.CYBERWARE_ITEMS:,} items.", "items")
    if order.items and (order.item, order.kind, order.essence, order.nuyen, order.mp) == (None,) * 5:
        return order.items
    kind = order.kind or (order.item.kind if order.item else Implant.MEMORY if order.mp else None)
    if kind is None:
        raise InputError(
            "Say what is implanted: give a kind with its figures, an item by name, or items.", "kind"
        )
    named = order.item or Cyberware()
    resized = order.mp is not None and kind is Implant.MEMORY
    item = Cyberware(
        name=named.name,
        kind=kind,
        essence=given(order.essence, None if resized else named.essence),
        nuyen=given(order.nuyen, None if resized else named.nuyen),
        mp=given(order.mp, named.mp),
    )
    return (item, *order.items)


def book_figures(item: Cyberware) -> tuple[Fraction, int]:
    """Essence and nuyen. Memory's follow from its megapulses."""
    if item.kind is Implant.MEMORY and item.mp:
        return Fraction(item.mp, MP_IN_AN_ESSENCE_BY_THE_BOOK), given(item.nuyen, item.mp * NUYEN_AN_MP)
    if item.kind is Implant.MEMORY and item.essence is None:
        raise InputError("Memory needs its mp, such as 300.", "mp")
    if item.essence is None or item.nuyen is None:
        missing = "essence" if item.essence is None else "nuyen"
        raise InputError(f"Give the book's {missing} for {item.name or item.kind}.", missing)
    return Fraction(str(item.essence)), item.nuyen


def priced(dice: Dice, item: Cyberware, rules: Rules) -> Line:
    name = item.name or item.kind.capitalize().replace("-", " ")
    book_essence, book_nuyen = book_figures(item)
    essence, nuyen = book_essence, float(book_nuyen)
    discount = Discount()
    if not rules.house_cyberware or item.kind is Implant.OTHER:
        dice.book("{} costs what the book says.", name)
    elif item.kind is Implant.MEMORY:
        essence = book_essence * MP_IN_AN_ESSENCE_BY_THE_BOOK / MP_IN_AN_ESSENCE
        dice.house(
            "{} takes an Essence for each {} Mp: {}. Its price is the same.", name, MP_IN_AN_ESSENCE, essence
        )
    else:
        discount = discount_for(dice, item.kind, rules)
        essence = book_essence * (100 - Fraction(discount.essence)) / 100
        nuyen = book_nuyen * (100 - discount.nuyen) / 100
        price = f"{discount.nuyen}% less" if discount.nuyen else "the same"
        dice.house("{} costs {}% less in Essence, and {} in nuyen.", name, discount.essence, price)
    if discount.touch:
        dice.house("Tests of touch are at {:+}.", discount.touch, depth=1)
    return Line(
        name=name,
        essence=essence,
        nuyen=tidy(nuyen),
        touch_modifier=discount.touch,
        book_essence=book_essence,
        book_nuyen=book_nuyen,
    )


def tidy(nuyen: float) -> float:
    """A whole price is written without a decimal point."""
    return int(nuyen) if nuyen == int(nuyen) else nuyen


def discount_for(dice: Dice, kind: Implant, rules: Rules) -> Discount:
    if kind is not Implant.SYNTHSKIN_LIMB:
        return _DISCOUNTS[kind]
    if rules.compound_synthskin:
        dice.assumed("SynthSkin's further 15% comes off what a synthetic limb's 25% leaves.")
        return _SYNTHSKIN_COMPOUNDED
    dice.assumed("SynthSkin's further 15% adds to a synthetic limb's 25%.")
    return _DISCOUNTS[kind]


def report(_: Order, bill: Bill, __: Sequence[object]) -> Report:
    template = "{} Essence and {:,} nuyen. By the book: {} Essence and {:,} nuyen."
    headline = words(template, (bill.essence, bill.nuyen, bill.book_essence, bill.book_nuyen))
    facts = (("Tests of touch", f"{bill.touch_modifier:+}"),) if bill.touch_modifier else ()
    rows = tuple(
        (line.name, line.essence, line.book_essence, line.nuyen, line.book_nuyen) for line in bill.items
    )
    sheet = Sheet("Items", ("Item", "Essence", "Book Essence", "Nuyen", "Book nuyen"), rows)
    return Report(headline, facts, (sheet,) if len(rows) > 1 else ())


CYBERWARE = Action(
    name="sr3.cyberware",
    summary="Price cyberware in Essence and nuyen, beside the book.",
    rule=cyberware,
    inputs=Order,
    result=Bill,
    question="essence",
    example={"kind": "obvious-limb", "essence": 1, "nuyen": 75000},
    rulebook=RULEBOOK,
    switches=("house_cyberware", "compound_synthskin"),
    report=report,
)
