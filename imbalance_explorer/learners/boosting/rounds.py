"""Rounds of Newton boosting on the log loss (Friedman, 2001; Chen and Guestrin, 2016)."""

# ruff: noqa: NPY002

import math
from typing import NamedTuple

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.jit import compiled, inlined, unsigned
from imbalance_explorer.learners.boosting.growth import Leaves, Sampled, grow_tree
from imbalance_explorer.learners.boosting.histograms import Layout, halves, pair_of
from imbalance_explorer.learners.boosting.routing import BLOCK, route

_LONGEST_STEP = 4.0  # in log-odds, before the rate; Newton's step overshoots where the curvature is tiny
_WIDEST = 9  # × √columns is the most that a tree sees, which bounds its time on a wide table
_MOST_ODDS = np.float32(1e7)


class Recipe(NamedTuple):
    """A booster's settings."""

    leaves: int
    rate: float
    l2: float  # added to each leaf's curvature
    least: float  # the curvature that a leaf needs
    column_share: float  # for each tree
    cuts: float = math.inf  # how many random thresholds a node tries in each column
    row_share: float = 0.5  # the chance that a tree sees a row of average gradient
    most_chance: float = 0.95  # and the chance for the rows of greatest gradient


@compiled
def run_rounds(
    recipe: Recipe,
    codes: IntArray,
    sizes: IntArray,
    is_text: BoolArray,
    y: FloatArray,
    weights: FloatArray,
    odds: FloatArray,
    draws: FloatArray,
    seed: int,
    counts: IntArray,
    splits: IntArray,
    values: FloatArray,
) -> None:
    """Grow a tree for each of `counts`, which gets its number of splits, and bring every row's `odds` up to date.

    `sizes` counts each column's bins. A row of weight 0 is scored but not learned from. `draws` are uniform
    numbers, more than there are rows or bins, from which each use takes a random stretch.
    """
    np.random.seed(seed)  # Numba keeps this state for each thread
    size, most = len(y), recipe.leaves
    rows, spare, pairs = np.empty(size + 1, np.uint32), np.empty(size, np.uint32), np.empty(size, np.int64)
    gradients, places = np.empty(size, np.float32), np.empty(BLOCK, np.uint8)
    order, chances = np.arange(len(sizes)), np.empty(sizes.sum(), np.float32)
    whole = np.empty((4, most), np.int64)
    leaves = Leaves(np.empty((most, len(chances)), np.int64), whole[0], whole[1], whole[2], np.empty(most), whole[3])
    for tree in range(len(counts)):
        luck = draws[np.random.randint(len(draws) - size) :]
        count, unit = _sample(recipe, y, weights, odds, luck, gradients, pairs, rows)
        layout = _layout(recipe, order, sizes, is_text, chances)
        l2, least = recipe.l2 * unit + 1, recipe.least * unit + 1
        sampled = Sampled(rows[:count], spare, pairs)
        counts[tree] = grow_tree(codes, layout, sampled, leaves, draws, l2, least, splits[tree])
        for leaf in range(counts[tree] + 1):
            gradient, curvature = halves(leaves.totals[leaf])
            values[tree, leaf] = recipe.rate * max(-_LONGEST_STEP, min(-gradient / (curvature + l2), _LONGEST_STEP))
        _update(odds, splits[tree, : counts[tree]], values[tree], codes, places)


@inlined
def _sample(
    recipe: Recipe,
    y: FloatArray,
    weights: FloatArray,
    odds: FloatArray,
    draws: FloatArray,
    gradients: FloatArray,
    pairs: IntArray,
    rows: IntArray,
) -> tuple[int, float]:
    """Draw rows in proportion to their gradient, and weigh them back (Ibragimov and Gusev, 2019).

    Most rows of a common class are easy, so few are drawn. Returns their count, and what 1 is in a pair.
    """
    one, fine, summed = np.float32(1), np.float32(2**24), np.int64(len(y))
    for i in range(len(y)):
        gradients[i] = (y[i] + (one - y[i]) * odds[i]) / (one + odds[i])
        summed += np.int64(weights[i] * gradients[i] * fine)
    total, most = summed / fine, np.float32(recipe.most_chance)
    keenness = np.float32(recipe.row_share * len(y) / total)
    # No sample can sum to more than total × (1 / most + 1 / row_share), so the halves cannot overflow.
    unit = np.float32(2**30 / (total * (1 / most + 1 / recipe.row_share)))
    for i in range(len(y)):
        error = gradients[i]
        chance = min(weights[i] * error * keenness, most)
        scaled = unit * weights[i] * error * most / max(chance, np.float32(1e-30))
        pair = pair_of(scaled * (one - y[i] - y[i]), scaled * (one - error))
        pairs[i] = pair if draws[i] < chance else 0
    count = 0
    for i in range(len(y)):
        rows[unsigned(count)] = i
        count += pairs[i] != 0
    return count, float(unit)


@inlined
def _layout(recipe: Recipe, order: IntArray, sizes: IntArray, is_text: BoolArray, chances: FloatArray) -> Layout:
    """Draw the columns for one tree."""
    wanted = min(recipe.column_share * len(order), _WIDEST * math.sqrt(len(order)))
    count = max(round(wanted), min(len(order), 2))
    starts, texts = np.zeros(count + 1, np.int64), np.empty(count, np.bool_)
    for place in range(count):
        other = np.random.randint(place, len(order))
        order[place], order[other] = order[other], order[place]
        bins, texts[place] = sizes[order[place]], is_text[order[place]]
        starts[place + 1] = starts[place] + bins
        chance = recipe.cuts * (0.25 if texts[place] and bins > 4 else 1 / max(bins - 1, 1))
        for b in range(starts[place], starts[place + 1]):
            chances[unsigned(b)] = chance
    return Layout(order[:count], starts, texts, chances[: starts[count]])


@inlined
def _update(odds: FloatArray, splits: IntArray, values: FloatArray, codes: IntArray, room: IntArray) -> None:
    """Odds are kept in place of margins, so that a round takes an exponential for each leaf, not each row."""
    factors = np.empty(len(splits) + 1, np.float32)
    for leaf in range(len(factors)):
        factors[leaf] = math.exp(values[leaf])
    for start in range(0, len(odds), BLOCK):
        block = odds[start : start + BLOCK]
        places = room[: len(block)]
        route(splits, codes, start, places)
        for i in range(len(block)):
            block[i] = min(max(block[i] * factors[unsigned(places[i])], np.float32(1) / _MOST_ODDS), _MOST_ODDS)
