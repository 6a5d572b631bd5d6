"""Sending rows down boosted trees. Each split sweeps a block of rows at once, which the processor vectorises."""

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import compiled, inlined, unsigned

BLOCK = 2048  # these rows stay in cache while every split sees them


@inlined
def route(splits: IntArray, codes: IntArray, start: int, places: IntArray) -> None:
    """Write to `places` the leaf of each row from `start` on. `codes` is (columns, rows)."""
    for i in range(len(places)):
        places[i] = 0
    for k in range(len(splits)):
        leaf, new, column = np.uint8(splits[k, 0]), np.uint8(k + 1), codes[splits[k, 1], start:]
        low, span = np.uint8(splits[k, 2]), np.uint8(splits[k, 3] - splits[k, 2])
        for i in range(len(places)):
            moves = (places[i] == leaf) & (np.uint8(column[i] - low) <= span)
            places[i] = max(places[i], new if moves else np.uint8(0))


@compiled
def add_margins(ends: IntArray, splits: IntArray, values: FloatArray, codes: IntArray, margins: FloatArray) -> None:
    """Add every tree's output to `margins`. Tree t's splits end at `ends[t]`, and it has one more value."""
    room = np.empty(BLOCK, np.uint8)
    for start in range(0, len(margins), BLOCK):
        block = margins[start : start + BLOCK]
        places, first = room[: len(block)], 0
        for tree in range(len(ends)):
            route(splits[first : ends[tree]], codes, start, places)
            outputs, first = values[first + tree :], ends[tree]
            for i in range(len(block)):
                block[i] += outputs[unsigned(places[i])]
