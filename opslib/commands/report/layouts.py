"""The layouts that are read without `--student`. Each raises `Doubt` where it would have to guess.

A wrong merge lets one student's pass hide another's failure. No rule here joins two names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import TypeVar

from opslib.commands import shipped_notebooks
from opslib.commands.report.hand_ins import HandIn
from opslib.commands.report.patterns import in_one_spelling, stem_of
from opslib.commands.report.platforms import Submission

Key = TypeVar("Key")

WORKING_FOLDER = "opslib-lessons"
COPY_NUMBER = re.compile(r"\(\d+\)")  # added when two files of one name meet, whoever wrote them
DASH = " - "
ONE_OR_TWO = "may be one student's, or two students'"


class Doubt(Exception):
    """Why the paths can be read in more than one way."""


def grouped(files: Iterable[HandIn], key: Callable[[HandIn], Key]) -> dict[Key, list[HandIn]]:
    groups = defaultdict(list)
    for file in files:
        groups[key(file)].append(file)
    return groups


def words_in(name: str) -> frozenset[str]:
    person = stem_of(name).partition("@")[0]  # a class shares the rest of an e-mail address
    return frozenset(re.findall(r"[^\W_]+", COPY_NUMBER.sub("", person).casefold()))


def have_a_common_exercise(files: list[HandIn]) -> bool:
    known = [file.exercises for file in files if file.exercises]
    return not known or bool(set.intersection(*known))


def require_one_author(files: list[HandIn]) -> None:
    """Nobody hands in an exercise under two names, but for a lesson beside their copy of it."""
    for pair in combinations(files, 2):
        first, second = sorted(pair, key=lambda file: len(file.stem))
        is_a_copy = first.stem == second.stem
        if not first.is_attempted and not COPY_NUMBER.search(second.stem):
            is_a_copy = second.stem.startswith(first.stem)
        if first.exercises & second.exercises and not is_a_copy:
            raise Doubt(f"{first.path} and {second.path} {ONE_OR_TWO}")


def check_platform(platform: str, found: dict[HandIn, Submission]) -> None:
    for name, files in grouped(found, lambda file: found[file].name).items():
        if len({found[file].download for file in files}) > 1:
            raise Doubt(f"{name} stands in several top folders, and may be several people")
        has_many_ids = len({found[file].id for file in files}) > 1
        if platform == "Moodle" and has_many_ids and not have_a_common_exercise(files):
            raise Doubt(f"{name} has several Moodle numbers: namesakes, or several assignments")

    # People make names like some platforms' too, but then the class as a whole does not fit.
    if platform in ("Canvas", "nbgrader"):
        students = grouped(found, lambda file: found[file].student)
        if len(students) == 1 and len(found) > 1:
            raise Doubt(f"read as from {platform}, all would be one student's")
        for files in students.values():
            require_one_author(files)
    for upload, files in grouped(found, lambda file: found[file].upload).items():
        if upload and len({file.path.split(".zip/")[0] for file in files}) > 1:
            raise Doubt(f"read as from {platform}, two uploads would have the number {upload}")
    assignments: dict[str, str] = {}
    for file, submission in found.items():
        for exercise in file.exercises:
            if assignments.setdefault(exercise, submission.assignment) != submission.assignment:
                raise Doubt(f"read as from {platform}, two assignments would hold {exercise}")


def places_of(files: list[HandIn], folder: str) -> dict[HandIn, list[str]]:
    """The parts of each path, less `opslib lab`'s folder and one that repeats its zip's name."""
    is_wrapped = all(file.path.startswith(f"{folder}/") for file in files)
    wrapper = f"{folder}/" if is_wrapped else ""
    places = {}
    for file in files:
        parts = file.path.removeprefix(wrapper).split("/")
        places[file] = [
            part
            for above, part in zip(["", *parts], parts, strict=False)
            if part != WORKING_FOLDER and above != f"{part}.zip"
        ]
    return places


def check_folders(work: list[HandIn], places: dict[HandIn, list[str]], is_alone: bool) -> None:
    """One folder for each student: the notebooks lie right in it, and their names are lessons'."""
    folder_with: dict[frozenset[str], str] = {}
    for file in work:
        folder, *inside = places[file]
        if len(inside) > 1:
            raise Doubt(f"in {file.path}, more than one folder could be the student's")
        if (first := folder_with.setdefault(words_in(folder), folder)) != folder:
            raise Doubt(f"{first} and {folder} {ONE_OR_TWO}")

    # A lesson is known by its name standing in several folders, over the same exercise.
    names = {file: words_in(file.stem) - words_in(places[file][0]) for file in work}
    lessons = {words_in(lesson.name) for lesson in shipped_notebooks()}
    holders: dict[tuple[frozenset[str], str], str] = {}
    for file, name in names.items():
        for exercise in file.exercises:
            if holders.setdefault((name, exercise), places[file][0]) != places[file][0]:
                lessons.add(name)
    none_is_known = not is_alone and lessons.isdisjoint(names.values())
    copies = Counter(exercise for file in work for exercise in file.exercises)
    for files in grouped(work, lambda file: places[file][0]).values():
        require_one_author(files)
        own = {names[file] for file in files}
        for file in files:
            if any(lesson <= names[file] for lesson in own & lessons):
                continue
            is_renamed = any(copies[exercise] > 1 for exercise in file.exercises)
            may_be_several = len(own) > 1 and (is_renamed or own.isdisjoint(lessons))
            if none_is_known or may_be_several or DASH in file.stem:
                raise Doubt(f"in {file.path}, the folder's name or the file's may be the student's")


def check_files(work: list[HandIn], names: dict[HandIn, str], others: set[str]) -> None:
    """One file for each student: its name is the student's, and nothing more."""
    words = {file: words_in(names[file]) for file in work}
    users = defaultdict(set)  # of each word
    for number, name in enumerate([*words.values(), *map(words_in, others)]):
        for word in name:
            users[word].add(number)
    lessons = {words_in(lesson.name) for lesson in shipped_notebooks()}
    for file, own in words.items():
        rarest_first = sorted((users[word] for word in own), key=len)
        if not own or own in lessons or len(set.intersection(*rarest_first)) > 1:
            raise Doubt(f"no name is known for {file.path}, as a lesson or a file shares its name")
    if len(work) < 2:
        return

    if have_a_common_exercise(work):
        common = frozenset.intersection(*words.values())
        differences = "".join(frozenset.union(*words.values()) - common)
        if common and not differences.isdigit():
            raise Doubt(f'every name holds "{min(common)}", which may be no part of a student\'s')
        return
    exercises = [exercise for file in work for exercise in file.exercises]
    are_all_read = all(file.exercises for file in work)
    if are_all_read and not others and len(exercises) == len(set(exercises)):
        raise Doubt("no two notebooks hold the same exercise, so all may be one student's")
    first_with: dict[str, HandIn] = {}
    for file in work:
        for word in words[file]:
            if (first := first_with.setdefault(word, file)) is not file:
                raise Doubt(f"{first.path} and {file.path} {ONE_OR_TWO}")


def without_the_lesson(names: dict[HandIn, str], work: list[HandIn]) -> dict[HandIn, str]:
    """If all the files are "NAME - LESSON", or the reverse, what they share is the lesson."""
    if len(work) < 2 or not have_a_common_exercise(work):
        return names
    shared = set.intersection(*(set(names[file].split(DASH)) for file in work))
    shorter = {}
    for file, name in names.items():
        shorter[file] = DASH.join(piece for piece in name.split(DASH) if piece not in shared)
    return shorter


def names_by_layout(files: list[HandIn], folder: str) -> dict[str, str]:
    """One folder or one file for each student. Returns the name for each path that has one."""
    places = places_of(files, folder)
    loose = [file for file in files if len(places[file]) == 1]
    folder_work = [file for file in files if file.is_work and len(places[file]) > 1]
    lessons = {file.stem for file in folder_work}
    blank = [file for file in loose if file.stem in lessons and not file.is_attempted]
    loose_work = [file for file in loose if file.is_work and (file.troubles or file not in blank)]
    check_folders(folder_work, places, is_alone=len(folder_work + loose_work) == 1)

    names = without_the_lesson({file: file.stem for file in loose if file.is_notebook}, loose_work)
    check_files(loose_work, names, {part for file in folder_work for part in places[file]})
    if folder_work:
        names = {file: names[file] for file in loose_work}
    for file in files:
        if len(places[file]) > 1 and (folder_work or file.is_notebook or not loose_work):
            names[file] = stem_of(places[file][0])
    return in_one_spelling({file.path: name for file, name in names.items()})
