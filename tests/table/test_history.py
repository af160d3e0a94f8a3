"""Undo, redo, export and import, over any sequence of moves."""

import json
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import overpen
from overpen.core.errors import InputError
from overpen.table import NewPiece, StaleRevision, Table, fights

_numbers = count()
_PIECES = list({piece.name: piece for fight in fights() for piece in fight.pieces}.values())


def named(kind):
    return st.sampled_from([piece.name for piece in _PIECES if piece.kind == kind])


def action(name, inputs=None, **seats):
    request = {"input": st.fixed_dictionaries(inputs or {}), "seed": st.integers(0, 99), **seats}
    return st.fixed_dictionaries(request).map(
        lambda request: lambda table: overpen.run({"action": name, "table": table.name, **request})
    )


def call(method, *arguments, **keywords):
    return st.tuples(st.tuples(*arguments), st.fixed_dictionaries(keywords)).map(
        lambda given: lambda table: method(table, *given[0], **given[1])
    )


_small = st.integers(1, 9)
_rating = st.fixed_dictionaries({"rating": _small})
_shot = {"shooter": named("character"), "target": named("character")}
MOVES = st.one_of(
    action(
        "sr2.barrier", {"damage": st.sampled_from(["9M", "16D"]), "rounds": _small}, target=named("barrier")
    ),
    action("sr3.fire", {"rounds": _small, "dodge": st.integers(0, 2)}, **_shot),
    action("sr3.fire", **_shot, cover=named("barrier")),
    action("sr3.suppress", {"squares": _small}, **_shot),
    action("cs.attack", shooter=named("fighter"), target=named("barrier") | named("vehicle")),
    action("cs.hack", {"end_round": st.booleans()}, shooter=named("hacker"), target=named("node")),
    action("bt.hit", {"damage": st.integers(1, 30)}, target=named("mech")),
    action("bt.explode", {"damage": _small, "location": st.just("LT")}, target=named("mech")),
    call(Table.next_turn, st.sampled_from(["sr3", "cs"]), seed=_small),
    call(Table.add, st.just("barrier"), st.text(min_size=1, max_size=4), _rating),
    call(Table.set, named("barrier"), _rating),
    call(Table.remove, st.sampled_from([piece.name for piece in _PIECES])),
    call(Table.keep_rules, st.just("sr3"), st.fixed_dictionaries({"rules": st.sampled_from(["book", None])})),
    call(Table.set_turn, st.fixed_dictionaries({"round": _small}), st.just("cs")),
)


def every_game():
    table = Table.create(f"fight {next(_numbers)}")
    table.add_all(_PIECES)
    return table


def state(table):
    """All that is stored, but for the revision and what waits to be redone."""
    export = json.loads(table.export())
    return {key: export[key] for key in ("pieces", "turns", "rules", "log")}


@settings(max_examples=25)
@given(st.lists(MOVES, min_size=3, max_size=12))
def test_any_moves_undone_restore_the_table_and_redone_bring_it_back(moves):
    table = every_game()
    states = [state(table)]
    for move in moves:
        try:
            move(table)
        except InputError:
            assert state(table) == states[-1]
        else:
            states.append(state(table))

    for earlier in reversed(states[:-1]):
        table.undo()
        assert state(table) == earlier
    for later in states[1:]:
        table.redo()
        assert state(table) == later


@settings(max_examples=30)
@given(st.lists(MOVES | st.sampled_from([Table.undo, Table.redo]), min_size=3, max_size=12))
def test_export_then_import_is_the_identity(moves):
    table = every_game()
    for move in moves:
        with suppress(InputError):
            move(table)
    exported, seen = table.export(), table.view(None)
    table.delete()

    imported = Table.from_export(exported.encode())

    assert imported.export() == exported
    assert imported.view(None) == seen


@pytest.fixture
def table():
    table = Table.create("docks")
    table.add("barrier", "wall", {"rating": 1})
    for rating in (2, 3, 4):
        table.set("wall", {"rating": rating})
    return table


def rating(table):
    return table.piece("wall").values["rating"]


def test_several_entries_are_undone_and_redone_at_once(table):
    assert [entry.number for entry in table.undo(3).entries] == [4, 3, 2]
    assert rating(table) == 1
    table.redo(2)
    assert (rating(table), table.view().entries, table.view().undone) == (3, 3, 1)


def test_a_new_move_ends_what_could_be_redone(table):
    table.undo(2)
    table.set("wall", {"rating": 9})
    with pytest.raises(InputError, match="nothing to redo"):
        table.redo()
    assert [entry.number for entry in table.log()] == [1, 2, 3]


@pytest.mark.parametrize(("steps", "message"), [(5, "only 4 entries"), (0, "1 or more"), (10**30, "only 4")])
def test_undoing_too_far_undoes_nothing(table, steps, message):
    with pytest.raises(InputError, match=message):
        table.undo(steps)
    assert rating(table) == 4


def test_every_write_against_an_old_revision_is_refused_even_if_undo_went_back_to_it(table):
    old = table.revision()
    table.add("node", "gate", {"ice": 1})
    table.set("wall", {"rating": 5})
    table.undo()
    before = table.export()
    shot = {"action": "cs.attack", "table": "docks", "target": "wall", "input": {"pool": 9, "dv": 9}}
    writes = [
        lambda revision: overpen.run(shot | {"revision": revision}),
        lambda revision: table.add_all([NewPiece("barrier", "door", {"rating": 1})], revision=revision),
        lambda revision: table.set("wall", {"rating": 1}, revision=revision),
        lambda revision: table.remove("wall", revision=revision),
        lambda revision: table.keep_rules("cs", {"hit_on": 4}, revision=revision),
        lambda revision: table.set_turn({"round": 4}, revision=revision),
        *(table.next_turn, table.undo, table.redo, table.delete),
    ]
    for write in writes:
        with pytest.raises(StaleRevision):
            write(revision=old + 1)
    assert table.export() == before


def test_the_log_is_read_in_pages(table):
    assert [entry.number for entry in table.log(2)] == [3, 4]
    assert [entry.number for entry in table.log(2, before=3)] == [1, 2]
    assert table.log(2, before=1) == table.log(0) == []


def test_changing_a_rule_never_rewrites_an_old_fight(table):
    shot = {"action": "cs.attack", "table": "docks", "target": "wall", "input": {"pool": 6, "dv": 9}}
    overpen.run(shot | {"rolls": {"attack": [6, 1]}})
    table.undo()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("overpen.games.chromatic.attack.worn", lambda *_: 0)
        table.redo()
        assert rating(table) == 3
        assert overpen.run(shot | {"rolls": {"attack": [6, 1, 1]}})["result"]["rating"] == 0
