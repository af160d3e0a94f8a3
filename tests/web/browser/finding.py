"""Finding things on a page as a person does."""

import pytest

devices = pytest.mark.parametrize("phone", [True, False], ids=["phone", "desktop"])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def option(page, title, text):
    return page.get_by_role("group", name=title, exact=True).get_by_label(text, exact=True)


def choose(page, title, text):
    """From a few buttons or from a menu, whichever it is."""
    menu = page.get_by_role("combobox", name=title, exact=True)
    control = menu.or_(option(page, title, text))
    control.wait_for()
    control.select_option(label=text) if menu.count() else control.check()


def tab_to(page, control):
    control.wait_for()
    for _ in range(150):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard never reaches {control}.")
