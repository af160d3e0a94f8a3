"""The templates. Everything put into one is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from overpen.core.report import label, percent, shown
from overpen.games.words import action_title, game_title, input_title
from overpen.lab import drawing
from overpen.lab.charts import Chart
from overpen.web.forms.params import address
from overpen.web.wording import for_a_page, title_in_sentence, value_title


def grouped(number: int) -> str:
    return f"{number:,}"


def figure(chart: Chart) -> Markup:
    return Markup(drawing.figure(chart))


_TITLES = (game_title, action_title, input_title, value_title, title_in_sentence, for_a_page)
_FILTERS = (figure, label, shown, percent, grouped, *_TITLES)
TEMPLATES = Environment(
    loader=PackageLoader("overpen.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {each.__name__: each for each in _FILTERS}
TEMPLATES.globals["address"] = address


def render(template: str, **context: object) -> str:
    return TEMPLATES.get_template(template).render(context)
