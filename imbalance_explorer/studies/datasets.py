"""The datasets that enter a comparison: their names, their size in work, and the thesis's SMOTE for each."""

from collections.abc import Iterable, Mapping

import pandas as pd

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.limits import MAX_CATEGORIES
from imbalance_explorer.data.loading import Source, load
from imbalance_explorer.data.samples import SAMPLES
from imbalance_explorer.errors import InputError

Datasets = Dataset | Source | Iterable[Dataset | Source] | Mapping[str, Dataset | Source]


def by_name(datasets: Datasets) -> dict[str, Dataset]:
    if isinstance(datasets, str | bytes | pd.DataFrame) or not isinstance(datasets, Iterable):
        datasets = [datasets]
    given = datasets.items() if isinstance(datasets, Mapping) else ((None, source) for source in datasets)
    named: dict[str, Dataset] = {}
    for key, source in given:
        data = source if isinstance(source, Dataset) else load(source)
        name = stem = data.name if key is None else str(key)
        copy = 1
        while name in named:
            name = f"{stem} ({(copy := copy + 1)})"
        named[name] = data
    if not named:
        raise InputError("Give at least one dataset.")
    return named


def expected_work(data: Dataset) -> float:
    """In multiplications for each epoch, counting a unit's sigmoid and a fit's fixed cost as some more."""
    text = data.X.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"])
    width = data.X.shape[1] + (text.nunique().clip(upper=MAX_CATEGORIES) - 1).sum()
    return float(len(data.y) * (width + 10) + 10_000)


def thesis_percent(data: Dataset) -> int | None:
    sample = SAMPLES.get(data.name)
    return sample.smote_percent if sample and data.target == "class" else None
