import pytest

from overpen import Table


@pytest.fixture
def door():
    """Brick breaks a door of rating 1 with any six, on a pool of 3 less the rating."""
    table = Table.create("door")
    table.add("fighter", "Brick", {"team": "crew", "pool": 3, "dv": 9})
    table.add("barrier", "door", {"team": "bank", "rating": 1})
    return table


@pytest.fixture
def alley():
    table = Table.create("alley")
    steady = {"tactic": "steady", "damage": "9M"}
    table.add(
        "character",
        "Mr. Razor",
        {"team": "runners", "body": 6, "skill": 7, "armor": 5, "reaction": 6, **steady},
    )
    table.add("character", "Guard", {"team": "guards", "body": 4, "skill": 3, "armor": 3, **steady}, count=2)
    table.add("barrier", "crate", {"team": "guards", "rating": 0})
    return table
