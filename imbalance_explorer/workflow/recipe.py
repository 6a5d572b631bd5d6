"""One frozen recipe: the data choices, the pool, the rule and the decision.

The command line, the app, the report, the settings file and “Copy as Python” all go through it.
"""

from dataclasses import dataclass, field
from typing import Self

from imbalance_explorer.ensembles.members import Member, members_from
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.errors import InputError, quoted
from imbalance_explorer.learners.table import LEARNERS, PRESETS
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.sampling.samplings import SAMPLINGS
from imbalance_explorer.workflow.data import DataRecipe
from imbalance_explorer.workflow.fields import Choice, Names, Number, Part, Values, check, setting
from imbalance_explorer.workflow.settings_file import Settings

TUNINGS = {
    "rule": "The rule's own",
    "threshold": "By hand",
    "prior": "At the share of positives",
    **{name: f"Tuned for {METRICS[name].label}" for name in ("g_mean", "balanced_accuracy", "f1", "mcc")},
    "cost_ratio": "Tuned for a cost ratio",
    "max_fpr": "Tuned to a cap on FPR",
}


@dataclass(frozen=True)
class PoolRecipe(Part):
    learners: tuple[str, ...] = setting(
        Choice("Learners", tuple(PRESETS["classic"]), {k: v.label for k, v in LEARNERS.items()})
    )
    samplings: tuple[str, ...] = setting(
        Choice("Samplings", tuple(SAMPLINGS), {key: item.label for key, item in SAMPLINGS.items()})
    )
    folds: int = setting(Number("Folds", 3, 2, 10))
    test_size: float = setting(Number("Share set aside for the test", 0.25, 0, 0.5, 0.05))
    seed: int = setting(Number("Seed", 0, 0, 9999))

    def names(self) -> set[str]:
        """The members that are ticked."""
        return {member.name for member in members_from(self.learners, self.samplings)} if self.learners else set()


@dataclass(frozen=True)
class RuleRecipe(Part):
    rule: str = setting(Choice("Rule", "auto", {key: rule.label for key, rule in RULES.items()}))
    t: float = setting(Number("TB: largest FNR and FPR, t", 0.4, 0, 1, 0.01))
    size: int = setting(Number("CD: size (0 for half the front)", 0, 0, 10_000))
    picks: tuple[str, ...] | None = setting(Names("Members picked by hand, in place of the rule's", None))


@dataclass(frozen=True)
class DecisionRecipe(Part):
    tuning: str = setting(Choice("How the threshold is set", "rule", TUNINGS))
    threshold: float = setting(Number("Threshold", 0.5, 0, 1, 0.005))
    cost_ratio: float = setting(Number("False alarms that cost as much as a miss", 5.0, 0.001, 100_000))
    max_fpr: float = setting(Number("Highest FPR allowed", 0.05, 0, 1, 0.01))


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
        return cls(DataRecipe.of(data), PoolRecipe.of(rest), RuleRecipe.of(rest), DecisionRecipe.of(rest))

    def settings(self) -> Settings:
        rest = self.pool.values() | self.rule.values() | self.decision.values()
        return {"data": self.data.values(), "ensembles": rest}

    def members(self) -> list[Member]:
        """What the pool must hold: the ticked learners on the ticked samplings, and every member picked by hand."""
        for name in self.rule.picks or ():
            learner, _, sampling = name.partition("+")
            if learner not in LEARNERS or sampling not in SAMPLINGS:
                raise InputError(f"The settings pick {quoted(name)}, but there is no such member. Choose a rule.")
        return members_from([*self.pool.learners, *(self.rule.picks or ())], self.pool.samplings)

    def selection(self) -> Values:
        """The arguments of `Pool.select`."""
        rule, decision = self.rule, self.decision
        options = {"TB": {"t": rule.t}, "CD": {"size": rule.size or None}}.get(rule.rule, {})
        members = {"rule": rule.rule, **options} if rule.picks is None else {"rule": list(rule.picks)}  # type: ignore[dict-item]
        if decision.tuning in ("threshold", "cost_ratio", "max_fpr"):
            return members | {decision.tuning: getattr(decision, decision.tuning)}
        return members | {"threshold": RULES[rule.rule].threshold if decision.tuning == "rule" else decision.tuning}
