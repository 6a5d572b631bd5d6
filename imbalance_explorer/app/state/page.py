"""What every page's state has: saved settings, messages, and work that waits until the page is shown."""

from collections.abc import Callable
from typing import Any, ClassVar

import param

from imbalance_explorer.app.state.jobs import Jobs, Work
from imbalance_explorer.errors import InputError


def choice(labels: dict[str, str], default: Any, label: str, several: bool = False) -> Any:
    """A parameter that takes one key of `labels`, or a list of them. Widgets show the labels."""
    kind = param.ListSelector if several else param.Selector
    return kind(default=default, objects={text: key for key, text in labels.items()}, label=label)


def seed() -> Any:
    return param.Integer(0, bounds=(0, 9999), label="Seed")


def numbers(text: str, what: str, kind: type = float, most: int = 8, largest: float = 100_000) -> list[Any] | None:
    """A short list of numbers typed with commas or spaces between them, or None for no text."""
    try:
        values = [kind(word) for word in text.replace(",", " ").split()]
    except ValueError:
        values = [-1]
    if len(values) > most or not all(0 <= value <= largest for value in values):
        raise InputError(f"Give the {what} as up to {most} numbers from 0 to {largest:,g}, with commas between them.")
    return values or None


class PageState(param.Parameterized):
    """A subclass lists its `SAVED` parameters, and starts its work in `refresh`."""

    SAVED: ClassVar[tuple[str, ...]] = ()

    shown = param.Boolean(False)
    fault = param.String("", doc="What went wrong, in plain text.")
    status = param.String("", doc="What is being done, in plain text. Empty when nothing is.")
    progress = param.Number(None, bounds=(0, 1))

    def __init__(self, jobs: Jobs, **settings: Any) -> None:
        super().__init__(**settings)
        self.jobs, self._stale = jobs, True
        self.param.watch(self._catch_up, "shown")

    def refresh(self) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        """Drop the results that the settings no longer describe."""

    def invalidate(self, *_: Any) -> None:
        self.jobs.cancel(self)
        self.param.update(fault="", status="", progress=None)
        self.clear()
        self._stale = True
        self._catch_up()

    def _catch_up(self, *_: Any) -> None:
        if self.shown and self._stale:
            self._stale = False
            try:
                self.refresh()
            except InputError as error:
                self.fault = str(error)

    def _start(
        self,
        status: str,
        work: Work,
        on_result: Callable[[Any], None],
        then: Callable[[], None] = lambda: None,
        lane: str = "light",
        slot: object = None,
    ) -> None:
        """Run `work` in the background with `status` on show, and call `then` if it ends well."""

        def on_end(failure: str) -> None:
            self.param.update(fault=failure, status="", progress=None)
            if not failure:
                then()

        def on_queue(ahead: int) -> None:
            self.status = f"Queued: the computer is busy, with {ahead} ahead of you." if ahead else status

        self.param.update(fault="", status=status, progress=None)
        self.jobs.start(slot or self, work, on_result, on_end, lane, on_queue)
