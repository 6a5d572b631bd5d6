"""Pieces of HTML for the app and the report.

`tag` is the one way in: it escapes everything that is not already `Markup`, so users' text stays text.
"""

from collections.abc import Container, Iterable, Mapping
from importlib.resources import files

import pandas as pd
from markupsafe import Markup, escape

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.plots.style import NEGATIVE, POSITIVE

CSS = files(__package__).joinpath("markup.css").read_text("utf-8")


def joined(*children: object) -> Markup:
    return Markup("".join(map(escape, children)))


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """`tag("p.muted", text)` is a paragraph of the class muted."""
    name, *classes = name.split(".")
    attributes |= {"class": " ".join(classes)} if classes else {}
    listed = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    closing = "" if name == "input" else f"</{name}>"
    return Markup(f"<{name}{listed}>{joined(*children)}{closing}")


def bullets(items: Iterable[object]) -> Markup:
    return tag("ul", *(tag("li", item) for item in items))


def toggles(labels: Mapping[str, str], pressed: str | None) -> Markup:
    """Buttons by value, of which one may be pressed."""
    return joined(
        *(tag("button", text, value=key, aria_pressed=str(key == pressed).lower()) for key, text in labels.items())
    )


def note(text: str, fault: bool = False) -> Markup:
    """A message. Lines after the first keep their spacing, so that a formula's pointer stays under it."""
    first, _, rest = text.partition("\n")
    body = first, tag("pre", rest) if rest else ""
    return (
        tag("div.note.fault" if fault else "div.note", *body, role="alert" if fault else "status") if text else Markup()
    )


def table(frame: pd.DataFrame, corner: str = "", marked: Container[object] = ()) -> Markup:
    """The rows `marked` and the cells that end in a star stand out. Intervals in brackets are set small."""

    def cell(value: object) -> Markup:
        if isinstance(value, Markup):
            return tag("td", value)
        text = str(value)
        figure, bracket, interval = text.partition(" (")
        parts = (
            (figure, " ", tag("small", bracket.strip(), interval)) if "–" in interval or " to " in interval else (text,)
        )
        return tag("td.marked" if text.endswith(" *") else "td", *parts)

    head = tag("tr", *(tag("th", name, scope="col") for name in (corner, *frame.columns)))
    rows = (
        tag("tr.marked" if name in marked else "tr", tag("th", name, scope="row"), *map(cell, values))
        for name, *values in frame.itertuples(name=None)
    )
    return tag("div.scroll", tag("table", tag("thead", head), tag("tbody", *rows)))


def keys(entries: Mapping[str, str], dashes: Mapping[str, str] | None = None) -> Markup:
    """A legend from labels to colours, and from labels to line styles."""
    styles = {label: f"border-color:{colour}" for label, colour in entries.items()}
    styles |= {label: f"border-top:2px {style} gray" for label, style in (dashes or {}).items()}
    return joined(*(tag("span.key", tag("i", style=style), label) for label, style in styles.items()))


def confusion_matrix(counts: IntArray, title: str, names: tuple[str, str] | None = None) -> Markup:
    """Each cell is shaded by its share of its true class. With the classes' `names`, it speaks of flags."""
    tp, fp, fn, tn = map(int, counts)

    def row(label: str, colour: str, cells: Mapping[str, int]) -> Markup:
        shades = (f"background:{colour}{round(15 + 135 * n / sum(cells.values())):02x}" for n in cells.values())
        pairs = zip(cells.items(), shades, strict=True)
        return tag("tr", tag("th", label), *(tag("td", f"{n:,}", style=s, title=name) for (name, n), s in pairs))

    called = ("Flagged", "Not flagged") if names else ("Called positive", "Called negative")
    positive, negative = names or ("Positive", "Negative")
    return tag(
        "table.confusion",
        tag("tr", tag("th", title), *(tag("th", heading) for heading in called)),
        row(positive, POSITIVE, {"Found (TP)": tp, "Missed (FN)": fn}),
        row(negative, NEGATIVE, {"False alarms (FP)": fp, "Cleared (TN)": tn}),
    )
