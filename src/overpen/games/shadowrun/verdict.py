"""A shot's outcome in words: the headline, and what to mark on the sheet."""

from collections.abc import Iterator

from overpen.core.report import shown
from overpen.games.shadowrun.damage import Wound
from overpen.games.shadowrun.harm import Harm
from overpen.games.shadowrun.scene import Target
from overpen.games.shadowrun.terms import TRACK
from overpen.games.shadowrun.wounds import Knockdown, wound_modifier


def headline(done: Harm, miss: str) -> str:
    if not done.hits:
        return miss
    hit = "The shot hits" if done.hits == 1 else f"{done.hits} rounds hit"
    if done.damage is None:
        return f"{hit}, but nothing that can hurt reaches the target."
    if done.resist_tn is None:
        return f"{hit} for {done.damage}, which hardened armor stops."
    if done.wound is Wound.NONE:
        return f"{hit} for {done.damage}, and the target takes no wound."
    wound = done.wound.name.capitalize() + " stun" * done.damage.stun
    return f"{hit} for {done.damage}: a {wound} wound.{fate(done)}"


def fate(done: Harm) -> str:
    if done.dead:
        return " The target is dead."
    return " The target is down." if TRACK in (done.boxes, done.stun) else ""


def facts(done: Harm, target: Target, behind: int) -> Iterator[tuple[str, object]]:
    if done.location:
        yield "Location", done.location
    if done.boxes:
        yield "Physical", _change(target.boxes, done.boxes, f" of {TRACK} boxes")
    if done.stun:
        yield "Stun", _change(target.stun, done.stun, f" of {TRACK} boxes")
    if done.overflow:
        yield "Overflow", _change(target.overflow, done.overflow, f", against Body {target.body}")
    if (done.boxes or done.stun) and TRACK not in (done.boxes, done.stun):
        yield "Wound modifier", f"+{wound_modifier(done.boxes, done.stun)}"
    if done.knockdown is not Knockdown.NONE:
        yield "Knockdown", "a test is due" if done.knockdown is Knockdown.DUE else done.knockdown
    if behind:
        yield "Barrier", _change(behind, done.behind, "")
    if done.holes:
        yield "Holes", f"{shown(done.holes)} m"


def _change(before: int, after: int, unit: str) -> str:
    return f"{after}{unit}" if before == after else f"{after}{unit} (was {before})"
