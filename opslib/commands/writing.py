"""The rule for writing: no command destroys a file that it did not make, or someone's results."""

import hashlib
import os
import re
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from opslib.commands import CommandError, complain

KEPT_RESULTS = ".opslib-results"
# How a report begins. Once a spreadsheet has saved it, perhaps with grades, it is the user's.
REPORT = re.compile(
    rb'\xef\xbb\xbf"student","solved",.*"files"\r?\n'
    rb"|<!doctype html>(?s:.{,400})default-src 'none'(?s:.{,200})<title>Class report</title>"
)


def mark(command: str, name: str = "") -> bytes:
    """A page's last line. With the page's name in it, a renamed copy is the user's."""
    words = f"Written by opslib {command} {quote(os.fsencode(name))}"
    return f"<!-- {words.strip()} -->\n".encode()


def is_made_by(command: str, path: Path) -> bool:
    if not path.is_file():
        return False
    content = path.read_bytes()
    if command == "report":
        return bool(REPORT.match(content))
    return content.endswith((mark(command, path.name), mark(command)))


def require_ours(path: Path, is_ours: bool) -> None:
    if not is_ours and path.is_file() and path.stat().st_size:
        raise CommandError(
            f"{path} is not as this command made it, so it stays. Move it, or write elsewhere."
        )


def require_replaceable(path: Path, is_ours: bool) -> None:
    """Renaming a draft would replace anything, even what may not be written to."""
    if not path.exists():
        return
    if not path.is_file():
        raise CommandError(f"cannot write {path}: it is a folder, a pipe or a device.")
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise CommandError(f"cannot write {path}: it is read-only.")
    require_ours(path, is_ours)


def write_whole(path: Path, content: bytes, is_ours: bool = False) -> None:
    """Write all of the file or none of it, even if the disk fills or the user presses Ctrl-C."""
    require_replaceable(path, is_ours)
    target = Path(os.path.realpath(path))  # write through a link, not over it
    draft = target.with_name(f".opslib-{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_edition(files: Mapping[Path, bytes | Path], earlier: set[Path]) -> bool:
    """Put `files`, each its content or a file to copy, in place of what an earlier run made.

    Returns whether every one could be written.
    """
    for path in files:
        require_ours(path, path in earlier)
    is_whole = True
    for path, source in files.items():
        try:
            write_whole(path, source.read_bytes() if isinstance(source, Path) else source, True)
        except CommandError as error:
            complain(str(error))
            is_whole = False
    for path in earlier - files.keys():
        path.unlink()
        with suppress(OSError):
            os.removedirs(path.parent)  # if it is empty now
    return is_whole


def keep_results(notebook: Path) -> Path:
    """Copy a notebook whose results are about to be replaced. Returns where the copy is."""
    content = notebook.read_bytes()
    digest = hashlib.sha256(content).hexdigest()[:8]
    copy = notebook.parent / KEPT_RESULTS / f"{notebook.stem}-{digest}.ipynb"
    for path, wanted in {copy: content, copy.with_name(".gitignore"): b"*\n"}.items():
        if not (path.is_file() and path.read_bytes() == wanted):
            write_whole(path, wanted)
    return copy
