"""Real dice: those that have been entered so far, and the question for the next roll."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice.rolled import RollNeeded, new_seed
from overpen.core.errors import InputError
from overpen.core.odds.offers import Offer
from overpen.core.values import from_json
from overpen.requests import Request, offered
from overpen.web.forms.params import Params
from overpen.web.library import LIBRARY

_POOL = "="


class Entered(Struct, frozen=True):
    """A roll, as `attack:3 5 6`, or pool dice that were chosen on the way, as `dodge:=2`."""

    name: str
    text: str

    @property
    def is_pool(self) -> bool:
        return self.text.startswith(_POOL)

    def __str__(self) -> str:
        return f"{self.name}:{self.text}"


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
        parts = (typed.rpartition(":") for typed in params.all("roll"))
        seed = params.number("seed")
        return cls(
            ask=bool(params.text("ask")),
            seed=new_seed() if seed is None else seed,
            entered=tuple(Entered(name, text.strip()) for name, _, text in parts),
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


class Prompt(Struct, frozen=True):
    so_far: DiceSoFar
    needed: RollNeeded | None
    """None once every roll is in."""
    problem: str = ""
    """Why dice that had been entered were taken back."""
    offers: Sequence[Offer] = ()


def next_roll(so_far: DiceSoFar, attempt: Callable[[DiceSoFar], object]) -> Prompt:
    """Find the next roll by an `attempt` at the move that stores nothing. Wrong dice are taken back."""
    problem = ""
    while True:
        try:
            attempt(so_far)
        except RollNeeded as needed:
            if (early := _out_of_place(so_far, needed)) is None:
                return Prompt(so_far, needed, problem)
            so_far = replace(so_far.back_to(early), faces="")
            problem = "Another roll now comes first, so the dice after it are taken back."
        except InputError as error:
            if not so_far.entered:
                raise
            so_far, problem = so_far.back_to(len(so_far.entered) - 1), error.message
        else:
            return Prompt(so_far, None, problem)


def _out_of_place(so_far: DiceSoFar, needed: RollNeeded) -> int | None:
    """The first entry that is not for the roll that the rule made at that point."""
    made = (roll.name for roll in needed.made)
    rolls = ((index, each) for index, each in enumerate(so_far.entered) if not each.is_pool)
    return next((index for index, each in rolls if each.name != next(made, None)), None)


def next_roll_of_request(
    so_far: DiceSoFar, fields: Mapping[str, Any], attempt: Callable[[Request], object]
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
