"""Background work. Threads only queue their results; the page's own thread applies them in `drain`."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from imbalance_explorer.errors import InputError
from imbalance_explorer.parallel import Stopped, cancellable

Result = TypeVar("Result")
Work: TypeAlias = Callable[[Stopped], Iterable[Result]]
Lane: TypeAlias = Literal["frame", "light", "small", "medium", "heavy"]
_GAVE_WAY = "This stopped while you were not connected, because others were waiting for the computer. Start it again."
_SMALL_CELLS, _MEDIUM_CELLS = 50_000, 1_500_000
# Shared by all visitors. Work that uses every core takes turns with that of its own size, and never waits for larger.
_QUEUES: dict[Lane, deque["_Job[Any]"]] = {"small": deque(), "medium": deque(), "heavy": deque()}
_LANES = {
    name: ThreadPoolExecutor(n, name) for name, n in ({"frame": 2, "light": 4} | dict.fromkeys(_QUEUES, 1)).items()
}
_running: ContextVar["_Job[Any]"] = ContextVar("running")


def lane_for(cells: int) -> Lane:
    """For work that uses every core, on a table of this many cells."""
    return "small" if cells <= _SMALL_CELLS else "medium" if cells <= _MEDIUM_CELLS else "heavy"


def report_progress(fraction: float) -> None:
    """From within a job's work: how much of it is done."""
    _running.get().fraction = fraction


@dataclass(eq=False)
class _Job(Generic[Result]):
    owner: "Jobs"
    queue: deque["_Job[Any]"]  # those that it takes turns with, and itself
    on_result: Callable[[Result], object]
    on_end: Callable[[str], None]
    on_news: Callable[[int, float | None], None]
    results: deque[Result] = field(default_factory=deque)
    stopped: bool = False
    gave_way: bool = False
    failure: str | None = None  # None while it runs, and empty once it has ended well
    fraction: float | None = None
    news: tuple[int, float | None] = (0, None)

    @property
    def ahead(self) -> int:
        """How many jobs it waits for. Another visitor's stopped job counts for as long as it holds the cores."""
        earlier = waiting[: waiting.index(self)] if self in (waiting := list(self.queue)) else []
        return sum(not job.stopped or (job is earlier[0] and job.owner is not self.owner) for job in earlier)

    def should_stop(self) -> bool:
        """A visitor who has lost the connection keeps a lane only while nobody else wants it."""
        if self.owner.away:
            self.gave_way |= any(not (other.owner.away or other.stopped) for other in list(self.queue))
        return self.stopped or self.gave_way

    def run(self, work: Work[Result]) -> None:
        failure, token = "", _running.set(self)
        try:
            if not self.should_stop():
                with cancellable(self.should_stop):
                    self.results.extend(work(self.should_stop))
            failure = _GAVE_WAY * self.gave_way
        except InputError as error:
            failure = str(error)
        except Exception as error:  # a lost worker, or no memory left: the page must stay usable
            logging.getLogger(__name__).exception("A background job failed")
            failure = f"The work failed with {type(error).__name__}. The server's log has the details."
        finally:
            _running.reset(token)
            self.queue.remove(self)
            self.failure = failure


class Jobs:
    """One visitor's jobs. A slot holds one job, and a replaced job's results never arrive."""

    def __init__(self) -> None:
        self._slots: dict[object, _Job[Any]] = {}
        self.away = False  # whether the visitor has lost the connection
        self.inline = False  # for work known to be instant: do it on the caller's thread
        self.on_start: Callable[[], None] = lambda: None

    def start(
        self,
        slot: object,
        work: Work[Result],
        on_result: Callable[[Result], object],
        on_end: Callable[[str], None],
        lane: Lane = "light",
        on_news: Callable[[int, float | None], None] = lambda ahead, fraction: None,
    ) -> None:
        """Run `work(stopped)`. Of the results that it yields between two drains, only the latest is applied.

        `on_news` is told how many jobs are ahead of it, and what it has passed to `report_progress`.
        """
        self.cancel(slot)
        job = self._slots[slot] = _Job(self, _QUEUES.get(lane, deque()), on_result, on_end, on_news)
        job.queue.append(job)
        if self.inline:
            job.run(work)
        else:
            _LANES[lane].submit(job.run, work)
        self.on_start()

    def cancel(self, slot: object) -> None:
        if job := self._slots.pop(slot, None):
            job.stopped = True

    def cancel_all(self, unless: Callable[[object], bool] = lambda slot: False) -> None:
        for slot in list(self._slots):
            if not unless(slot):
                self.cancel(slot)

    @property
    def busy(self) -> bool:
        return bool(self._slots)

    def drain(self) -> None:
        for slot, job in list(self._slots.items()):
            failure = job.failure  # read first: a job's results precede its end
            if (news := (job.ahead, job.fraction)) != job.news and not job.stopped:
                job.news = news
                job.on_news(*news)
            if (results := [job.results.popleft() for _ in range(len(job.results))]) and not job.stopped:
                job.on_result(results[-1])
            if failure is not None and not job.stopped:
                del self._slots[slot]
                job.on_end(failure)

    def wait(self) -> None:
        """Drain until no job is left. Ctrl-C stops them."""
        try:
            while self.busy:
                time.sleep(0.002)
                self.drain()
        finally:
            self.cancel_all()
