from overpen.core.answer import resolve
from overpen.games.battletech.actions import EXPLODE
from overpen.games.battletech.mech.locations import HANGS_ON, NAMES, Slot
from overpen.games.battletech.unit import UNIT
from overpen.library import Library
from overpen.web.pages.mech_diagram import SHAPES, draw


def holder(point):
    """The biped's location whose outline's box holds a point."""
    x, y = point
    for code in ("HD", "CT", "RT", "LT", "RA", "LA", "RL", "LL"):
        across, down = zip(*SHAPES[code].corners, strict=True)
        if min(across) <= x <= max(across) and min(down) <= y <= max(down):
            return code
    return None


def test_every_location_has_a_place_and_a_joint():
    assert SHAPES.keys() == NAMES.keys()
    assert all(holder(SHAPES[code].joint[1]) == inner for code, inner in HANGS_ON.items())


def test_the_texts_example_is_drawn_with_its_numbers():
    given = {"location": "RT", "slot": 5, "shots": 23, "locations": "RT.structure=14,RT.rear=0"}
    blast = resolve(EXPLODE, {"unit": "Mars", "crits": False, **given}, Library())
    diagram = draw(resolve(UNIT, {"unit": "Mars"}, Library()).result, blast.result.locations, (), blast.trace)
    arrows = {(holder(arrow.start), holder(arrow.end)): arrow.damage for arrow in diagram.arrows}
    assert arrows == {("RT", "RA"): 34, ("RT", "RL"): 34, ("RT", "CT"): 34, ("CT", "LT"): 4, ("CT", "HD"): 4}
    assert {drawn.code: drawn.burst for drawn in diagram.locations if drawn.burst} == {"RT": 184}
    assert {drawn.code: drawn.lost for drawn in diagram.locations if drawn.lost} == {"RT": 12 + 34, "RA": 4}
    assert {drawn.code for drawn in diagram.locations if drawn.gone} == {"RT", "RA", "RL", "CT", "HD"}


def test_every_bin_is_drawn_inside_its_location_and_none_in_one_that_is_destroyed():
    sheet = resolve(UNIT, {"unit": "Mars"}, Library()).result
    most = {"LT": 12, "RA": 9, "CT": 3, "LL": 4, "RT": 2}
    shots = {Slot.at(code, number + 1): 5 for code, count in most.items() for number in range(count)}
    diagram = draw(sheet, gone=["RT"], shots=shots)
    assert {drawn.code: len(drawn.bins) for drawn in diagram.locations if drawn.bins} | {"RT": 2} == most
    assert not next(drawn for drawn in diagram.locations if drawn.code == "RT").bins
    for drawn in diagram.locations:
        across, down = zip(*drawn.shape.corners, strict=True)
        assert max(down) <= diagram.height
        for x, y in (each.centre for each in drawn.bins):
            assert min(across) + 16 <= x <= max(across) - 16
            assert y + 16 <= max(down)


def test_case_is_not_drawn_where_the_rules_give_it_no_effect():
    sheet = resolve(UNIT, {"unit": "Strongroom SRG-8"}, Library()).result
    assert any(drawn.case for drawn in draw(sheet).locations)
    assert not any(drawn.case for drawn in draw(sheet, case=False).locations)


def test_no_arrow_reaches_the_code_at_the_top_of_a_location():
    for outer, inner in (("HD", "CT"), ("LL", "LL"), ("CL", "CL")):
        # The letters are 18 high, and an arrow's line is rounded off 3 beyond its end.
        assert max(y for _, y in SHAPES[outer].joint) + 3 <= SHAPES[inner].top[1] - 14
