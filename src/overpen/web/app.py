"""The routes of every page, which a server and a browser both answer."""

from overpen.web.pages import assets, data, files, home, lab, mech, playtest, resolve, study
from overpen.web.pages.table import edits, play, tables
from overpen.web.routes import Route

_MODULES = (assets, home, files, data, resolve, tables, play, edits, mech, lab, playtest, study)
PAGES: list[Route] = [route for module in _MODULES for route in module.ROUTES]
