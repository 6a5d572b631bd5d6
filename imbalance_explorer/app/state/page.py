"""What every page's state has: saved settings, messages, and work that waits until the page is shown."""

import time
from collections.abc import Callable, Mapping
from typing import ClassVar, TypeVar

import param
from tqdm import tqdm

from imbalance_explorer.app.state.jobs import Jobs, Lane, Result, Work
from imbalance_explorer.errors import InputError
from imbalance_explorer.workflow.fields import Choice, Field, Flag, Names, Number, Part, Text, Values

Figure = TypeVar("Figure", int, float)
_LONG_SECONDS = 5


def parameter(part: type[Part], name: str) -> param.Parameter:
    """The parameter that holds one of a recipe's settings."""
    field = part.fields()[name]
    if isinstance(field, Choice):
        return choice(field.labels, part().values()[name], field.label, field.is_several)
    if isinstance(field, Number):
        kind = param.Integer if field.is_whole else param.Number
        return kind(field.default, bounds=(field.low, field.high), step=field.step, label=field.label)
    if isinstance(field, Names):
        return param.List(part().values()[name], item_type=str, label=field.label)
    return (param.Boolean if isinstance(field, Flag) else param.String)(field.default, label=field.label)


def field_of(held: param.Parameter) -> Field:
    """What a parameter may hold."""
    if isinstance(held, param.Selector):
        default = tuple(held.default) if isinstance(held.default, list) else held.default
        return Choice(held.label, default, {key: text for text, key in held.get_range().items()})
    if isinstance(held, param.Number):
        return Number(held.label, (int if isinstance(held, param.Integer) else float)(held.default), *held.bounds)
    if isinstance(held, param.List):
        return Names(held.label, None if held.allow_None else ())
    return Flag(held.label) if isinstance(held, param.Boolean) else Text(held.label)


def choice(labels: Mapping[str, str], default: object, label: str, several: bool = False) -> param.Parameter:
    """A parameter that takes one key of `labels`, or a list of them. Widgets show the labels."""
    kind = param.ListSelector if several else param.Selector
    return kind(
        default=default, objects={text: key for key, text in labels.items()}, label=label, allow_None=default is None
    )


def seed() -> param.Parameter:
    return param.Integer(0, bounds=(0, 9999), label="Seed")


def numbers(
    text: str,
    what: str,
    kind: Callable[[str], Figure] = float,  # type: ignore[assignment]
    most: int = 8,
    largest: float = 100_000,
) -> list[Figure] | None:
    """A short list of numbers typed with commas or spaces between them, or None for no text."""
    try:
        values = [kind(word) for word in text.replace(",", " ").split()]
    except ValueError:
        values = [kind("-1")]
    if len(values) > most or not all(0 <= value <= largest for value in values):
        raise InputError(f"Give the {what} as up to {most} numbers from 0 to {largest:,g}, with commas between them.")
    return values or None


class Activity(param.Parameterized):
    """One thing that the user can set going, with its own messages. Starting it again clears them."""

    fault = param.String("", doc="What went wrong, in plain text.")
    notice = param.String("", doc="What else the user should know of the last attempt.")
    status = param.String("", doc="What is being done, in plain text. Empty when nothing is.")
    progress = param.Number(None, bounds=(0, 1))

    def __init__(self, jobs: Jobs, **settings: object) -> None:
        super().__init__(**settings)
        self.jobs = jobs
        self._began: float | None = None

    def start(
        self,
        status: str,
        work: Work[Result],
        on_result: Callable[[Result], object],
        then: Callable[[], None] = lambda: None,
        lane: Lane = "light",
    ) -> None:
        """Run `work` in the background with `status` on show, and call `then` if it ends well."""

        def on_end(failure: str) -> None:
            self.param.update(status="", progress=None, **({"fault": failure} if failure else {}))
            if not failure:
                then()

        def on_news(ahead: int, fraction: float | None) -> None:
            if ahead:
                self.status = f"Queued: the computer is busy, with {ahead} ahead of you."
            else:
                self.show_progress(status, fraction)

        self._began = None
        self.param.update(fault="", notice="", status=status, progress=None)
        self.jobs.start(self, work, on_result, on_end, lane, on_news)

    def show_progress(self, status: str, fraction: float | None) -> None:
        """Once the work has gone on for a while, also say how long the rest may take."""
        self._began = self._began or time.monotonic()
        if fraction and (spent := time.monotonic() - self._began) > _LONG_SECONDS:
            status += f" About {tqdm.format_interval(spent * (1 - fraction) / fraction)} left."
        self.param.update(status=status, progress=fraction and min(fraction, 1))

    def dismiss(self) -> None:
        """Stop the work, and take back what was said of it."""
        self.jobs.cancel(self)
        self.param.update(fault="", notice="", status="", progress=None)


class PageState(Activity):
    """A subclass lists its `SAVED` parameters, and starts its work in `refresh`."""

    SAVED: ClassVar[tuple[str, ...]] = ()

    shown = param.Boolean(False)

    def __init__(self, jobs: Jobs, **settings: object) -> None:
        super().__init__(jobs, **settings)
        self._stale = True
        self.param.watch(self._catch_up, "shown")

    def saved(self) -> Values:
        return {name: getattr(self, name) for name in self.SAVED}

    def refresh(self) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        """Drop the results that the settings no longer describe."""

    def invalidate(self, *_: object) -> None:
        self.dismiss()
        self.clear()
        self._stale = True
        self._catch_up()

    def _catch_up(self, *_: object) -> None:
        if self.shown and self._stale:
            self._stale = False
            try:
                self.refresh()
            except InputError as error:
                self.fault = str(error)
