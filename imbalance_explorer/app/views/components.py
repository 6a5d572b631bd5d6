"""The few components that Panel lacks."""

from typing import Any, ClassVar

import panel_material_ui as pmui
import param
from markupsafe import escape
from panel.custom import JSComponent
from panel.reactive import Syncable

from imbalance_explorer.app.state.page import PageState
from imbalance_explorer.data.limits import MAX_BYTES, check_bytes
from imbalance_explorer.errors import DataError
from imbalance_explorer.plots.markup import CSS

# A click that closely follows a change is handled, along with that change, outside the document's lock, which bare
# Bokeh models need. `lock` is Panel's mark for a coroutine that must hold it.
Syncable._event_coroutine.lock = True


class Html(JSComponent):
    """The one pane for text. It takes `Markup` as it is and escapes anything else.

    Panel's own panes would read Markdown and maths in users' text, and lay out the whole page at each change.
    """

    html = param.String("")
    ticked = param.List([], doc="The values of the checkboxes that are ticked.")

    _stylesheets: ClassVar[list[str]] = [CSS]
    _esm = """
    export function render({model, el}) {
      const tick = () => el.querySelectorAll("input").forEach((box) => box.checked = model.ticked.includes(box.value))
      const draw = () => { el.innerHTML = `<div class="ie">${model.html}</div>`; tick() }
      el.style.display = "block"
      el.addEventListener("change", (event) => model.send_msg(event.target.value))
      model.on("html", draw)
      model.on("ticked", tick)
      draw()
    }
    """

    def __init__(self, content: Any = "", on_toggle: Any = None, **settings: Any) -> None:
        super().__init__(html=str(escape(content)), **({"sizing_mode": "stretch_width", "margin": (2, 10)} | settings))
        self._on_toggle = on_toggle

    def show(self, content: Any) -> None:
        self.html = str(escape(content))

    def _handle_msg(self, value: Any) -> None:
        if self._on_toggle:
            self._on_toggle(value)


class Upload(pmui.FileInput):
    """Hands a file's bytes and name to `receive`, and reports the upload's progress on a page's state."""

    def __init__(self, state: PageState, receive: Any, **settings: Any) -> None:
        looks = {"variant": "outlined", "sizing_mode": "stretch_width", "uploaded_label": settings["label"]}
        super().__init__(**({"max_file_size": MAX_BYTES, "chunk_size": 4_000_000} | looks | settings))
        self._state, self._receive = state, receive
        self._chunks: list[bytes] = []
        self._any_chunk = False

    def _handle_msg(self, msg: dict[str, Any]) -> None:
        if msg["status"] == "error":  # the browser refused the file before sending it
            self._state.fault = f"The file could not be uploaded. The limit is {MAX_BYTES // 10**6} MB."
        else:
            super()._handle_msg(msg)

    def _flush_buffer(self) -> None:
        if not self._any_chunk:  # an empty file has none
            self._receive(b"", "")
        self._any_chunk = False

    def _process_chunk(self, msg: dict[str, Any]) -> None:
        # The base class gives no progress, trusts the browser to keep the limit, and joins in quadratic time.
        self._any_chunk = True
        if msg["chunk"] == 1:
            self._chunks = []
        elif len(self._chunks) != msg["chunk"] - 1:
            return
        self._chunks.append(bytes(msg["data"]))
        try:
            check_bytes(sum(map(len, self._chunks)))
        except DataError as error:
            self._chunks = []
            self._state.param.update(fault=str(error), status="", progress=None)
            return
        if msg["chunk"] < msg["total_chunks"]:
            self._state.param.update(fault="", status="Uploading…", progress=msg["chunk"] / msg["total_chunks"])
            return
        contents, self._chunks = b"".join(self._chunks), []
        self._state.param.update(status="", progress=None)
        self._receive(contents, msg["name"])
