"""Background work. Threads only queue their results; the page's own thread applies them in `drain`."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from imbalance_explorer.errors import InputError
from imbalance_explorer.parallel import Stopped

Result = TypeVar("Result")
Work: TypeAlias = Callable[[Stopped], Iterable[Result]]
Lane: TypeAlias = Literal["frame", "light", "heavy"]
_GAVE_WAY = "This stopped while you were not connected, because others were waiting for the computer. Start it again."
# Shared by all visitors. A heavy job uses every core, so those take turns.
_LANES = {
    "frame": ThreadPoolExecutor(2, "frame"),
    "light": ThreadPoolExecutor(4, "light"),
    "heavy": ThreadPoolExecutor(1, "heavy"),
}
_heavy_jobs: deque["_Job[Any]"] = deque()


@dataclass(eq=False)
class _Job(Generic[Result]):
    owner: "Jobs"
    on_result: Callable[[Result], object]
    on_end: Callable[[str], None]
    on_queue: Callable[[int], None]
    results: deque[Result] = field(default_factory=deque)
    stopped: bool = False
    failure: str | None = None  # None while it runs, and empty once it has ended well
    ahead: int = 0
    gave_way: bool = False

    def should_stop(self) -> bool:
        """A visitor who has lost the connection keeps the heavy lane only while nobody else wants it."""
        if self.owner.away and self in (heavy := list(_heavy_jobs)):
            self.gave_way |= any(not (other.owner.away or other.stopped) for other in heavy)
        return self.stopped or self.gave_way

    def run(self, work: Work[Result]) -> None:
        failure = ""
        try:
            if not self.should_stop():
                self.results.extend(work(self.should_stop))
            failure = _GAVE_WAY * self.gave_way
        except InputError as error:
            failure = str(error)
        except Exception as error:  # a lost worker, or no memory left: the page must stay usable
            logging.getLogger(__name__).exception("A background job failed")
            failure = f"The work failed with {type(error).__name__}. The server's log has the details."
        finally:
            if self in list(_heavy_jobs):
                _heavy_jobs.remove(self)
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
        on_queue: Callable[[int], None] = lambda ahead: None,
    ) -> None:
        """Run `work(stopped)`. Of the results that it yields between two drains, only the latest is applied."""
        self.cancel(slot)
        job = self._slots[slot] = _Job(self, on_result, on_end, on_queue)
        if lane == "heavy":
            _heavy_jobs.append(job)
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
            failure, waiting = job.failure, list(_heavy_jobs)  # read first: a job's results precede its end
            ahead = sum(not other.stopped for other in waiting[: waiting.index(job)]) if job in waiting else 0
            if ahead != job.ahead and not job.stopped:
                job.ahead = ahead
                job.on_queue(ahead)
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
