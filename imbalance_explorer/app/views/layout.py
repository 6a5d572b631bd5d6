"""Placing figures and text on a page."""

from typing import Any

import panel as pn
from bokeh.models import Column, Pane, Plot
from panel.viewable import Viewable

from imbalance_explorer.app.views.components import Html
from imbalance_explorer.plots.markup import tag

WIDE: dict[str, Any] = {"sizing_mode": "stretch_width"}


def columns(least: int) -> dict[str, str]:
    """The styles for as many equal columns as fit, each at least `least` pixels wide."""
    each = f"minmax(min({least}px, 100%), 1fr)"
    return {"display": "grid", "grid-template-columns": f"repeat(auto-fit, {each})", "gap": "4px 8px"}


def grid(*cells: Viewable, least: int) -> pn.Column:
    # A column's own scroll button would take up a cell.
    return pn.Column(*cells, styles=columns(least), stylesheets=[".scroll-button {display: none}"], **WIDE)


def drawn(figure: Plot, caption: str = "", share: int = 0) -> Viewable:
    """A figure that keeps its own height, or grows to `share` percent of a landscape window's."""
    styles = {"width": "100%", "height": f"max({figure.height}px, min({share}vh, {0.62 * share:.0f}vw))"}
    figure.sizing_mode = "stretch_both"
    # In a `Pane`, a figure is laid out alone. Else a change anywhere on the page lays out every figure again.
    pane = pn.pane.Bokeh(Column(Pane(elements=[figure], styles=styles), **WIDE), margin=0)
    return pn.Column(pane, Html(tag("p.muted", caption)), **WIDE) if caption else pane
