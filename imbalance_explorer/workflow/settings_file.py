"""The settings file: a small JSON object with a version, and the settings by section and name."""

import json
import os
from pathlib import Path
from typing import TypeAlias

from imbalance_explorer.errors import quoted
from imbalance_explorer.workflow.fields import SettingsError, Values

VERSION = 1
MAX_BYTES = 64_000
SECTIONS = ("app", "data", "train", "error_ratio", "ensembles", "decide", "sweep", "comparison")
Settings: TypeAlias = dict[str, Values]
PathLike: TypeAlias = str | os.PathLike[str]


def to_json(settings: Settings) -> str:
    return json.dumps({"version": VERSION, **settings}, indent=2, ensure_ascii=False) + "\n"


def from_json(contents: bytes) -> Settings:
    """Each section's values are checked by whatever uses them."""
    check_size(contents)
    saved = parsed(contents, "The settings file")
    if not isinstance(saved, dict) or "version" not in saved:
        raise SettingsError("This is not a settings file of Imbalance Explorer: it has no version.")
    if (version := saved.pop("version")) != VERSION:
        raise SettingsError(f"The settings file has version {quoted(version)}, and this release reads {VERSION}.")
    if unknown := [section for section in saved if section not in SECTIONS]:
        raise SettingsError(f"There is no section {quoted(unknown[0])} of the settings.")
    return saved


def read_settings(path: PathLike | None) -> Settings:
    if path is None:
        return {}
    with Path(path).expanduser().open("rb") as file:
        return from_json(file.read(MAX_BYTES + 1))


def check_size(contents: bytes | str) -> None:
    if len(contents) > MAX_BYTES:
        raise SettingsError(f"Settings may take {MAX_BYTES // 1000} kB, and these take more.")


def parsed(text: bytes | str, what: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{what} cannot be read as JSON: {error}.") from None
