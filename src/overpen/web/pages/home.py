"""Home, and the links of a shared server."""

from http import HTTPStatus

from overpen.fight.roles import plays
from overpen.games import actions_by_game
from overpen.table import ReadyMade, fights
from overpen.web.calls import Call, Refused, Reply, page
from overpen.web.routes import Routes

ROUTES = Routes()


def _fight_for(game: str) -> ReadyMade | None:
    """The game's own ready-made fight, or else one with something in it for the game to shoot at."""
    targets = {kind for action, play in plays() if action.game == game for kind in play.targets}
    suited = [fight for fight in fights() if any(piece.kind in targets for piece in fight.pieces)]
    return min(suited, key=lambda fight: fight.game != game, default=None)


@ROUTES.get("/")
def home(call: Call) -> Reply:
    games = actions_by_game()
    return page(call, "home.html", games=games, fights={game: _fight_for(game) for game in games})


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
