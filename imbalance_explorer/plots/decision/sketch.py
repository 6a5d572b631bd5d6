"""Small line charts in SVG. They cost the page no layout, so they can be redrawn at every keystroke."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.plots.markup import tag
from imbalance_explorer.plots.style import MARK, NEUTRAL, POSITIVE

_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 22, 8, 20


def short(number: float) -> str:
    """To three figures, such as "0.125" or "1.25M". That is all that an axis needs, and no row's exact value."""
    for size, letter in (1e9, "B"), (1e6, "M"), (1e4, "k"):
        if abs(number) >= size:
            return f"{number / (1e3 if letter == 'k' else size):.3g}{letter}".replace("-", "−")
    return f"{float(f'{number:.3g}'):g}".replace("-", "−")


def round_ticks(low: float, high: float, most: int = 5) -> FloatArray:
    """Round numbers whose ends enclose the range."""
    span = high - low or abs(high) or 1.0
    steps = 10 ** np.floor(np.log10(span / most)) * np.array([1, 2, 5, 10])
    step = steps[span / steps <= most][0]
    first = np.floor(low / step + 1e-9)
    return step * np.arange(first, max(np.ceil(high / step - 1e-9), first + 1) + 1) + 0.0


@dataclass(frozen=True)
class Line:
    """Gaps in `y` are skipped. `band` gives each point's interval."""

    x: ArrayLike
    y: ArrayLike
    colour: str = MARK
    is_dotted: bool = False
    band: tuple[ArrayLike, ArrayLike] | None = None


def sketch(
    title: str,
    lines: Sequence[Line],
    x_ticks: Sequence[tuple[float, str]],
    y_text: Callable[[float], str] = short,
    star: tuple[float, float] | None = None,
    size: tuple[int, int] = (420, 190),
    lowest: float = -np.inf,
) -> Markup:
    """The lines under a title. The vertical axis always holds 0, and a line ends where it falls below the axis."""
    (width, height), stars = size, [star] if star else []
    xs = np.concatenate([*(np.asarray(line.x, float) for line in lines), [x for x, _ in (*x_ticks, *stars)]])
    ys = np.concatenate(
        [*(np.array(line.band or line.y, float).ravel() for line in lines), [0, *(y for _, y in stars)]]
    )
    y_ticks = round_ticks(max(np.nanmin(ys), lowest), np.nanmax(ys), 4)

    def across(x: ArrayLike) -> FloatArray:
        return _LEFT + (np.asarray(x, float) - xs.min()) / (np.ptp(xs) or 1) * (width - _LEFT - _RIGHT)

    def down(y: ArrayLike) -> FloatArray:
        return height - _BOTTOM - (np.asarray(y, float) - y_ticks[0]) / np.ptp(y_ticks) * (height - _TOP - _BOTTOM)

    def points(x: ArrayLike, y: ArrayLike) -> str:
        places = zip(across(x), down(y).round(1), strict=True)
        return " ".join(f"{a:.1f},{b:.1f}" for a, b in places if b <= height - _BOTTOM)  # no gap passes either

    parts = []
    for tick, y in zip(y_ticks, down(y_ticks).round(1), strict=True):
        parts.append(
            tag("line", x1=_LEFT, x2=width - _RIGHT, y1=y, y2=y, stroke=NEUTRAL, opacity=0.25 if tick else 0.7)
        )
        parts.append(tag("text", y_text(tick), x=_LEFT - 5, y=y + 4, text_anchor="end"))
    parts += [tag("text", text, x=across(x).round(1), y=height - 4, text_anchor="middle") for x, text in x_ticks]
    for line in lines:
        if line.band:
            around = points(line.x, line.band[0]), points(np.flip(line.x), np.flip(line.band[1]))
            parts.append(tag("polygon", points=" ".join(around), fill=line.colour, opacity=0.18))
        stroke = {"stroke_dasharray": "2 4"} if line.is_dotted else {"stroke_width": 2}
        parts.append(tag("polyline", points=points(line.x, line.y), fill="none", stroke=line.colour, **stroke))
    for x, y in stars:
        place = {"x": across(x).round(1), "y": down(y).round(1) + 7, "text_anchor": "middle"}
        parts.append(tag("text", "★", **place, fill=POSITIVE, font_size=21))
    looks = {"viewBox": f"0 0 {width} {height}", "fill": "currentColor", "font_size": 11, "role": "img"}
    chart = tag("svg", *parts, **looks, aria_label=title, style=f"max-width:{round(1.25 * width)}px")
    return tag("figure.sketch", tag("figcaption", title), chart)
