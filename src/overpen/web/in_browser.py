"""The pages, as a browser runs them with no server. The worker of the static site calls these functions."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import FileSystemBytecodeCache
from msgspec.structs import replace

from overpen.core.errors import OverpenError
from overpen.web import guards
from overpen.web.app import PAGES
from overpen.web.calls import API, Call, Refused, Reply
from overpen.web.html import TEMPLATES
from overpen.web.pages.study import STUDY_RUNNER, Job, Stopped, Tell
from overpen.web.refusals import refusal
from overpen.web.routes import Route, Work, find_route

# The build fills this, since compiling a template takes longer than all else that a page does.
COMPILED_TEMPLATES = Path(__file__).with_name("compiled")

Post = Callable[[str, bytes], None]
"""Sends a message to the page that started this worker."""

_NEEDS_A_SERVER = {
    "/share": "Sharing a table with players needs a server: run `overpen serve --share` on a computer.",
    API: "The HTTP API needs a server: run `overpen serve` on a computer.",
}
_POLICY = guards.HEADERS["content-security-policy"].replace(
    "frame-ancestors 'none'", "frame-ancestors 'self'"
)


class _AnotherWorker:
    """A browser has no threads for Python, so the page takes a job to a worker and brings its news back."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._tell: Tell = lambda _: None

    def start(self, job: Job, tell: Tell) -> None:
        self._tell = tell
        self._post("start", pickle.dumps(job))

    def stop(self) -> None:
        self._post("stop", b"")

    def hear(self, news: bytes) -> None:
        with suppress(Stopped):
            self._tell(pickle.loads(news))


class Adapter:
    """A call comes as JSON, apart from its content."""

    def __init__(self, post: Post) -> None:
        TEMPLATES.bytecode_cache = FileSystemBytecodeCache(str(COMPILED_TEMPLATES))
        self._post = post
        STUDY_RUNNER.background = self._background = _AnotherWorker(post)

    def classify(self, call_json: str) -> dict[str, object]:
        """Which kind of worker should answer, and whether there may then be something to store."""
        call = _call(call_json)
        with suppress(Refused):
            route = _route(call)
            return {"work": route.work.value, "writes": route.writes(call)}
        return {"work": Work.QUICK.value, "writes": False}

    def answer(self, call_json: str, content: bytes) -> dict[str, Any]:
        call = replace(_call(call_json), content=content)
        try:
            route = _route(call)
            route.check_size(len(content))
        except Refused as refused:
            return _plain(refusal(call, refused))
        return _plain(route.answer(call))

    def refuse(self, call_json: str, status: int, message: str) -> dict[str, Any]:
        return _plain(refusal(_call(call_json), Refused(status, message)))

    def run_job(self, job: bytes) -> None:
        pickle.loads(job)(lambda news: self._post("news", pickle.dumps(news)))

    def hear(self, news: bytes) -> None:
        self._background.hear(news)

    def hear_of_failure(self, message: str) -> None:
        self.hear(pickle.dumps(OverpenError(message)))


def _call(call_json: str) -> Call:
    return replace(msgspec.json.decode(call_json, type=Call), game_master=True, in_browser=True)


def _route(call: Call) -> Route:
    for path, sentence in _NEEDS_A_SERVER.items():
        if call.path.startswith(path):
            raise Refused(HTTPStatus.NOT_FOUND, sentence)
    return find_route(PAGES, call)


def _plain(reply: Reply) -> dict[str, Any]:
    headers = {"content-security-policy": _POLICY, **reply.all_headers()}
    return {"status": int(reply.status), "headers": headers, "content": reply.content}
