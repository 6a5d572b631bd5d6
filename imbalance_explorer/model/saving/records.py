"""Objects as a list of JSON records, and back. Only listed classes are built, from fields of their declared types.

A record refers only to earlier ones, so there are no cycles, and what several objects share stays shared.
"""

import dataclasses
import math
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Literal, Protocol, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from imbalance_explorer.data.calendar import Calendar
from imbalance_explorer.errors import InputError, quoted
from imbalance_explorer.model.saving.archive import Json, damaged

_CALENDAR: dict[str, object] = {"time": str, "code": str | None, "parts": list[str], "dates": list[str]}


@cache
def fields_of(cls: type) -> dict[str, object]:
    """The types of what is saved: a dataclass's fields, or the attributes that another class annotates."""
    hints = _CALENDAR if cls is Calendar else get_type_hints(cls)
    return {field.name: hints[field.name] for field in dataclasses.fields(cls)} if _is_data(cls) else hints


def to_records(root: object, classes: Mapping[str, type]) -> tuple[list[Json], list[np.ndarray]]:
    """The records, of which the root's is the last, and the arrays that they refer to."""
    names = {cls: name for name, cls in classes.items()}
    records: list[Json] = []
    arrays: list[np.ndarray] = []
    references: dict[int, Json] = {}

    def written(value: object) -> Json:
        if isinstance(value, np.generic):
            return written(value.item())
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, tuple | list):
            return [written(item) for item in value]
        if isinstance(value, dict):
            return {"pairs": [[written(key), written(item)] for key, item in value.items()]}
        if id(value) not in references and isinstance(value, np.ndarray):
            references[id(value)] = {"array": len(arrays)}
            arrays.append(value)
        elif id(value) not in references:
            cls: type = type(value)
            fields = {name: written(getattr(value, name)) for name in fields_of(cls)}
            references[id(value)] = {"record": len(records)}
            records.append({"type": names[cls], "fields": fields})
        return references[id(value)]

    written(root)
    return records, arrays


def from_records(records: Json, arrays: list[np.ndarray], classes: Mapping[str, type]) -> object:
    """The last record's object. Raises `DataError` unless every field is of its declared type."""
    built: list[object] = []

    def read(value: Json, depth: int = 0) -> object:
        match value:
            case list(items) if depth < 8:
                return tuple(read(item, depth + 1) for item in items)
            case {"pairs": list(pairs)} if depth < 8 and all(_is_pair(pair) for pair in pairs):
                return {read(pair[0]): read(pair[1], depth + 1) for pair in pairs if isinstance(pair, list)}
            case {"array": int(number)} if 0 <= number < len(arrays):
                return arrays[number]
            case {"record": int(number)} if 0 <= number < len(built):
                return built[number]
            case list() | dict():
                raise damaged("a part refers to one that is not there")
        return value

    for record in records if isinstance(records, list) else ():
        match record:
            case {"type": str(name), "fields": dict(fields)} if name in classes:
                built.append(_build(classes[name], name, {key: read(value) for key, value in fields.items()}))
            case _:
                raise damaged("it has a part of an unknown kind")
    if not built:
        raise damaged("it is empty")
    return built[-1]


def _is_data(cls: type) -> bool:
    return dataclasses.is_dataclass(cls)


def _is_pair(pair: Json) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str | int)


def _build(cls: type, name: str, fields: dict[str, object]) -> object:
    hints = fields_of(cls)
    faults = [key for key, value in fields.items() if key not in hints or not _is_of(value, hints[key])]
    # A field that a later release adds has a default, so that earlier files still open.
    if faults := faults or [key for key in hints if key not in fields and not hasattr(cls, key)]:
        raise damaged(f"there is a fault in {quoted(faults[0])} of a part of kind {quoted(name)}")
    if not _is_data(cls):
        instance: object = object.__new__(cls)
        instance.__dict__.update(fields)
        return instance
    try:
        return cls(**fields)
    except InputError as error:
        raise damaged(str(error).rstrip(".")) from None


def _is_of(value: object, hint: object) -> bool:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin is NDArray:  # from NumPy 2.5 it is an alias that hides the class
        origin = np.ndarray
    if origin in (Union, UnionType):
        return any(_is_of(value, part) for part in parts)
    if origin is Literal:
        return isinstance(value, str) and value in parts
    if origin in (tuple, list):
        if not isinstance(value, tuple):
            return False
        kinds = parts[:1] * len(value) if origin is list or parts[-1] is ... else parts
        return len(kinds) == len(value) and all(map(_is_of, value, kinds))
    if origin is dict:
        return isinstance(value, dict) and all(_is_of(pair, tuple[parts]) for pair in value.items())  # type: ignore[valid-type]
    if origin in (int, float) and type(value) is int:
        return abs(value) < 2**63
    if origin is float:
        return isinstance(value, float) and math.isfinite(value)
    if origin in (bool, int, str, NoneType):
        return type(value) is origin
    if Protocol in getattr(origin, "__bases__", ()):  # which class may stand here is for its holder to check
        return True
    return isinstance(origin, type) and isinstance(value, origin)
