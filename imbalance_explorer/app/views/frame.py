"""The Material page around the app. It reaches the browser empty, and is filled while the scripts load there."""

import asyncio
from collections.abc import Callable

import panel as pn
import panel_material_ui as pmui
from bokeh.models import Column
from bokeh.themes import Theme
from panel.io.state import set_curdoc
from panel.util import edit_readonly

from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.internals import WIDGETS_WITHOUT_ECHO, root_for_session, script, widget_bundle
from imbalance_explorer.app.views.shell import THEME, Shell
from imbalance_explorer.plots.markup import tag
from imbalance_explorer.plots.style import ACCENT

TITLE = "Imbalance Explorer"
_SCRIPTS_SECONDS = 0.08  # filling blocks the server, so the browser first gets time to fetch its scripts
_THEME_COOKIE = "imbalance_explorer_theme"
_TEMPLATE = """{% extends "base.html" %}
{% block loader_css %}{{ super() }} #loader { background: none }{% endblock %}
{% block postamble %}{{ super() }}<script>
importShim({{ bundle | tojson }})
const themeCookie = {{ theme_cookie | tojson }}
{{ frame_script | safe }}
</script>{% endblock %}
"""
_ON_A_PHONE_ONLY = "@media (min-width: 600px) { :host { display: none !important } }"
_PAGE = {
    "& .MuiAppBar-root": {"background": ACCENT, "color": "white"},
    "@media (max-width: 1050px)": {"& .title": {"display": "none"}},  # the tabs need the room
    "@media (max-width: 599px)": {"& .MuiToolbar-root": {"padding": "0 4px 0 14px"}, "& header button": {"margin": 0}},
}


def _figure_theme(ink: str, paper: str) -> Theme:
    """The page leaves alone the classes named here. Others it restyles once drawn, which draws each figure again."""
    looks = {
        "Axis": {
            f"{part}_color": ink for part in ("major_label_text", "axis_label_text", "axis_line", "major_tick_line")
        },
        "Title": {"text_color": ink},
        "Text": {"text_color": ink},
        "Legend": {"label_text_color": ink, "title_text_color": ink, "background_fill_color": paper},
        "Plot": {"outline_line_color": None},
        "Grid": {},
    }
    return Theme(json={"attrs": looks})


_FIGURE_THEMES = {False: _figure_theme("#333333", "#ffffff"), True: _figure_theme("#d4d4d4", "#121212")}


def framed(make_shell: Callable[[], Shell]) -> pmui.Page:
    document = pn.state.curdoc
    if pn.state.cookies.get(_THEME_COOKIE) == "dark":
        pn.config.theme = "dark"  # for this session alone
    pn.extension()  # names no extension, so none of their scripts is sent
    slots = {name: Column(sizing_mode="stretch_width") for name in ("header", "sidebar", "main")}
    page = pmui.Page(
        title=TITLE,
        sidebar_width=290,
        dark_theme=pn.config.theme == "dark",
        theme_config=THEME,
        sx=_PAGE,
        busy_indicator=None,
        site_url="",
        template=_TEMPLATE,
        **{name: [pn.pane.Bokeh(slot, margin=0)] for name, slot in slots.items()},
    )
    document.template_variables.update(
        bundle=widget_bundle(page),
        frame_script=WIDGETS_WITHOUT_ECHO + script("frame.js"),
        theme_cookie=_THEME_COOKIE,
    )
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
            shell.tabs.param.update(
                stylesheets=[".tabs { color: white } @media (min-width: 1051px) { .tabs { margin-left: 36px } }"]
            )
            close = tag("button.strong", "Close the controls")
            shell.sidebar.insert(
                0, Html(close, lambda _: page.param.update(sidebar_open=False), stylesheets=[_ON_A_PHONE_ONLY])
            )
            # Not `page.main = …`: until the page has loaded, Panel would put that off to a later turn of the lock.
            for slot, part in zip(slots.values(), (shell.tabs, shell.sidebar, shell.main), strict=True):
                slot.children = [root_for_session(part, document)]

    restyle()
    page.param.watch(lambda _: restyle(), "dark_theme")
    document.add_next_tick_callback(fill)
    return page
