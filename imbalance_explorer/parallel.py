"""Spreading independent tasks over cores, or over a Dask cluster, through joblib."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import repeat, takewhile
from threading import Lock
from typing import Any, TypeVar

import sklearn.neighbors  # noqa: F401  loads the BLAS and OpenMP libraries, so that they are found below
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import OpenBLASController, ThreadpoolController

from imbalance_explorer.errors import InputError

Result = TypeVar("Result")
Stopped = Callable[[], bool]
_lock = Lock()
_limits: list[Any] = []  # BLAS's limit, once for each of its users


def never() -> bool:
    return False


def run_tasks(tasks: Iterable[Callable[[], Result]], n_jobs: int | None, stopped: Stopped = never) -> Iterator[Result]:
    """Results in the order that they finish. Once `stopped()`, no more tasks start.

    The heavy loops release the GIL, so threads are the default: they start at once and share the data.
    """
    going = takewhile(lambda _: not stopped(), repeat(None))  # asked first: a task may need the results before it
    calls = (delayed(_on_one_core)(task) for _, task in zip(going, tasks, strict=False))
    spread = Parallel(n_jobs, prefer="threads", return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs")
    with blas_on_one_core():  # once for all the tasks
        yield from spread(calls)


def _on_one_core(task: Callable[[], Result]) -> Result:
    # Sums inside BLAS and OpenMP depend on their thread count, and results must not depend on the workers.
    with blas_on_one_core(), _libraries("openmp").limit(limits=1):
        return task()


@contextmanager
def blas_on_one_core() -> Iterator[None]:
    """OpenMP's limit is each thread's own, but this one is the process's: the last user out restores it."""
    with _lock:
        _limits.append(_limits[0] if _limits else _libraries("blas").limit(limits=1))
        OpenBLASController.clear_controlling_thread()  # or threadpoolctl would ignore every other thread from now on
    try:
        yield
    finally:
        with _lock:
            limit = _limits.pop()
            if not _limits:
                limit.restore_original_limits()
                OpenBLASController.clear_controlling_thread()


@cache
def _libraries(kind: str) -> ThreadpoolController:
    return ThreadpoolController().select(user_api=kind)


@contextmanager
def on_dask(scheduler: str | None) -> Iterator[None]:
    """Send the tasks of this block to the Dask scheduler at that address, if one is given."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('A scheduler needs Dask. From the project\'s folder, run pip install ".[dask]".') from None
    with Client(scheduler, timeout=10), parallel_config(backend="dask") as config:
        config["backend"].submit = partial(_submit, config["backend"].submit)
        try:
            yield
        except KilledWorker as error:  # Dask has already tried the task on other workers
            raise InputError("A Dask worker died on each try at one task. It may need more memory.") from error


def _submit(submit: Callable[..., Any], task: Any, callback: Callable[[Any], None]) -> Any:
    """joblib never calls back for a task that Dask has given up on, and would wait for it for ever."""
    future = submit(task, callback)
    future.add_done_callback(lambda _: callback(future.exception()) if future.exception() else None)
    return future
