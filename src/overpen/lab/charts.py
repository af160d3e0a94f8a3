"""The look that every chart shares. Importing this imports Matplotlib, so do it only to draw."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, Literal

import matplotlib
from matplotlib import cycler  # type: ignore[attr-defined]
from matplotlib.figure import Figure

Format = Literal["svg", "png"]

# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
RAMP = "viridis"

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.titleweight": "bold",
    "font.size": 10,
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "overpen",
    "text.parse_math": False,  # A name with dollar signs in it is not a formula.
}
# Matplotlib's settings are global, and the web app draws on several threads.
_drawing = RLock()


@contextmanager
def new_figure(title: str, width: float = 8, height: float = 4.8) -> Iterator[Figure]:
    """A figure in the house style. Draw it and `render` it inside the block."""
    with _drawing, matplotlib.rc_context(_STYLE):
        figure = Figure((width, height), layout="constrained")
        figure.suptitle(title, wrap=True)
        yield figure


def render(figure: Figure, file_format: Format) -> bytes:
    """The same figure always gives the same bytes."""
    picture = io.BytesIO()
    metadata = {"Date": None, "Creator": None} if file_format == "svg" else {"Software": None}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(picture, format=file_format, dpi=130, metadata=metadata)
    return picture.getvalue()
