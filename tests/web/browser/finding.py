"""Finding things on a page as a person does."""

import pytest


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab_to(page, control):
    control.wait_for()
    for _ in range(150):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard never reaches {control}.")
