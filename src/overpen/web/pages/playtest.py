"""Playtest: the page asks for one short run of fights after another, and holds their totals in between."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from http import HTTPStatus
from secrets import token_hex
from urllib.parse import parse_qsl

import msgspec
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.pieces import free_name
from overpen.lab.playtest import report
from overpen.lab.playtest.plan import Plan
from overpen.lab.playtest.plots import charts
from overpen.lab.playtest.results import Playtest, Totals
from overpen.lab.playtest.running import continued
from overpen.lab.playtest.sheets import heading, sheets
from overpen.lab.playtest.verdict import ending
from overpen.lab.playtest.wording import described
from overpen.playtests import fight_log, keep_fight, planned
from overpen.table import NoSuchTable, StaleRevision, Table, fights, tables
from overpen.web.calls import Call, Refused, Reply, download, going_to, page
from overpen.web.forms.params import Params
from overpen.web.library import LIBRARY
from overpen.web.pages.playtest_form import PlaytestForm
from overpen.web.pages.table import log
from overpen.web.routes import Routes, Work

ROUTES = Routes()

_FIRST_SECONDS, _LATER_SECONDS = 0.25, 0.8
_FILES = {"html": "text/html", "csv": "text/csv", "svg": "image/svg+xml"}


@ROUTES.get("/playtest")
def show(call: Call) -> Reply:
    params = call.params
    name = params.text("table") or params.inputs.get("table")
    others = {"tables": tables(), "fights": fights()}
    try:
        table = Table(name, LIBRARY)
    except NoSuchTable:
        if name:
            raise
        return page(call, "playtest.html", table=None, form=None, **others)
    try:
        form, problem = PlaytestForm(table.fight(), params), None
        form = form.at_first() if params.own.keys() <= {"table"} else form
    except InputError as error:
        form, problem = None, error.message
    return page(call, "playtest.html", table=table, form=form, problem=problem, **others)


@ROUTES.post("/playtest/start")
def start(call: Call) -> dict[str, str]:
    return going_to("/playtest", table=Table.start(call.params.required("fight"), shelf=LIBRARY).name)


@lru_cache(maxsize=1)
def _plan(asked: str, revision: int | None, run: str) -> Plan:
    """The plan for the form whose query is `asked`. Its caches speed up the rest of the same `run`."""
    params = Params.of(parse_qsl(asked))
    try:
        form = PlaytestForm(Table(params.required("table"), LIBRARY).fight(revision), params)
        return planned(replace(form.request(), revision=revision), LIBRARY)
    except StaleRevision:
        raise StaleRevision("The table has changed since these fights began. Play them again.") from None


def _played(params: Params) -> Playtest:
    """The playtest that the page holds, which could have been tampered with."""
    plan = _plan(params.required("asked"), params.number("revision"), params.required("run"))
    try:
        totals = msgspec.msgpack.decode(urlsafe_b64decode(params.required("totals")), type=Totals)
    except (msgspec.DecodeError, ValueError):
        totals = None
    if totals is None or not totals.fits(plan):
        raise InputError("These figures are not of this playtest. Play it again.")
    return Playtest(plan, totals)


@ROUTES.post("/playtest/fights", Work.LONG)
def play(call: Call) -> Reply:
    """Start a playtest of what was `asked`; or, given its `totals`, go on with it."""
    params = call.params
    asked = params.required("asked")
    if params.text("totals"):
        before, run, revision = _played(params), params.required("run"), params.number("revision")
        found = continued(before.plan, before.totals, _LATER_SECONDS)
    else:
        run, revision = token_hex(8), Table(Params.of(parse_qsl(asked)).required("table"), LIBRARY).revision()
        found = continued(_plan(asked, revision, run), None, _FIRST_SECONDS)
    totals = urlsafe_b64encode(msgspec.msgpack.encode(found.totals)).decode()
    held = {"asked": asked, "revision": revision, "run": run, "totals": totals}
    parts = {"heading": heading(found), "sheets": sheets(found), "charts": charts(found)}
    return page(call, "parts/playtest.html", it=found, held=held, **parts)


@ROUTES.post("/playtest/report/{kind}", Work.LONG)
def saved(call: Call, kind: str) -> Reply:
    if kind not in _FILES:
        raise Refused(HTTPStatus.NOT_FOUND)
    found = _played(call.params)
    return download(report.contents(found, f".{kind}"), f"{found.plan.name}.{kind}", _FILES[kind])


def _fight_in(params: Params) -> tuple[Plan, int, int]:
    plan = _plan(params.required("asked"), params.number("revision"), params.required("run"))
    return plan, params.number("cell") or 0, params.number("number") or 0


@ROUTES.post("/playtest/fight", Work.LONG)
def read(call: Call) -> Reply:
    plan, cell, number = _fight_in(call.params)
    return page(
        call,
        "parts/playtest_fight.html",
        entries=fight_log(plan, LIBRARY, cell, number),
        ending=ending(plan, cell, number),
        cells=[described(variant.input) for variant in plan.variants],
        cell=cell,
        number=number,
        following=(number + 1) % plan.fights,
        log=log,
    )


@ROUTES.post("/playtest/keep")
def keep(call: Call) -> dict[str, str]:
    plan, cell, number = _fight_in(call.params)
    name = free_name(f"{plan.name[:150]} fight {number + 1}", (table.name for table in tables()))
    return going_to("/table", table=keep_fight(name, plan, LIBRARY, cell, number).name)
