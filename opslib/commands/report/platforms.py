"""The names that course platforms give to the files and folders of a download."""

import re
from typing import NamedTuple

# Each is searched for in "/FOLDER/PATH", where FOLDER is the one that the report was given.
INSIDE = r"(?<=.)/"  # so not in FOLDER's own name
PLATFORMS = {
    "GitHub Classroom": r"/(?P<task>[^/]+)-submissions/(?P=task)-(?P<name>[^/]+)/",
    "Gradescope": r"/assignment_\d+_export(?:\.zip)?/(?P<name>submission_\d+)/",
    "Moodle": INSIDE + r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_",
    "Brightspace": INSIDE + r"(?P<id>\d{3,})-\d{3,} - (?P<name>[^/]+?) ?- ",
    # The word before the date is "attempt", in the course's language.
    "Blackboard": INSIDE + r"(?P<assignment>[^/_]+)_(?P<name>[^/_]+)_[^\W\d_]+_\d{4}(-\d\d){5}",
    "Canvas": (
        INSIDE + r"(?:LATE_)?(?P<name>anon_\w{5}|[^/_]+(?:_[^/_\d]+)*?)_(?:(?i:late)_)?"
        r"(?:(?<=anon_\w{5}_)|(?P<id>[1-9]\d*)_)(?P<upload>[1-9]\d*)_"
    ),
    "nbgrader": r"^(?:/[^/]+)?/submitted/(?P<name>[^/]+?)(?:\.zip)?/(?P<assignment>[^/]+)/[^/]*$",
}


class Submission(NamedTuple):
    """What a platform's name tells. Only some platforms have each of the last three."""

    download: str  # the folder or zip that holds what the platform named
    name: str
    id: str
    upload: str
    assignment: str

    @property
    def student(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


def submissions_by(platform: str, paths: list[str], folder: str) -> dict[str, Submission]:
    """
    >>> path = "week1/Ann Lee_4711_assignsubmission_file/a.ipynb"
    >>> submissions_by("Moodle", [path], "class")[path].student
    'Ann Lee (4711)'
    """
    found = {}
    for path in paths:
        if match := re.search(PLATFORMS[platform], f"/{folder}/{path}"):
            fields = [match.groupdict().get(field) or "" for field in Submission._fields[1:]]
            download = match.string[: match.start()].removeprefix(f"/{folder}")
            found[path] = Submission(download, *fields)
    return found
