"""The game's words for range, light, cover and movement."""

from enum import StrEnum

TRACK = 10
"""The boxes of a condition monitor."""

ATTRIBUTES = ("body", "quickness", "strength", "intelligence", "willpower")
AVERAGE = 3
"""An ordinary human's rating in an attribute."""
USUAL_MAGIC = 6


def is_down(boxes: int, stun: int) -> bool:
    """Either track being full leaves a character unconscious."""
    return TRACK in (boxes, stun)


class Against(StrEnum):
    """The armor that damage meets."""

    BALLISTIC = "ballistic"
    IMPACT = "impact"
    HALF_IMPACT = "half-impact"
    NONE = "none"


class Range(StrEnum):
    SHORT = "short"
    MEDIUM = "medium"
    LONG = "long"
    EXTREME = "extreme"


BANDS = tuple(Range)
"""A band's place in this is how many it lies beyond short."""


class Movement(StrEnum):
    STATIONARY = "stationary"
    WALKING = "walking"
    RUNNING = "running"


class Cover(StrEnum):
    LIGHT = "light"
    PARTIAL = "partial"
    HEAVY = "heavy"
    FULL = "full"


class Vision(StrEnum):
    """Low-light and thermo are electronic unless they say natural."""

    NORMAL = "normal"
    LOW_LIGHT = "low-light"
    NATURAL_LOW_LIGHT = "natural-low-light"
    THERMO = "thermo"
    NATURAL_THERMO = "natural-thermo"


class Visibility(StrEnum):
    CLEAR = "clear"
    FULL_DARKNESS = "full-darkness"
    MINIMAL_LIGHT = "minimal-light"
    PARTIAL_LIGHT = "partial-light"
    GLARE = "glare"
    MIST = "mist"
    LIGHT_SMOKE = "light-smoke"
    LIGHT_FOG = "light-fog"
    LIGHT_RAIN = "light-rain"
    HEAVY_SMOKE = "heavy-smoke"
    HEAVY_FOG = "heavy-fog"
    HEAVY_RAIN = "heavy-rain"
    THERMAL_SMOKE = "thermal-smoke"

    @property
    def label(self) -> str:
        return self.capitalize().replace("-", " ")

    @property
    def is_weather(self) -> bool:
        return self.endswith(("mist", "smoke", "fog", "rain"))
