"""The few components that Panel lacks."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping

import param
from markupsafe import escape

from imbalance_explorer.app.state.jobs import Lane
from imbalance_explorer.app.state.page import Activity
from imbalance_explorer.app.views.internals import ChunkedFileInput, Component, script
from imbalance_explorer.data.limits import MAX_BYTES, check_bytes
from imbalance_explorer.errors import DataError
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.plots.markup import CSS, joined, note, tag


class Html(Component):
    """The one pane for text. It takes `Markup` as it is and escapes anything else.

    Panel's own panes would read Markdown and maths in users' text, and lay out the whole page at each change.
    `on_toggle` is given the value of a checkbox that was changed, or of a button that was pressed.
    """

    SCRIPT, STYLES = script("html.js"), CSS

    html = param.String("")
    is_faded = param.Boolean(False)
    ticked = param.List([], doc="The values of the checkboxes that are ticked.")

    def __init__(self, content: object = "", on_toggle: Callable[[str], None] | None = None, **looks: object) -> None:
        super().__init__(html=str(escape(content)), **({"sizing_mode": "stretch_width", "margin": (2, 10)} | looks))
        self._on_toggle = on_toggle

    def show(self, content: object) -> None:
        self.param.update(html=str(escape(content)), is_faded=False)

    def fade(self) -> None:
        """What is on show is out of date, until the next `show`."""
        self.is_faded = True

    def receive(self, message: str) -> None:
        if self._on_toggle:
            self._on_toggle(message)


def messages(activity: Activity, **looks: object) -> Html:
    """What an activity has to say: its fault, its notice and its progress."""

    def show(*_: object) -> None:
        bar = tag("progress", **({} if activity.progress is None else {"value": f"{activity.progress:.3f}"}))
        status = tag("div.status", bar, activity.status, role="status") if activity.status else ""
        pane.show(joined(note(activity.fault, fault=True), note(activity.notice), status))

    pane = Html(margin=(0, 10), **looks)  # type: ignore[arg-type]
    activity.param.watch(show, ["fault", "notice", "status", "progress"])
    show()
    return pane


class Tabs(Component):
    """Tabs in named groups, which stack on a phone so that all stay in sight."""

    SCRIPT, STYLES = script("tabs.js"), script("tabs.css")

    groups = param.List([])
    value = param.String("")

    def __init__(self, groups: Mapping[str, Mapping[str, str]], **settings: object) -> None:
        super().__init__(
            groups=[[title, list(map(list, pages.items()))] for title, pages in groups.items()], **settings
        )


class PythonScript(Component):
    """Shows `text`, under a button that copies it and says whether it could."""

    SCRIPT, STYLES = script("copy.js"), CSS + ".ie pre { white-space: pre-wrap }"

    text = param.String("")


class Download(Component):
    """A button whose file takes a job to make. `on_press` calls `make`."""

    SCRIPT, STYLES = script("download.js"), CSS

    label = param.String("")
    is_off = param.Boolean(False)

    def __init__(self, label: str, on_press: Callable[[], None], **looks: object) -> None:
        super().__init__(label=label, **({"margin": (4, 10)} | looks))
        self._on_press = on_press

    def make(
        self,
        activity: Activity,
        status: str,
        name: str,
        contents: Callable[[], bytes],
        lane: Lane = "light",
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def work(_: Stopped) -> Iterator[dict[str, str]]:
            yield {"name": name, "contents": b64encode(contents()).decode()}

        activity.start(status, work, self.send, then, lane)

    def receive(self, message: str) -> None:
        self._on_press()


class Connection(Component):
    """Says when the server is out of reach. With a `ticket`, it then brings the visit back."""

    SCRIPT = script("connection.js")

    ticket = param.String("")
    kept = param.String("This visit is kept", doc="What the server answers to a ticket that it knows.")
    is_leaving = param.Event(doc="The tab is being closed or reloaded, so nobody will come back for the visit.")

    def receive(self, message: str) -> None:
        if message == "leaving":
            self.is_leaving = True
        else:
            self.send("here")


class Upload(ChunkedFileInput):
    """Hands a file's bytes and name to `deliver`, and reports the upload's progress on an activity."""

    def __init__(self, activity: Activity, deliver: Callable[[bytes, str], None], **settings: object) -> None:
        looks = {"variant": "outlined", "sizing_mode": "stretch_width", "uploaded_label": settings["label"]}
        super().__init__(**({"max_file_size": MAX_BYTES, "chunk_size": 4_000_000} | looks | settings))
        self._activity, self._deliver = activity, deliver
        self._chunks: list[bytes] = []
        self._any_chunk = False

    def receive_refusal(self) -> None:
        self._activity.fault = f"The file could not be uploaded. The limit is {MAX_BYTES // 10**6} MB."

    def receive_end(self) -> None:
        if not self._any_chunk:  # an empty file has none
            self._deliver(b"", "The file")
        self._any_chunk = False

    def receive_chunk(self, name: str, number: int, total: int, contents: bytes) -> None:
        self._any_chunk = True
        if number == 1:
            self._chunks = []
        elif len(self._chunks) != number - 1:
            return
        self._chunks.append(contents)
        try:
            check_bytes(sum(map(len, self._chunks)))
        except DataError as error:
            self._chunks = []
            self._activity.param.update(fault=str(error), status="", progress=None)
            return
        if number < total:
            self._activity.param.update(fault="", status="Uploading…", progress=number / total)
            return
        whole, self._chunks = b"".join(self._chunks), []
        self._activity.param.update(fault="", status="", progress=None)
        self._deliver(whole, name)
