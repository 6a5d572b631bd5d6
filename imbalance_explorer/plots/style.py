"""One colour for each class and each loss, safe for colour-blind readers; and the figures' common look."""

from typing import Any

from bokeh.models import PlainText
from bokeh.plotting import figure

POSITIVE, NEGATIVE = "#D55E00", "#0072B2"
NEUTRAL = "#808080"  # reads on light and dark alike
ACCENT, DARK_ACCENT = "#5B4FCF", "#B4ACF7"
MARK = "#7A6FE0"  # the accent in figures, which must stand out on light and dark alike
_LOSS_COLOURS = {
    "cross_entropy": NEUTRAL,
    "weighted_cross_entropy": "#009E73",
    "balanced_accuracy": "#56B4E9",
    "g_mean": "#AA4499",
    "f1": "#E69F00",
    "adjusted_g_mean": "#999933",
}


def loss_colour(loss: str) -> str:
    return _LOSS_COLOURS.get(loss, "#7B68EE")  # a typed formula


def new_figure(title: str = "", x: str = "", y: str = "", **settings: Any) -> figure:
    """An empty figure. The labels may be users' text: they are never read as maths."""
    plot = figure(**({"tools": "", "toolbar_location": None, "sizing_mode": "stretch_width", "height": 260} | settings))
    plot.title = title or None
    plot.xaxis.axis_label, plot.yaxis.axis_label = (PlainText(text) if text else None for text in (x, y))
    return styled(plot)


def styled(plot: figure) -> figure:
    plot.update(background_fill_alpha=0, border_fill_alpha=0, outline_line_alpha=0.3, min_border_right=12)
    for axis in plot.axis:
        axis.update(axis_label_text_font_style="normal", axis_label_text_font_size="12px", minor_tick_line_alpha=0)
        axis.update(axis_line_alpha=0.3, major_tick_line_alpha=0.3)
    for grid in plot.grid:
        grid.update(grid_line_color=NEUTRAL, grid_line_alpha=0.15)
    if plot.title:
        plot.title.update(text_font_size="12px")
    for legend in plot.legend:
        legend.update(background_fill_alpha=0.6, border_line_alpha=0, label_text_font_size="11px", padding=4, spacing=0)
    # Else the browser reports each restyling and each change of range to the server, which has no use for them.
    for model in plot, *plot.axis, *plot.grid, *plot.legend, plot.x_range, plot.y_range, plot.toolbar, plot.title:
        if model is not None:
            model.syncable = False
    return plot
