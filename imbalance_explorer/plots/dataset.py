"""A dataset at a glance: its balance, its first rows, and each feature's distribution by class."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from imbalance_explorer.arrays import BoolArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.plots.markup import joined, keys, table, tag
from imbalance_explorer.plots.style import NEGATIVE, POSITIVE

_BINS, _DRAWN, _FEATURES = 24, 10_000, 200


def counts_text(positives: int, negatives: int, names: tuple[str, str] = ("positive", "negative")) -> str:
    ratio = f"1 : {negatives / positives:.3g}" if negatives >= positives else f"{positives / negatives:.3g} : 1"
    return f"{positives:,} {names[0]}, {negatives:,} {names[1]} " + f"({ratio})".replace(" ", "\N{NO-BREAK SPACE}")


def balance(data: Dataset) -> Markup:
    positives, negatives = int(data.y.sum()), int((~data.y).sum())
    parts = (
        tag("div", style=f"flex:{n};min-width:3px;background:{c}")
        for n, c in ((positives, POSITIVE), (negatives, NEGATIVE))
    )
    return joined(
        tag("div.bar", *parts),
        keys(
            {
                f"Positive: {positives:,} “{data.positive_name}”": POSITIVE,
                f"Negative: {negatives:,} “{data.negative_name}”": NEGATIVE,
            }
        ),
    )


def preview(frame: pd.DataFrame, longest: int = 40) -> Markup:
    def shorten(cell: str) -> str:
        return cell if len(cell) <= longest else f"{cell[: longest - 1]}…"

    def text(value: object) -> str:
        return "" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float) else shorten(str(value))

    head = frame.iloc[:8, :_FEATURES].astype(object).map(text)
    return table(head.set_axis(range(1, len(head) + 1)), "Row")


def distributions(data: Dataset) -> Markup:
    """A small histogram for each feature. Each class is scaled to its own size, or the rare one would vanish."""
    rng = np.random.default_rng(0)
    rows = np.concatenate([rng.permutation(np.flatnonzero(data.y == label))[:_DRAWN] for label in (True, False)])
    drawn = data.X.iloc[rows, :_FEATURES]
    cards = (_card(str(name), column, data.y[rows]) for name, column in drawn.items())
    grid = "display:grid;grid-template-columns:repeat(auto-fill,minmax(170px,1fr));gap:14px 22px"
    rest = data.X.shape[1] - _FEATURES
    return joined(tag("div", *cards, style=grid), tag("p.muted", f"And {rest:,} more features.") if rest > 0 else "")


def _card(name: str, column: pd.Series, y: BoolArray) -> Markup:
    known, y = column.dropna(), y[column.notna()]
    if known.empty:
        return tag("div", name, tag("div.muted", "empty"))
    if known.dtype.kind in "iufM":
        low, high = known.quantile([0.005, 0.995], interpolation="nearest")
        low, high = (low, high) if low < high else (known.min(), known.max())
        if known.dtype.kind in "iu":  # as many whole numbers in each bar, or the bars would form a comb
            width = -(-(int(high) - int(low) + 1) // _BINS)
            codes = ((known.clip(low, high).to_numpy(float) - low) // width).astype(int)
        else:
            share = ((known.clip(low, high) - low) / (high - low)).fillna(0).to_numpy(float)
            codes = np.minimum(share * _BINS, _BINS - 1).astype(int)
        size = int(codes.max()) + 1
        titles = [""] * size
        caption = " to ".join(f"{end:%Y-%m-%d}" if known.dtype.kind == "M" else f"{end:,.6g}" for end in (low, high))
    else:
        common = known.value_counts().index[: _BINS // 2]
        codes, size = common.get_indexer(known), len(common)
        codes, y, titles = codes[codes >= 0], y[codes >= 0], list(common)
        caption = ", ".join(map(str, common))
    shares = [np.bincount(codes[y == label], minlength=size) / max((y == label).sum(), 1) for label in (False, True)]
    bars = (
        tag(
            "rect",
            tag("title", titles[i]),
            x=i + 0.05,
            width=0.9,
            y=f"{1 - h:.3f}",
            height=f"{h:.3f}",
            fill=colour,
            opacity=0.55,
        )
        for heights, colour in zip(shares / np.max(shares), (NEGATIVE, POSITIVE), strict=True)
        for i, h in enumerate(heights)
        if h
    )
    chart = tag(
        "svg", *bars, viewBox=f"0 0 {size} 1", preserveAspectRatio="none", width="100%", height=52, display="block"
    )
    line = "white-space:nowrap;overflow:hidden;text-overflow:ellipsis"
    return tag(
        "div", tag("div", name, style=line, title=name), chart, tag("div.muted", caption, style=line, title=caption)
    )
