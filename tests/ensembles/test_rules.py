import numpy as np
import pytest

from imbalance_explorer.ensembles.rules import ALL_RULES, Standings

# (FNR, FPR) in hundredths. Members 6 and 7 are dominated; 2 and 3 crowd each other.
ERRORS = np.array([(5, 80), (20, 40), (30, 22), (31, 20), (50, 10), (90, 1), (31, 22), (60, 60)])
STANDINGS = Standings(
    np.column_stack([100 - ERRORS[:, 0], ERRORS[:, 1], ERRORS[:, 0], 100 - ERRORS[:, 1]]),
    np.array([0.6, 0.7, 0.8, 0.75, 0.7, 0.9, 0.85, 0.4]),
)


@pytest.mark.parametrize(
    "rule, t, size, expected",
    [
        ("FS", 0, None, range(8)),
        ("PB", 0, None, range(6)),
        ("TB", 0.4, None, [1, 2, 3]),
        ("TB", 0.29, None, []),
        ("best", 0, None, [3]),
        ("top_ten", 0, None, [2, 5, 6]),
        # Distances .29+.73, .13+.25, .24+.15, .69+.24: member 2 goes first, then 3, then 4.
        ("CD", 0, 5, [0, 1, 3, 4, 5]),
        ("CD", 0, None, [0, 1, 5]),
        ("CD", 0, 1, [0, 5]),
    ],
)
def test_rule_on_a_case_worked_by_hand(rule, t, size, expected):
    assert sorted(ALL_RULES[rule].choose(STANDINGS, t, size)) == list(expected)


def test_the_smallest_t():
    assert STANDINGS.smallest_t == 0.3
