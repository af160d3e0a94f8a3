import pytest

from overpen import InputError
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.lab.playtest.plan import plan_for
from overpen.library import Library


def plan(table, vary=None, **more):
    return plan_for(table.name, table.fight(), Library(code=True), vary=vary, **more)


def values(table, vary, name):
    """The value of each piece that has it, in each cell."""
    return [
        {who: getattr(piece, name) for who, piece in each.fight.pieces.items() if hasattr(piece, name)}
        for each in plan(table, vary).variants
    ]


def rules(table, vary):
    return [variant.fight.rules("sr3", RULEBOOK) for variant in plan(table, vary).variants]


@pytest.mark.parametrize("who", ["Guard", "guard", "guards", " Guards"])
def test_a_name_reaches_the_pieces_numbered_after_it_and_a_team_those_that_have_the_value(alley, who):
    assert values(alley, {f"{who}.armor": "6..7"}, "armor") == [
        {"Guard 1": armor, "Guard 2": armor, "Mr. Razor": 5} for armor in (6, 7)
    ]


def test_one_piece_can_be_varied_alone_even_with_a_dot_in_its_name(alley):
    vary = {"Guard 2.body": [9], "Mr. Razor.body": "1"}
    assert values(alley, vary, "body") == [{"Guard 1": 4, "Guard 2": 9, "Mr. Razor": 1}]


def test_pieces_are_counted_out_fresh_before_their_values_are_set(alley):
    alley.set("Guard 2", {"boxes": 3})
    vary = {"Guard.armor": "8", "Guard.count": "1,4"}
    assert values(alley, vary, "armor") == [
        {"Guard 1": 8, "Mr. Razor": 5},
        {"Guard 1": 8, "Guard 2": 8, "Guard 3": 8, "Guard 4": 8, "Mr. Razor": 5},
    ]
    assert list(values(alley, vary, "boxes")[1].values()) == [0, 3, 0, 0, 0]


def test_an_order_is_varied_without_losing_the_others(alley):
    alley.set("Mr. Razor", {"orders": "dodge=2"})
    cells = values(alley, {"Mr. Razor.orders.pool": "1..2"}, "orders")
    assert [cell["Mr. Razor"] for cell in cells] == [{"dodge": 2, "pool": 1}, {"dodge": 2, "pool": 2}]


def test_every_piece_can_be_given_a_tactic(alley):
    assert [set(cell.values()) for cell in values(alley, {"all.tactic": "all"}, "tactic")] == [
        {"best"},
        {"steady"},
    ]


def test_the_tables_switches_hold_in_each_rule_set_unless_they_are_varied(alley):
    alley.keep_rules("shadowrun", {"knockdown": True, "use_posture": True})
    played = rules(alley, {"rules": "house,book", "use-posture": "no"})
    assert [(each.name, each.knockdown, each.use_posture) for each in played] == [
        ("house", True, False),
        ("book", True, False),
    ]


def test_a_switch_is_varied_within_the_tables_rule_set(alley):
    alley.keep_rules("shadowrun", {"rules": "book"})
    assert [(each.name, each.knockdown) for each in rules(alley, {"knockdown": "all"})] == [
        ("book", False),
        ("book", True),
    ]


@pytest.mark.parametrize(
    ("vary", "baselines"),
    [
        ({"rules": "house,book"}, [1, None]),
        ({"Guard.count": "1..2", "rules": "book,house"}, [None, 0, None, 2]),
        ({"rules": "book", "Guard.count": "3,1,2"}, [None, 0, 0]),
        ({"Guard.count": "1,1"}, [None]),
    ],
)
def test_cells_are_set_beside_the_book_or_else_the_first_value(alley, vary, baselines):
    assert [variant.baseline for variant in plan(alley, vary).variants] == baselines


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"vary": {"Gaurd.armor": "1"}}, "Did you mean Guard"),
        ({"vary": {"Guard.armour": "1"}}, "Did you mean armor"),
        ({"vary": {"armor": "1"}}, "A piece's value goes after its name"),
        ({"vary": {"Guard.armor": "soft"}}, "Guard.armor: armor must be a whole number"),
        ({"vary": {"Guard.armor": ""}}, "needs some values"),
        ({"vary": {"Guard.armor": "1", "guard.Armor": "2"}}, "varied twice"),
        ({"vary": {"guards.count": "1..2"}}, "Vary crate.count or Guard.count"),
        ({"vary": {"Guard.count": "0..2"}}, "With Guard count 0: This fight is over"),
        ({"vary": {"Guard.weapon": "Hornet SMG,Peashooter"}}, "Peashooter"),
        ({"vary": {"rules": "house,boook"}}, "Did you mean book"),
        ({"vary": {"Guard.body": "1..20", "Guard.armor": "1..20"}}, "That is 400 cells"),
        ({"vary": {"Guard.body": "1..20"}, "fights": 10**7}, "200,000,000 fights in all"),
        ({"fights": 0}, "fights must be a whole number from 1"),
        ({"turns": 1001}, "turns must be a whole number from 1 to 1,000"),
        ({"want": "wins.runners"}, "in quotes"),
        ({"want": "wins.runers>=0.8"}, "Did you mean wins.runners"),
        ({"want": "wins.runners>=80"}, "give it as 0.8 or 80%"),
        ({"want": "turns<=80%"}, "not a chance"),
        ({"want": "turns=boook"}, "a number or a rule set"),
        (
            {"vary": {"Guard.count": "3"}, "want": "Guard 3.dead=book"},
            "as it stands has no pieces.Guard 3.dead",
        ),
    ],
)
def test_what_will_not_do_is_refused_before_any_fight(alley, asked, message):
    with pytest.raises(InputError, match=message):
        plan(alley, **asked)


def test_a_table_with_no_teams_is_told_how_to_give_them_whatever_is_varied(door):
    for name in ("Brick", "door"):
        door.set(name, {"team": None})
    for vary in ({}, {"rules": "house"}, {"hit_on": "4,5"}, {"Brick.count": "1..2"}):
        with pytest.raises(InputError, match=r"^A playtest needs two teams.*--team"):
            plan(door, vary)


def test_cover_is_varied_by_the_words_that_set_it(alley):
    variants = plan(alley, {"Guard.cover": "partial,25"}).variants
    assert [each.fight.pieces["Guard 1"].position.cover for each in variants] == [50, 25]
