"""From the bytes of a text file to UTF-8 with plain line ends."""

import io
import re
from itertools import islice

import chardet

from imbalance_explorer.errors import DataError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251", "cp1252"]
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")


def to_utf8(raw: bytes) -> bytes:
    found = chardet.detect(_evidence(raw), include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        what = "a picture" if str(found["mime_type"]).startswith("image/") else "not text"
        raise DataError(f"The file is {what}. Choose a table: CSV or other text, Excel, Parquet, ARFF or KEEL.")
    if not raw.isascii() or b"\0" in raw[:1000]:
        try:
            raw = raw.decode(found["encoding"]).removeprefix("\ufeff").encode()
        except UnicodeDecodeError as error:
            line = raw.count(b"\n", 0, error.start) + 1
            raise DataError(
                f"Line {line:,} is not in the same encoding as the rest ({found['encoding']}). Save the file as UTF-8."
            ) from None
    if (zero := raw.find(b"\0")) >= 0:
        line = raw.count(b"\n", 0, zero) + 1
        raise DataError(f"Line {line:,} holds a zero byte, so the file is damaged or is not text.")
    return raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in raw else raw


def _evidence(raw: bytes) -> bytes:
    """Pick the bytes that tell encodings apart: among many English cells, Russian ones pass for French."""
    if b"\0" in raw[:1000]:
        return raw[:100_000]
    lines = b"".join(islice((line for line in io.BytesIO(raw) if not line.isascii()), 1000))
    words = (match[0] for match in _WORD.finditer(lines) if not match[0].isascii())
    return b" ".join(islice(words, 5000)) or raw[:1000]
