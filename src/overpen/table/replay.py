"""A fight that the machine played, played again with its dice as a table would play it."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from overpen.core.fight import Fight
from overpen.core.shelf import Shelf
from overpen.fight import declare
from overpen.games import find_action, find_clock
from overpen.table import entries, house_rules
from overpen.table.database import database_path, transaction
from overpen.table.entries import Told
from overpen.table.ledger import Ledger
from overpen.table.records import Entry, EntryKind, empty_state
from overpen.table.stored import state_after
from overpen.table.table import Table, log_entry
from overpen.tactics.playout import Event, Fled, MoveMade, TurnPassed, TurnSet


def retold(fight: Fight, script: Iterable[Event], shelf: Shelf) -> Iterator[Told]:
    """The fight after each event, with its entry. A roll that the script lacks is never made up."""
    for event in script:
        match event:
            case MoveMade(action, roles, given, rolls):
                move = declare(fight, find_action(action), roles, given, shelf)
                _, (fight, entry) = entries.move_made(fight, move, rolls, None, ask=True)
            case TurnPassed(game, rolls):
                fight, entry = entries.turn_passed(fight, game, rolls, None, ask=True)
            case TurnSet(game, values):
                fight, entry = entries.turn_set(fight, game, values)
                entry = replace(entry, headline=f"A tie is broken by lot. {find_clock(game).describe(fight)}")
            case Fled(name):
                fight, entry = fight.without(name), Entry(move=EntryKind.REMOVE, headline=f"{name} flees.")
        yield fight, entry


def keep(name: str, fight: Fight, script: Iterable[Event], headline: str, shelf: Shelf) -> Table:
    """A new table, kept whole or not at all, whose first entry has this `headline` and sets the fight up."""
    state = state_after(empty_state(), Fight(), fight)
    for game, rules in fight.group_rules.items():
        if not rules.fault:
            state["rules"] = house_rules.keep(state["rules"], game, rules.settings, shelf)
    told = list(retold(fight, script, shelf))
    with transaction(database_path(), write=True) as connection:
        ledger = Ledger.create(connection, name)
        log_entry(ledger, Entry(move=EntryKind.ADD, headline=headline), empty_state(), state)
        for after, entry in told:
            before, state, fight = state, state_after(state, fight, after), after
            log_entry(ledger, entry, before, state)
    return Table(ledger.name, shelf)
