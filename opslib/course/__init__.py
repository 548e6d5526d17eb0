"""Exercises, their checker, and the questions of the lessons."""

from opslib.course.checker import check, hint, solution

__all__ = ["check", "hint", "solution"]
