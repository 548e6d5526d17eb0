"""`opslib lab`: copy the lessons to a working folder, never over a file, and open JupyterLab."""

import hashlib
import json
import os
import sys
import sysconfig
from collections import defaultdict
from enum import Enum, auto
from pathlib import Path

from opslib.commands import (
    AUTHORS_NOTEBOOK,
    CommandError,
    complain,
    say,
    shipped_lessons,
    shipped_notebooks,
)
from opslib.commands.writing import write_whole

# Maps each lesson to the digest of the shipped version that was last copied. The learner's own file
# cannot tell us that, since it changes whenever they run it.
MANIFEST = ".opslib-lessons.json"


class Fate(Enum):
    """What became of one lesson."""

    COPIED = auto()
    KEPT = auto()
    OUTDATED = auto()  # kept, though a newer one has shipped
    FOREIGN = auto()  # kept, and not in the manifest
    FAILED = auto()


def read_manifest(folder: Path) -> dict[str, str]:
    """A manifest that is missing or damaged only costs the news of what has changed."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return manifest if isinstance(manifest, dict) else {}


def free_name(taken: Path) -> Path:
    name = taken.with_stem(f"{taken.stem}-new")
    number = 1
    while os.path.lexists(name):
        number += 1
        name = taken.with_stem(f"{taken.stem}-new{number}")
    return name


def copy_lesson(lesson: Path, folder: Path, manifest: dict[str, str], update: bool) -> Fate:
    content = lesson.read_bytes()
    digest = hashlib.sha256(content).hexdigest()
    mine = folder / lesson.name
    fate = Fate.KEPT
    if not os.path.lexists(mine):
        write_whole(mine, content)
        fate = Fate.COPIED
    elif manifest.get(lesson.name) == digest:
        return Fate.KEPT
    elif not mine.is_file() or mine.read_bytes() != content:
        if not update:
            return Fate.OUTDATED if lesson.name in manifest else Fate.FOREIGN
        beside = free_name(mine)
        write_whole(beside, content)
        say(f"The current {lesson.name} is now beside yours, as {beside.name}.")
    manifest[lesson.name] = digest
    return fate


def tell_fates(folder: Path, fates: dict[Fate, list[str]]) -> None:
    lessons = {lesson.name for lesson in shipped_lessons()}
    copied = lessons.intersection(fates[Fate.COPIED])
    kept = lessons - copied - set(fates[Fate.FAILED])
    say(f"Lessons in {folder.resolve()}: {len(copied)} copied, {len(kept)} already there and kept.")
    if AUTHORS_NOTEBOOK in fates[Fate.COPIED]:
        say(f"Beside them, {AUTHORS_NOTEBOOK} shows an instructor how to write a lesson.")
    outdated = ", ".join(fates[Fate.OUTDATED])
    foreign = ", ".join(fates[Fate.FOREIGN])
    if outdated:
        say(f"There is a newer version of: {outdated}.")
    if foreign:
        say(f"These came from elsewhere, and may be out of date: {foreign}.")
    if outdated or foreign:
        say("Run this command with --update to get each beside your own copy, which stays as is.")


def copy_lessons(folder: Path, update: bool) -> bool:
    """Returns whether every file could be written."""
    notebooks = shipped_notebooks()
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{folder} is a file, but a folder is needed here.")
    manifest = read_manifest(folder)
    fates = defaultdict(list)
    for notebook in notebooks:
        try:
            fate = copy_lesson(notebook, folder, manifest, update)
        except (CommandError, OSError) as error:
            complain(f"{notebook.name}: not copied: {error}")
            fate = Fate.FAILED
        fates[fate].append(notebook.name)
    tell_fates(folder, fates)

    try:
        if manifest != read_manifest(folder):
            write_whole(folder / MANIFEST, json.dumps(manifest, indent=1).encode(), is_ours=True)
    except CommandError as error:
        complain(str(error))
        return False
    return not fates[Fate.FAILED]


def prefer_this_environment() -> None:
    """Otherwise a "python3" kernel that the user once registered could hide this environment's."""
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"


def launch_jupyterlab(folder: Path, options: list[str]) -> None:
    sys.stdout.flush()
    prefer_this_environment()
    # So that Lab's terminal finds `opslib doctor`, even if the environment was never activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    from jupyterlab.labapp import LabApp

    first = shipped_lessons()[0].name
    ours = {"ServerApp.root_dir": folder.resolve(), "LabApp.default_url": f"/lab/tree/{first}"}
    # Jupyter refuses an option that is given twice.
    given = {option.lstrip("-").partition("=")[0] for option in options}
    defaults = [f"--{name}={value}" for name, value in ours.items() if name not in given]
    LabApp.launch_instance([*defaults, *options])  # type: ignore[no-untyped-call]


def run(folder: Path, launch: bool, update: bool, jupyter_options: list[str]) -> int:
    is_whole = copy_lessons(folder, update)
    if launch:
        launch_jupyterlab(folder, jupyter_options)
    return 0 if is_whole else 1
