"""The state of the Compare page's method comparison."""

from collections.abc import Iterator
from dataclasses import replace

import param
from tqdm import tqdm

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.jobs import Jobs, Lane
from imbalance_explorer.app.state.page import PageState, choice, numbers, seed
from imbalance_explorer.app.state.shared import is_done, once
from imbalance_explorer.app.state.sweep import CURRENT
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.samples import SAMPLES
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.studies.comparison import Comparison, Progress
from imbalance_explorer.studies.methods import METHODS, OUTPUT_METRICS, default_methods, own_loss
from imbalance_explorer.studies.protocol import PRESETS, protocol_from
from imbalance_explorer.workflow.fields import Values

_SMALL_SETS = ["ionosphere", "spectf_heart", "glass", "abalone_18_vs_9", "yeast_pox_vs_cyt", "yeast_me2"]


class ComparisonState(PageState):
    """A study may take minutes, so a changed setting leaves it on screen until the next `run`."""

    SAVED = ("datasets", "metric", "methods", "formula", "preset", "repeats", "folds", "hidden", "l2", "seed")

    datasets = choice(
        CURRENT | {key: sample.title for key, sample in SAMPLES.items()}, _SMALL_SETS, "Datasets", several=True
    )
    metric = choice({key: metric.label for key, metric in (METRICS | OUTPUT_METRICS).items()}, "g_mean", "Metric")
    methods = choice(
        {key: method.label for key, method in METHODS.items()},
        default_methods("roc_auc"),
        "Methods, beside the metric's own loss",
        several=True,
    )
    formula = param.String("", label="Add your own loss")
    preset = choice({key: preset.label for key, preset in PRESETS.items()}, "quick", "Protocol")
    repeats = param.Integer(0, bounds=(0, 50), label="Repeats (0 for the protocol's)")
    folds = param.Integer(0, bounds=(0, 10), label="Inner folds (0 for the protocol's)")
    hidden = param.String("", label="Hidden sizes to try")
    l2 = param.String("", label="Penalties to try")
    seed = seed()

    study = param.Parameter(None, doc="The datasets finished so far.")
    outdated = param.Boolean(False, doc="Whether the settings have changed since `study` began.")

    def __init__(self, jobs: Jobs, data: DataState) -> None:
        super().__init__(jobs)
        self.data = data
        self.made_from: Values | None = None  # the settings behind `study`
        self._made_on: Dataset | None = None
        self.param.watch(self._outdate, list(self.SAVED))
        data.param.watch(self._outdate, "dataset")

    def refresh(self) -> None:
        if self._is_quick():
            self.run()  # a link must not start a long study unasked

    def run(self) -> None:
        sources = [self.data.dataset if name == "current" else name for name in self.datasets]
        methods = [*self.methods, own_loss(self.metric), *filter(None, [self.formula.strip()])]
        asked = self.made_from = self.saved()
        self._made_on = self.data.dataset
        self.param.update(study=None, outdated=False)

        def work(stopped: Stopped) -> Iterator[Progress]:
            protocol = protocol_from(
                asked["preset"],
                repeats=asked["repeats"] or None,
                folds=asked["folds"] or None,
                hidden=numbers(asked["hidden"], "hidden sizes", int, largest=64),
                l2=numbers(asked["l2"], "penalties", largest=1),
            )
            return Comparison(sources, [asked["metric"]], protocol, methods, random_state=asked["seed"]).run(stopped)

        def adopt(step: Progress) -> None:
            left = "" if step.seconds_left is None else f" About {tqdm.format_interval(step.seconds_left)} left."
            self.param.update(status=f"Working on {step.dataset}.{left}", progress=min(step.fraction, 1))
            if step.study is not self.study:
                self.study = step.study

        is_own = "current" in self.datasets and not self.data.is_bundled
        key = None if is_own else ("comparison", *sources, repr(asked))
        is_quick = self._is_quick() and set(self.datasets) <= set(_SMALL_SETS)
        lane: Lane = "light" if is_done(key) else "small" if is_quick else "heavy"
        self.start("Starting the comparison…", once(key, work), adopt, lane=lane)

    def stop(self) -> None:
        """Keep the datasets that are finished."""
        if not self.status:
            return
        self.dismiss()
        if self.study is None or self.study.runs.empty:
            self.param.update(study=None, notice="Stopped before any dataset was finished. Press Run to start again.")
        else:
            rest = {"The rest": "The study was stopped before it finished."}
            self.study = replace(self.study, skipped=self.study.skipped | rest, stopped=True)

    def _is_quick(self) -> bool:
        return all(getattr(self, name) == self.param[name].default for name in ("preset", "repeats", "folds", "hidden"))

    def _outdate(self, *_: object) -> None:
        other_data = "current" in self.datasets and self.data.dataset is not self._made_on
        self.outdated = self.saved() != self.made_from or other_data
        if self.outdated and not self.status:
            self.param.update(fault="", notice="")
