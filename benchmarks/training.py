"""Time an epoch beside the same network, loss and optimiser in JAX, on one core each.

python -m benchmarks.training [ROWSxFEATURESxHIDDEN ...]
"""

import os
import sys
import timeit
from functools import partial
from statistics import geometric_mean
from time import process_time

if hasattr(os, "sched_setaffinity"):  # before JAX sizes its thread pool
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["XLA_FLAGS"] = f"{os.environ.get('XLA_FLAGS', '')} --xla_cpu_multi_thread_eigen=false"

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.thesis_sets import THESIS_SHAPES
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network, Trainer
from tests.network.naive import problem

OTHERS = [(200_000, 30, 13), (20_000, 100, 64), (150, 9, 1), (1234, 57, 10), (9000, 5, 33), (3000, 400, 6)]
L2 = 0.003


@partial(jax.jit, static_argnames=("loss", "feature_major", "epochs"))
def jax_train(weights, X, y, loss, feature_major, epochs):
    def objective(weights):
        w1, b1, w2, b2 = weights
        hidden = jax.nn.sigmoid(w1 @ X + b1[:, None] if feature_major else X @ w1.T + b1)
        z = (w2 @ hidden if feature_major else hidden @ w2) + b2
        penalty = L2 / 2 * (jnp.sum(w1**2) + jnp.sum(w2**2))
        if loss == "cross_entropy":
            return penalty + jnp.mean(jax.nn.softplus(z) - y * z)
        out = jax.nn.sigmoid(z)
        return penalty - 0.5 * jnp.log((out @ y) / y.sum() * (1 - (out @ (1 - y)) / (1 - y).sum()))

    def rprop(w, g, last, step):
        turn = g * last
        step = jnp.clip(step * jnp.where(turn > 0, 1.2, jnp.where(turn < 0, 0.5, 1.0)), 1e-6, 50)
        g = jnp.where(turn < 0, 0, g)
        return w - g * step, g, step

    def epoch(state, _):
        gradient = jax.grad(objective)(state[0])
        return tuple(zip(*map(rprop, state[0], gradient, *state[1:]), strict=True)), None

    state = weights, tuple(map(jnp.zeros_like, weights)), tuple(jnp.full_like(w, 0.1) for w in weights)
    return jax.lax.scan(epoch, state, length=epochs)[0][0]


def compare(rows, features, hidden, loss):
    """Microseconds an epoch: ours, and JAX's in its faster layout."""
    X, y = problem(rows, features)
    tiles, start = Tiles(X, y), Network.random(features, hidden, seed=0)
    first, second = start.weights[: -hidden - 1].reshape(hidden, -1), start.weights[-hidden - 1 :]
    weights = tuple(map(jnp.asarray, (first[:, :-1], first[:, -1], second[:-1], second[-1])))
    layouts, labels = (jnp.asarray(X), jnp.asarray(X.T.copy())), jnp.asarray(y, jnp.float32)

    def ours(epochs):
        return Trainer(tiles, start, loss, l2=L2).run(epochs).weights[-hidden - 1 : -1]

    def peer(feature_major, epochs):
        return np.asarray(jax_train(weights, layouts[feature_major], labels, loss, feature_major, epochs)[2])

    np.testing.assert_allclose(ours(5), peer(True, 5), atol=1e-3)  # the same training, or no comparison
    epochs = int(np.clip(3e9 / (rows * features * hidden), 20, 1000))
    runs = [partial(ours, epochs), partial(peer, False, epochs), partial(peer, True, epochs)]
    best = (
        np.min([[timeit.timeit(run, timer=process_time, number=1) for run in runs] for _ in range(6)], axis=0)
        / epochs
        * 1e6
    )
    return best[0], min(best[1:])


if __name__ == "__main__":
    shapes = [tuple(map(int, shape.split("x"))) for shape in sys.argv[1:]] or THESIS_SHAPES + OTHERS
    print("| Rows × features | Hidden | G-mean loss, µs | JAX, µs | Ratio | Cross-entropy, µs | JAX, µs | Ratio |")
    print("|---|---|---|---|---|---|---|---|")
    ratios = {}
    for shape in shapes:
        times = [compare(*shape, loss) for loss in ("g_mean", "cross_entropy")]
        ratios[shape] = [peer / ours for ours, peer in times]
        cells = " | ".join(f"{ours:,.1f} | {peer:,.1f} | {peer / ours:.1f}×" for ours, peer in times)
        print(f"| {shape[0]:,} × {shape[1]} | {shape[2]} | {cells} |", flush=True)
    if set(THESIS_SHAPES) <= set(ratios):
        means = [geometric_mean(ratios[shape][i] for shape in THESIS_SHAPES) for i in range(2)]
        print(f"\nGeometric mean on the five thesis-sized problems: {means[0]:.1f}× and {means[1]:.1f}×")
