"""All that a house rule of your own needs to import."""

from overpen.core.action import Action, Carry
from overpen.core.dice import Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight, Play, Roles
from overpen.core.report import Report, Sheet
from overpen.core.step import replaces

__all__ = [
    "Action",
    "Carry",
    "Dice",
    "Fight",
    "Input",
    "InputError",
    "Play",
    "Report",
    "Roles",
    "Sheet",
    "Stage",
    "replaces",
]
