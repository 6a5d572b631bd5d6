"""From a table and the user's choices to a dataset."""

import numpy as np
import pandas as pd

from imbalance_explorer.data.checks.groups import group_numbers
from imbalance_explorer.data.checks.identifiers import screen
from imbalance_explorer.data.checks.target import check_classes, choose_positive, find_column, guess_target, read_labels
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import MAX_CATEGORIES, MAX_ENCODED_COLUMNS
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import DataError, counted, listed, quoted


def label(table: Table, choices: Choices) -> Dataset:
    target, groups = choices.target, choices.groups
    names = list(table.frame)
    left_out = {find_column(names, column): "dropped on request" for column in choices.drop}
    kept = {find_column(names, column) for column in choices.keep}
    if both := kept & left_out.keys():
        raise DataError(f"Column {quoted(min(both))} cannot be both dropped and kept.")
    group_column = None if groups is None or groups is False else find_column(names, groups)
    if group_column is not None:
        left_out[group_column] = "groups the rows"
    guessed = target is None and table.target is None
    target = (table.target or guess_target(table, list(left_out))) if target is None else find_column(names, target)
    if target in left_out:
        raise DataError(f"Column {quoted(target)} is the target, so it cannot be dropped or group the rows.")

    wanted = choices.positive
    check_classes(table, target, bool(wanted))
    classes, labels = read_labels(table.frame[target])
    chosen = choose_positive(labels, target, wanted)
    frame, lines, notes = table.frame, table.lines, []
    if (unlabelled := classes < 0).any():
        message = (
            f"Left out {counted(unlabelled.sum(), 'row')} with no label in column {quoted(target)}, "
            f"starting on {lines.name} {lines[unlabelled][0]:,}."
        )
        notes.append(Finding("unlabelled", message, target))
        frame, lines, classes = (frame[~unlabelled].reset_index(drop=True), lines[~unlabelled], classes[~unlabelled])

    ignored = set(left_out)
    for name in names:
        if name != target and name not in ignored and (verdict := screen(name, frame[name], table.has_header)):
            kind, reason = verdict
            fate = "but is kept on request" if name in kept else "so it is left out unless you keep it"
            notes.append(Finding(kind, f"Column {quoted(name)} {reason}, {fate}.", name))
            if name not in kept:
                left_out[name] = reason
    X = frame.drop(columns=[target, *left_out])
    _check_features(X, table, left_out)
    return Dataset(
        table=table,
        X=X,
        y=np.array([name in chosen for name in labels])[classes],
        groups=None if group_column is None else group_numbers(frame[group_column]),
        group_column=group_column,
        target=target,
        target_guessed=guessed,
        positive=chosen,
        labels=labels,
        left_out=left_out,
        notes=(*(finding for finding in table.findings if finding.column not in ignored), *notes),
        lines=lines,
    )


def _check_features(X: pd.DataFrame, table: Table, left_out: dict[str, str]) -> None:
    if X.columns.empty:
        reasons = listed([f"{quoted(name)} ({reason})" for name, reason in left_out.items()])
        raise DataError(
            f"No feature is left to learn from. Left out: {reasons}."
            if left_out
            else "The table has only one column, and needs features beside the target. "
            "Fields can be separated by commas, semicolons, tabs, bars or spaces."
        )
    widths = {name: min(X[name].nunique(), MAX_CATEGORIES) if table.forms[name].kind == "text" else 1 for name in X}
    if (total := sum(widths.values())) > MAX_ENCODED_COLUMNS:
        widest = [quoted(name) for name in sorted(widths, key=lambda name: -widths[name])]
        raise DataError(
            f"With a column for each category there would be {total:,} encoded columns, and the limit is "
            f"{MAX_ENCODED_COLUMNS:,}. Drop some text columns, such as {listed(widest[:3])}."
        )
