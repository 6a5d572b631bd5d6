"""The training loop: pass over the shards, combine their sums, update the weights."""

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import compiled
from imbalance_explorer.network.kernel import shard_pass
from imbalance_explorer.network.losses import slopes
from imbalance_explorer.network.optimizers import update


@compiled
def run_epochs(
    tiles: FloatArray,
    shards: IntArray,
    units: int,
    program: FloatArray,
    stack: FloatArray,
    a: float,
    b: float,
    optimizer: int,
    rate: float,
    penalty: FloatArray,
    weights: FloatArray,
    gradient: FloatArray,
    memory: FloatArray,
    sums: FloatArray,
    scratch: FloatArray,
    first_shard: int,
    last_shard: int,
    done: int,
    epochs: int,
) -> None:
    """Run `epochs` epochs, passing over the given shards. With no epochs, only make the pass.

    So threads share an epoch by each passing over some shards, before one runs it over none.
    """
    for epoch in range(done + 1, done + max(epochs, 1) + 1):
        for s in range(first_shard, last_shard):
            shard_pass(tiles, shards[s], weights, units, len(program) > 0, scratch, sums[s])
        if epochs == 0:
            return
        tp = fp = fn = tn = 0.0
        for s in range(len(shards)):
            if shards[s, 2]:
                fn, tp = fn + sums[s, -2], tp + sums[s, -1]
            else:
                fp, tn = fp + sums[s, -2], tn + sums[s, -1]
        by_positives, by_negatives = slopes(program, stack, a, b, tp, fp, fn, tn)
        for i in range(len(weights)):
            gradient[i] = penalty[i] * weights[i]
        for s in range(len(shards)):
            slope = np.float32(by_positives if shards[s, 2] else by_negatives)
            for i in range(len(weights)):
                gradient[i] += slope * sums[s, i]
        update(optimizer, rate, epoch, weights, gradient, memory)
