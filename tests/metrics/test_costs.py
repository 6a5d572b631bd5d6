import numpy as np
import pandas as pd
import pytest

from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.costs import Costs

ROWS = pd.DataFrame(
    {"amount": [100, 200], "amount due": [1, 2], "Fee ($)": [3, 4], "сумма": [5, 6], "2020": [7, 8], "max": [9, 1]}
).assign(kind=["a", "b"], gappy=[1, np.nan])


@pytest.mark.parametrize(
    "formula, expected",
    [
        ("0.6 * amount", [60, 120]),
        ("60% × AMOUNT + 1e1", [70, 130]),
        ("amount due * amount", [100, 400]),
        ("`amount due` + 'amount' + [Fee ($)] + \"2020\"", [111, 214]),
        ("Fee ($)^2 + сумма", [14, 22]),
        ("max(max, 5) + 2020", [2029, 2025]),
        ("120", [120, 120]),
    ],
)
def test_a_formula_is_worked_out_for_each_row(formula, expected):
    assert Costs(formula, 1).stakes(ROWS).miss.tolist() == pytest.approx(expected)


def test_it_knows_its_columns():
    assert Costs("amount due + сумма", "2 * amount").columns(ROWS) == ["amount due", "сумма", "amount"]


@pytest.mark.parametrize(
    "cost, message",
    [
        ("amont", 'no column "amont". Did you mean "amount"'),
        ("kind", "does not hold numbers"),
        ("gappy", "empty in 1 row, starting with row 2"),
        ("150 - amount", "negative in 1 row"),
        ("1 / (amount - 100)", "no finite value"),
        (-1, "0 or more"),
        (np.nan, "0 or more"),
        ("", "empty"),
        ("__import__('os').system('true')", "function|only numbers"),
        ("amount.real", "only numbers"),
        ("9 ** 9 ** 9 ** 9", "no finite value"),
    ],
)
def test_a_bad_cost_names_its_fault(cost, message):
    with pytest.raises(InputError, match=message):
        Costs(1, cost).stakes(ROWS)
