"""One compiled pass over a class's rows, giving its sums and their gradient.

The weights are one flat array: for each hidden unit its input weights and bias, then the output's
weights and bias. `partial` mirrors it with LANES running sums for each weight, plus two more entries for
the class's soft misses and soft hits.
"""

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import inlined
from imbalance_explorer.network.tiles import TILE
from imbalance_explorer.network.vectors import (
    ABREAST,
    HEIGHT,
    LANES,
    WIDTHS,
    Operand,
    Vector,
    at,
    block_product,
    broadcast,
    exp_minus,
    load,
    prefetch,
    sigmoids,
    store,
    total,
)

_CACHED_FLOATS = 4_000_000  # larger data comes from memory each epoch, and is worth asking for early


def scratch_size(units: int, weights: int) -> int:
    return (units + 1) * TILE + (weights + 2) * LANES


@inlined
def _product(forward: bool, out: Operand, a: Operand, b: Operand, depth: int, rows: int, columns: int) -> None:
    """`block_product` for any number of rows and columns."""
    i = 0
    for strips_left in range((rows + HEIGHT - 1) // HEIGHT, 0, -1):
        height = (rows - i) // strips_left  # even strips: a thin last one would leave the multipliers idle
        a_i, j = (at(a[0], i * a[1]), a[1], a[2]), 0
        widest = WIDTHS[height - 1]
        while j < columns:
            width = min(widest, columns - j) - (columns - j == widest + 1 and widest > 2)  # no lone last column
            out_ij, b_j = (at(out[0], i * out[1] + j * out[2]), out[1], out[2]), (at(b[0], j * b[1]), b[1], b[2])
            block_product(forward, out_ij, a_i, b_j, depth, height, width)
            j += width
        i += height


@inlined
def _pull(unit: FloatArray, slopes: FloatArray, r: int) -> Vector:
    """The slope by a unit's output weight. Its activations become the slope by its input, but for that weight."""
    activation = load(unit, r)
    pull = load(slopes, r) * activation
    store(unit, r, pull - pull * activation)
    return pull


@inlined
def shard_pass(
    tiles: FloatArray,
    shard: IntArray,
    weights: FloatArray,
    units: int,
    soft: bool,
    scratch: FloatArray,
    sums: FloatArray,
) -> None:
    """Fill `sums` with the gradient of one shard's error sum, then its soft misses and soft hits.

    The error sum is the soft misses if `soft`, and the cross-entropy otherwise. `scratch` starts as zeros.
    """
    first, rows, sign, inputs = shard[0], shard[1], 2.0 * shard[2] - 1, tiles.shape[1]
    w1, w2 = at(weights, 0), at(weights, units * inputs)
    hidden, slopes, by_w1 = at(scratch, 0), at(scratch, units * TILE), at(scratch, (units + 1) * TILE)
    by_w2, tail = at(by_w1, units * inputs * LANES), at(by_w1, units * (inputs + 1) * LANES)
    early = (inputs + units - 1) // units * ABREAST * LANES if tiles.size > _CACHED_FLOATS else 0

    for start in range(0, rows, TILE):
        x = at(tiles, (first * TILE + start) * inputs)
        vectors = (min(rows - start, TILE) + LANES - 1) // LANES
        used = (vectors + 1) // 2 * 2 * LANES  # loops below take two vectors at a time, and padding has no slope

        _product(True, (hidden, TILE, LANES), (w1, inputs, 1), (x, LANES, TILE), inputs, units, vectors)
        ahead = inputs * TILE
        for j in range(units):
            for r in range(j * TILE, j * TILE + used, ABREAST * LANES):
                sigmoids(hidden, r)
                if early:  # the sigmoids leave memory idle, so the next tile travels meanwhile
                    for line in range(ahead, ahead + early, 16):
                        prefetch(x, line)
                    ahead += early
        _product(True, (slopes, TILE, LANES), (w2, units, 1), (hidden, LANES, TILE), units, 1, vectors)

        by_bias, misses, hits = load(tail, 0), load(tail, LANES), load(tail, 2 * LANES)
        for r in range(0, used, LANES):
            # Both come from the exponential: 1 - hit would round a confident row's miss to exactly 0.
            odds = exp_minus((load(slopes, r) + w2[units]) * sign)
            hit = load(x, (inputs - 1) * TILE + r) / (1 + odds)
            miss = odds * hit
            slope = miss * hit if soft else miss
            store(slopes, r, slope)
            by_bias, misses, hits = by_bias + slope, misses + miss, hits + hit
        store(tail, 0, by_bias)
        store(tail, LANES, misses)
        store(tail, 2 * LANES, hits)

        for j in range(units):
            unit, even, odd = at(hidden, j * TILE), load(by_w2, j * LANES), broadcast(0)
            for r in range(0, used, 2 * LANES):
                even, odd = even + _pull(unit, slopes, r), odd + _pull(unit, slopes, r + LANES)
            store(by_w2, j * LANES, even + odd)
        _product(False, (by_w1, inputs * LANES, LANES), (hidden, TILE, LANES), (x, TILE, LANES), vectors, units, inputs)

    for i in range(len(sums)):
        sums[i] = total(load(by_w1, i * LANES)) * (-sign if i < len(weights) else 1.0)
        store(by_w1, i * LANES, 0)
    for j in range(units):  # the factor that `_pull` left out
        for i in range(j * inputs, (j + 1) * inputs):
            sums[i] *= w2[j]
