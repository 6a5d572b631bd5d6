"""The saved form of the settings: a small JSON file, or the query of a link.

Both come from strangers. A value is only ever checked against its parameter and then assigned to it.
"""

import copy
import json
from typing import Any
from urllib.parse import parse_qsl, urlencode

import param

from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.errors import InputError, quoted

VERSION = 1
MAX_BYTES = 64_000
Settings = dict[str, dict[str, Any]]  # by section, then by name


class SettingsError(InputError):
    """The settings were not applied. The message names the one at fault."""


def owners(state: AppState) -> dict[str, Any]:
    """What holds each section's settings."""
    return {"app": state, **state.sections}


def settings_of(state: AppState) -> Settings:
    return {key: {name: getattr(owner, name) for name in owner.SAVED} for key, owner in owners(state).items()}


def to_json(settings: Settings) -> str:
    return json.dumps({"version": VERSION, **settings}, indent=2, ensure_ascii=False) + "\n"


def from_json(contents: bytes) -> Settings:
    _check_size(contents)
    saved = _parsed(contents, "The settings file")
    if not isinstance(saved, dict) or "version" not in saved:
        raise SettingsError("This is not a settings file of Imbalance Explorer: it has no version.")
    if (version := saved.pop("version")) != VERSION:
        raise SettingsError(f"The settings file has version {quoted(version)}, and this release reads {VERSION}.")
    return saved


def to_query(state: AppState) -> str:
    """Only what differs from the defaults, such as `page=ensembles&train.hidden=7`."""
    changed = {
        f"{key}.{name}".removeprefix("app."): value
        if isinstance(value, str)
        else json.dumps(value, separators=(",", ":"))
        for key, owner in owners(state).items()
        for name in owner.SAVED
        if (value := getattr(owner, name)) != type(owner).param[name].default
    }
    return urlencode(changed, safe="[],*()/")


def from_query(query: str, state: AppState) -> Settings:
    """Keys without a section that are not ours are passed over: mail and chat programs add their own."""
    _check_size(query)
    settings: Settings = {}
    for key, text in parse_qsl(query.removeprefix("?"), keep_blank_values=True):
        section, _, name = key.rpartition(".")
        if section or name in state.SAVED:
            is_text = isinstance(_parameter(state, section or "app", name).default, str)
            settings.setdefault(section or "app", {})[name] = text if is_text else _parsed(text, f"The link's {key}")
    return settings


def apply(settings: Settings, state: AppState) -> None:
    """All of them or none. A setting that is left out takes its default, or for the data stays as it is."""
    for section, values in settings.items():
        if not isinstance(values, dict):
            raise SettingsError(f"The section {quoted(section)} must hold settings by name.")
        for name, value in values.items():
            _check(f"{section}.{name}", _parameter(state, section, name), value)
    for key, owner in reversed(owners(state).items()):
        values = {name: copy.copy(type(owner).param[name].default) for name in owner.SAVED} | settings.get(key, {})
        if owner is not state.data:
            owner.param.update(**values)
            owner.param.update(**values)  # again: one setting may have reset another, as a new rule does the picks
        elif key in settings:
            state.data.restore(values)


def _check_size(contents: bytes | str) -> None:
    if len(contents) > MAX_BYTES:
        raise SettingsError(f"Settings may take {MAX_BYTES // 1000} kB, and these take more.")


def _parsed(text: bytes | str, what: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{what} cannot be read as JSON: {error}.") from None


def _parameter(state: AppState, section: str, name: str) -> Any:
    owner = owners(state).get(section)
    if owner is None or name not in owner.SAVED:
        raise SettingsError(f"There is no setting {quoted(f'{section}.{name}')}.")
    return type(owner).param[name]


def _check(key: str, parameter: Any, value: Any) -> None:
    if isinstance(parameter, param.Selector):
        several, objects = isinstance(parameter, param.ListSelector), list(parameter.objects)
        items = value if several and isinstance(value, list) else [value]
        good = several == isinstance(value, list) and all(
            type(item) is type(objects[0]) and item in objects for item in items
        )
        wanted = f"{'a list from' if several else 'one of'} {', '.join(map(str, objects))}"
    elif isinstance(parameter, param.Number):
        whole, (low, high) = isinstance(parameter, param.Integer), parameter.bounds
        good = type(value) in ((int,) if whole else (int, float)) and low <= value <= high
        wanted = f"a {'whole ' * whole}number from {low:,} to {high:,}"
    elif isinstance(parameter, param.List):
        good = (value is None and parameter.allow_None) or (isinstance(value, list) and all(map(_is_short_text, value)))
        wanted = "a list of names"
    else:
        good, wanted = _is_short_text(value), "text of at most 1,000 characters"
    if not good:
        raise SettingsError(f"The setting {key} must be {wanted}, not {quoted(json.dumps(value))}.")


def _is_short_text(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= 1000 and not any("\ud800" <= letter <= "\udfff" for letter in value)
