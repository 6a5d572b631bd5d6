"""The part of a report that still clicks: its controls, and the data that its script works on."""

from base64 import b64encode
from contextlib import suppress

import numpy as np
from markupsafe import Markup

from imbalance_explorer.arrays import BoolArray, IntArray
from imbalance_explorer.ensembles.blend import MARGIN, SCALE
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.ensembles.scores import EmptySelection
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.metrics.program import OPERATIONS
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.plots.markup import joined, note, tag
from imbalance_explorer.plots.plane import member_table

MAX_SCORES = 4_000_000  # about 11 MB of the file
SHOWN = ("g_mean", "fnr", "fpr", "balanced_accuracy", "f1", "precision")


class Picker:
    """Until it is edited, an ensemble shows the very counts that the rest of the report has for it."""

    def __init__(self, summary: Summary, chosen: Selection | None, t: float, size: int | None) -> None:
        self._pool = pool = summary.pool
        aim = chosen.decision if chosen and chosen.decision.measure else None
        self._choices = {} if chosen is None else {summary.row_of(chosen): chosen}
        for name, rule in RULES.items():
            with suppress(EmptySelection):
                self._choices.setdefault(rule.label, pool.selection(pool.choose(name, t, size), aim))
        partition = pool.partition
        share = min(MAX_SCORES / len(pool.scored) / len(partition.y), 1)
        parts = {"validation": (partition.rows, "out_of_fold"), "test": (partition.test.scored, "test")}
        self._parts = {
            part: _Scores(partition.y[rows], [getattr(scored, field) for scored in pool.scored], int(share * len(rows)))
            for part, (rows, field) in parts.items()
            if len(rows)
        }

    def data(self) -> dict[str, object]:
        weighing = self._pool.weighing
        programs = {name: METRICS[name].formula.program for name in SHOWN}
        return {
            "names": list(self._pool.table.index),
            "scale": SCALE,
            "margin": MARGIN,
            "weighing": {name: getattr(weighing, name).tolist() for name in ("weights", "slopes", "offsets")},
            "programs": {name: [(OPERATIONS[int(step)], n) for step, n in steps] for name, steps in programs.items()},
            "choices": [self._described(label, chosen) for label, chosen in self._choices.items()],
            "parts": {part: vars(scores) for part, scores in self._parts.items()},
        }

    def controls(self) -> Markup:
        rows = sum(sum(part.rows) for part in self._parts.values())
        kept = sum(sum(part.kept) for part in self._parts.values())
        cut = (
            f"To keep this file small, the picker holds {kept:,} of the {rows:,} rows, so its figures for an edited "
            "ensemble are estimates. All other figures in this report are exact."
        )
        tiles = (tag("div", tag("span.muted", METRICS[name].label), tag("b", data_metric=name)) for name in SHOWN)
        on_test = tag(
            "label.controls", tag("input", id="on-test", type="checkbox", checked=""), "Score on the test rows"
        )
        slider = tag("input.controls", id="threshold", type="range", min=0, max=1, step=0.001)
        return joined(
            tag("p.controls", *(tag("button", label, data_choice=i) for i, label in enumerate(self._choices))),
            tag("h3", id="picked-title"),
            tag("div.tiles", *tiles, id="picked"),
            tag("label", "The cut flags ", tag("span", id="flagged"), " of the rows", slider),
            on_test if "test" in self._parts else "",
            note(cut if kept < rows else ""),
            tag("div.controls", member_table(self._pool), id="members"),
        )

    def _described(self, label: str, chosen: Selection) -> dict[str, object]:
        counts = {part: getattr(chosen, part).counts.tolist() for part in self._parts}
        return {
            "label": label,
            "members": chosen.members,
            "threshold": chosen.threshold,
            "isWeighted": chosen.choice.mix.blend.is_weighted,
            "flatters": chosen.validation.flatters,
            "counts": {part: dict(zip(("TP", "FP", "FN", "TN"), each, strict=True)) for part, each in counts.items()},
        }


class _Scores:
    """By class and shuffled, so that no score can be traced to its row. The rarer class is cut last."""

    def __init__(self, y: BoolArray, columns: list[IntArray], room: int) -> None:
        rng = np.random.default_rng()
        classes = [rng.permutation(np.flatnonzero(y == label)) for label in (True, False)]
        kept = [rows[: max(room // 2, room - len(y) + len(rows))] for rows in classes]
        order = np.concatenate(kept)
        self.rows, self.kept = list(map(len, classes)), list(map(len, kept))
        self.scores = b64encode(b"".join(column[order].astype("<u2").tobytes() for column in columns)).decode()
