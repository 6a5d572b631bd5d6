"""A visitor's state outlives a dropped connection for a while, so that a new page can take it over."""

import secrets
import time
from collections.abc import Iterator

import param
from bokeh.application.application import SessionContext
from tornado.ioloop import IOLoop

from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.state.page import Activity

KEPT_SECONDS = 3600
MOST_KEPT = 50
_visits: dict[str, "Visit"] = {}


class Visit:
    """A state, and the one session that shows it. `ticket` is the secret with which its tab can come back, once."""

    def __init__(self) -> None:
        self.state, self.ticket = AppState(), ""
        self._session: SessionContext | None = None
        self._away_since: float | None = None
        self._own_watchers: set[int] = set()

    @staticmethod
    def find(ticket: str) -> "Visit | None":
        _close_the_forgotten()
        return _visits.get(ticket)

    def show_in(self, session: SessionContext) -> None:
        """Call this once the state has started, and before any view watches it."""
        if self.ticket:
            self._let_go()
            del _visits[self.ticket]
        self._own_watchers = {id(watcher) for _, watcher in self._watchers()}
        self._session, self._away_since, self.state.jobs.away = session, None, False
        self.ticket = secrets.token_urlsafe(24)
        _visits[self.ticket] = self

    def is_shown_in(self, session: SessionContext) -> bool:
        return session is self._session

    def cut_off(self, session: SessionContext) -> None:
        """The session has lost its connection. Work goes on, unless another visitor waits for it to end."""
        if self.is_shown_in(session):
            self._let_go()
            self._session, self._away_since, self.state.jobs.away = None, time.monotonic(), True
            IOLoop.current().call_later(KEPT_SECONDS + 1, _close_the_forgotten)
            _close_the_forgotten()

    def close(self) -> None:
        if _visits.pop(self.ticket, None):
            self._let_go()
            self._session = None
            self.state.close()

    def _let_go(self) -> None:
        """Free the state of the views of its last session."""
        for owner, watcher in list(self._watchers()):
            if id(watcher) not in self._own_watchers:
                owner.param.unwatch(watcher)
        self.state.jobs.on_start = lambda: None
        self.state.jobs.cancel_all(
            unless=lambda slot: isinstance(slot[0] if isinstance(slot, tuple) else slot, Activity)
        )
        self.state.train.pause()

    def _watchers(self) -> Iterator[tuple[param.Parameterized, param.parameterized.Watcher]]:
        for owner in self.state.watched:
            of_values = (watcher for by_kind in owner.param.watchers.values() for watcher in by_kind.get("value", ()))
            yield from ((owner, watcher) for watcher in {id(watcher): watcher for watcher in of_values}.values())


def _close_the_forgotten() -> None:
    away = [(visit._away_since, visit) for visit in _visits.values() if visit._away_since is not None]
    for place, (since, visit) in enumerate(sorted(away, key=lambda pair: -pair[0])):
        if place >= MOST_KEPT or time.monotonic() - since > KEPT_SECONDS:
            visit.close()
