"""The part of a report that still clicks: its controls, and the data that its script works on."""

from base64 import b64encode
from contextlib import suppress
from typing import Any

import numpy as np
from markupsafe import Markup

from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.ensembles.scored import SCALE
from imbalance_explorer.ensembles.scores import EmptySelection
from imbalance_explorer.metrics.program import OPERATIONS
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.plots.markup import joined, note, tag
from imbalance_explorer.plots.plane import member_table

MAX_SCORES = 4_000_000  # about 11 MB of the file
SHOWN = ("g_mean", "fnr", "fpr", "balanced_accuracy", "f1", "precision")


def picker_data(pool: Pool, chosen: Ensemble | None, t: float, size: int | None) -> dict[str, Any]:
    choices = {} if chosen is None else {"This report's pick": chosen}
    for name, rule in RULES.items():
        with suppress(EmptySelection):
            choices[rule.label] = pool.select(name, t, size)
    split, share = pool.partition, min(MAX_SCORES / len(pool.scored) / len(pool.partition.y), 1)
    parts = {"in_sample": (split.rows, "out_of_fold"), "test": (split.test.scored, "test")}
    return {
        "names": list(pool.table.index),
        "scale": SCALE,
        "programs": {
            name: [(OPERATIONS[int(step)], number) for step, number in METRICS[name].formula.program] for name in SHOWN
        },
        "choices": {label: {"members": c.members, "threshold": c.threshold} for label, c in choices.items()},
        "parts": {
            part: _scores(split.y[rows], [getattr(scored, field) for scored in pool.scored], int(share * len(rows)))
            for part, (rows, field) in parts.items()
            if len(rows)
        },
    }


def _scores(y: Any, columns: list[Any], room: int) -> dict[str, Any]:
    """By class and shuffled, so that no score can be traced to its row. The rarer class is cut last."""
    rng = np.random.default_rng()
    classes = [rng.permutation(np.flatnonzero(y == label)) for label in (True, False)]
    kept = [rows[: max(room // 2, room - len(y) + len(rows))] for rows in classes]
    order = np.concatenate(kept)
    scores = b"".join(column[order].astype("<u2").tobytes() for column in columns)
    return {"rows": list(map(len, classes)), "kept": list(map(len, kept)), "scores": b64encode(scores).decode()}


def picker_controls(pool: Pool, data: dict[str, Any]) -> Markup:
    rows, kept = (sum(sum(part[key]) for part in data["parts"].values()) for key in ("rows", "kept"))
    cut = (
        f"To keep this file small, the picker holds {kept:,} of the {rows:,} rows, so its figures are estimates. "
        "All other figures in this report are exact."
    )
    tiles = (tag("div", tag("span.muted", METRICS[name].label), tag("b", data_metric=name)) for name in SHOWN)
    return joined(
        tag("p.controls", *(tag("button", label, data_choice=label) for label in data["choices"])),
        tag("h3", id="picked-title"),
        tag("div.tiles", *tiles, id="picked"),
        tag(
            "label",
            "Threshold ",
            tag("span", id="threshold-value"),
            tag("input.controls", id="threshold", type="range", min=0, max=1, step=0.005),
        ),
        tag("label.controls", tag("input", id="on-test", type="checkbox"), "Score on the test rows")
        if "test" in data["parts"]
        else "",
        note(cut if kept < rows else ""),
        tag("div.controls", member_table(pool), id="members"),
    )
