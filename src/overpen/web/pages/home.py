"""Home, and the links of a shared server."""

from http import HTTPStatus

from overpen.web.exchange import Call, Refused, Reply, page
from overpen.web.routes import Routes
from overpen.web.views.games import actions_by_game, fight_for

ROUTES = Routes()


@ROUTES.get("/")
def home(call: Call) -> Reply:
    games = actions_by_game()
    return page(call, "home.html", games=games, fights={game: fight_for(game) for game in games})


@ROUTES.get("/share")
def share(call: Call) -> Reply:
    import segno

    if not call.shared:
        raise Refused(HTTPStatus.NOT_FOUND)
    if not call.game_master:
        raise Refused(HTTPStatus.FORBIDDEN, "Only the game master may see the links.")
    links = call.links
    codes = {whose: segno.make_qr(link).svg_data_uri(scale=6, light="#fff") for whose, link in links.items()}
    return page(call, "share.html", links=links, codes=codes)
