"""The columns that an ensemble leans on, and which way."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from markupsafe import Markup

from imbalance_explorer.metrics.wording import percent
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.plots.decision.sketch import Line, short, sketch
from imbalance_explorer.plots.markup import joined, tag

_EFFECTS = 3
_SMALL = (230, 115)


@dataclass(frozen=True, eq=False)
class Drivers:
    importance: pd.DataFrame
    effects: dict[str, pd.Series]  # of the top columns: the mean probability, by value

    @classmethod
    def of(cls, chosen: Ensemble, progress: Callable[[float], object] = lambda _: None) -> "Drivers":
        importance = chosen.importance(progress)
        # The time acts through its hour and weekday, so a curve over the calendar would only zigzag.
        top = importance.index[importance["importance"] > 0].drop(chosen.partition.time_column, errors="ignore")[
            :_EFFECTS
        ]
        return cls(importance, {name: chosen.effect(name)["probability"] for name in top})


def importance_bars(drivers: Drivers, most: int) -> Markup:
    rows = drivers.importance[:most]
    texts = [
        f"{row.importance:z.3f} ({row.low:z.3f} to {row.high:z.3f})".replace("-", "−") for row in rows.itertuples()
    ]
    rest = len(drivers.importance) - len(rows)
    said = "The fall in ROC AUC when a column is shuffled, with its 95% interval."
    return joined(_bars(rows["importance"], texts), tag("p.muted", said, f" {rest:,} more matter less." * (rest > 0)))


def effect_plots(drivers: Drivers, positive: str) -> Markup:
    plots = [_effect(str(name), effect) for name, effect in drivers.effects.items() if len(effect) > 1]
    said = f"The mean probability of “{positive}” if every row had that value. This describes the model, not a cause."
    return joined(tag("div.abreast", *plots), tag("p.muted", said)) if plots else Markup()


def _effect(name: str, effect: pd.Series) -> Markup:
    values = effect.index
    if values.dtype.kind not in "biufM":
        commonest = effect[:5].sort_values(ascending=False)
        return tag("figure.sketch", tag("figcaption", name), _bars(commonest, list(map(percent, commonest))))
    effect = effect.sort_index()
    is_dated, places = values.dtype.kind == "M", np.arange(len(effect))  # the values are spread as the rows are
    ticks = [
        (i, f"{effect.index[i]:%Y-%m}" if is_dated else short(effect.index[i]))
        for i in {0, len(effect) // 2, len(effect) - 1}
    ]
    return sketch(name, [Line(places, effect.to_numpy())], ticks, percent, size=_SMALL)


def _bars(values: pd.Series, texts: list[str]) -> Markup:
    widths = 100 * values.clip(lower=0) / max(values.max(), 1e-9)
    rows = (
        joined(tag("span", name, title=name), tag("div", tag("i", style=f"width:{width:.1f}%")), tag("small", text))
        for (name, width), text in zip(widths.items(), texts, strict=True)
    )
    return tag("div.bars", *rows)
