"""One HTML file that opens with no Python and no network.

It holds scores, labels, column names and summaries of columns, and never one row's features or its identity.
"""

import platform
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files

import bokeh
from bokeh.document import Document
from bokeh.layouts import row
from bokeh.models import LayoutDOM, Plot
from jinja2 import Environment
from markupsafe import Markup

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.plots.comparison import rank_figures, study_tables
from imbalance_explorer.plots.dataset import balance
from imbalance_explorer.plots.decision.drivers import Drivers
from imbalance_explorer.plots.decision.segments import periods, segments
from imbalance_explorer.plots.decision.worth import gains_table
from imbalance_explorer.plots.findings import in_order
from imbalance_explorer.plots.markup import CSS, bullets, joined, tag
from imbalance_explorer.plots.plane import ParetoPlane
from imbalance_explorer.plots.race.curves import Curves
from imbalance_explorer.plots.race.labels import heading
from imbalance_explorer.plots.race.price import remedies_table
from imbalance_explorer.plots.race.whole import last_matrices, last_prices
from imbalance_explorer.plots.scorecard import ScoreCurves, in_words, matrix_and_tiles, rules_table
from imbalance_explorer.report.picker import Picker
from imbalance_explorer.report.summary import summary_page
from imbalance_explorer.studies.error_experiment import ErrorExperiment
from imbalance_explorer.studies.remedies import Remedies
from imbalance_explorer.studies.study import Study
from imbalance_explorer.studies.sweeps import Sweep

_PACKAGES = ("imbalance-explorer", "numpy", "numba", "pandas", "scikit-learn", "imbalanced-learn", "bokeh")


@dataclass(frozen=True)
class Contents:
    """What was run. A part that is missing is left out of the report."""

    data: Dataset
    settings: str
    remedies: Remedies | None = None
    metric: str = "g_mean"
    experiment: ErrorExperiment | None = None
    pool: Pool | None = None
    chosen: Ensemble | None = None
    t: float = 0.4
    size: int | None = None
    drivers: Drivers | None = None  # of `chosen`, if they are known already
    segment: str = ""
    sweep: Sweep | None = None
    study: Study | None = None


def report_html(contents: Contents) -> str:
    writer = _Writer(contents)
    title = f"Imbalance Explorer: {contents.data.name}"
    sections = (
        writer.summary,
        writer.ensembles,
        writer.details,
        writer.data,
        writer.training,
        writer.error_ratio,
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
        self._summary = Summary(contents.pool) if contents.pool and contents.pool.scored else None
        self.items: list[dict[str, object]] = []
        self.picker: dict[str, object] | None = None

    def summary(self) -> Iterator[Markup]:
        contents = self._contents
        if (chosen := contents.chosen) is None or self._summary is None:
            yield from self._networks_in_words()
            return
        card, drivers = chosen.test or chosen.validation, contents.drivers or Drivers.of(chosen)
        yield tag("section", summary_page(contents.data, self._summary, chosen, card, drivers), id="summary")

    def details(self) -> Iterator[Markup]:
        if (chosen := self._contents.chosen) is None:
            return
        card, column = chosen.test or chosen.validation, self._contents.segment
        yield tag("h2", "The ensemble in detail")
        members = "; ".join(f"{s.member.label} ({w:.0%})" for s, w in zip(chosen.chosen, chosen.weights, strict=True))
        yield tag("p.muted", f"{card.how} Members: {members}.")
        yield tag("div", matrix_and_tiles(card), id="headline")
        yield self._linked(ScoreCurves(card).figures)
        yield tag("details", tag("summary", "What reviewing the top rows finds"), gains_table(card))
        if card.is_dated:
            yield periods(card)
        if column in self._contents.data.frame:
            yield segments(card, column)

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
        if result := self._contents.remedies:
            run, prices = result.run, last_prices(result)
            curves = Curves(run.remedies, self._contents.metric, result.readings, result.threshold)
            yield tag("h2", "Remedies side by side")
            yield remedies_table(result)
            yield last_matrices(result)
            yield tag("h3", "Training curves")
            yield curves.legend()
            yield self._linked(curves.figures)
            yield tag("h3", "Reliability and ranking")
            yield self._row((joined(heading(run, i), self._placed(plot)) for i, plot in enumerate(prices.figures)), 260)
            yield self._linked(prices.shared)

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
        if (summary := self._summary) is None:
            return
        plane, picked = ParetoPlane(summary.pool, contents.chosen), (contents.chosen, contents.t, contents.size)
        plane.show_box(contents.t)
        picker = Picker(summary, *picked)
        self.picker = picker.data()
        yield tag("h2", "The Pareto plane")
        yield tag("p", "Each point is a classifier; the lower left is best. Click one to add it or take it out.")
        yield self._row([joined(self._placed(plane.figure), plane.legend()), picker.controls()], 420)
        validated = rules_table(summary, *picked, "validation")
        if len(summary.pool.partition.test.scored):
            yield rules_table(summary, *picked, "test")
            validated = tag("details", tag("summary", "On the validation rows, which chose them"), validated)
        yield validated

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
        if result := self._contents.remedies:
            for method, counts in zip(result.run.methods, result.readings[-1].counts(result.threshold), strict=True):
                yield tag("p.lead", method.label, ": ", in_words(Scorecard.of_counts(counts[1])))
        yield tag("p.muted", "No ensemble was chosen. ", result.run.how if result else "")

    def _captioned(self, figures: Iterable[tuple[Plot, str]]) -> Markup:
        return self._row((joined(self._placed(figure), tag("p.muted", caption)) for figure, caption in figures), 420)

    def _linked(self, figures: list[Plot]) -> Markup:
        """Figures that share their data must be placed as one."""
        return self._row([row(figures, sizing_mode="stretch_width")], 900)

    def _row(self, cells: Iterable[Markup | LayoutDOM], least: int) -> Markup:
        return tag("div.row", *(tag("div", self._placed(cell)) for cell in cells), style=f"--least:{least}px")

    def _placed(self, cell: Markup | LayoutDOM) -> Markup:
        if isinstance(cell, Markup):
            return cell
        for plot in cell.select({"type": Plot}):
            plot.update(background_fill_alpha=1, border_fill_alpha=1)  # or an earlier layout shows through
        # Not `json_item`: it reads Bokeh's current document, which on this thread may be any visitor's.
        document, target = Document(), f"figure-{len(self.items)}"
        document.add_root(cell)
        self.items.append({"target_id": target, "root_id": cell.id, "doc": document.to_json(deferred=False)})
        return tag("div", id=target)
