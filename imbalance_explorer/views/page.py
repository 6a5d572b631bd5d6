"""What the pages share: their shape, and widgets made from their state's parameters."""

import asyncio
from collections.abc import Callable
from io import BytesIO
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param
from bokeh.models import Column, Pane
from markupsafe import Markup

from imbalance_explorer.plots.markup import joined, note, tag
from imbalance_explorer.state.page import PageState
from imbalance_explorer.views.components import Html, locked

WIDE: dict[str, Any] = {"sizing_mode": "stretch_width"}
TICKS: dict[str, Any] = {
    "inline": False,
    "sx": {"& .MuiCheckbox-root": {"padding": "2px 9px"}, "& .MuiFormControlLabel-label": {"fontSize": "14px"}},
}


class Page:
    """A subclass fills `controls` and `body`."""

    def __init__(self, state: PageState, lead: str) -> None:
        self.state: Any = state
        self._lead, self._head = lead, Html()
        self.controls = pn.Column(**WIDE)
        self.body = pn.Column(self._head, **WIDE)
        self.follow(self._show_head, "fault", "status", "progress")

    def follow(self, show: Callable[[], None], *names: str, owner: Any = None) -> None:
        """Call `show` now, and whenever one of these parameters changes."""
        (owner or self.state).param.watch(lambda *_: show(), list(names))
        show()

    def control(self, name: str, kind: Any = None, **settings: Any) -> Any:
        """A widget tied both ways to a parameter."""
        parameter = self.state.param[name]
        kind = kind or next(widget for cls, widget in _WIDGETS if isinstance(parameter, cls))
        return kind.from_param(parameter, **(compact(kind) | settings))

    def settled(self, name: str, **settings: Any) -> Any:
        """A slider that sets its parameter only on release, for settings that start real work."""
        parameter = self.state.param[name]
        kind, (start, end) = (
            pmui.IntSlider if isinstance(parameter, param.Integer) else pmui.FloatSlider,
            parameter.bounds,
        )
        looks = {"label": parameter.label, "start": start, "end": end, "step": parameter.step or 1}
        slider = kind(**(compact(kind) | looks | settings))
        slider.param.watch(lambda event: setattr(self.state, name, event.new), "value_throttled")
        self.follow(lambda: slider.param.update(value=getattr(self.state, name)), name)
        return slider

    def draw_later(self, target: Any, result: Any, make: Callable[[Any], list[Any]]) -> None:
        """Fill `target` with what `make` builds from a result. It builds off the page's thread, which stays free."""
        self.state.jobs.cancel(target)
        target.styles = target.styles | {"opacity": "0.25"}  # what is on show is out of date
        if result is None:
            return

        def show(objects: list[Any]) -> None:
            target.param.update(objects=objects, styles=target.styles | {"opacity": "1"})

        self.state.jobs.start(
            target, lambda _: [make(result)], show, lambda fault: fault and self.state.param.update(fault=fault)
        )

    def _show_head(self) -> None:
        state = self.state
        bar = tag("progress", **({} if state.progress is None else {"value": f"{state.progress:.3f}"}))
        status = tag("div.status", bar, state.status, role="status") if state.status else Markup()
        self._head.show(joined(tag("p", self._lead), note(state.fault, fault=True), status))


_WIDGETS = (
    (param.ListSelector, pmui.MultiChoice),
    (param.Selector, pmui.Select),
    (param.Boolean, pmui.Switch),
    (param.Integer, pmui.IntInput),
    (param.Number, pmui.FloatInput),
    (param.String, pmui.TextInput),
)


def compact(kind: Any) -> dict[str, Any]:
    """The settings that fit a widget of this class into the sidebar."""
    margin = (2, 16) if kind in (pmui.IntSlider, pmui.FloatSlider) else (8, 10)
    return WIDE | {"margin": margin, "visual_size" if kind is pmui.MultiChoice else "size": "small"}


def button(label: str, action: Callable[[], Any], icon: str | None = None, **settings: Any) -> Any:
    return pmui.Button(
        label=label,
        icon=icon,
        on_click=lambda _: locked(action),
        **({"variant": "outlined", "margin": (6, 4)} | settings),
    )


def download(label: str, filename: str, contents: Callable[[], bytes], **settings: Any) -> Any:
    """`contents` runs off the page's thread."""

    async def make() -> BytesIO:
        return BytesIO(await asyncio.to_thread(contents))

    looks = {"variant": "outlined", "icon": "download", **WIDE}
    return pmui.FileDownload(label=label, filename=filename, callback=make, **(looks | settings))


def folded(title: str, make: Callable[[], list[Any]]) -> Any:
    """Rarely used controls. They are built when first unfolded, which keeps the page quick to open."""
    content = pn.Column(visible=False, **WIDE)

    def toggle() -> None:
        content.param.update(objects=content.objects or make(), visible=not content.visible)
        opener.icon = "expand_less" if content.visible else "expand_more"

    opener = button(title, toggle, "expand_more", variant="text", size="small")
    return pn.Column(opener, content, **WIDE)


def columns(least: int) -> dict[str, str]:
    """The styles for as many equal columns as fit, each at least `least` pixels wide."""
    return {"display": "grid", "grid-template-columns": f"repeat(auto-fit, minmax({least}px, 1fr))", "gap": "4px 8px"}


def grid(*cells: Any, least: int) -> Any:
    # A column's own scroll button would take up a cell.
    return pn.Column(*cells, styles=columns(least), stylesheets=[".scroll-button {display: none}"], **WIDE)


def drawn(figure: Any, caption: str = "", share: int = 0) -> Any:
    """A figure that keeps its own height, or grows to `share` percent of the window's."""
    styles = {"width": "100%", "height": f"max({figure.height}px, {share}vh)"}
    figure.sizing_mode = "stretch_both"
    # In a `Pane`, a figure is laid out alone. Else a change anywhere on the page lays out every figure again.
    pane = pn.pane.Bokeh(Column(Pane(elements=[figure], styles=styles), **WIDE), margin=0)
    return pn.Column(pane, Html(tag("p.muted", caption)), **WIDE) if caption else pane
