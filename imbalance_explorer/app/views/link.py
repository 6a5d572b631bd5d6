"""Keeps the address bar and the settings in step."""

import time
from typing import Any

from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.views.shell import Shell


class Link:
    def __init__(self, state: AppState, location: Any) -> None:
        self._state, self._location = state, location
        self.query = location.search.removeprefix("?")
        self._first = {"data": state.data.made_from}  # for an address that names no data
        self._fault = self._read() if self.query else ""

    def follow(self, shell: Shell) -> None:
        shell.say(self._fault)
        self._shell = shell
        self._location.param.watch(self._navigated, "search")
        for owner in settings.owners(self._state).values():
            owner.param.watch(self._changed, list(owner.SAVED))

    def _read(self) -> str:
        try:
            settings.apply(self._first | settings.from_query(self.query, self._state), self._state)
        except settings.SettingsError as error:
            return f"The link was not followed. {error}"
        return ""

    def _navigated(self, event: Any) -> None:
        if (query := event.new.removeprefix("?")) != self.query:
            self.query = query
            self._shell.say(self._read())

    def _changed(self, *_: Any) -> None:
        # A moment later, so that a dragged slider makes one entry in the browser's history.
        self._state.jobs.start(self, lambda _: map(time.sleep, [0.1]), self._write, lambda _: None)

    def _write(self, _: None) -> None:
        self.query = settings.to_query(self._state)
        self._location.search = f"?{self.query}" if self.query else ""
