"""What the pages share: their shape, and widgets made from their state's parameters."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param
from markupsafe import Markup
from panel.viewable import Viewable

from imbalance_explorer.app.state.page import PageState
from imbalance_explorer.app.views.components import Html, messages
from imbalance_explorer.app.views.controls import compact, move, number_field, slider
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.metrics.parser import MAX_LENGTH
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.plots.markup import note, tag
from imbalance_explorer.workflow.fields import MAX_TEXT

_WIDGETS = (
    (param.ListSelector, pmui.MultiChoice),
    (param.Selector, pmui.Select),
    (param.Boolean, pmui.Switch),
    (param.String, pmui.TextInput),
)


class Page:
    """A subclass fills `controls` and `body`. Where a method takes an `owner`, it stands in for the page's state."""

    state: Any  # a subclass names its own state's class

    def __init__(self, state: PageState, lead: str) -> None:
        self.state = state
        self.controls = pn.Column(**WIDE)
        self.body = pn.Column(Html(tag("p", lead)), messages(state), **WIDE)

    def follow(self, show: Callable[[], object], *names: str, owner: param.Parameterized | None = None) -> None:
        """Call `show` now, and whenever one of these parameters changes."""
        (owner or self.state).param.watch(lambda *_: show(), list(names))
        show()

    def follow_in_view(self, show: Callable[[], object], *names: str, owner: param.Parameterized | None = None) -> None:
        """As `follow`, for what takes time to draw: while the page is hidden, it waits until the page is shown."""
        is_behind = False

        def show_or_wait() -> None:
            nonlocal is_behind
            if not (is_behind := not self.body.visible):
                show()

        self.follow(show_or_wait, *names, owner=owner)
        self.body.param.watch(lambda _: show_or_wait() if is_behind else None, "visible")

    def control(self, name: str, kind: Any = None, owner: PageState | None = None, **settings: object) -> Viewable:
        """A widget tied both ways to a parameter."""
        owner = owner or self.state
        parameter = owner.param[name]
        if kind is None and isinstance(parameter, param.Number):
            return number_field(owner, name, **settings)
        kind = kind or next(widget for cls, widget in _WIDGETS if isinstance(parameter, cls))
        limit = {"max_length": MAX_TEXT} if kind is pmui.TextInput else {}
        return kind.from_param(parameter, **(compact(kind) | limit | settings))

    def formula(self, example: str) -> Viewable:
        return self.control("formula", placeholder=example, max_length=MAX_LENGTH)

    def settled(self, name: str, **settings: Any) -> Viewable:
        """A slider that sets its parameter only on release, for settings that start real work."""
        parameter = self.state.param[name]
        start, end = parameter.bounds
        looks = {"label": parameter.label, "start": start, "end": end, "step": parameter.step or 1} | settings
        made = slider(on_release=lambda value: setattr(self.state, name, value), **looks)
        self.follow(lambda: move(made, getattr(self.state, name)), name)
        return made

    def drawing(self, name: str, make: Callable[[Any], list[Viewable]], target: pn.Column | None = None) -> pn.Column:
        """A column, or `target`, that holds what `make` builds from the parameter's result, as that changes.

        It builds off the page's thread, which stays free. An old drawing fades, and goes unless a new one is coming.
        """
        state, target = self.state, pn.Column(**WIDE) if target is None else target

        def show(objects: list[Viewable]) -> None:
            target.param.update(objects=objects, styles=target.styles | {"opacity": "1"})

        def redraw() -> None:
            state.jobs.cancel(target)
            target.styles = target.styles | {"opacity": "0.25"}
            if (result := getattr(state, name)) is not None:
                state.jobs.start(target, lambda _: [make(result)], show, self._report)

        def remove_if_given_up() -> None:
            if getattr(state, name) is None and (state.fault or state.notice):
                show([])

        self.follow(redraw, name)
        self.follow(remove_if_given_up, "fault", "notice")
        return target

    def fill(self, pane: Html, make: Callable[[], Markup], after: float = 0.0) -> None:
        """Build a pane's content off the page's thread. The old fades meanwhile, and goes if the new one fails.

        Slow content starts `after` some seconds, so that it holds up neither the quick nor a drag's next step.
        """

        def work(stopped: Stopped) -> Iterator[Markup]:
            time.sleep(after)
            if not stopped():
                yield make()

        def end(fault: str) -> None:
            if fault:
                pane.show(note(fault, fault=True))

        pane.fade()
        self.state.jobs.start(pane, work, pane.show, end)

    def put(self, pane: Html, content: object) -> None:
        """Show this at once, in place of whatever `fill` is still building for the pane."""
        self.state.jobs.cancel(pane)
        pane.show(content)

    def _report(self, fault: str) -> None:
        """For the end of a job that only draws, and so must not clear another's fault."""
        if fault:
            self.state.fault = fault
