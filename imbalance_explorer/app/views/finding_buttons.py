"""What can be done about a finding in one click."""

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.reading.columns import NOTATIONS
from imbalance_explorer.plots.findings import Alike
from imbalance_explorer.workflow.data import GUESSABLE, DataRecipe
from imbalance_explorer.workflow.fields import Values

_LEFT_OUT_UNLESS_KEPT = ("leak", "identifier", "constant")
_WORTH_DROPPING = ("mostly empty", "many categories")


def buttons_for(alike: Alike, data: Dataset, recipe: DataRecipe) -> dict[str, Values]:
    """The settings that each of a finding's buttons changes, by its label. Labels use the controls' own words."""
    columns, it = alike.columns, "them" if len(alike.findings) > 1 else "it"
    if alike.kind in GUESSABLE and columns:
        if alike.kind in data.guessed:
            return {f"Use no {alike.kind}": {alike.kind: "", f"no_{alike.kind}": True}}
        return {} if getattr(recipe, alike.kind) else {f"Use it as {alike.kind}": {alike.kind: columns[0]}}
    buttons: dict[str, Values] = {}
    for name in columns if alike.kind == "ambiguous" else ():
        for setting, ways in NOTATIONS.items():
            if (read := data.table.forms[name].notation) in ways:
                buttons |= {f"Read {it} {words}": {setting: way} for way, words in ways.items() if way != read}
    if alike.kind in _LEFT_OUT_UNLESS_KEPT and (out := [name for name in columns if name not in data.X]):
        buttons[f"Keep {it}"] = {"keep": [*recipe.keep, *out]}
    if alike.kind in (*_LEFT_OUT_UNLESS_KEPT, *_WORTH_DROPPING) and (
        used := [name for name in columns if name in data.X]
    ):
        if all(name in recipe.keep for name in used):
            buttons[f"Leave {it} out"] = {"keep": [name for name in recipe.keep if name not in used]}
        else:
            buttons[f"Drop {it}"] = {"drop": [*recipe.drop, *used]}
    return buttons
