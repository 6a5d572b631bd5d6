"""The container: `model.json`, and a NumPy file for each array that it refers to."""

import io
import json
import math
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from tokenize import TokenError
from typing import NoReturn, TypeAlias

import numpy as np
from numpy.lib import format as npy

from imbalance_explorer.errors import DataError

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"

FORMAT, VERSION = "imbalance-explorer model", 1
MAX_BYTES = 1_000_000_000  # of the file, and again once it is unpacked
MAX_JSON_BYTES = 100_000_000  # parsed, it takes many times as much
SUFFIX, CONTENTS = ".iem", "model.json"
# NumPy parses an array's header as a Python literal, so it can fail in any of the parser's ways.
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError),
    *(SyntaxError, TokenError, TypeError),
)


def damaged(cause: str) -> DataError:
    return DataError(f"The model file is damaged: {cause}. Copy it again, or train the model again.")


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise DataError(f"The model is larger than the limit of {limit / 1e6:,.0f} MB for a model file.")


def is_model_file(path: str) -> bool:
    """By its name, or else by its content."""
    file = Path(path).expanduser()
    if file.suffix.lower() == SUFFIX or not (file.is_file() and zipfile.is_zipfile(file)):
        return file.suffix.lower() == SUFFIX
    with suppress(*_UNREADABLE), zipfile.ZipFile(file) as archive:
        return CONTENTS in archive.namelist()
    return False


def pack(contents: dict[str, Json], arrays: list[np.ndarray]) -> bytes:
    parts = {CONTENTS: json.dumps({"format": FORMAT, "version": VERSION} | contents, allow_nan=False).encode()}
    for number, array in enumerate(arrays):
        npy.write_array(buffer := io.BytesIO(), array, (1, 0), allow_pickle=False)
        parts[f"arrays/{number}.npy"] = buffer.getvalue()
    check_size(len(parts[CONTENTS]), MAX_JSON_BYTES)
    check_size(sum(map(len, parts.values())), MAX_BYTES)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def unpack(raw: bytes) -> tuple[dict[str, Json], list[np.ndarray]]:
    """The contents and arrays that were packed. Anything else raises `DataError`."""
    check_size(len(raw), MAX_BYTES)
    if not raw.startswith(b"PK"):
        _not_a_model()
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            members = archive.infolist()
            if CONTENTS not in archive.namelist():
                _not_a_model()
            check_size(sum(member.file_size for member in members), MAX_BYTES)
            check_size(archive.getinfo(CONTENTS).file_size, MAX_JSON_BYTES)
            contents = _contents(_read(archive, CONTENTS))
            count = sum(member.filename.startswith("arrays/") and not member.is_dir() for member in members)
            return contents, [_array(_read(archive, f"arrays/{number}.npy")) for number in range(count)]
    except DataError:
        raise
    except _UNREADABLE as error:
        raise damaged(f"it cannot be unpacked ({error})") from None


def _not_a_model() -> NoReturn:
    raise DataError("The file is not a model. A model comes from train, save or the app's download.")


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile bounds only their output
        raise damaged("it is compressed in an unknown way")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _contents(text: bytes) -> dict[str, Json]:
    contents = json.loads(text)
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        _not_a_model()
    version = contents.get("version")
    if type(version) is not int or version < 1:
        raise damaged("it has no version")
    if version > VERSION:
        raise DataError(
            f"The model file is of version {version}, from a later release than this one, which reads up to version "
            f"{VERSION}. Upgrade imbalance-explorer."
        )
    return contents


def _array(raw: bytes) -> np.ndarray:
    """The header is checked first, since NumPy would allocate whatever it claims."""
    npy.read_magic(stream := io.BytesIO(raw))
    shape, is_fortran, dtype = npy.read_array_header_1_0(stream)
    if dtype.kind not in "biuf" or math.prod(shape) * dtype.itemsize != len(raw) - stream.tell():
        raise damaged("an array is not the plain numbers that it should be")
    values = np.frombuffer(raw, dtype, offset=stream.tell()).astype(dtype.newbyteorder("="))
    return values.reshape(shape, order="F" if is_fortran else "C")
