"""From a state to a report."""

from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.state.settings import settings_of
from imbalance_explorer.report.document import Contents
from imbalance_explorer.workflow.settings_file import to_json


def contents_of(state: AppState) -> Contents:
    """What the user has run so far, with their own selection and the settings that it was run under."""
    train, ensembles, comparison = state.train, state.ensembles, state.comparison
    settings = settings_of(state) | ensembles.recipe.settings()
    if ensembles.chosen and not ensembles.pool.is_complete:
        # From the whole pool, a rule would choose others.
        settings["ensembles"] |= {"learners": [], "picks": ensembles.chosen.members}
    if comparison.study and comparison.made_from:
        settings["comparison"] = comparison.made_from
    return Contents(
        state.data.dataset,
        to_json(settings),
        remedies=train.result,
        metric=train.metric,
        experiment=state.error_ratio.experiment,
        pool=ensembles.pool if ensembles.summary else None,
        chosen=ensembles.chosen,
        t=ensembles.t,
        size=ensembles.size or None,
        drivers=state.decide.why.drivers,
        segment=state.decide.segment,
        sweep=state.sweep.sweep,
        study=comparison.study,
    )
