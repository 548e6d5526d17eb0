"""The rule for writing: no command destroys a file that it did not make, or someone's results."""

import hashlib
import os
import re
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from opslib.commands import CommandError, complain

KEPT_RESULTS = ".opslib-results"
MARK = re.compile(rb"<!-- Written by opslib .* -->\s*\Z")
# A CSV has no place for a mark, and the pages of 0.1.0 had none that showed an edit.
OLD_PAGE = rb"<!doctype html>(?s:.{,400})img-src data:; style-src(?s:.*?)"
UNMARKED = {
    "report": rb'\xef\xbb\xbf"student","solved",.*"files"\r?\n|'
    + OLD_PAGE
    + b"<title>Class report<",
    "export": OLD_PAGE + rb"<!-- Written by opslib export -->\s*\Z",
    "site": OLD_PAGE + rb'(<!-- Written by opslib site -->|<a href="../index.html">Contents</a>)',
}


def marked(command: str, name: str, page: bytes) -> bytes:
    """The page with a last line by which it is known again, until it is edited or renamed."""
    digest = hashlib.sha256(os.fsencode(name) + b"".join(page.split())).hexdigest()[:16]
    return page + f"<!-- Written by opslib {command} {digest} -->\n".encode()


def is_made_by(command: str, path: Path) -> bool:
    if not path.is_file():
        return False
    content = path.read_bytes()
    page = MARK.sub(b"", content)
    is_unchanged = content.split() == marked(command, path.name, page).split()  # git may add \r
    return is_unchanged or (command in UNMARKED and bool(re.match(UNMARKED[command], content)))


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


def write_page(command: str, path: Path, page: bytes) -> None:
    write_whole(path, marked(command, path.name, page), is_made_by(command, path))


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def write_edition(files: Mapping[Path, bytes | Path], earlier: set[Path]) -> bool:
    """Put `files`, each its content or a file to copy, in place of what an earlier run made.

    Returns whether every one could be written.
    """
    for path in files:
        require_ours(path, path in earlier)
    is_whole = True
    for path, source in files.items():
        content = source.read_bytes() if isinstance(source, Path) else source
        try:
            if not holds(path, content):  # its date stays, so that browsers keep their copy
                write_whole(path, content, is_ours=True)
        except CommandError as error:
            complain(str(error))
            is_whole = False
    for path in earlier - files.keys():
        path.unlink()
        with suppress(OSError):
            os.removedirs(path.parent)  # if it is empty now
    return is_whole


def keep_results(file: Path) -> Path:
    """Copy a file whose results are about to be replaced. Returns where the copy is."""
    content = file.read_bytes()
    digest = hashlib.sha256(content).hexdigest()[:8]
    copy = file.parent / KEPT_RESULTS / f"{file.stem}-{digest}{file.suffix}"
    for path, wanted in {copy: content, copy.with_name(".gitignore"): b"*\n"}.items():
        if not holds(path, wanted):
            write_whole(path, wanted)
    return copy
