"""The static site, on a plain server under a sub-path, and a tab of it that tests can use as a page."""

from base64 import b64decode, b64encode
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

from playwright.sync_api import Frame, Page

SUB_PATH = "/games/overpen/"

_SLOWEST_START = 180_000
_READ = """async () => {
  const files = await (await import("./store.js")).read();
  return [...files].map(([name, { content }]) => [name, content.toBase64()]);
}"""
_REPLACE = """async (files) => {
  const { read, write } = await import("./store.js");
  const known = await read();
  const changes = new Map([...known.keys()].map((name) => [name, null]));
  for (const [name, text] of files) {
    changes.set(name, { time: Date.now(), content: Uint8Array.fromBase64(text) });
  }
  await write(known, changes);
}"""


class _Files(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH[:-1]) if inside else "/nothing")

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Python's own file server, which sends no special header."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Files, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"

    def stop(self):
        self.shutdown()
        self.server_close()


@contextmanager
def hosting(folder):
    host = Host(folder)
    Thread(target=host.serve_forever, daemon=True).start()
    try:
        yield host
    finally:
        host.stop()


class Tab(Page):
    """Whatever a frame can do is done in the app's frame, and the rest in the tab around it."""

    def __init__(self, shell, root):
        super().__init__(shell._impl_obj)
        self.shell, self.root = shell, root

    def __getattribute__(self, name):
        in_frame = name in vars(Frame) and name not in vars(Tab) and name not in ("on", "once")
        return getattr(self.app, name) if in_frame else super().__getattribute__(name)

    @property
    def app(self):
        return self.shell.main_frame.child_frames[-1]

    def open(self, address=""):
        """As from a link, which starts Python."""
        self.shell.goto(f"{self.root}#{self._relative(address)}")
        return self.ready()

    def ready(self):
        self.shell.locator("#starting").wait_for(state="detached", timeout=_SLOWEST_START)
        return self

    def goto(self, address):
        self.app.goto(self.root + self._relative(address))

    def reload(self):
        self.shell.reload()
        self.ready()

    def _relative(self, address):
        address = address.removeprefix(self.root).removeprefix("/")
        assert not urlsplit(address).netloc
        return address

    def stored(self):
        return {name: b64decode(text) for name, text in self.shell.evaluate(_READ)}

    def store(self, files):
        self.shell.evaluate(
            _REPLACE, [[name, b64encode(content).decode()] for name, content in files.items()]
        )
