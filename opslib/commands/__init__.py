"""One module for each `opslib` subcommand, and the little that they share."""

import os
import shutil
import sys
import unicodedata
from importlib import metadata
from pathlib import Path

DISTRIBUTION = "opslib-workbench"

# A wheel holds the lessons inside the package; a checkout holds them beside it.
PACKAGE = Path(__file__).parents[1]
LESSONS = PACKAGE / "lessons" if (PACKAGE / "lessons").is_dir() else PACKAGE.parent / "notebooks"


class CommandError(Exception):
    """A problem that the user can mend. It is printed with no traceback."""


def installed_version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def shipped_lessons() -> list[Path]:
    lessons = sorted(LESSONS.glob("*.ipynb"))
    if not lessons:
        raise CommandError(f"there are no lessons in {LESSONS}. Install {DISTRIBUTION} again.")
    return lessons


def printable(text: str) -> str:
    r"""One line that cannot steer a terminal or reverse the text after it.

    >>> printable("Zoë\x1b[2J\n")
    'Zoë\\x1b[2J\\n'
    """

    def steers(letter: str) -> bool:
        reorders = "\u202a" <= letter <= "\u202e" or "\u2066" <= letter <= "\u2069"
        return reorders or unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")

    return "".join(ascii(letter)[1:-1] if steers(letter) else letter for letter in text)


def complain(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


def make_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{folder} is a file, but a folder is needed here.")
    folder.mkdir(parents=True, exist_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    """Write all of the file or none of it, even if the disk fills or the user presses Ctrl-C."""
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".opslib-{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
