"""Every exercise by name, in the order of the lessons."""

from opslib.course.exercise import Exercise
from opslib.course.exercises import (
    accuracy,
    digits,
    layer,
    memory,
    no_loop,
    reductions,
    reshape,
    roi_align,
    roi_pieces,
    roi_pool,
    warm_up,
)

TOPICS = [
    ("00", warm_up),
    ("01", memory),
    ("02", reshape),
    ("03", reductions),
    ("04", accuracy),
    ("05", roi_pieces),
    ("05", roi_pool),
    ("06", roi_align),
    ("07", layer),
    ("08", no_loop),
    ("10", digits),
]
EXERCISES = {
    name: Exercise(lesson, value)
    for lesson, topic in TOPICS
    for name, value in vars(topic).items()
    if getattr(value, "__module__", "") == topic.__name__
}
