"""Lesson 00: a first exercise, to see the checker at work."""


def largest(values: list[int]) -> int:
    """Return the largest number in a list.

    `values` is a list of at least one number. Some or all of them may be negative.

    For example, `largest([3, 9, 4])` gives `9`.
    """
    best = values[0]
    for value in values:
        if value > best:
            best = value
    return best
