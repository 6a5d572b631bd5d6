"""Widgets in the app's own style."""

import asyncio
from collections.abc import Callable
from io import BytesIO
from typing import Any

import panel as pn
import panel_material_ui as pmui

from imbalance_explorer.app.views.layout import WIDE

TICKS: dict[str, Any] = {
    "inline": False,
    "sx": {"& .MuiCheckbox-root": {"padding": "2px 9px"}, "& .MuiFormControlLabel-label": {"fontSize": "14px"}},
}


def compact(kind: Any) -> dict[str, Any]:
    """The settings that fit a widget of this class into the sidebar."""
    margin = (2, 16) if kind in (pmui.IntSlider, pmui.FloatSlider) else (8, 10)
    return WIDE | {"margin": margin, "visual_size" if kind is pmui.MultiChoice else "size": "small"}


def button(label: str, action: Callable[[], Any], icon: str | None = None, **settings: Any) -> Any:
    return pmui.Button(
        label=label,
        icon=icon,
        on_click=lambda _: action(),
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
