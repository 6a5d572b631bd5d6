"""Choose the target column and its positive class."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from imbalance_explorer.data.limits import MAX_CLASSES
from imbalance_explorer.data.reading.cells import cell_text, label_key
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import ChoiceNeeded, DataError, listed, quoted

TARGET_NAMES = {"class", "target", "label", "outcome", "y", "класс"}
_AFFIRMATIVE = {label_key(word) for word in ("positive", "yes", "y", "true", "t", "1", "да")}
_NEGATIVE = {label_key(word) for word in ("negative", "no", "n", "false", "f", "0", "нет")}


def find_column(names: Sequence[str], wanted: str | int) -> str:
    """Find a column by its name, by its name in another case, or by its position from 0."""
    text = str(wanted)
    if text in names:
        return text
    alike = [name for name in names if label_key(name) == label_key(text)]
    if len(alike) == 1:
        return alike[0]
    if text.removeprefix("-").isdecimal() and -len(names) <= int(text) < len(names):
        return names[int(text)]
    raise DataError(f"There is no column {quoted(text)}. The columns are {listed(list(map(quoted, names)), 30)}.")


def target_candidates(table: Table) -> dict[str, int]:
    """Count the classes of each column that could be a target, fewest first."""
    found = {}
    for name, column in table.frame.items():
        if table.forms[name].kind == "date" or column.iloc[:1000].nunique() > 2 * MAX_CLASSES:
            continue
        values = column.dropna().unique()
        classes = _count_classes(values)
        measured = table.forms[name].kind == "number" and (values % 1 != 0).any()
        if not measured and 2 <= classes <= min(MAX_CLASSES, max(2, len(column) / 2)):
            found[name] = classes
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _count_classes(distinct: Sequence[object]) -> int:
    """Count values as labels, stopping once there are surely too many."""
    return len({label_key(value) for value in distinct[: 3 * MAX_CLASSES]})


def guess_target(table: Table, excluded: Sequence[str]) -> str:
    """Name the target if it is plain, and ask otherwise."""
    names = [name for name in table.frame if name not in excluded]
    named = [name for name in names if name.casefold() in TARGET_NAMES]
    if len(named) == 1 and named[0] == names[-1] and named[0].casefold() != "y":
        return named[0]
    candidates = {name: count for name, count in target_candidates(table).items() if name in names}
    binary = [name for name, count in candidates.items() if count == 2]
    # A "class" of three values beside a yes-or-no column may well be a passenger's, and "y" a coordinate.
    named = [name for name in named if name in binary or (name in candidates and not binary)]
    if len(named) == 1:
        return named[0]
    if not named and names and _is_one_answer(table.frame[names[-1]]):
        return names[-1]  # to be refused for its one class, since any other guess would be a different question
    if not named and binary and binary == names[-1:]:
        return binary[0]
    if len(candidates) == 1 and (only := next(iter(candidates))) in (names[0], names[-1]):
        return only
    if not candidates:
        raise DataError(
            f"No column looks like a target: none holds from 2 to {MAX_CLASSES} classes. "
            "Add a column that gives each row's class."
        )
    message = f"Which column is the target? Set target to one of {listed(list(map(quoted, candidates)))}."
    raise ChoiceNeeded(message, "target", candidates)


def is_affirmative(label: object) -> bool:
    return label_key(label) in _AFFIRMATIVE


def is_negative(label: object) -> bool:
    return label_key(label) in _NEGATIVE


def _is_one_answer(column: pd.Series) -> bool:
    values = column.dropna().unique()
    return _count_classes(values) == 1 and (is_affirmative(values[0]) or is_negative(values[0]))


def read_labels(column: pd.Series) -> tuple[np.ndarray, dict[str, int]]:
    """Return each row's class (-1 for none) and the classes' counts, under their commonest spellings."""
    codes, values = column.factorize()
    counts = np.bincount(codes[codes >= 0], minlength=len(values))
    classes: dict[object, list[int]] = {}
    for code, value in zip(order := np.argsort(-counts, kind="stable"), values[order], strict=True):
        classes.setdefault(label_key(value), []).append(code)
    merged = np.full(len(values) + 1, -1)
    labels = {}
    for i, members in enumerate(sorted(classes.values(), key=lambda members: -counts[members].sum())):
        merged[members] = i
        labels[cell_text(values[members[0]])] = int(counts[members].sum())
    return merged[codes], labels


def check_classes(table: Table, target: str, positive_given: bool) -> None:
    """Refuse a target with one class, or with so many values that it is a measurement."""
    values = table.frame[target].dropna().unique()
    classes = _count_classes(values)
    if classes == 0:
        fault = "is empty, so no row has a class."
    elif classes == 1:
        fault = f"has only one class, {quoted(cell_text(values[0]))}, and a classifier needs two."
    elif classes > MAX_CLASSES and not positive_given:
        fault = f"has {len(values):,} different values, too many to be classes. Group them into two."
    else:
        return
    message = f"Column {quoted(target)} {fault}"
    if others := list(target_candidates(table)):
        message += f" Other possible targets: {listed(list(map(quoted, others)))}."
        raise ChoiceNeeded(message, "target", others)
    raise DataError(message)


def choose_positive(labels: dict[str, int], target: str, wanted: Iterable[object]) -> tuple[str, ...]:
    """Match the wanted labels. With none, take the rarer of two classes, and ask if that is not plain."""
    keys = {label_key(label): label for label in labels}
    counts = listed([f"{quoted(label)} ({count:,})" for label, count in labels.items()])
    has = f"Column {quoted(target)} has {len(labels):,} values: {counts}."

    def ask(question: str) -> ChoiceNeeded:
        return ChoiceNeeded(f"{has} {question}", "positive", labels)

    chosen = []
    for label in wanted:
        if label_key(label) not in keys:
            raise ask(f"None is {quoted(label)}, so set positive to one of them.")
        chosen.append(keys[label_key(label)])
    if len(set(chosen)) == len(labels):
        raise ask("They cannot all be positive: leave at least one as the negative class.")
    if chosen:
        return tuple(dict.fromkeys(chosen))
    if len(labels) > 2:
        raise ask("Set positive to the one, or the several, to find among the rest.")
    common, rare = labels
    if labels[rare] < labels[common]:
        return (rare,)
    if len(affirmative := _AFFIRMATIVE & keys.keys()) == 1:
        return (keys[affirmative.pop()],)
    raise ask("Neither is rarer, so set positive to the one to find.")
