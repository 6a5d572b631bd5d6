"""Sending rows down the trees that `kernel` grows."""

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import compiled, unsigned

_BLOCK = 4096  # these rows stay in cache while every tree sees them


@compiled
def add_outputs(roots: IntArray, links: IntArray, values: FloatArray, X: FloatArray, totals: FloatArray) -> None:
    """Add each tree's output for each row to `totals`.

    A block's rows go down one level together. Row by row, each step would wait for the one before it.
    """
    rows, nodes, leaves = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32)
    for start in range(0, len(X), _BLOCK):
        block, sums = X[start : start + _BLOCK], totals[start : start + _BLOCK]
        for root in roots:
            going = len(block)
            for i in range(going):
                rows[i], nodes[i], leaves[i] = i, root, root
            while going and links[root, 0] >= 0:
                kept = 0
                for i in range(going):
                    row, node = rows[i], nodes[i]
                    child = unsigned(links[node, 1] + (block[row, unsigned(links[node, 0])] > values[node]))
                    rows[unsigned(kept)], nodes[unsigned(kept)], leaves[row] = row, child, child
                    kept += links[child, 0] >= 0
                going = kept
            for i in range(len(block)):
                sums[i] += values[leaves[i]]
