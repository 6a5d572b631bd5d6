"""The Material page around the app. It reaches the browser empty, and is filled while the scripts load there."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui
from bokeh.models import Column
from bokeh.themes import Theme
from panel.io.state import set_curdoc
from panel.util import edit_readonly

from imbalance_explorer.app.views.shell import THEME, Shell
from imbalance_explorer.plots.style import ACCENT

TITLE = "Imbalance Explorer"
_SCRIPTS_SECONDS = 0.08  # filling blocks the server, so the browser first gets time to fetch its scripts
_TEMPLATE = """{% extends "base.html" %}
{% block loader_css %}{{ super() }} #loader { background: none }{% endblock %}
{% block postamble %}{{ super() }}<script>
importShim({{ bundle | tojson }})  // the browser would not ask for the widgets until the page is filled

// Panel does not follow Back and Forward, and adds to the history even an address that came from it.
const push = history.pushState.bind(history)
history.pushState = (state, title, url) => new URL(url, location).href == location.href || push(state, title, url)
addEventListener("popstate", () => {
  Bokeh.documents[0].roots().find((root) => root.type.endsWith(".Location")).search = location.search
})
</script>{% endblock %}
"""
_PAGE = {
    "& .MuiAppBar-root": {"background": ACCENT, "color": "white"},
    "@media (max-width: 900px)": {"& .title": {"display": "none"}},  # the tabs need the room
}
_TABS = {
    "maxWidth": "calc(100vw - 170px)",
    "& .MuiTab-root, & .MuiTab-root.Mui-selected": {"color": "white", "fontSize": "15px"},
    "& .MuiTabs-indicator": {"backgroundColor": "white", "height": 3},
}


def _figure_theme(ink: str, paper: str) -> Theme:
    """The page leaves alone the classes named here. Others it restyles once drawn, which draws each figure again."""
    looks = {
        "Axis": {
            f"{part}_color": ink for part in ("major_label_text", "axis_label_text", "axis_line", "major_tick_line")
        },
        "Title": {"text_color": ink},
        "Legend": {"label_text_color": ink, "title_text_color": ink, "background_fill_color": paper},
        "Plot": {"outline_line_color": None},
        "Grid": {},
    }
    return Theme(json={"attrs": looks})


_FIGURE_THEMES = {False: _figure_theme("#333333", "#ffffff"), True: _figure_theme("#d4d4d4", "#121212")}


def framed(make_shell: Callable[[], Shell]) -> Any:
    document = pn.state.curdoc
    pn.extension()  # names no extension, so none of their scripts is sent
    slots = {name: Column(sizing_mode="stretch_width") for name in ("header", "sidebar", "main")}
    page = pmui.Page(
        title=TITLE,
        sidebar_width=290,
        theme_config=THEME,
        sx=_PAGE,
        busy_indicator=None,
        site_url="",
        template=_TEMPLATE,
        **{name: [pn.pane.Bokeh(slot, margin=0)] for name, slot in slots.items()},
    )
    document.template_variables["bundle"] = page._render_esm(server=True)
    # A page follows the whole server's busy flag, and walks all its models each time that any visitor flips it.
    with edit_readonly(page):
        page.busy = False

    def restyle() -> None:
        document.theme = _FIGURE_THEMES[page.dark_theme]

    async def fill() -> None:
        """Bokeh holds the document's lock throughout, so the browser never gets the empty page's models."""
        await asyncio.sleep(_SCRIPTS_SECONDS)
        with set_curdoc(document), document.models.freeze():
            shell = make_shell()
            shell.tabs.param.update(sx=_TABS, margin=(0, 30, 0, 10), variant="scrollable")
            # Not `page.main = …`: until the page has loaded, Panel would put that off to a later turn of the lock.
            for slot, part in zip(slots.values(), (shell.tabs, shell.sidebar, shell.main), strict=True):
                slot.children = [root := part.get_root(document)]
                pn.state.on_session_destroyed(partial(_forget, root.id))

    restyle()
    page.param.watch(lambda _: restyle(), "dark_theme")
    document.add_next_tick_callback(fill)
    return page


def _forget(root: str, _: Any) -> None:
    del pn.state._views[root]
