"""What a setting may hold. Settings come from strangers, so a value is only ever checked and then assigned.

One declaration serves the recipe, the settings file, links and the app's controls.
"""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

from imbalance_explorer.errors import InputError, quoted

MAX_TEXT = 1000
Values: TypeAlias = dict[str, Any]  # one section's settings by name, as JSON holds them


class SettingsError(InputError):
    """The settings were not applied. The message names the one at fault."""


@dataclass(frozen=True)
class Number:
    """Whole if its default is."""

    label: str
    default: float
    low: float
    high: float
    step: float | None = None

    @property
    def is_whole(self) -> bool:
        return isinstance(self.default, int)

    @property
    def allowed(self) -> str:
        return f"a {'whole ' * self.is_whole}number from {self.low:,} to {self.high:,}"

    def accepts(self, value: object) -> bool:
        if isinstance(value, bool) or not isinstance(value, int if self.is_whole else int | float):
            return False
        return self.low <= value <= self.high


@dataclass(frozen=True)
class Choice:
    """One key of `labels`, or a list of them if its default is a tuple or None. It may be null if its default is."""

    label: str
    default: object
    labels: Mapping[Any, str]

    @property
    def is_several(self) -> bool:
        return self.default is None or isinstance(self.default, tuple)

    @property
    def allowed(self) -> str:
        keys = ", ".join(str(key) or '""' for key in self.labels)
        return f"{'a list from' if self.is_several else 'one of'} {keys}"

    def accepts(self, value: object) -> bool:
        if value is None:
            return self.default is None
        items, kind = value if isinstance(value, list) else [value], type(next(iter(self.labels)))
        return self.is_several == isinstance(value, list) and all(type(i) is kind and i in self.labels for i in items)


@dataclass(frozen=True)
class Text:
    label: str
    default: str = ""
    allowed = f"text of at most {MAX_TEXT:,} characters"

    def accepts(self, value: object) -> bool:
        return _is_short_text(value)


@dataclass(frozen=True)
class Names:
    """A list of texts. It may be null if its default is."""

    label: str
    default: tuple[str, ...] | None = ()
    allowed = "a list of names"

    def accepts(self, value: object) -> bool:
        return all(map(_is_short_text, value)) if isinstance(value, list) else value is None and self.default is None


@dataclass(frozen=True)
class Flag:
    label: str
    default: bool = False
    allowed = "true or false"

    def accepts(self, value: object) -> bool:
        return isinstance(value, bool)


Field: TypeAlias = Number | Choice | Text | Names | Flag


def setting(field: Field) -> Any:
    """Declare an attribute of a `Part`."""
    return dataclasses.field(default=field.default, metadata={"field": field})


@dataclass(frozen=True)
class Part:
    """Settings that belong together. A subclass declares each with `setting`."""

    @classmethod
    def fields(cls) -> dict[str, Field]:
        return {field.name: field.metadata["field"] for field in dataclasses.fields(cls)}

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        """From those of `values` that are this part's. The rest take their defaults."""
        return cls().changed(**{name: values[name] for name in cls.fields() if name in values})

    def changed(self, **values: object) -> Self:
        return dataclasses.replace(self, **{name: tuple(v) if isinstance(v, list) else v for name, v in values.items()})

    def values(self) -> Values:
        return {name: list(v) if isinstance(v := getattr(self, name), tuple) else v for name in self.fields()}


def field_named(fields: Mapping[str, Field], section: str, name: str) -> Field:
    if name not in fields:
        raise SettingsError(f"There is no setting {quoted(f'{section}.{name}')}.")
    return fields[name]


def check(fields: Mapping[str, Field], section: str, values: object) -> None:
    """Raise `SettingsError` unless each of a section's `values` suits its field."""
    if not isinstance(values, dict):
        raise SettingsError(f"The section {quoted(section)} must hold settings by name.")
    for name, value in values.items():
        if not (field := field_named(fields, section, name)).accepts(value):
            given = quoted(json.dumps(value))
            raise SettingsError(f"The setting {section}.{name} must be {field.allowed}, not {given}.")


def _is_short_text(value: object) -> bool:
    """A lone surrogate passes JSON, and then cannot be written to a page or a file."""
    return isinstance(value, str) and len(value) <= MAX_TEXT and not any("\ud800" <= c <= "\udfff" for c in value)
