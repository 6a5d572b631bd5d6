"""What the pages share: their shape, and widgets made from their state's parameters."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param
from markupsafe import Markup

from imbalance_explorer.app.state.page import PageState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.controls import compact
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.metrics.formula import MAX_LENGTH
from imbalance_explorer.plots.markup import joined, note, tag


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

    def formula(self, example: str) -> Any:
        return self.control("formula", placeholder=example, max_length=MAX_LENGTH)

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

    def drawing(self, name: str, make: Callable[[Any], list[Any]], target: Any = None) -> Any:
        """A column, or `target`, that holds what `make` builds from the parameter's result, as that changes.

        It builds off the page's thread, which stays free.
        """
        state, target = self.state, pn.Column(**WIDE) if target is None else target

        def show(objects: list[Any]) -> None:
            target.param.update(objects=objects, styles=target.styles | {"opacity": "1"})

        def redraw() -> None:
            state.jobs.cancel(target)
            target.styles = target.styles | {"opacity": "0.25"}  # what is on show is out of date
            if (result := getattr(state, name)) is not None:
                state.jobs.start(target, lambda _: [make(result)], show, self._report)

        self.follow(redraw, name)
        return target

    def _report(self, fault: str) -> None:
        """For the end of a job that only draws, and so must not clear another's fault."""
        if fault:
            self.state.fault = fault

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
