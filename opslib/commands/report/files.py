"""Lists the files in a folder of hand-ins. A zip is read in place, as if it were a folder."""

import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from opslib.commands import is_clutter

MAX_FILE_BYTES = 50_000_000
MAX_ZIP_DEPTH = 2  # a student's zip inside the platform's
UTF8_FLAG = 0x800
# zipfile unpacks the other methods with no limit on memory.
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# What zipfile raises for damage, for a password, and for a name that is not the UTF-8 it claims.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Unreadable(Exception):
    """Why a file does not count."""


class Entry(NamedTuple):
    """A file, or with `trouble` something that cannot be opened. Read it before taking the next."""

    path: str  # that of a folder or a zip ends with "/"
    read: Callable[[], bytes] = bytes
    trouble: str = ""


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def read_within_limit(file: IO[bytes], size: int) -> bytes:
    if size > MAX_FILE_BYTES:
        raise Unreadable(f"{size:,} bytes, above the limit of {MAX_FILE_BYTES:,}")
    return file.read(size)  # no more than that, even if a zip lies about the size


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_within_limit(file, path.stat().st_size)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in ZIP_METHODS:
        raise Unreadable("packed in an unusual way: unpack the zip first")
    try:
        with archive.open(member) as file:
            return read_within_limit(file, member.file_size)
    except ZIP_ERRORS:
        raise Unreadable("damaged inside its zip, or locked with a password") from None


def name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_FLAG:  # macOS writes UTF-8 without it, and Windows does not
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/").lstrip("/").removeprefix("./")  # PowerShell writes the first


def zip_entries(file: Path | IO[bytes], path: str, depth: int = 1) -> Iterator[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS:
        yield Entry(path, trouble="a zip that is cut short or damaged")
        return
    with archive:
        if not archive.infolist():
            yield Entry(path, trouble="an empty zip")
        for member in sorted(archive.infolist(), key=name_of):
            name = name_of(member)
            if not name or name.endswith("/") or any(map(is_clutter, name.split("/"))):
                continue
            if not is_zip(name):
                yield Entry(path + name, partial(read_member, archive, member))
                continue
            try:
                if depth == MAX_ZIP_DEPTH:
                    raise Unreadable("a zip in a zip in a zip: unpack the outer one first")
                inner = io.BytesIO(read_member(archive, member))
                yield from zip_entries(inner, f"{path}{name}/", depth + 1)
            except Unreadable as reason:
                yield Entry(f"{path}{name}/", trouble=str(reason))


def folder_entries(folder: Path, path: str, leave_out: set[str]) -> Iterator[Entry]:
    try:
        contents = sorted(place for place in folder.iterdir() if not is_clutter(place.name))
        if not contents:
            yield Entry(path)
        for place in contents:
            if place.is_symlink() or not (place.is_file() or place.is_dir()):
                yield Entry(path + place.name, trouble="a link or a special file: not followed")
            elif place.is_dir():
                yield from folder_entries(place, f"{path}{place.name}/", leave_out)
            elif is_zip(place.name):
                yield from zip_entries(place, f"{path}{place.name}/")
            elif os.path.realpath(place) not in leave_out:
                yield Entry(path + place.name, partial(read_file, place))
    except OSError as error:
        yield Entry(path, trouble=f"cannot be read: {error.strerror}")


def entries_in(place: Path, leave_out: set[str]) -> Iterator[Entry]:
    """`place` is a folder or a zip, and `leave_out` holds real paths."""
    entries = folder_entries(place, "", leave_out) if place.is_dir() else zip_entries(place, "")
    for entry in entries:  # macOS stores é as e and an accent
        yield entry._replace(path=unicodedata.normalize("NFC", entry.path))
