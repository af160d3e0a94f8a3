"""The site: Pyodide, Overpen and its packages in one pack, and the files that start them."""

import gzip
import json
import shutil
import tarfile
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import resvg_py

from overpen.web.app import PAGES
from static_site import packages
from static_site.licences import licences
from static_site.packages import BuildError

HERE = Path(__file__).parent
PROJECT = HERE.parent
PACKAGE = PROJECT / "src" / "overpen"
SERVICE_WORKER = "service-worker.js"

_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_ICON_SIZES = (192, 512)
_RELEASE = "const RELEASE = "


def build(folder: Path) -> None:
    """Only once the site is whole does it take the place of an earlier one."""
    ours = _earlier_files(folder)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        site = shutil.copytree(HERE / "files", scratch / "site")
        shutil.copytree(PACKAGE / "web" / "static", site / "static")
        wheels = packages.wheels()
        _add_runtime(site / "pyodide")
        _add_app(site, scratch / "app", wheels)
        _add_icons(site)
        texts = packages.from_npm("spdx-license-list")
        (site / "licences.txt").write_text(licences(PROJECT, wheels, texts), "utf-8")
        stamp(site)
        for file in ours:
            file.unlink(missing_ok=True)
        shutil.copytree(site, folder, dirs_exist_ok=True)


def _earlier_files(folder: Path) -> list[Path]:
    """Whatever else is in the folder of an earlier build, such as a host's settings, is left there."""
    if folder.exists() and not folder.is_dir():
        raise BuildError(f"{folder} is a file. Name a folder.")
    worker = folder / SERVICE_WORKER
    first_line = worker.read_text("utf-8").partition("\n")[0] if worker.is_file() else ""
    if first_line.startswith(_RELEASE):
        return [folder / name for name in json.loads(first_line.removeprefix(_RELEASE).rstrip(";"))["files"]]
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise BuildError(f"{folder} holds other files. Name an empty or a new folder.")
    return []


def _add_runtime(runtime: Path) -> None:
    runtime.mkdir()
    with tarfile.open(packages.from_npm("pyodide")) as archive:
        for name in _RUNTIME:
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            (runtime / name).write_bytes(member.read())


def _add_app(site: Path, app: Path, wheels: list[Path]) -> None:
    shutil.copytree(PACKAGE, app / "overpen", ignore=shutil.ignore_patterns("__pycache__", "cli"))
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            names = archive.namelist()
            archive.extractall(app, [name for name in names if not (".dist-info/" in name or ".pyd" in name)])
    compiler = [packages.program("node"), str(HERE / "precompile.mjs"), str(site / "pyodide"), str(app)]
    packages.run(compiler, app)
    (site / "app.pack").write_bytes(_packed(app))


def _packed(folder: Path) -> bytes:
    """A line of JSON that gives each file's size, then the files. It unpacks faster than a zip."""
    files = _files_in(folder)
    sizes = json.dumps({name: len(content) for name, content in files.items()})
    return gzip.compress(b"".join([sizes.encode(), b"\n", *files.values()]), mtime=0)


def _add_icons(site: Path) -> None:
    """A home screen crops an icon to a shape of its own, so the mark is given a margin."""
    mark = (site / "static" / "mark.svg").read_text("utf-8")
    icon = mark.replace('viewBox="0 0 32 32"', 'viewBox="-6 -6 44 44"')
    for size in _ICON_SIZES:
        png = resvg_py.svg_to_bytes(svg_string=icon, width=size, height=size, background="#191d23")
        (site / f"icon-{size}.png").write_bytes(bytes(png))


def stamp(site: Path) -> None:
    """List every file's size and checksum in the service worker, so that any change makes a new release."""
    contents = _files_in(site)
    del contents[SERVICE_WORKER]
    files = {name: [len(content), sha256(content).hexdigest()] for name, content in contents.items()}
    script = (HERE / "files" / SERVICE_WORKER).read_text("utf-8")
    pages = sorted({route.path.split("/")[1] for route in PAGES})
    release = {"id": sha256(f"{files}{script}".encode()).hexdigest()[:16], "files": files, "pages": pages}
    (site / SERVICE_WORKER).write_text(f"{_RELEASE}{json.dumps(release)};\n{script}", "utf-8")


def compressed_size(site: Path) -> int:
    """What a first visit fetches from a host that compresses."""
    return sum(min(len(content), len(gzip.compress(content, 6))) for content in _files_in(site).values())


def _files_in(folder: Path) -> dict[str, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
