"""Real dice: those entered so far, the question for the next roll, and an outcome away from a table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice.rolled import RollNeeded, new_seed
from overpen.core.errors import InputError
from overpen.core.odds.offers import Offer
from overpen.core.values import from_json
from overpen.requests import Request, offered, play
from overpen.web.library import LIBRARY
from overpen.web.views.html import render
from overpen.web.views.sent import Sent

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


class Rolling(Struct, frozen=True, kw_only=True):
    """The dice so far. A roll with no faces is left to the seed."""

    ask: bool = False
    seed: int | None = None
    entered: tuple[Entered, ...] = ()
    faces: str = ""
    """What is typed so far for the next roll."""

    @classmethod
    def of(cls, sent: Sent) -> Self:
        """The seed is chosen here, so that it stays the same while dice are asked for one roll at a time."""
        parts = (typed.rpartition(":") for typed in sent.all("roll"))
        seed = sent.number("seed")
        return cls(
            ask=bool(sent.text("ask")),
            seed=new_seed() if seed is None else seed,
            entered=tuple(Entered(name, text.strip()) for name, _, text in parts),
            faces=sent.text("faces") or "",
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
    def dice(self) -> dict[str, Any]:
        """As a request takes them."""
        return {"rolls": self.rolls, "seed": self.seed, "ask": self.ask}

    def back_to(self, count: int) -> Self:
        """With only the first entries. The next one's faces go back in the box, to be put right."""
        taken = self.entered[count]
        faces = "" if taken.is_pool else taken.text.strip(",")
        return replace(self, ask=True, entered=self.entered[:count], faces=faces)


class Prompt(Struct, frozen=True):
    rolling: Rolling
    needed: RollNeeded | None
    """None once every roll is in."""
    problem: str = ""
    """Why dice that had been entered were taken back."""
    offers: Sequence[Offer] = ()


def follow(rolling: Rolling, attempt: Callable[[Rolling], object]) -> Prompt:
    """Replay the dice by an `attempt` that keeps nothing, taking back those that do not fit the move."""
    problem = ""
    while True:
        try:
            attempt(rolling)
        except RollNeeded as needed:
            if (early := _out_of_place(rolling, needed)) is None:
                return Prompt(rolling, needed, problem)
            rolling = replace(rolling.back_to(early), faces="")
            problem = "Another roll now comes first, so the dice after it are taken back."
        except InputError as error:
            if not rolling.entered:
                raise
            rolling, problem = rolling.back_to(len(rolling.entered) - 1), error.message
        else:
            return Prompt(rolling, None, problem)


def _out_of_place(rolling: Rolling, needed: RollNeeded) -> int | None:
    made = (roll.name for roll in needed.made)
    rolls = ((index, each) for index, each in enumerate(rolling.entered) if not each.is_pool)
    return next((index for index, each in rolls if each.name != next(made, None)), None)


def follow_request(
    rolling: Rolling, asked: Mapping[str, Any], attempt: Callable[[Request], object]
) -> Prompt:
    """As `follow`, for a request that lacks only its dice, with the pool that can be spent at this point."""

    def request(rolling: Rolling) -> Request:
        if twice := rolling.pools.keys() & asked["input"].keys():
            raise InputError(f"The form now gives the {min(twice)}, so the choice of it is taken back.")
        return request_with(rolling, asked)

    prompt = follow(rolling, lambda rolling: attempt(request(rolling)))
    offers = offered(request(prompt.rolling), prompt.needed, LIBRARY) if prompt.needed else ()
    return replace(prompt, offers=offers)


def request_with(rolling: Rolling, asked: Mapping[str, Any]) -> Request:
    return from_json({**asked, "input": asked["input"] | rolling.pools, **rolling.dice}, Request)


def outcome_html(action: str, sent: Sent) -> str:
    """The outcome of an action away from any table, or the question for its next roll."""
    asked = {"action": action, "input": sent.inputs}
    prompt = follow_request(Rolling.of(sent), asked, lambda request: play(request, LIBRARY))
    if prompt.needed:
        return render("parts/ask.html", prompt=prompt, about="Your dice")
    answer = play(request_with(prompt.rolling, asked), LIBRARY)
    return render("parts/outcome.html", answer=answer, typed=prompt.rolling.entered)
