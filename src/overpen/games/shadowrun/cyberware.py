"""The four changes to what cyberware costs in Essence and nuyen."""

from collections.abc import Iterator, Sequence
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
from overpen.games.shadowrun.figures import Discount
from overpen.games.shadowrun.gear import Cyberware, Implant
from overpen.games.shadowrun.inputs import given_or, overridden
from overpen.games.shadowrun.rules import RULEBOOK, Rules


class Purchase(Struct, frozen=True, kw_only=True):
    kind: Annotated[Implant | None, Input("What the item is.", usual=True)] = None
    essence: Annotated[float | None, Input("Its Essence in the book.", 0, limits.RATING, usual=True)] = None
    nuyen: Annotated[int | None, Input("Its price in the book.", 0, usual=True)] = None
    mp: Annotated[int | None, Input("Megapulses, for headware memory.", 1, usual=True)] = None
    item: Annotated[
        Cyberware | None,
        Input(
            "An item by name, in place of its figures.",
            usual=True,
            shelf="cyberware",
            stands_for=("kind", "essence", "nuyen", "mp"),
        ),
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


def cyberware(dice: Dice, order: Purchase) -> Bill:
    lines = tuple(priced(dice, item, order.rules) for item in items_of(dice, order))
    return Bill(
        essence=sum((line.essence for line in lines), Fraction(0)),
        nuyen=tidy(sum(line.nuyen for line in lines)),
        touch_modifier=max(line.touch_modifier for line in lines),
        book_essence=sum((line.book_essence for line in lines), Fraction(0)),
        book_nuyen=sum(line.book_nuyen for line in lines),
        items=lines,
    )


def items_of(dice: Dice, order: Purchase) -> tuple[Cyberware, ...]:
    if len(order.items) > limits.CYBERWARE_ITEMS:
        raise InputError(f"A list may have at most {limits.CYBERWARE_ITEMS:,} items.", "items")
    if order.items and (order.item, order.kind, order.essence, order.nuyen, order.mp) == (None,) * 5:
        return order.items
    kind = order.kind or (order.item.kind if order.item else Implant.MEMORY if order.mp else None)
    if kind is None:
        raise InputError(
            "Say what is implanted: give a kind with its figures, an item by name, or items.", "kind"
        )
    named = order.item or Cyberware(kind=kind)
    resized = order.mp is not None and kind is Implant.MEMORY
    item = Cyberware(
        name=named.name,
        kind=overridden(dice, order.item, "kind", named.kind, kind),
        essence=overridden(dice, order.item, "essence", None if resized else named.essence, order.essence),
        nuyen=overridden(dice, order.item, "nuyen", None if resized else named.nuyen, order.nuyen),
        mp=overridden(dice, order.item, "mp", named.mp, order.mp),
    )
    return (item, *order.items)


def warns(order: Purchase) -> Iterator[str]:
    kind = order.kind or (order.item.kind if order.item else Implant.MEMORY)
    if kind is not Implant.MEMORY and order.mp:
        yield f"mp is not used: it is for memory, and this is {kind}."
    if kind is Implant.MEMORY and order.essence is not None and (order.mp or (order.item and order.item.mp)):
        yield "mp is used for memory's Essence, and not essence."


def book_figures(item: Cyberware, rules: Rules) -> tuple[Fraction, int]:
    """Essence and nuyen. Memory's follow from its megapulses."""
    if item.kind is Implant.MEMORY and item.mp:
        figures = rules.cyberware
        return Fraction(item.mp, figures.book_mp_per_essence), given_or(
            item.nuyen, item.mp * figures.nuyen_per_mp
        )
    if item.kind is Implant.MEMORY and item.essence is None:
        raise InputError("Memory needs its mp, such as 300.", "mp")
    if item.essence is None or item.nuyen is None:
        missing = "essence" if item.essence is None else "nuyen"
        raise InputError(f"Give the book's {missing} for {item.name or item.kind}.", missing)
    return Fraction(str(item.essence)), item.nuyen


def priced(dice: Dice, item: Cyberware, rules: Rules) -> Line:
    name = item.name or item.kind.capitalize().replace("-", " ")
    book_essence, book_nuyen = book_figures(item, rules)
    essence, nuyen = book_essence, float(book_nuyen)
    discount = Discount()
    if not rules.house_cyberware or item.kind is Implant.OTHER:
        dice.book("{} costs what the book says.", name)
    elif item.kind is Implant.MEMORY:
        each = rules.cyberware.mp_per_essence
        essence = book_essence * rules.cyberware.book_mp_per_essence / each
        dice.house("{} takes an Essence for each {} Mp: {}. Its price is the same.", name, each, essence)
    else:
        discount = discount_for(dice, item.kind, rules)
        essence = book_essence * (100 - Fraction(str(discount.essence))) / 100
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
    own: Discount = getattr(rules.cyberware, kind.name.lower())
    if kind is not Implant.SYNTHSKIN_LIMB:
        return own
    synthetic, further = rules.cyberware.synthetic_limb, own.essence
    if rules.compound_synthskin:
        template = "SynthSkin's further {}% comes off what a synthetic limb's {}% leaves."
        further = further * (100 - synthetic.essence) / 100
    else:
        template = "SynthSkin's further {}% adds to a synthetic limb's {}%."
    dice.assumed(template, own.essence, synthetic.essence)
    nuyen, touch = synthetic.nuyen + own.nuyen, synthetic.touch + own.touch
    return Discount(min(synthetic.essence + further, 100), min(nuyen, 100), touch)


def report(_: Purchase, bill: Bill, __: Sequence[object]) -> Report:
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
    title="Price cyberware",
    summary="Price cyberware in Essence and nuyen, beside the book.",
    rule=cyberware,
    inputs=Purchase,
    result=Bill,
    question="essence",
    example={"kind": "obvious-limb", "essence": 1, "nuyen": 75000},
    rulebook=RULEBOOK,
    switches=("house_cyberware", "compound_synthskin"),
    report=report,
    warns=warns,
)
