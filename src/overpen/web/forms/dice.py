"""Real dice: those that have been entered so far, and the question for the next roll."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice.rolled import Roll, RollNeeded, new_seed
from overpen.core.errors import InputError
from overpen.core.odds.offers import Offer
from overpen.core.values import from_json
from overpen.requests import Request, offered
from overpen.web.forms.params import Params
from overpen.web.library import LIBRARY

_POOL, _FOR = "=", "\t"


class Entered(Struct, frozen=True):
    """A roll, as `attack:3 5 6`, or pool dice that were chosen on the way, as `dodge:=2`."""

    name: str
    text: str
    who: str | None = None
    """The weapon or the piece that it was asked for, where several make a roll of one name."""

    @classmethod
    def read(cls, typed: str) -> Self:
        about, _, text = typed.rpartition(":")
        name, _, who = about.partition(_FOR)
        return cls(name, text.strip(), who or None)

    @classmethod
    def pool(cls, name: str, dice: object) -> Self:
        return cls(name, f"{_POOL}{dice}")

    @property
    def is_pool(self) -> bool:
        return self.text.startswith(_POOL)

    @property
    def about(self) -> str:
        return _FOR.join(filter(None, (self.name, self.who)))

    def is_for(self, name: str, who: str | None) -> bool:
        return not self.is_pool and self.name == name and self.who in (None, who)

    def __str__(self) -> str:
        return f"{self.about}:{self.text}"


class DiceSoFar(Struct, frozen=True, kw_only=True):
    """A roll that was entered with no faces is rolled from the seed."""

    ask: bool = False
    seed: int | None = None
    entered: tuple[Entered, ...] = ()
    faces: str = ""
    """What is typed so far for the next roll."""

    @classmethod
    def of(cls, params: Params) -> Self:
        """The seed is chosen here, so that it stays the same while dice are asked for one roll at a time."""
        seed = params.number("seed")
        return cls(
            ask=bool(params.text("ask")),
            seed=new_seed() if seed is None else seed,
            entered=tuple(map(Entered.read, params.all("roll"))),
            faces=params.text("faces") or "",
        )

    @property
    def pools(self) -> dict[str, str]:
        return {each.name: each.text.removeprefix(_POOL) for each in self.entered if each.is_pool}

    @property
    def rolls(self) -> dict[str, list[str | None]]:
        rolls: dict[str, list[str | None]] = {}
        for each in self.entered:
            if not each.is_pool:
                rolls.setdefault(each.name, []).append(each.text or None)
        return rolls

    @property
    def for_request(self) -> dict[str, Any]:
        return {"rolls": self.rolls, "seed": self.seed, "ask": self.ask}

    def back_to(self, count: int) -> Self:
        """With only the first entries. The next one's faces go back in the box, to be put right."""
        taken = self.entered[count]
        faces = "" if taken.is_pool else taken.text.strip(",")
        return replace(self, ask=True, entered=self.entered[:count], faces=faces)

    def without_rolls(self, start: int, end: int) -> Self:
        kept = (each for at, each in enumerate(self.entered) if each.is_pool or not start <= at < end)
        return replace(self, entered=tuple(kept))


class Prompt(Struct, frozen=True):
    so_far: DiceSoFar
    needed: RollNeeded | None
    """None once every roll is in."""
    problem: str = ""
    """Why dice that had been entered were taken back."""
    offers: Sequence[Offer] = ()

    @property
    def asks_for(self) -> str:
        """What the page puts before the next roll's faces, to make an entry of them."""
        return Entered(self.needed.roll, "", self.needed.who).about if self.needed else ""


Made = Sequence[Roll] | None
"""The rolls that an attempt made, if it can tell."""


def next_roll(so_far: DiceSoFar, attempt: Callable[[DiceSoFar], Made]) -> Prompt:
    """Find the next roll by an `attempt` at the move that stores nothing. Wrong dice are taken back."""
    problem, entries = "", len(so_far.entered)
    while True:
        needed = None
        try:
            made = attempt(so_far)
        except RollNeeded as asked:
            needed, made = asked, asked.made
        except InputError as error:
            if not so_far.entered:
                raise
            so_far, problem = so_far.back_to(len(so_far.entered) - 1), error.message
            if entries > len(so_far.entered) + 1:
                problem += " The dice after it are taken back."
            continue
        if made is None or (stray := _first_stray(so_far, made, needed)) is None:
            return Prompt(so_far, needed, problem)
        start, end = stray
        if end is not None:
            so_far = so_far.without_rolls(start, end)
        elif so_far.ask:
            so_far = replace(so_far.back_to(start), faces="")
            problem = "Another roll now comes first, so the dice after it are taken back."
        else:
            return Prompt(so_far, needed, problem)  # That roll is left to us.


def _first_stray(
    so_far: DiceSoFar, made: Sequence[Roll], needed: RollNeeded | None
) -> tuple[int, int | None] | None:
    """The first run of entries for rolls that a changed move no longer makes, as when a gun is out of range.

    It has no end if the move now makes a roll there that has not been entered at all.
    """
    entered = so_far.entered
    rolls = chain(((roll.name, roll.who) for roll in made), [(needed.roll, needed.who)] if needed else ())
    for start in (at for at, each in enumerate(entered) if not each.is_pool):
        if (roll := next(rolls, None)) is None:
            return start, len(entered)
        if not entered[start].is_for(*roll):
            return start, _place_of(*roll, entered, start)
    return None


def _place_of(name: str, who: str | None, entered: Sequence[Entered], start: int) -> int | None:
    """A roll that names nobody, such as a location, is not looked for among the next weapon's."""
    for place, each in enumerate(entered[start:], start):
        if each.is_for(name, who):
            return place
        if each.who and not who:
            break
    return None


def next_roll_of_request(
    so_far: DiceSoFar, fields: Mapping[str, Any], attempt: Callable[[Request], Made]
) -> Prompt:
    """The same for a request that lacks only its dice. It also offers any pool that can be spent now."""

    def request(so_far: DiceSoFar) -> Request:
        if twice := so_far.pools.keys() & fields["input"].keys():
            raise InputError(f"The form now gives the {min(twice)}, so the choice of it is taken back.")
        return request_with(so_far, fields)

    prompt = next_roll(so_far, lambda so_far: attempt(request(so_far)))
    offers = offered(request(prompt.so_far), prompt.needed, LIBRARY) if prompt.needed else ()
    return replace(prompt, offers=offers)


def request_with(so_far: DiceSoFar, fields: Mapping[str, Any]) -> Request:
    return from_json({**fields, "input": fields["input"] | so_far.pools, **so_far.for_request}, Request)
