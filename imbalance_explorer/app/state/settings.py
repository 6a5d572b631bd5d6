"""The state's settings to and from their saved forms: a settings file's sections, or the query of a link."""

import copy
import json
from urllib.parse import parse_qsl, urlencode

from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.state.page import PageState, field_of
from imbalance_explorer.workflow.fields import Field, check, field_named
from imbalance_explorer.workflow.recipe import as_first_meant, is_handmade
from imbalance_explorer.workflow.settings_file import Settings, check_size, parsed


def owners(state: AppState) -> dict[str, AppState | PageState]:
    """What holds each section's settings."""
    return {"app": state, **state.sections}


def settings_of(state: AppState) -> Settings:
    return {key: {name: getattr(owner, name) for name in owner.SAVED} for key, owner in owners(state).items()}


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
    if is_handmade(state.ensembles.saved()):
        changed["ensembles.preset"] = state.ensembles.preset
    return urlencode(changed, safe="[],*()/")


def from_query(query: str, state: AppState) -> Settings:
    """Keys without a section that are not ours are passed over: mail and chat programs add their own."""
    check_size(query)
    settings: Settings = {}
    for key, text in parse_qsl(query.removeprefix("?"), keep_blank_values=True):
        section, _, name = key.rpartition(".")
        if section or name in state.SAVED:
            section = section or "app"
            is_text = isinstance(field_named(_fields(state, section), section, name).default, str)
            settings.setdefault(section, {})[name] = text if is_text else parsed(text, f"The link's {key}")
    return settings


def apply(settings: Settings, state: AppState) -> None:
    """All of them or none. A setting that is left out takes its default, or for the data stays as it is."""
    for section, values in settings.items():
        check(_fields(state, section), section, values)
    settings = settings | {"ensembles": as_first_meant(settings.get("ensembles", {}))}
    for key, owner in reversed(owners(state).items()):
        values = {name: copy.copy(type(owner).param[name].default) for name in owner.SAVED} | settings.get(key, {})
        if owner is not state.data:
            owner.param.update(**values)
            owner.param.update(**values)  # again: one setting may have reset another, as a new rule does the picks
        elif key in settings:
            state.data.restore(values)


def _fields(state: AppState, section: str) -> dict[str, Field]:
    owner = owners(state).get(section)
    return {name: field_of(type(owner).param[name]) for name in owner.SAVED} if owner else {}
