"""Your data: where it is kept, and backing it up. A backup is restored as any file is brought."""

from datetime import date
from http import HTTPStatus

from overpen.library.home import home
from overpen.table import backup
from overpen.web.calls import Call, Refused, Reply, download, page
from overpen.web.routes import Routes

ROUTES = Routes()


def _game_master_only(call: Call) -> None:
    if not call.game_master:
        raise Refused(HTTPStatus.FORBIDDEN, "Only the game master may see the stored data.")


@ROUTES.get("/data")
def show(call: Call) -> Reply:
    _game_master_only(call)
    return page(call, "data.html", folder=home(), left_out=backup.left_out())


@ROUTES.get("/data/backup")
def back_up(call: Call) -> Reply:
    _game_master_only(call)
    saved = backup.write()
    advice = "" if backup.is_backup(saved) else "-unpack-and-restore-each-part"
    return download(saved, f"overpen-backup-{date.today()}{advice}.zip", "application/zip")
