"""What the lessons ask. Each lesson's module lists its `EXERCISES` and `QUESTIONS`.

A lesson's first question can be guessed before the rule is taught.
"""

import pkgutil
from importlib import import_module

from opslib.course.checking.exercise import Exercise
from opslib.course.checking.question import Question

# By number: "05" is the module lesson_05_roi_pool.
LESSONS = {
    module.name.split("_")[1]: import_module(f"{__name__}.{module.name}")
    for module in pkgutil.iter_modules(__path__)
    if module.name.startswith("lesson_")
}

EXERCISES: dict[str, Exercise] = {}
QUESTIONS: dict[str, Question] = {}
for lesson in LESSONS.values():
    EXERCISES |= {exercise.name: exercise for exercise in lesson.EXERCISES}
    QUESTIONS |= {question.name: question for question in lesson.QUESTIONS}
