"""Exercises, their checker, and the questions of the lessons."""
