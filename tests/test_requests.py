"""Whatever arrives, a request gets an answer or the error shape, and both are plain JSON."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import overpen
from overpen.core.dice.budget import Budget
from overpen.games import action_names, find_action
from overpen.library import Library
from overpen.requests import respond

QUICK = Budget(steps=3_000, trials=20, sampling_seconds=0.2)
AWKWARD = [
    "",
    " ",
    "none",
    "9M",
    "LT9",
    "CT",
    "1e9",
    "1,2",
    "a=b",
    "{",
    "[1]",
    "\x00",
    "\u22121",
    "\u0663",
    "x.toml",
    ".",
    "{0}",
]
scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-2, 14),
    st.sampled_from([100, 1_000, 10**9, 10**30, 0.5, 1e308, *AWKWARD]),
    st.text(max_size=5),
)
keys = st.sampled_from(["name", "CT", "LT9", "structure", "shadowrun", "battletech", "base", "at_least", ""])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=2),
    max_leaves=4,
)


def requests_for(action):
    rules = action.form.rules(None, Library())
    inputs = {
        name: st.sampled_from(field.choices(rules) or [0]) | st.integers(0, 12) | values
        for name, field in action.form.fields.items()
    }
    changes = st.lists(st.sampled_from(list(inputs)), max_size=3, unique=True).flatmap(
        lambda names: st.fixed_dictionaries({name: inputs[name] for name in names})
    )
    fields = st.sampled_from(action.result.__struct_fields__)
    paths = fields | st.builds("{}.{}".format, fields, keys)
    rolls = st.dictionaries(
        st.sampled_from([*action.rolls, "luck"]), st.lists(st.integers(0, 13)) | values, max_size=2
    )
    extras = st.one_of(
        st.fixed_dictionaries({}, optional={"rolls": rolls, "seed": scalars, "ask": st.booleans()}),
        st.fixed_dictionaries({"odds": paths}, optional={"repeat": st.integers(0, 3)}),
        st.fixed_dictionaries({"until": st.dictionaries(paths, values, min_size=1, max_size=1)}),
    )
    return st.builds(
        lambda changed, extra: {"action": action.name, "input": {**action.example, **changed}, **extra},
        changes,
        extras,
    )


@pytest.mark.parametrize("name", action_names())
@given(data=st.data())
def test_no_request_crashes(name, data):
    request = data.draw(requests_for(find_action(name)))
    reply = json.loads(json.dumps(respond(json.dumps(request).encode(), Library(), QUICK), allow_nan=False))
    if "odds" in reply:
        assert sum(row["p"] for row in reply["odds"]) + reply.get("tail", 0) == pytest.approx(1)
    else:
        assert reply.keys() & {"result", "needs"} or set(reply["error"]) == {"message", "field"}


def test_a_path_into_a_plain_field_is_refused():
    with pytest.raises(overpen.InputError, match="too deep"):
        overpen.bt.unit.odds("layout.name", unit="Mars")


def test_the_python_api_answers_the_same_requests():
    request = {"action": "cs.attack", "input": {"pool": 7, "dv": 4, "rating": 4}, "seed": 5}
    assert overpen.run(request) == overpen.action("cs.attack")(**request["input"], seed=5).to_json()
    with pytest.raises(overpen.InputError, match=r"cs\.attack"):
        overpen.run(request | {"action": "cs.atack"})
