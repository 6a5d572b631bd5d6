"""Widgets in the app's own style."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param
from panel.viewable import Viewable

from imbalance_explorer.app.state.page import field_of
from imbalance_explorer.app.views.layout import WIDE

TICKS: Mapping[str, Any] = {
    "inline": False,
    "sx": {"& .MuiCheckbox-root": {"padding": "2px 9px"}, "& .MuiFormControlLabel-label": {"fontSize": "14px"}},
}


def compact(kind: type) -> dict[str, object]:
    """The settings that fit a widget of this class into the sidebar."""
    margin = (2, 16) if kind in (pmui.IntSlider, pmui.FloatSlider) else (8, 10)
    return WIDE | {"margin": margin, "visual_size" if kind is pmui.MultiChoice else "size": "small"}


def button(label: str, action: Callable[[], object], icon: str | None = None, **settings: object) -> pmui.Button:
    return pmui.Button(
        label=label,
        icon=icon,
        on_click=lambda _: action(),
        **({"variant": "outlined", "margin": (6, 4)} | settings),
    )


def slider(
    label: str, start: float, end: float, step: float, on_release: Callable[[Any], object], **looks: object
) -> pmui.IntSlider | pmui.FloatSlider:
    """A slider for a setting that starts real work. It is whole if its step is. Set it with `move`."""
    kind = pmui.IntSlider if isinstance(step, int) else pmui.FloatSlider
    made = kind(**(compact(kind) | {"label": label, "start": start, "end": end, "step": step} | looks))
    made.is_moving = False
    made.param.watch(lambda event: made.is_moving or on_release(event.new), "value_throttled")
    return made


def move(made: pmui.IntSlider | pmui.FloatSlider, value: float) -> None:
    """The browser reports a release only where it differs from the last, so that is moved too."""
    made.is_moving = True
    try:
        with param.edit_constant(made):
            made.param.update(value=value, value_throttled=value)
    finally:
        made.is_moving = False


def offer(chooser: pmui.Select | pmui.MultiChoice, options: Mapping[Any, object], value: object) -> None:
    """The browser holds a choice by its label, so a value that stays must be sent again when its label changes."""
    is_relabelled = value == chooser.value and options != chooser.options
    chooser.param.update(options=options, value=value)
    if is_relabelled:
        chooser.param.trigger("value")


def number_field(owner: param.Parameterized, name: str, **looks: object) -> pmui.TextInput:
    """A number typed as text, so that a wrong one stays in sight beside what is allowed."""
    field, hint = field_of(owner.param[name]), looks.get("helper_text", "")
    box = pmui.TextInput(**(compact(pmui.TextInput) | {"label": field.label} | looks))

    def show(*_: object) -> None:
        box.param.update(value=f"{getattr(owner, name):.10g}", error_state=False, helper_text=hint)

    def take(event: param.parameterized.Event) -> None:
        if field.accepts(number := _typed_number(event.new)):
            box.param.update(error_state=False, helper_text=hint)
            setattr(owner, name, number)
        else:
            box.param.update(
                error_state=True, helper_text=f"Give {field.allowed}. It is still {getattr(owner, name):,g}."
            )

    show()
    owner.param.watch(show, name)
    box.param.watch(take, "value")
    return box


def _typed_number(text: str) -> float | None:
    """Takes 1,000, 0,05, 5% and 300 of 2500 too."""
    if len(parts := re.split(r"/|of|in", text)) == 2:
        some, every = map(_typed_number, parts)
        return some / every if some is not None and every else None
    text = text.replace(" ", "")
    text = text.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text) else ".")
    with suppress(ValueError):
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        return int(number) if number.is_integer() else number
    return None


def folded(title: str, make: Callable[[], list[Viewable]]) -> pn.Column:
    """Rarely used controls. They are built when first unfolded, which keeps the page quick to open."""
    content = pn.Column(visible=False, **WIDE)

    def toggle() -> None:
        content.param.update(objects=content.objects or make(), visible=not content.visible)
        opener.icon = "expand_less" if content.visible else "expand_more"

    opener = button(title, toggle, "expand_more", variant="text", size="small")
    return pn.Column(opener, content, **WIDE)
