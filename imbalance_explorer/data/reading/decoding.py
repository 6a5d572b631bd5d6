"""From the bytes of a text file to UTF-8 with plain line ends."""

import codecs
import re

import chardet

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.errors import DataError, quoted, suggestion

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp949": "Korean",
}
# To offer; any of Python's may be given. The last two are never guessed, since Western words would pass for them.
ENCODINGS = {"utf-8": "Unicode", "utf-16": "Unicode", **CODE_PAGES, "cp874": "Thai", "cp950": "Traditional Chinese"}


def to_utf8(
    raw: bytes, chosen: str | None, usual: str | None, before: int = 0
) -> tuple[bytes, str, tuple[Finding, ...]]:
    """Return the text, the encoding that it was in, and a finding if that is a guess.

    The user may have `chosen` the encoding. `usual` is the training file's, which new rows are likely to share.
    The file has `before` more lines ahead of these bytes.
    """
    encoding = (
        _codec(chosen)
        if chosen
        else _detect(raw, [usual] if usual in ENCODINGS and usual not in _UNICODE else list(CODE_PAGES))
    )
    try:
        if not (encoding == "utf-8" and raw.isascii()):
            raw = raw.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        line = before + raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"Line {line:,} is not in {encoding}. Set the encoding, or save the file as UTF-8.") from None
    if (zero := raw.find(b"\0")) >= 0:
        line = before + raw.count(b"\n", 0, zero) + 1
        raise DataError(f"Line {line:,} holds a zero byte, so the file is damaged or is not text.")
    text = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in raw else raw
    if chosen or encoding == usual or encoding not in CODE_PAGES:
        return text, encoding, ()
    guess = f"The encoding is guessed to be {encoding} ({CODE_PAGES[encoding]})"
    letter = re.search(rb"[\x80-\xff]", text)
    around = text[max(0, letter.start() - 20) : letter.start() + 40].decode(errors="ignore") if letter else ""
    example = next((cell for cell in re.split(r'[,;|"\t\n]', around) if not cell.isascii()), "")
    message = f"{guess}, which gives {quoted(example)}; if that is wrong, set the encoding."
    return text, encoding, (Finding("encoding", message, shareable=f"{guess}."),)


def _detect(raw: bytes, code_pages: list[str]) -> str:
    found = chardet.detect(raw, max_bytes=len(raw), include_encodings=_UNICODE + code_pages, compat_names=False)
    if found["encoding"] is None:
        what = "a picture" if str(found["mime_type"]).startswith("image/") else "not text"
        raise DataError(f"The file is {what}. Choose a table: CSV or other text, Excel, Parquet, ARFF or KEEL.")
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _codec(name: str) -> str:
    try:
        "a".encode(name)  # codecs.lookup also knows those that are not for text, such as "zip"
    except (LookupError, ValueError):
        raise DataError(f"Unknown encoding {quoted(name)}. {suggestion(name, ENCODINGS)}") from None
    return codecs.lookup(name).name
