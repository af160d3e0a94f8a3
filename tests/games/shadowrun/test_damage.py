import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overpen.core.errors import InputError
from overpen.games.shadowrun.damage import DamageCode


@pytest.mark.parametrize(
    ("typed", "tidy", "parts"),
    [
        ("9M", "9M", (9, 2, None, False, False)),
        (" 9 m ", "9M", (9, 2, None, False, False)),
        ("9\N{NO-BREAK SPACE}M", "9M", (9, 2, None, False, False)),
        ("7M-2", "7M-2", (7, 2, -2, False, False)),
        ("7M\N{EN DASH}2", "7M-2", (7, 2, -2, False, False)),
        ("7m \N{MINUS SIGN} 2", "7M-2", (7, 2, -2, False, False)),
        ("8M5", "8M5", (8, 2, 5, False, False)),
        ("8D+5", "8D5", (8, 4, 5, False, False)),
        ("10S Stun", "10S Stun", (10, 3, None, True, False)),
        ("10s(stun)", "10S Stun", (10, 3, None, True, False)),
        ("9S (F)", "9S(f)", (9, 3, None, False, True)),
        ("20D++", "20D++", (20, 6, None, False, False)),
    ],
)
def test_codes_are_read_as_people_type_them(typed, tidy, parts):
    code = DamageCode.parse(typed)
    assert code == tidy
    assert (code.power, code.level, code.penetration, code.stun, code.flechette) == parts


@pytest.mark.parametrize(
    "typed", ["", "M", "9", "9X", "-9M", "9M+", "9MM", "10S/10D(f)", "(Grenade)", "5000M"]
)
def test_what_is_no_code_is_refused(typed):
    with pytest.raises(InputError, match="damage code"):
        DamageCode.parse(typed)


@given(st.integers(0, 99), st.integers(1, 9), st.none() | st.integers(-9, 9), st.booleans(), st.booleans())
def test_a_code_survives_its_own_spelling_and_pickling(power, level, penetration, stun, flechette):
    code = DamageCode.of(power, level, penetration, stun, flechette)
    assert vars(DamageCode.parse(code)) == vars(pickle.loads(pickle.dumps(code))) == vars(code)


def test_codes_sort_by_level_and_then_power():
    codes = sorted(map(DamageCode.parse, ["4D+", "10M", "9M", "2D", "12L"]), key=lambda code: code.rank)
    assert codes == ["12L", "9M", "10M", "2D", "4D+"]


@pytest.mark.parametrize(("typed", "tidy"), [("9S(f)-2", "9S-2(f)"), ("10S Stun +3", "10S3 Stun")])
def test_a_mark_may_stand_before_the_penetration(typed, tidy):
    assert DamageCode.parse(typed) == tidy
