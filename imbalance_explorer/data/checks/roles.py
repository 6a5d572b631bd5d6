"""What each column is for: dating the rows, grouping them, learning from, or nothing."""

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import TEXT, BoolArray, IntArray
from imbalance_explorer.data.calendar import Calendar, periods_of
from imbalance_explorer.data.checks.groups import group_numbers, guess_groups, is_identifier, label_resemblance
from imbalance_explorer.data.checks.identifiers import screen
from imbalance_explorer.data.checks.leaks import find_leaks
from imbalance_explorer.data.checks.time import guess_time
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.errors import DataError, listed, quoted

LEAK = "gives the label away"
_FEWEST_GROUPS = 4  # of each class: a test part and three folds
_FEWEST_LATE = 3  # rows of each class, on either side of the test's start
_STEADY_LABEL = 0.6  # the resemblance from which knowing a person's past nearly tells their label


def withdrawal(choice: str, column: str) -> str:
    """The sentence for a guess at "time" or "groups" that was not followed."""
    verb = "date" if choice == "time" else "group"
    return (
        f"Column {quoted(column)} seems to {verb} the rows, but that guess is withdrawn: "
        "it leaves too few of a class to validate on, so the score may flatter."
    )


class Roles:
    """Follows the `choices`, whose columns are exact names, and guesses the rest. Each guess gets a finding.

    A dropped column is no feature, but may still date or group the rows. A kept one is a feature and nothing else.
    """

    def __init__(self, frame: pd.DataFrame, y: BoolArray, choices: Choices, has_header: bool) -> None:
        self._frame, self._y, self._choices = frame, y, choices
        self.left_out = dict.fromkeys(map(str, choices.drop), "dropped on request")
        self.findings: list[Finding] = []
        self.groups: IntArray | None = None
        self.group_column: str | None = None
        self.new_people = False
        self.time_column = self._time()
        self._group()
        self._screen(has_header)
        self._leave_out_leaks()
        self._require_more_than_time()

    @property
    def _features(self) -> list[str]:
        return [name for name in self._frame if name not in self.left_out and name != self.time_column]

    def _candidates(self, *taken: object) -> list[str]:
        return [name for name in self._frame if name not in self._choices.keep and name not in taken]

    def _time(self) -> str | None:
        if isinstance(named := self._choices.time, str):
            if self._frame[named].dtype.kind not in "iufM":
                raise DataError(f"Column {quoted(named)} holds neither dates nor numbers, so it cannot be the time.")
            return named
        if named is False or not (name := guess_time(self._frame, self._candidates(self._choices.groups))):
            return None
        period = periods_of(self._frame[name])[0]
        late = period >= np.quantile(period, 0.75, method="higher")
        if np.bincount(2 * late + self._y, minlength=4).min() < _FEWEST_LATE:
            self.findings.append(Finding("withdrawn", withdrawal("time", name), name))
            return None
        said = f"Column {quoted(name)} seems to say when a row happened, so models are tested on the latest rows."
        self.findings.append(Finding("time", said, name))
        return name

    def _group(self) -> None:
        if isinstance(named := self._choices.groups, str):
            self.group_column, self.groups, self.new_people = named, group_numbers(self._frame[named]), True
            if named not in self._choices.keep and named != self.time_column:
                self.left_out[named] = "groups the rows"
            return
        if named is False or not (name := guess_groups(self._frame, self._y, self._candidates(self.time_column))):
            return
        groups = group_numbers(self._frame[name])
        if is_identifier(self._frame[name]) and len(self._features) > 1:
            self.left_out.setdefault(name, "groups the rows")
        if min(np.count_nonzero(np.bincount(groups[rows])) for rows in (self._y, ~self._y)) < _FEWEST_GROUPS:
            self.findings.append(Finding("withdrawn", withdrawal("groups", name), name))
            return
        self.group_column, self.groups = name, groups
        self.new_people = self.time_column is None or label_resemblance(groups, self._y) >= _STEADY_LABEL
        fate = "each stays on one side of every split" if self.new_people else "their labels change, so time decides"
        said = f"Rows with the same {quoted(name)} seem to be one person or thing: there are {groups.max() + 1:,}"
        self.findings.append(Finding("groups", f"{said}, and {fate}.", name))

    def _screen(self, has_header: bool) -> None:
        for name in self._features:
            if name != self.group_column and (verdict := screen(name, self._frame[name], has_header)):
                kind, reason = verdict
                self._leave_out(name, kind, reason, f"Column {quoted(name)} {reason}")
        aliases = [name for name in self._features if self._names_groups(name)]
        for name in aliases if len(aliases) < len(self._features) else ():
            reason = f"is another name for {quoted(self.group_column)}"
            self._leave_out(name, "identifier", reason, f"Column {quoted(name)} {reason}")

    def _names_groups(self, name: str) -> bool:
        """Recognise a person's name or address beside their number."""
        if self.groups is None or self._frame[name].dtype != TEXT or name == self.group_column:
            return False
        pairs = pd.DataFrame({"group": self.groups[:5000], "text": self._frame[name].array[:5000]}).drop_duplicates()
        return bool(len(pairs) >= 20 and pairs.nunique().min() > 0.9 * len(pairs))

    def _leave_out_leaks(self) -> None:
        X = self._frame[self._features]
        if self.time_column and self.time_column not in self.left_out and len(X.columns):
            # Another date is a feature only by its distance from the time, which is also how it would leak.
            X = Calendar(dated := self._frame[[*X, self.time_column]], self.time_column).transform(dated)[X.columns]
        leaks = find_leaks(X, self._y, self.groups)
        nothing_else = sum(len(leak.columns) for leak in leaks) == X.shape[1]
        if nothing_else and len(leaks) > 1:
            return
        for leak in leaks:
            for name in leak.columns:
                others = listed([quoted(other) for other in leak.columns if other != name], 4)
                said = f"Column {quoted(name)} {f'together with {others}' if others else 'alone'} nearly decides "
                said += f"the label (AUC {leak.auc:.3f}), as if it were filled in after the outcome"
                if nothing_else:
                    self.findings.append(Finding("leak", f"{said}, but there is nothing else to learn from.", name))
                else:
                    self._leave_out(name, "leak", LEAK, said)

    def _leave_out(self, name: str, kind: str, reason: str, said: str) -> None:
        kept = name in self._choices.keep
        fate = "but is kept on request" if kept else "so it is left out unless you keep it"
        self.findings.append(Finding(kind, f"{said}, {fate}.", name))
        if not kept:
            self.left_out[name] = reason

    def _require_more_than_time(self) -> None:
        if self._features or (name := self.time_column) is None or name in self.left_out:
            return
        if self._choices.time is None:  # a guess never stops a run
            self.time_column, self.findings = None, [finding for finding in self.findings if finding.kind != "time"]
        elif not Calendar(self._frame, name).parts:
            self.left_out[name] = "dates the rows"
