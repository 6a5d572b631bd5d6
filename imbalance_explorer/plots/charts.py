"""From HoloViews elements to Bokeh figures with the common look."""

from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
from bokeh.document import Document

from imbalance_explorer.plots.style import styled


def chart(layers: list[Any], title: str, **options: Any) -> Any:
    settings = {"responsive": True, "height": 250, "show_grid": True, "toolbar": None, "show_legend": False} | options
    overlay = hv.Overlay(layers).opts(title=title, backend="bokeh", **settings)
    # Not `hv.render`: it reads Bokeh's current document, which on this thread may be any visitor's, or a dead one.
    plot = hv.Store.renderers["bokeh"].instance(mode="server", webgl=False).get_plot(overlay, doc=Document()).state
    plot.toolbar.tools = []  # dragging a small figure only loses the curves
    for renderer in plot.renderers:  # nothing is ever selected, and the browser would build each variant
        renderer.update(selection_glyph=None, nonselection_glyph=None, muted_glyph=None)
    return styled(plot)


def line(x: Any, y: Any, axes: tuple[str, str], label: str = "", **look: Any) -> Any:
    return hv.Curve((x, y), ("x", axes[0]), ("y", axes[1]), label=label).opts(backend="bokeh", **look)
