"""The routes of every page, which a server and a browser both answer."""

from overpen.web.pages import (
    assets,
    data,
    files,
    home,
    lab,
    mech,
    playtest,
    resolve,
    study,
    table,
    table_edits,
    tables,
)

PAGES = [
    *assets.ROUTES,
    *home.ROUTES,
    *files.ROUTES,
    *data.ROUTES,
    *resolve.ROUTES,
    *tables.ROUTES,
    *table.ROUTES,
    *table_edits.ROUTES,
    *mech.ROUTES,
    *lab.ROUTES,
    *playtest.ROUTES,
    *study.ROUTES,
]
