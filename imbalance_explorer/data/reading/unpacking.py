"""Take a file out of its gzip or zip wrapper, without letting it fill memory."""

import gzip
import io
import zipfile
from pathlib import PurePosixPath

from imbalance_explorer.data.limits import check_bytes
from imbalance_explorer.errors import DataError, listed, quoted

ZIP = b"PK\x03\x04"
_WORKBOOK_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_NOTES = {".md", ".names", ".pdf", ".html", ".doc", ".docx", ".png", ".jpg"}
_UNPACKED = "Once unpacked, the file"


def unpack(raw: bytes, name: str) -> tuple[bytes, str]:
    """Return the content and its name. A workbook, which is itself a zip file, stays whole."""
    if raw.startswith(b"\x1f\x8b"):
        raw, name = _gunzip(raw), name.lower().removesuffix(".gz")
    if raw.startswith(ZIP):
        raw, name = _unzip(raw, name)
    if raw.startswith(ZIP):
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                raise DataError("The archive holds another archive. Unpack it first.")
            check_bytes(sum(member.file_size for member in archive.infolist()), _UNPACKED)
    return raw, name


def _gunzip(raw: bytes) -> bytes:
    # The size that gzip records wraps at 4 GB and covers only the last member, so count before keeping.
    with gzip.GzipFile(fileobj=io.BytesIO(raw)) as stream:
        while stream.read(1 << 20):
            check_bytes(stream.tell(), _UNPACKED)
    return gzip.decompress(raw)


def _unzip(raw: bytes, name: str) -> tuple[bytes, str]:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if not _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            return raw, name
        tables = [member for member in archive.infolist() if _may_be_table(member)]
        if not tables:
            raise DataError("The archive holds no table.")
        if len(tables) > 1:
            names = listed([quoted(member.filename) for member in tables])
            raise DataError(f"The archive holds several files: {names}. Unpack it and choose one.")
        member = tables[0]
        if member.flag_bits & 1:
            raise DataError("The archive needs a password. Unpack it first.")
        check_bytes(member.file_size, _UNPACKED)
        with archive.open(member) as stream:
            return stream.read(member.file_size), member.filename


def _may_be_table(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename.lower())
    aside = path.name.startswith((".", "readme", "license")) or path.suffix in _NOTES
    return not (member.is_dir() or aside)
