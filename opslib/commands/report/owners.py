"""Whose file it is: by `--student`, by a platform's names, or by the layout. Otherwise it asks."""

from opslib.commands import CommandError, counted, printable
from opslib.commands.report.hand_ins import HandIn
from opslib.commands.report.layouts import Doubt, check_platform, names_by_layout
from opslib.commands.report.patterns import STUDENT, likely_patterns, names_by_pattern
from opslib.commands.report.platforms import PLATFORMS, submissions_by

NAMES_SHOWN = 8


def names_by(student: str, paths: list[str], folder: str) -> dict[str, str]:
    """`student` is a pattern, or a platform."""
    for platform in PLATFORMS:
        if platform.casefold() == student.casefold():
            found = submissions_by(platform, paths, folder)
            return {path: submission.student for path, submission in found.items()}
    return names_by_pattern(student, paths, folder)


def names_unaided(files: list[HandIn], work: list[HandIn], folder: str) -> dict[str, str]:
    paths = [file.path for file in files]
    for platform in PLATFORMS:
        found = submissions_by(platform, paths, folder)
        strays = [file for file in work if file.path not in found]
        if not strays:
            check_platform(platform, {file: found[file.path] for file in work})
            return {path: submission.student for path, submission in found.items()}
        if any(file.path in found and not found[file.path].download for file in work):
            raise Doubt(f"some files are named as by {platform}, but {strays[0].path} is not")
    return names_by_layout(files, folder)


def joins_namesakes(names: dict[str, str], folder: str) -> bool:
    """Whether one name covers two students whom a platform keeps apart in one download."""
    for platform in ("Moodle", "Brightspace", "Canvas"):
        students: dict[tuple[str, str], str] = {}
        for path, found in submissions_by(platform, list(names), folder).items():
            if students.setdefault((found.download, names[path]), found.student) != found.student:
                return True
    return False


def offers(work: list[HandIn], folder: str) -> list[str]:
    """A line for each value of `--student` that fits most of the work, and gives other names."""
    paths = [file.path for file in work]
    exercises = [exercise for file in work for exercise in file.exercises]
    may_be_one_students = len(exercises) == len(set(exercises))
    lines: dict[tuple[tuple[str, str], ...], str] = {}
    for candidate in [*PLATFORMS, *likely_patterns(paths), STUDENT, f"../{STUDENT}/"]:
        names = names_by(candidate, paths, folder)
        students = sorted(set(names.values()))
        missed = len(paths) - len(names)
        joins_all = len(students) == 1 and len(names) > 1 and not may_be_one_students
        if missed > len(names) or joins_namesakes(names, folder):
            continue
        if joins_all and candidate != f"{STUDENT}/":
            continue
        shown = "; ".join(students[:NAMES_SHOWN]) + ("; …" if students[NAMES_SHOWN:] else "")
        line = f'  --student "{candidate}"  gives {counted(len(students), "student")}: {shown}'
        if missed:
            line += f"  (and no name for {counted(missed, 'notebook')})"
        lines.setdefault(tuple(names.items()), line)
    return list(lines.values())


def find_owners(files: list[HandIn], folder: str, student: str | None) -> dict[str, str]:
    """The student's name for each path that has one. `folder` is the name of what holds them."""
    work = [file for file in files if file.is_work] or files
    if student is not None:
        if names := names_by(student, [file.path for file in files], folder):
            return names
        problem = f"--student finds a name in none of the paths. One of them is {work[0].path}"
    else:
        try:
            return names_unaided(files, work, folder)
        except Doubt as doubt:
            problem = f"cannot tell whose files these are: {doubt}"
    advice = "Say where the student's name stands, or rearrange the files. These fit:"
    raise CommandError("\n".join(map(printable, [f"{problem}.", advice, *offers(work, folder)])))
