"""What gets through cover, armor and a 'Mech's insides, with the working and the exact odds.

The actions are in `sr2`, `sr3`, `cs` and `bt`, and `kit` has what a house rule of your own needs.
Those and the names below are the whole public API.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from overpen.core.version import VERSION

if TYPE_CHECKING:
    from overpen.api import Rule, action, advise, playtest, run, study
    from overpen.core.answer import Answer
    from overpen.core.errors import InputError, OverpenError
    from overpen.core.odds.result import Attempts, Odds
    from overpen.lab.comparison import Comparison
    from overpen.lab.playtest.results import Playtest
    from overpen.table import Table

__all__ = [
    "Answer",
    "Attempts",
    "Comparison",
    "InputError",
    "Odds",
    "OverpenError",
    "Playtest",
    "Rule",
    "Table",
    "action",
    "advise",
    "playtest",
    "run",
    "study",
]
__version__ = VERSION

_MODULES = ("sr2", "sr3", "cs", "bt", "kit")
_HOMES = {
    "InputError": "core.errors",
    "OverpenError": "core.errors",
    "Table": "table",
    "Playtest": "lab.playtest.results",
}


def __getattr__(name: str) -> object:
    # The command line starts here too, and must not pay for what it does not use.
    if name in _MODULES:
        return import_module(f"overpen.{name}")
    if name in __all__:
        return getattr(import_module(f"overpen.{_HOMES.get(name, 'api')}"), name)
    raise AttributeError(f"module 'overpen' has no attribute {name!r}")
