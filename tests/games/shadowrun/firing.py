"""Shots on typed dice, so that a test names only what it is about."""

from overpen import sr3

ALWAYS = 1999  # A die that reaches any target number.


def fire(attack=(ALWAYS,), rolls=None, **inputs):
    """The answer for a 9M shot at Body 0, which has no resistance to roll."""
    inputs = {"damage": "9M", "dice": len(attack), "body": 0} | inputs
    return sr3.fire(rolls={"attack": list(attack)} | (rolls or {}), seed=1, **inputs)


def shot(attack=(ALWAYS,), rolls=None, **inputs):
    return fire(attack, rolls, **inputs).result


def said(answer, source):
    return " ".join(step.text for step in answer.steps if step.source == source)


def dodge_roll(answer):
    return next(step.text for step in answer.steps if step.text.startswith("The dodge rolls"))
