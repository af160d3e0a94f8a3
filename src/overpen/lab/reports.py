"""Reports as one page that needs nothing else: no script, and no other file."""

from pathlib import Path

from overpen.core.version import VERSION
from overpen.lab import drawing


def report_page(template: str, **context: object) -> str:
    """The template is named by its path from this folder, and extends `report.html`."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(Path(__file__).parent)
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters["figure"] = drawing.figure
    return templates.get_template(template).render(chart_style=drawing.STYLE, version=VERSION, **context)
