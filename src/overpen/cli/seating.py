"""The flags that seat an action at a table."""

from collections.abc import Mapping
from typing import Any

import click

from overpen.core.action import Action


def table_flags(action: Action[Any, Any]) -> list[click.Option]:
    return []


def request_for(
    action: Action[Any, Any], given: dict[str, object], seats: Mapping[str, Any]
) -> dict[str, Any]:
    """The start of a request, from an action's inputs and the values of its `table_flags`."""
    return {"action": action.name, "input": given}
