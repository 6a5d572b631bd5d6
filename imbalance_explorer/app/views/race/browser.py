"""The two things that only the browser knows: how far its drawing has got, and where a pen has been."""

from collections.abc import Callable, Sequence

import param
from bokeh.models import CustomJS, Plot

from imbalance_explorer.app.views.internals import Component

_IN_FLIGHT = 2  # with only one, the network's delay would set the frame rate
_SPACING = 0.03  # between the marks of a stroke, as a share of the plane's side
_TRACE = """
const kind = cb_obj.event_name, {x_range, y_range} = plot
const place = [(cb_obj.x - x_range.start) / (x_range.end - x_range.start),
               (cb_obj.y - y_range.start) / (y_range.end - y_range.start)]
dispatchEvent(new CustomEvent("ie-pen", {detail: {owner, kind, place, plot, at: [cb_obj.sx, cb_obj.sy]}}))
"""


class Pacer(Component):
    """Calls `draw` when asked to, but only as often as the browser keeps up. The frames between are dropped."""

    SCRIPT = """
    export function render({model}) {
      const answer = () => { const sent = model.sent; requestAnimationFrame(() => model.send_msg(sent)) }
      model.on("sent", answer)
      answer()
    }
    """

    sent = param.Integer(0)

    def __init__(self, draw: Callable[[], None]) -> None:
        super().__init__(margin=0, width=0, height=0)
        self._draw, self._is_due = draw, False
        self._seen: int | None = None  # until a browser answers, there is none to wait for

    def ask(self, *_: object) -> None:
        self._is_due = self._seen is not None and self.sent - self._seen >= _IN_FLIGHT
        if not self._is_due:
            self._draw()
            self.sent += 1

    def receive(self, message: object) -> None:
        if isinstance(message, int):
            self._seen = max(self._seen or 0, min(message, self.sent))
        if self._is_due:
            self.ask()


class Sketcher(Component):
    """While it has a `colour`, hands on each click or drag over the plots, as shares of the way across and up."""

    SCRIPT = """
    export function render({model}) {
      let stroke = [], dots = []
      function trace({detail: {owner, kind, place, plot, at}}) {
        if (owner != model.owner || !model.colour) return
        const last = stroke.at(-1)
        if (!last || Math.hypot(place[0] - last[0], place[1] - last[1]) >= SPACING) {
          stroke.push(place)
          const dot = document.createElement("div")
          dot.style.cssText = `position:absolute;left:${at[0] - 4}px;top:${at[1] - 4}px;width:8px;height:8px;
            border-radius:50%;pointer-events:none;background:${model.colour}`
          dots.push(Bokeh.index.find_one(plot).shadow_el.appendChild(dot))
        }
        if (kind.endsWith("tap") || kind == "panend") {
          model.send_msg(stroke)
          const drawn = dots
          setTimeout(() => drawn.forEach((dot) => dot.remove()), 300)
          stroke = [], dots = []
        }
      }
      addEventListener("ie-pen", trace)
      model.on("remove", () => removeEventListener("ie-pen", trace))
    }
    """.replace("SPACING", str(_SPACING))

    colour = param.String("")
    owner = param.String("", doc="Tells this app's plots from those of another on the same page.")

    def __init__(self, on_stroke: Callable[[list[tuple[float, float]]], None]) -> None:
        super().__init__(margin=0, width=0, height=0, owner=str(id(self)))
        self._on_stroke = on_stroke
        self._plots: Sequence[Plot] = ()

    def listen_to(self, plots: Sequence[Plot]) -> None:
        self._plots = plots
        for plot in plots:
            trace = CustomJS(args={"plot": plot, "owner": self.owner}, code=_TRACE)
            for event in "tap", "doubletap", "panstart", "pan", "panend":  # a quick second click is a double tap
                plot.js_on_event(event, trace)
        self.use(self.colour)

    def use(self, colour: str) -> None:
        self.colour = colour
        for plot in self._plots:  # a finger must draw, and not scroll the page
            plot.stylesheets = ["* {cursor: crosshair !important; touch-action: none !important}"] if colour else []

    def receive(self, message: object) -> None:
        if self.colour and isinstance(message, list):
            self._on_stroke([(float(across), float(up)) for across, up in message if None not in (across, up)])
