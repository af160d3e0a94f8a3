"""Home, and the links of a shared server."""

import segno
from litestar import Response, get
from litestar.exceptions import NotFoundException, PermissionDeniedException

from overpen.web.exchange import Call, page
from overpen.web.guards import Access
from overpen.web.views.games import actions_by_game, fight_for


@get("/", sync_to_thread=True)
def home(request: Call) -> Response[str]:
    games = actions_by_game()
    return page(request, "home.html", games=games, fights={game: fight_for(game) for game in games})


@get("/share", sync_to_thread=True)
def share(request: Call) -> Response[str]:
    access: Access = request.app.state.access
    if access.keys is None:
        raise NotFoundException
    if not request.state.game_master:
        raise PermissionDeniedException("Only the game master may see the links.")
    links = access.links(access.keys, request.url.port or 80)
    codes = {whose: segno.make_qr(link).svg_data_uri(scale=6, light="#fff") for whose, link in links.items()}
    return page(request, "share.html", links=links, codes=codes)


ROUTES = [home, share]
