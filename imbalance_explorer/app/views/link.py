"""Keeps the address bar and the settings in step."""

import re
import time

import param
from panel.io.location import Location

from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.views.shell import Shell
from imbalance_explorer.workflow.fields import SettingsError


class Link:
    def __init__(self, state: AppState, location: Location, is_resumed: bool = False) -> None:
        """A resumed state is newer than its address."""
        self._state, self._location = state, location
        self.query = _settings_in(location.search)
        self._fault = self._read() if self.query and not is_resumed else ""
        self._is_resumed = is_resumed

    def follow(self, shell: Shell) -> None:
        shell.say(self._fault)
        self._shell = shell
        self._location.param.watch(self._navigated, "search")
        for owner in settings.owners(self._state).values():
            owner.param.watch(self._changed, list(owner.SAVED))
        if self._is_resumed:
            self._changed()

    def _read(self) -> str:
        state = self._state
        try:
            settings.apply({"data": state.data.first} | settings.from_query(self.query, state), state)
        except SettingsError as error:
            return f"The link was not followed. {error}"
        return ""

    def _navigated(self, event: param.parameterized.Event) -> None:
        if (query := _settings_in(event.new)) != self.query:
            self.query = query
            self._shell.say(self._read())

    def _changed(self, *_: object) -> None:
        # A moment later, so that a dragged slider makes one entry in the browser's history.
        self._state.jobs.start(self, lambda _: map(time.sleep, [0.1]), self._write, lambda _: None)

    def _write(self, _: None) -> None:
        self.query = settings.to_query(self._state)
        self._location.search = f"?{self.query}" if self.query else ""
        self._shell.say("")


def _settings_in(search: str) -> str:
    return re.sub(r"(^|&)(resume|theme)=[^&]*", "", search.removeprefix("?")).removeprefix("&")
