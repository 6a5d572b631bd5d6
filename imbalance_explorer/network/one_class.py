"""Noticing a network that gives every row the same answer, and saying why it does."""

import math

from imbalance_explorer.network.losses import Loss
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network

_FEW_EPOCHS = 100
_HEAVY_L2 = 1e-4  # less is never what holds a network back


class OneClassWarning(UserWarning):
    """Training ended with a network that calls every training row the same class."""


def only_answer(network: Network, rows: Tiles) -> bool | None:
    """The one class that the network calls all these rows, or None if it calls both."""
    answers: set[bool] = set()
    for i in range(len(rows.values)):
        tile = rows.values[-(i + 1) // 2 if i % 2 else i // 2]  # each class in turn: two tiles nearly always do
        answers.update((network.logits(tile[:-1, tile[-1] > 0].T) >= 0).tolist())
        if len(answers) == 2:
            return None
    return answers.pop()


def why_one_class(answer: bool, loss: Loss, positives: int, negatives: int, epochs: int, l2: float) -> str:
    """The likeliest reason that training on `loss` left every row called `answer`, and the way out."""
    spared, other = ("false alarms", "negative") if answer else ("misses", "positive")
    if loss.formula:
        worst, best = loss.constants(positives, negatives)
        constant = float(loss.formula([positives, negatives, 0, 0] if answer else [0, 0, positives, negatives]))
        if (constant - worst) / (best - worst) >= 1 - 1e-9:
            return f"That answer already gives the formula its best value. Add a term that counts {spared}."
    if epochs < _FEW_EPOCHS:
        return f"It has had only {epochs} of the {_FEW_EPOCHS} or more epochs that it usually needs."
    if loss.formula and not loss.warm_up:
        reason = "Its outputs reached 0 or 1 before it had learned, and there soft counts give no slope."
        way_out = "another seed or optimiser"
    else:
        odds = math.exp(loss.log_cost_ratio(positives, negatives))
        needed = (odds if answer else 1) / (1 + odds)
        reason = (
            f"At these costs a row is worth calling {other} only if it is over {100 * needed:.3g}% likely to be, "
            "and the network found no such row."
        )
        way_out = f"a loss in which {spared} cost more"
    return f"{reason} Try {'a smaller L2 penalty, or ' * (l2 >= _HEAVY_L2)}{way_out}."
