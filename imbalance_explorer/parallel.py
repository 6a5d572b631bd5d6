"""Spreading independent tasks over cores, or over a Dask cluster, through joblib."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from itertools import repeat, takewhile
from threading import Lock
from typing import Protocol, TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import OpenBLASController, ThreadpoolController

from imbalance_explorer.errors import InputError

Result = TypeVar("Result")
Stopped = Callable[[], bool]
_PATIENCE = 10  # seconds for a scheduler to answer, and for its first worker to join


class _Limit(Protocol):
    def restore_original_limits(self) -> None: ...


_lock = Lock()
_limits: list[_Limit] = []  # BLAS's limit, once for each of its users


def never() -> bool:
    return False


class Cancelled(BaseException):
    """Ends work that nobody waits for. Like Ctrl-C, it passes through code that catches a member's failure."""


_stopped: ContextVar[Stopped] = ContextVar("stopped", default=never)


def checkpoint() -> None:
    """Raise `Cancelled` if this thread's work has been stopped. Long loops call it a few times a second."""
    if _stopped.get()():
        raise Cancelled


@contextmanager
def cancellable(stopped: Stopped) -> Iterator[None]:
    """End the block quietly at its first `checkpoint` once `stopped()`, in whatever threads its tasks run."""
    token = _stopped.set(stopped)
    try:
        with suppress(Cancelled):
            yield
    finally:
        _stopped.reset(token)


class _Halt:
    """Whether some tasks should end. Sent to another process, it never says so."""

    def __init__(self, *signs: Stopped) -> None:
        self.signs, self.abandoned = signs, False

    def __call__(self) -> bool:
        return self.abandoned or any(sign() for sign in self.signs)

    def __reduce__(self) -> tuple[object, ...]:
        return _Halt, ()


def run_tasks(tasks: Iterable[Callable[[], Result]], n_jobs: int | None, stopped: Stopped = never) -> Iterator[Result]:
    """Results in the order that they finish. Once `stopped()`, none starts, and others end at their next checkpoint.

    The heavy loops release the GIL, so threads are the default: they start at once and share the data.
    """
    halt = _Halt(stopped, _stopped.get())
    going = takewhile(lambda _: not halt(), repeat(None))  # asked first: a task may need the results before it
    calls = (delayed(_on_one_core)(task, halt) for _, task in zip(going, tasks, strict=False))
    spread = Parallel(n_jobs, prefer="threads", return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs")
    try:
        with blas_on_one_core():  # once for all the tasks
            for results in spread(calls):
                yield from results
    finally:
        halt.abandoned = True  # after Ctrl-C or a failure, no thread works on
    checkpoint()  # a caller that was not told of `stopped` must not take some results for all


def _on_one_core(task: Callable[[], Result], halt: Stopped) -> list[Result]:
    """The task's result, or nothing if it was cancelled."""
    # Sums inside BLAS and OpenMP depend on their thread count, and results must not depend on the workers.
    with cancellable(halt), blas_on_one_core(), _libraries("openmp").limit(limits=1):
        return [task()]
    return []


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
    import sklearn.neighbors  # noqa: F401  loads the BLAS and OpenMP libraries, so that they are found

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
    with Client(scheduler, timeout=_PATIENCE) as client, parallel_config(backend="dask") as config:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(f"The Dask cluster has no workers. Start one with: dask worker {scheduler}") from None
        config["backend"].submit = partial(_submit, config["backend"].submit)
        try:
            yield
        except KilledWorker as error:  # Dask has already tried the task on other workers
            raise InputError("A Dask worker died on each try at one task. It may need more memory.") from error


def _submit(submit: Callable[..., Future[object]], task: object, callback: Callable[[object], None]) -> Future[object]:
    """joblib never calls back for a task that Dask has given up on, and would wait for it for ever."""
    future = submit(task, callback)
    future.add_done_callback(lambda _: callback(future.exception()) if future.exception() else None)
    return future
