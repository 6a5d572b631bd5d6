"""One frozen recipe: the data choices, the pool, the rule and the decision.

The command line, the app, the report, the settings file and “Copy as Python” all go through it.
"""

from dataclasses import dataclass, field, replace
from typing import Self

from imbalance_explorer.data.class_names import class_names
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.ensembles.members import Member, built_in, members_from
from imbalance_explorer.ensembles.rules import ALL_RULES
from imbalance_explorer.errors import InputError, quoted
from imbalance_explorer.learners.table import LEARNERS, PRESETS
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.metrics.thresholds import Threshold
from imbalance_explorer.sampling.samplings import SAMPLINGS
from imbalance_explorer.workflow.data import DataRecipe
from imbalance_explorer.workflow.fields import Choice, Names, Number, Part, Text, Values, check, setting
from imbalance_explorer.workflow.settings_file import Settings

POOLS = {"default": "Default", "paper": "The paper's 70"}
TUNINGS = {
    "rule": "By costs, or by default",
    "flag_rate": "By review capacity",
    "max_fpr": "By a cap on false alarms",
    "cost_ratio": "By a cost ratio",
    "threshold": "By hand",
    "prior": "At the class's own share",
    **{name: f"For the best {METRICS[name].label}" for name in ("g_mean", "balanced_accuracy", "f1", "mcc")},
}
COSTS = ("miss_cost", "alarm_cost")
_WITH_A_FIGURE = ("threshold", "cost_ratio", "max_fpr", "flag_rate")


@dataclass(frozen=True)
class PoolRecipe(Part):
    """`learners` and `samplings` replace the preset's own, unless they are None."""

    preset: str = setting(Choice("Pool", "default", POOLS))
    learners: tuple[str, ...] | None = setting(Choice("Learners", None, {k: v.label for k, v in LEARNERS.items()}))
    samplings: tuple[str, ...] | None = setting(Choice("Samplings", None, {k: v.label for k, v in SAMPLINGS.items()}))
    folds: int = setting(Choice("Folds", 0, {0: "The pool's own"} | {count: str(count) for count in range(2, 11)}))
    test_size: float = setting(Number("Share set aside for the test", 0.25, 0, 0.5, 0.05))
    seed: int = setting(Number("Seed", 0, 0, 9999))

    @property
    def ticked(self) -> list[str]:
        return PRESETS[self.preset] if self.learners is None else list(self.learners)

    def names(self) -> set[str]:
        """Of the ticked learners on the ticked samplings."""
        try:
            return {member.name for member in members_from(self.ticked, self.samplings)}
        except InputError:  # there are none
            return set()


@dataclass(frozen=True)
class RuleRecipe(Part):
    rule: str = setting(Choice("Rule", "auto", {key: rule.label for key, rule in ALL_RULES.items()}))
    t: float = setting(Number("TB: largest FNR and FPR, t", 0.4, 0, 1, 0.01))
    size: int = setting(Number("CD: size (0 for half the front)", 0, 0, 10_000))
    picks: tuple[str, ...] | None = setting(Names("Members picked by hand, in place of the rule's", None))

    def arguments(self) -> Values:
        """Of `Pool.select`. Picks that were made from Auto are weighed as its members are."""
        if self.picks is not None:
            return {"rule": list(self.picks), "weighted": self.rule == "auto"}
        options: dict[str, Values] = {"TB": {"t": self.t}, "CD": {"size": self.size or None}}
        return {"rule": self.rule, **options.get(self.rule, {})}


@dataclass(frozen=True)
class DecisionRecipe(Part):
    """Each figure counts only when `tuning` names it. Costs decide under "rule", and otherwise price the result."""

    tuning: str = setting(Choice("Where to cut", "rule", TUNINGS))
    threshold: float = setting(Number("Threshold", 0.5, 0, 1, 0.005))
    cost_ratio: float = setting(Number("False alarms that cost as much as a miss", 5.0, 0.001, 100_000))
    max_fpr: float = setting(Number("Highest FPR allowed", 0.05, 0, 1, 0.01))
    flag_rate: float = setting(Number("Share of rows that can be reviewed", 0.1, 0, 1, 0.01))
    miss_cost: str = setting(Text("A miss costs"))
    alarm_cost: str = setting(Text("A false alarm costs"))
    positive_name: str = setting(Text("Call the class to find"))
    negative_name: str = setting(Text("Call the other class"))

    @property
    def costs(self) -> dict[str, str]:
        return {name: cost for name in COSTS if (cost := getattr(self, name).strip())}

    def arguments(self, usual: float | str) -> Values:
        """Of `Pool.select`, for a rule whose own threshold is `usual`."""
        if self.tuning in _WITH_A_FIGURE:
            return self.costs | {self.tuning: getattr(self, self.tuning)}
        if self.tuning == "rule":
            return self.costs or {"threshold": usual}
        return self.costs | {"threshold": self.tuning}

    def stated(self) -> Threshold | None:
        """The decision, whatever the rule. One that makes no sense raises `InputError`."""
        return Threshold.of(**self.arguments(usual=0.5))

    def overridden(self, **options: object) -> Self:
        """By `miss_cost`, `alarm_cost` or `flag_rate`. New costs decide, within any capacity."""
        costs = {name: str(options[name]) for name in COSTS if name in options}
        if "flag_rate" in options:
            return self.changed(**costs, tuning="flag_rate", flag_rate=options["flag_rate"])
        return self.changed(**costs, tuning="rule" if costs and self.tuning != "flag_rate" else self.tuning)

    def worded(self, data: Dataset) -> Dataset:
        """The dataset with the user's own words for its classes."""
        if not any(own := (self.positive_name.strip(), self.negative_name.strip())):
            return data
        usual = class_names(data)
        return replace(data, choices=replace(data.choices, class_names=(own[0] or usual[0], own[1] or usual[1])))


@dataclass(frozen=True)
class ViewRecipe(Part):
    """What the Decide page and the report look at, which changes no result."""

    segment: str = setting(Text("Results by"))


@dataclass(frozen=True)
class Recipe:
    data: DataRecipe = field(default_factory=DataRecipe)
    pool: PoolRecipe = field(default_factory=PoolRecipe)
    rule: RuleRecipe = field(default_factory=RuleRecipe)
    decision: DecisionRecipe = field(default_factory=DecisionRecipe)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """From a settings file's sections `data` and `ensembles`. A bad value raises `SettingsError`."""
        data, rest = settings.get("data", {}), settings.get("ensembles", {})
        check(DataRecipe.fields(), "data", data)
        check(PoolRecipe.fields() | RuleRecipe.fields() | DecisionRecipe.fields(), "ensembles", rest)
        rest = as_first_meant(rest)
        return cls(DataRecipe.of(data), PoolRecipe.of(rest), RuleRecipe.of(rest), DecisionRecipe.of(rest))

    def settings(self) -> Settings:
        rest = self.pool.values() | self.rule.values() | self.decision.values()
        return {"data": self.data.values(), "ensembles": rest}

    def members(self) -> list[Member]:
        """What the pool must hold: the ticked learners on the ticked samplings, and every member picked by hand."""
        for name in self.rule.picks or ():
            if built_in(name) is None:
                raise InputError(f"The settings pick {quoted(name)}, but there is no such member. Choose a rule.")
        return members_from([*self.pool.ticked, *(self.rule.picks or ())], self.pool.samplings)

    def selection(self) -> Values:
        """The arguments of `Pool.select`."""
        return self.rule.arguments() | self.decision.arguments(ALL_RULES[self.rule.rule].threshold)


def is_handmade(ensembles: Values) -> bool:
    """Whether these settings hold members or a threshold, which mean something only for the pool that they name."""
    return ensembles.get("picks") is not None or ensembles.get("tuning") == "threshold"


def as_first_meant(ensembles: Values) -> Values:
    """Handmade settings that name no pool were saved when there was only one, and Auto was a plain mean."""
    if "preset" in ensembles or not is_handmade(ensembles):
        return ensembles
    rule = ensembles.get("rule", "auto")
    return {"learners": PRESETS["classic"], "folds": 3} | ensembles | {"rule": "top_ten" if rule == "auto" else rule}
