"""What a catalogue's free text says of a gun's fittings. Whatever is doubtful is left out."""

import re

from msgspec import Struct

from overpen.games.shadowrun.gear import Device

_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
# Phrases about what a gun lacks, or has only with other ammunition or once it is set down.
_CONDITIONAL = re.compile(r"\b(can|can't|cannot|no|not|without|optional|either|if|when|mount)\b")
_SET_DOWN = re.compile(r"(?:bi|tri)pod ?\([0-9] ?rc\)?")
_TOTAL = re.compile(r"\brc ?:? ?\(?([0-9])\b")
_COMPENSATION = re.compile(
    r"gas[ -]?vent ?\(?(?P<vent>[0-9]|iv|i{1,3})\b(?:\)? ?\([0-9] ?rc)?"
    r"|(?<![0-9])(?P<before>[0-9]) ?(?:points? )?(?:rc|(?:recoil )?comp)\b"
    r"|\bcomp(?:ensation)? ?\(?(?P<after>[0-9])\b"
    r"|shock pads?\b(?! ?\()"
)
_MAGNIFICATION = re.compile(r"(?:\bmag:|\bmagnifi?cation|\bscope) ?\(?([1-3])\b|level ([1-3]) scope")


class Fittings(Struct, frozen=True):
    recoil_comp: int
    device: Device
    magnification: int
    silenced: bool
    heavy: bool

    def __str__(self) -> str:
        found = [
            f"recoil compensation {self.recoil_comp}" if self.recoil_comp else "",
            "" if self.device is Device.NONE else str(self.device),
            f"magnification {self.magnification}" if self.magnification else "",
            "a silencer" if self.silenced else "",
            "doubled recoil" if self.heavy else "",
        ]
        return ", ".join(filter(None, found))


def fittings_in(accessories: str) -> Fittings:
    phrases = re.split(r"[,;]|\. (?=[A-Z][a-z]+ [a-z0-9])", accessories)
    text = ", ".join(phrase for phrase in map(str.casefold, phrases) if not _CONDITIONAL.search(phrase))
    scope = _MAGNIFICATION.search(text)
    return Fittings(
        recoil_comp=_recoil_comp(_SET_DOWN.sub("", text)),
        device=_device(text),
        magnification=int(scope[1] or scope[2]) if scope else 0,
        silenced=bool(re.search(r"silence[rd]|suppressor", text)),
        heavy=bool(re.search(r"(double( uncomp\w*)?|2x|heavy weapons?) recoil", text)),
    )


def _recoil_comp(text: str) -> int:
    """A stated total, or else the sum of the parts. A bare `+3 recoil` is a penalty, and is not counted."""
    if total := _TOTAL.search(text):
        return int(total[1])
    figures = [
        part["vent"] or part["before"] or part["after"] or "1" for part in _COMPENSATION.finditer(text)
    ]
    return sum(_ROMAN.get(figure) or int(figure) for figure in figures)


def _device(text: str) -> Device:
    if re.search(r"\bsmart(link|gun| link|[12]\b)", text):
        return Device.SMARTLINK
    return Device.LASER if re.search(r"laser ?(sight|targeter|,|\Z)", text) else Device.NONE
