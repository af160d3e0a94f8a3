"""Compile ahead of time what a browser would otherwise compile at every start. This runs in Pyodide."""

import json
import py_compile
import sys
from importlib import import_module
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

APP = Path("/app")
STANDARD_LIBRARY = Path("/runtime/python_stdlib.zip")
UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH


def compile_app() -> None:
    """A workbook is seldom read, and the bytecode of its reader is large."""
    for source in APP.rglob("*.py"):
        if not source.is_relative_to(APP / "openpyxl"):
            py_compile.compile(str(source), doraise=True, invalidation_mode=UNCHECKED)


def compile_templates() -> None:
    from overpen.web.app import PAGES
    from overpen.web.html import TEMPLATES
    from overpen.web.in_browser import COMPILED_TEMPLATES, Adapter

    COMPILED_TEMPLATES.mkdir()
    adapter = Adapter(lambda *_: None)
    for name in TEMPLATES.list_templates():
        TEMPLATES.get_template(name)
    for route in PAGES:  # So that all that the pages need has been imported.
        adapter.answer(json.dumps({"path": route.path}), b"")


def compile_standard_library() -> None:
    """Only the modules that have been imported by now, each in place of its source."""
    for name in ("importlib.metadata", "xml.etree.ElementTree", "encodings.cp437", "encodings.utf_8_sig"):
        import_module(name)
    used = {str(getattr(module, "__file__", "")).partition(".zip/")[2] for module in sys.modules.values()}
    with ZipFile(STANDARD_LIBRARY) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    source, compiled = Path("/tmp/module.py"), Path("/tmp/module.pyc")
    with ZipFile(STANDARD_LIBRARY, "w") as archive:
        for name, content in files.items():
            if name in used:
                source.write_bytes(content)
                py_compile.compile(
                    str(source), str(compiled), name, doraise=True, invalidation_mode=UNCHECKED
                )
                archive.writestr(ZipInfo(f"{name}c"), compiled.read_bytes(), ZIP_DEFLATED, 9)
            else:
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 9)


if __name__ == "__main__":
    sys.path.insert(0, str(APP))
    compile_app()
    compile_templates()
    compile_standard_library()
