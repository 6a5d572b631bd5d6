"""One HTML file that opens with no Python and no network.

It holds scores, labels and column names, and never a feature's value or a row's identity.
"""

import platform
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import bokeh
from bokeh.document import Document
from bokeh.layouts import row
from bokeh.models import Plot
from jinja2 import Environment
from markupsafe import Markup

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.network.losses import loss_named
from imbalance_explorer.plots.comparison import rank_figures, study_tables
from imbalance_explorer.plots.dataset import balance
from imbalance_explorer.plots.findings import in_order
from imbalance_explorer.plots.markup import CSS, bullets, joined, tag
from imbalance_explorer.plots.plane import ParetoPlane, cut_short
from imbalance_explorer.plots.scorecard import FURTHER, MAIN, ScoreCurves, in_words, matrix_and_tiles, rules_table
from imbalance_explorer.plots.training import Curves, confusion_matrices
from imbalance_explorer.report.picker import picker_controls, picker_data
from imbalance_explorer.studies.error_experiment import ErrorExperiment
from imbalance_explorer.studies.live import Reading
from imbalance_explorer.studies.study import Study
from imbalance_explorer.studies.sweeps import Sweep
from imbalance_explorer.validation.partition import Part

_PACKAGES = ("imbalance-explorer", "numpy", "numba", "pandas", "scikit-learn", "imbalanced-learn", "bokeh")


@dataclass(frozen=True)
class Contents:
    """What was run. A part that is missing is left out of the report."""

    data: Dataset
    settings: str
    losses: Sequence[str] = ()
    readings: Sequence[Reading] = ()
    metric: str = "g_mean"
    experiment: ErrorExperiment | None = None
    pool: Pool | None = None
    chosen: Ensemble | None = None
    t: float = 0.4
    size: int | None = None
    sweep: Sweep | None = None
    study: Study | None = None


def report_html(contents: Contents) -> str:
    writer = _Writer(contents)
    title = f"Imbalance Explorer: {contents.data.name}"
    sections = (
        writer.result,
        writer.data,
        writer.training,
        writer.error_ratio,
        writer.ensembles,
        writer.studies,
        writer.repeat,
    )
    body = joined(tag("h1", title), *(piece for section in sections for piece in section()))
    here = files(__package__)
    # Only the core bundle: Bokeh's own resources would add all that importing Panel has registered.
    library = files(bokeh).joinpath("server/static/js/bokeh.min.js").read_text("utf-8")
    environment = Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # unsorted: Bokeh's JSON has an order
    return environment.from_string(here.joinpath("page.html").read_text("utf-8")).render(
        title=title,
        css=Markup(CSS),
        body=body,
        bokeh=tag("script", Markup(library)),
        script=Markup(here.joinpath("picker.js").read_text("utf-8")),
        picker=writer.picker,
        items=writer.items,
    )


class _Writer:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self.items: list[Any] = []
        self.picker: dict[str, Any] | None = None

    def result(self) -> Iterator[Markup]:
        if (chosen := self._contents.chosen) is None:
            yield from self._networks_in_words()
            return
        card = chosen.validation if chosen.test is None else chosen.test
        rows = "rows, by cross-validation" if chosen.test is None else "test rows that were set aside before training"
        how = f"by the rule {RULES[chosen.rule].label}" if chosen.rule else "by name"
        yield tag("p.lead", in_words(card))
        yield tag(
            "p",
            f"Measured on {len(card.y):,} {rows}; the ranges are 95% intervals. The classifier is the mean of "
            f"{len(chosen.members)} members, chosen {how}, with its threshold at {chosen.threshold:.3f}.",
        )
        yield cut_short(self._contents.pool)
        yield tag("div", matrix_and_tiles(card, "Rows", (*MAIN, *FURTHER)), id="headline")
        yield self._linked(ScoreCurves(card).figures)
        yield tag("p.muted", "Members: ", "; ".join(scored.member.label for scored in chosen.chosen), ".")

    def data(self) -> Iterator[Markup]:
        data = self._contents.data
        yield tag("h2", "The data")
        yield tag("p", f"{len(data.y):,} rows and {data.X.shape[1]:,} features. The target is “{data.target}”.")
        yield balance(data)
        if data.left_out:
            yield tag(
                "p.muted", "Left out: ", "; ".join(f"“{name}” ({why})" for name, why in data.left_out.items()), "."
            )
        yield bullets(
            [alike.text(shareable=True) for alike in in_order(data.findings)] or ["The checks found nothing amiss."]
        )

    def training(self) -> Iterator[Markup]:
        if readings := (contents := self._contents).readings:
            curves = Curves(contents.losses, contents.metric, readings)
            yield tag("h2", "Training curves")
            yield curves.legend()
            yield self._linked(curves.figures)
            yield self._row(
                (
                    tag("div", tag("h3", loss_named(loss).label), confusion_matrices(readings[-1], i))
                    for i, loss in enumerate(contents.losses)
                ),
                220,
            )

    def error_ratio(self) -> Iterator[Markup]:
        if experiment := self._contents.experiment:
            # Here and below: these bring in HoloViews, which a report on the user's own table does without.
            from imbalance_explorer.plots.error_ratio import error_ratio_figures, error_ratio_legend

            yield tag("h2", "The error ratio on two Gaussians")
            yield tag(
                "p",
                "R is the positives' summed cross-entropy over the negatives'. This experiment does not use your data.",
            )
            yield error_ratio_legend(experiment)
            yield self._captioned(list(error_ratio_figures(experiment).values())[:4])

    def ensembles(self) -> Iterator[Markup]:
        contents = self._contents
        if not (pool := contents.pool) or not pool.scored:
            return
        plane = ParetoPlane(pool, contents.chosen)
        plane.show_box(contents.t)
        self.picker = picker_data(pool, contents.chosen, contents.t, contents.size)
        yield tag("h2", "The Pareto plane")
        yield tag(
            "p",
            "Each point is a classifier; the lower left is best. Click one to add it to the ensemble or take it out. "
            "Figures picked and scored on the same rows flatter a little; the tables below do not.",
        )
        yield self._row([joined(self._placed(plane.figure), plane.legend()), picker_controls(pool, self.picker)], 420)
        summary = Summary(pool)
        parts: tuple[Part, ...] = ("validation", "test")
        for part in parts[: len(self.picker["parts"])]:
            yield rules_table(summary.table(contents.chosen, contents.t, contents.size, part), part, pool)

    def studies(self) -> Iterator[Markup]:
        if sweep := self._contents.sweep:
            from imbalance_explorer.plots.sweeps import sweep_curves, sweep_legend, sweep_summary

            yield tag("h2", f"Ratio sweep on {sweep.dataset}")
            yield sweep_legend(sweep)
            yield self._row([sweep_summary(sweep)], 900)
            yield self._row(sweep_curves(sweep), 220)
        if study := self._contents.study:
            yield tag("h2", "Method comparison")
            yield study_tables(study)
            yield self._captioned(rank_figures(study))
            yield tag("p.muted", repr(study.protocol))

    def repeat(self) -> Iterator[Markup]:
        versions = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
        yield tag("h2", "To repeat this")
        yield tag(
            "p",
            "Save these settings, seeds included, and run ",
            tag("code", "imbalance-explorer report DATA --settings FILE -o report.html"),
            ".",
        )
        yield tag("details", tag("summary", "Settings"), tag("pre", self._contents.settings, id="settings"), open="")
        yield tag("p.muted", f"Python {platform.python_version()}, {versions}.")

    def _networks_in_words(self) -> Iterator[Markup]:
        contents = self._contents
        for loss, counts in zip(
            contents.losses, contents.readings[-1].counts if contents.readings else (), strict=False
        ):
            yield tag("p.lead", loss_named(loss).label, ": ", in_words(Scorecard.of_counts(counts[1])))
        yield tag(
            "p.muted",
            "No ensemble was chosen." + " These are the networks' validation figures." * bool(contents.readings),
        )

    def _captioned(self, figures: Iterable[tuple[Any, str]]) -> Markup:
        return self._row((joined(self._placed(figure), tag("p.muted", caption)) for figure, caption in figures), 420)

    def _linked(self, figures: list[Any]) -> Markup:
        """Figures that share their data must be placed as one."""
        return self._row([row(figures, sizing_mode="stretch_width")], 900)

    def _row(self, cells: Iterable[Any], least: int) -> Markup:
        return tag("div.row", *(tag("div", self._placed(cell)) for cell in cells), style=f"--least:{least}px")

    def _placed(self, cell: Any) -> Markup:
        if isinstance(cell, Markup):
            return cell
        for plot in cell.select({"type": Plot}):
            plot.update(background_fill_alpha=1, border_fill_alpha=1)  # or an earlier layout shows through
        # Not `json_item`: it reads Bokeh's current document, which on this thread may be any visitor's.
        document, target = Document(), f"figure-{len(self.items)}"
        document.add_root(cell)
        self.items.append({"target_id": target, "root_id": cell.id, "doc": document.to_json(deferred=False)})
        return tag("div", id=target)
