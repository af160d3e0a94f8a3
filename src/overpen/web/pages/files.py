"""Files: the one place to bring any file, and to see and remove what has been brought."""

from collections import Counter, defaultdict
from http import HTTPStatus

from overpen.core.dice.working import words
from overpen.core.shelf import RULES
from overpen.formats.shadowrun.layouts import LAYOUTS
from overpen.library import browsing, catalogue, kept, listing
from overpen.library.kinds import KINDS, kind_named
from overpen.web.calls import Call, Refused, Reply, download, page
from overpen.web.forms.controls import choice
from overpen.web.routes import Routes, Work
from overpen.web.uploads import bring

ROUTES = Routes()

_LISTED = 50
_TEMPLATES = {
    "weapon": "weapons.csv",
    "armor": "armor.csv",
    "calibre": "calibres.csv",
    RULES: "house-rules.toml",
}


@ROUTES.get("/files")
def show(call: Call) -> Reply:
    like = call.params.text("like") or ""
    sources: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in (entry for kind in KINDS for entry in kept.everything(kind)):
        sources[entry.source][entry.kind] += 1
    gear = []
    for kind in KINDS:
        if own := [entry for entry in browsing.search([kind], like) if entry.source != browsing.SHIPPED]:
            things, files = [it.thing for it in own[:_LISTED]], [it.source for it in own]
            gear.append((kind, listing.sheet(kind, things, files), len(own) - len(things)))
    kinds = {"": "What the file says"} | {kind: KINDS[kind].several.capitalize() for kind in LAYOUTS}
    return page(
        call,
        "files.html",
        like=like,
        sources={source: _counted(counts) for source, counts in sorted(sources.items())},
        gear=gear,
        holdings=catalogue.holdings(),
        templates=_TEMPLATES,
        kind=choice("_kind", "Read a spreadsheet's rows as", kinds, ""),
    )


def _counted(counts: Counter[str]) -> str:
    return ", ".join(
        f"{count:,} {KINDS[kind].one if count == 1 else KINDS[kind].several}"
        for kind, count in counts.items()
    )


@ROUTES.post("/import", Work.UPLOAD)
def upload(call: Call) -> Reply:
    params = call.params
    brought = bring(params.text("file") or "", call.content, params.text("table"), params.text("kind"))
    return page(call, "parts/uploaded.html", brought=brought, at_table=params.text("table"))


@ROUTES.post("/files/remove")
def remove(call: Call) -> str:
    """A piece holds its gear whole, so no table is changed."""
    params = call.params
    if key := params.text("holding"):
        return words("Removed {:'Mech|'Mechs} from the catalogue.", [catalogue.discard(key).units])
    if source := params.text("source"):
        gone = browsing.forget(list(KINDS), source=source)
        return f"Removed {_counted(Counter(entry.kind for entry in gone))}."
    gone = browsing.forget([kind_named(params.required("kind"))], params.required("name"))
    return f"Removed {gone[0].thing.name}."


@ROUTES.get("/files/template/{kind}")
def template(call: Call, kind: str) -> Reply:
    if kind not in _TEMPLATES:
        raise Refused(HTTPStatus.NOT_FOUND)
    return download(browsing.template(kind, _TEMPLATES[kind]), _TEMPLATES[kind], "text/plain")
