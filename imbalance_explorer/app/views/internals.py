"""Every use of a private name of Panel, its Material widgets or Bokeh's server, each with its reason.

Look here first when one of them is upgraded.
"""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.resources import files
from typing import Any, ClassVar

import panel as pn
import panel_material_ui as pmui
from bokeh.document import Document
from bokeh.model import Model
from bokeh.models import Div
from panel.custom import JSComponent
from panel.reactive import Syncable

# A click that closely follows a change is handled, along with that change, outside the document's lock, which bare
# Bokeh models need. `lock` is Panel's mark for a coroutine that must hold it.
Syncable._event_coroutine.lock = True

# Panel waits 50 ms for more changes from a widget, which suits a dragged slider. These change once.
pmui.TextInput._debounce = pmui.Select._debounce = 1


# Bokeh takes a model that has just come from the server for the browser's own, and sends it back whole with its first
# event. For a component that throws, and the click is lost.
_KNOWN_TO_THE_SERVER = """
export function render(parts) {
  const fresh = parts.view.model.document?._new_models ?? []
  for (const model of fresh) if ("esm" in model) fresh.delete(model)
  return renderOwn(parts)
}
"""


def script(name: str) -> str:
    return files(__package__).joinpath("scripts", name).read_text("utf-8")


class Component(JSComponent):
    """Panel documents underscored names as the way to write a component. Subclasses use these instead."""

    SCRIPT: ClassVar[str] = ""
    STYLES: ClassVar[str] = ""

    def __init_subclass__(cls, **options: object) -> None:
        cls._esm = cls.SCRIPT.replace("export function render(", "function renderOwn(") + _KNOWN_TO_THE_SERVER
        cls._stylesheets = [cls.STYLES]
        super().__init_subclass__(**options)

    def receive(self, message: Any) -> None:
        """Called with what the script passes to `model.send_msg`."""

    def send(self, message: object) -> None:
        """To the script's `model.on("msg:custom", ...)`."""
        self._send_msg(message)

    def _handle_msg(self, message: object) -> None:
        self.receive(message)


class ChunkedFileInput(pmui.FileInput):
    """The base class gives no progress, trusts the browser to keep the limit, and joins chunks in quadratic time."""

    def receive_chunk(self, name: str, number: int, total: int, contents: bytes) -> None:
        raise NotImplementedError

    def receive_end(self) -> None:
        raise NotImplementedError

    def receive_refusal(self) -> None:
        """The browser has refused the file before sending it."""
        raise NotImplementedError

    def _handle_msg(self, msg: Mapping[str, Any]) -> None:
        if msg["status"] == "error":
            self.receive_refusal()
        else:
            super()._handle_msg(msg)

    def _flush_buffer(self) -> None:
        self.receive_end()

    def _process_chunk(self, msg: Mapping[str, Any]) -> None:
        self.receive_chunk(msg["name"], msg["chunk"], msg["total_chunks"], bytes(msg["data"]))


class Guarded(pn.Column):
    """Shows `refusal(document)` in place of its contents, unless that is empty.

    One layout may be served to many visitors, and only `_get_model` is called for each of them.
    """

    def __init__(self, *objects: object, refusal: Callable[[Document], str], **settings: object) -> None:
        super().__init__(*objects, **settings)
        self._refusal = refusal

    def _get_model(
        self, doc: Document, root: Model | None = None, parent: Model | None = None, comm: object = None
    ) -> Model:
        if not (refusal := self._refusal(doc)):
            return super()._get_model(doc, root, parent, comm)
        model = Div(text=refusal, render_as_text=True)
        self._models[(root or model).ref["id"]] = model, parent
        return model


def visitor_of(document: Document) -> tuple[str, list[str]] | None:
    """The address and the header names of the request for a served page. None in Jupyter, which has its own login."""
    if document.session_context is None or pn.state._jupyter_kernel_context:
        return None
    # The public `headers` may have been filtered by the server's options, or come from a token that the visitor wrote.
    request = document.session_context.request._request
    return request.remote_ip, list(request.headers)


def widget_bundle(page: pmui.Page) -> str:
    """The address of the widgets' script, which the browser would not ask for until it has a widget to draw."""
    return page._render_esm(server=True)


def root_for_session(part: pn.viewable.Viewable, document: Document) -> Model:
    """A part's model. Panel keeps each root for ever, unless it has put the root in the document itself."""
    root = part.get_root(document)
    pn.state.on_session_destroyed(partial(_forget, root.id))
    return root


def _forget(root: str, _: object) -> None:
    del pn.state._views[root]


def before_sending_to_notebook(layout: pn.Column, prepare: Callable[[Model], None]) -> None:
    """Have `prepare` see each model that joins a notebook's output later. Panel's public hooks run only once."""

    def hook(_: object, root: Model) -> None:
        if root.ref["id"] in layout._models:
            for model in layout._models[root.ref["id"]][0].references():
                prepare(model)

    for ref in layout._models:
        root, _, _, comm = pn.state._views[ref]
        if comm:
            root._hooks.append(hook)


def extension_is_loaded() -> bool:
    """Loading it a second time would put megabytes of script into the notebook again."""
    return pn.extension._loaded


# A notebook would send each change from Python back to it, where the late echo would undo newer changes.
NOTEBOOK_WITHOUT_ECHO = """
function stopEcho(document) {
  const link = document.roots().find((root) => root._document_changed)
  const send = link?._document_changed.bind(link)
  if (link) link._document_changed = (event) => event.sync === false || send(event)
  link?.setv({debounce: 0}, {silent: true})  // or each click waits 50 ms; a drag still waits for each answer
}
"""

# A widget writes back to its model whatever it has just drawn, so the second of two quick changes from the server can
# be undone by the first. Panel generates that code as text. With this, a widget writes back only what the user did.
WIDGETS_WITHOUT_ECHO = """
const widgets = Bokeh.Models["panel.models.esm.ReactComponent"].prototype, generate = widgets._render_code
widgets._render_code = function () {
  return generate.call(this)
    .replace("let initialized =", "const told = React.useRef(false); $&")
    .replace("setValue(targetModel.attributes[resolvedProp])", "told.current = true; $&")
    .replace("&& initialized.current", "$& && !told.current")
    .replace("[value, setValue]\\n", "[value, React.useCallback((v) => { told.current = false; setValue(v) }, [])]\\n")
}
"""
