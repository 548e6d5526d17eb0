"""`opslib lab`: copy the lessons to a working folder, never over a file, and open JupyterLab."""

import hashlib
import json
import os
import sysconfig
from pathlib import Path

from opslib.commands import CommandError, complain, say, shipped_lessons, shipped_notebooks
from opslib.commands.writing import write_whole

# Maps each lesson to the digest of the shipped version that was last copied. The learner's own file
# cannot tell us that, since it changes whenever they run it.
MANIFEST = ".opslib-lessons.json"


def read_manifest(folder: Path) -> dict[str, str]:
    """A manifest that is missing or damaged only costs the news of what has changed."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return manifest if isinstance(manifest, dict) else {}


def free_name(taken: Path) -> Path:
    name, number = taken.with_stem(f"{taken.stem}-new"), 1
    while os.path.lexists(name):
        number += 1
        name = taken.with_stem(f"{taken.stem}-new{number}")
    return name


def copy_lesson(lesson: Path, folder: Path, manifest: dict[str, str], update: bool) -> None:
    """Note its version in the manifest, once the learner has that version."""
    content = lesson.read_bytes()
    digest = hashlib.sha256(content).hexdigest()
    mine = folder / lesson.name
    if not os.path.lexists(mine):
        write_whole(mine, content)
    elif manifest.get(lesson.name) != digest and mine.read_bytes() != content:
        if not update:
            news = "has a newer version" if lesson.name in manifest else "came from elsewhere"
            say(f"{lesson.name} {news}. To get the current one beside yours, add --update.")
            return
        beside = free_name(mine)
        write_whole(beside, content)
        say(f"The current {lesson.name} is now beside yours, as {beside.name}.")
    manifest[lesson.name] = digest


def copy_lessons(folder: Path, update: bool) -> bool:
    """Returns whether every file could be written."""
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{folder} is a file, but a folder is needed here.")
    lessons = [folder / lesson.name for lesson in shipped_lessons()]
    kept = sum(map(os.path.lexists, lessons))
    manifest, problems = read_manifest(folder), []
    for notebook in shipped_notebooks():
        try:
            copy_lesson(notebook, folder, manifest, update)
        except (CommandError, OSError) as error:
            problems.append(f"{notebook.name}: not copied: {error}")
    try:
        if manifest != read_manifest(folder):
            write_whole(folder / MANIFEST, json.dumps(manifest, indent=1).encode(), is_ours=True)
    except CommandError as error:
        problems.append(str(error))
    for problem in problems:
        complain(problem)
    copied = sum(map(os.path.lexists, lessons)) - kept
    say(f"Lessons in {folder.resolve()}: {copied} copied, {kept} already there and kept.")
    return not problems


def prefer_this_environment() -> None:
    """Otherwise a "python3" kernel that the user once registered could hide this environment's."""
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"


def launch_jupyterlab(folder: Path, options: list[str]) -> None:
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
