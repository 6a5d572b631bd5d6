"""One compiled pass over a class's rows, giving its sums and their gradient.

The weights are one flat array: for each hidden unit its input weights and bias, then the output's
weights and bias. `partial` mirrors it with LANES running sums for each weight, plus two more entries for
the class's soft misses and soft hits.
"""

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import inlined
from imbalance_explorer.network.tiles import TILE
from imbalance_explorer.network.vectors import (
    LANES,
    REGISTERS,
    Pointer,
    at,
    broadcast,
    exp_minus,
    load,
    registers,
    store,
    total,
)

# A matrix product runs in blocks of HEIGHT × WIDTH vectors that stay in registers.
HEIGHT, WIDTH = 4, REGISTERS // 8
Operand = tuple[Pointer, int, int]  # first element, then the strides of its two indices


@inlined
def _block(out: Operand, a: Operand, b: Operand, depth: int, forward: bool, height: int, width: int) -> None:
    """out[i, j] += Σₖ a[i, k] · b[j, k]. Forward, `a` holds single weights and `out` starts from zero."""
    sums = registers()
    for i in range(height):
        for j in range(width):
            sums[i * width + j] = broadcast(0) if forward else load(out[0], i * out[1] + j * out[2])
    for k in range(depth):
        for i in range(height):
            left = broadcast(a[0][i * a[1] + k * a[2]]) if forward else load(a[0], i * a[1] + k * a[2])
            for j in range(width):
                sums[i * width + j] = sums[i * width + j] + left * load(b[0], j * b[1] + k * b[2])
    for i in range(height):
        for j in range(width):
            store(out[0], i * out[1] + j * out[2], sums[i * width + j])


@inlined
def _strip(
    out: Operand, a: Operand, b: Operand, depth: int, forward: bool, height: int, columns: int
) -> None:
    j = 0
    while j < columns:
        out_j, b_j = (at(out[0], j * out[2]), out[1], out[2]), (at(b[0], j * b[1]), b[1], b[2])
        if j + WIDTH <= columns:
            _block(out_j, a, b_j, depth, forward, height, WIDTH)
            j += WIDTH
        else:
            _block(out_j, a, b_j, depth, forward, height, 1)
            j += 1


@inlined
def _product(
    out: Operand, a: Operand, b: Operand, depth: int, forward: bool, rows: int, columns: int
) -> None:
    # Each call passes its height as a constant, and so becomes an unrolled loop of its own.
    for i in range(0, rows, HEIGHT):
        out_i, a_i = (at(out[0], i * out[1]), out[1], out[2]), (at(a[0], i * a[1]), a[1], a[2])
        if rows - i == 1:
            _strip(out_i, a_i, b, depth, forward, 1, columns)
        elif rows - i == 2:
            _strip(out_i, a_i, b, depth, forward, 2, columns)
        elif rows - i == 3:
            _strip(out_i, a_i, b, depth, forward, 3, columns)
        else:
            _strip(out_i, a_i, b, depth, forward, HEIGHT, columns)


@inlined
def _tile_pass(
    x: Pointer,
    vectors: int,
    inputs: int,
    units: int,
    weights: Pointer,
    sign: float,
    soft: bool,
    hidden: Pointer,
    partial: Pointer,
) -> None:
    used, second = vectors * LANES, units * inputs
    slopes, tail = at(hidden, units * TILE), at(partial, (second + units) * LANES)

    _product((hidden, TILE, LANES), (weights, inputs, 1), (x, LANES, TILE), inputs, True, units, vectors)
    for j in range(units):
        for r in range(j * TILE, j * TILE + used, LANES):
            store(hidden, r, 1 / (1 + exp_minus(load(hidden, r))))

    for r in range(0, used, LANES):
        z = broadcast(weights[second + units])
        for j in range(units):
            z = z + load(hidden, j * TILE + r) * weights[second + j]
        store(slopes, r, z * sign)
    by_bias, misses, hits = load(tail, 0), load(tail, LANES), load(tail, 2 * LANES)
    for r in range(0, used, LANES):
        # Both come from the exponential: 1 - hit would round a confident miss to exactly 0 or 1.
        odds = exp_minus(load(slopes, r))
        hit = load(x, (inputs - 1) * TILE + r) / (1 + odds)
        miss = odds * hit
        slope = miss * hit if soft else miss
        store(slopes, r, slope)
        by_bias, misses, hits = by_bias + slope, misses + miss, hits + hit
    store(tail, 0, by_bias)
    store(tail, LANES, misses)
    store(tail, 2 * LANES, hits)

    for j in range(units):
        by_weight, weight = load(partial, (second + j) * LANES), weights[second + j]
        for r in range(0, used, LANES):
            activation = load(hidden, j * TILE + r)
            pull = load(slopes, r) * activation
            by_weight = by_weight + pull
            store(hidden, j * TILE + r, (pull - pull * activation) * weight)
        store(partial, (second + j) * LANES, by_weight)
    _product(
        (partial, inputs * LANES, LANES),
        (hidden, TILE, LANES),
        (x, TILE, LANES),
        vectors,
        False,
        units,
        inputs,
    )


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
    first, rows, sign = shard[0], shard[1], 2.0 * shard[2] - 1
    inputs, partial = tiles.shape[1], at(scratch, (units + 1) * TILE)
    for start in range(0, rows, TILE):
        x = at(tiles, (first * TILE + start) * inputs)
        vectors = (min(rows - start, TILE) + LANES - 1) // LANES
        _tile_pass(x, vectors, inputs, units, at(weights, 0), sign, soft, at(scratch, 0), partial)
    for i in range(len(sums)):
        sums[i] = total(load(partial, i * LANES)) * (-sign if i < len(weights) else 1.0)
        store(partial, i * LANES, 0)


def scratch_size(units: int, weights: int) -> int:
    return (units + 1) * TILE + (weights + 2) * LANES
