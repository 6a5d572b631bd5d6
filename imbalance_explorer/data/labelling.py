"""From a table and the user's choices to a dataset."""

from dataclasses import replace

import numpy as np
import pandas as pd

from imbalance_explorer.data.checks.roles import Roles
from imbalance_explorer.data.checks.target import check_classes, choose_positive, find_column, guess_target, read_labels
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import MAX_CATEGORIES, MAX_ENCODED_COLUMNS
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import DataError, counted, listed, quoted


def label(table: Table, choices: Choices) -> Dataset:
    """Settle the target, and then what each other column is for."""
    names = list(table.frame)
    drop, keep = (tuple(find_column(names, name) for name in columns) for columns in (choices.drop, choices.keep))
    if both := set(drop) & set(keep):
        raise DataError(f"Column {quoted(min(both))} cannot be both dropped and kept.")
    groups, time = (c if c is None or c is False else find_column(names, c) for c in (choices.groups, choices.time))
    taken = [name for name in (*drop, groups, time) if isinstance(name, str)]
    target = choices.target
    guessed = target is None and table.target is None
    target = (table.target or guess_target(table, taken)) if target is None else find_column(names, target)
    if target in taken:
        raise DataError(f"Column {quoted(target)} is the target, so it cannot be dropped, or group or date the rows.")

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

    y = np.array([name in chosen for name in labels])[classes]
    choices = replace(choices, target=target, positive=chosen, drop=drop, keep=keep, groups=groups, time=time)
    roles = Roles(frame.drop(columns=target), y, choices, table.has_header)
    X = frame.drop(columns=[target, *roles.left_out])
    _check_features(X, table, roles.left_out)
    ignored = {*drop, groups}
    return Dataset(
        table=table,
        choices=choices,
        frame=frame,
        X=X,
        y=y,
        groups=roles.groups,
        group_column=roles.group_column,
        time_column=roles.time_column,
        new_people=roles.new_people,
        target=target,
        target_guessed=guessed,
        positive=chosen,
        labels=labels,
        left_out=roles.left_out,
        notes=(*(finding for finding in table.findings if finding.column not in ignored), *notes, *roles.findings),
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
