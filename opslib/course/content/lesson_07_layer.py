"""Lesson 07: inside a layer."""

from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways


def add_border(row, lanes):
    """Return the row with the border that a vector kernel needs.

    The kernel loads `lanes` values at a time, so the length must be a multiple of `lanes`. Add as
    few values as possible on the right, each a copy of the row's last value. `row` is a 1-D array
    that is not empty.

    For example, `add_border(np.array([-3., -1, -2]), 4)` gives `[-3, -1, -2, -2]`.
    """
    missing = -len(row) % lanes  # 0 when the lanes already fit
    return np.concatenate([row, np.full(missing, row[-1])])


def row_case(rng: Random, size: int) -> Arguments:
    length = rng.randint(1, 2 * size + 1)
    return numbers(rng, length), rng.choice([2, 3, 4, 4, 5, 8])


ADD_BORDER = exercise(
    add_border,
    row_case,
    *in_place_of(
        "-len(row) % lanes",
        "Add only what the last load lacks, which may be nothing.",
        ("width=full", "You add a whole load when the row fits.", "lanes - len(row) % lanes"),
        ("width=remainder", "You add as many values as the last load has.", "len(row) % lanes"),
        ("width=always", "You always add `lanes` values.", "lanes"),
        (
            "width=one_load",
            "You fill the row up to `lanes` values, but a longer row takes several loads.",
            "lanes - len(row)",
            "max(lanes - len(row), 0)",
        ),
    ),
    *in_place_of(
        "row[-1]",
        "Copy the nearest value, which is the last.",
        ("fill=zero", "You fill the border with zeros, which would win in a negative row.", "0"),
        ("fill=first", "You fill the border with the first value.", "row[0]"),
        ("fill=lowest", "You fill the border with −inf, which suits only a maximum.", "-np.inf"),
    ),
    Mistake(
        "join=both_sides",
        "You put a border on both sides, as `np.pad` does when given one number. Give it a pair "
        "that starts with 0.",
        {"[row, ": "[np.full(missing, row[0]), row, "},
    ),
    Mistake(
        "join=dropped",
        "You return the row with no border. `np.append` and `np.concatenate` make a new array: "
        "return that one.",
        {"-len(row) % lanes": "0"},
    ),
    hard=[
        (np.array([4.0, 7]), 1),
        (np.array([0.00012, 0.00034]), 4),
        (np.array([-3e12, -2e12]), 4),
        (np.array([4.0, 7]), 16),
        (shuffled(7), 6),
        (shuffled(70), 32),
    ],
    hints=[
        "`len(row) % lanes` values are in the last load. How many does it lack, and what if that "
        "is 0?",
        "It lacks `-len(row) % lanes`. Join that many copies of `row[-1]` on with "
        "`np.concatenate`.",
    ],
)


def split_window(steps, threads):
    """Share the steps among threads, and return each part's (start, stop).

    Make one part for each thread, but never more parts than `steps`, which is at least 1. Each part
    gets `steps // parts` steps, and the last also takes all that remain. The first starts at 0. As
    in a slice, `stop` is the part's last step plus 1.

    For example, `split_window(11, 3)` gives `[(0, 3), (3, 6), (6, 11)]`.
    """
    parts = min(threads, steps)
    share = steps // parts
    windows = []
    for part in range(parts):
        start = part * share
        stop = steps if part == parts - 1 else start + share
        windows.append((start, stop))
    return windows


def window_case(rng: Random, size: int) -> Arguments:
    return rng.randint(1, 3 * size), rng.randint(1, size + 1)


SHARES = "Here each part gets `steps // parts`, and the last takes the remainder."
SPLIT_WINDOW = exercise(
    split_window,
    window_case,
    Mistake(
        "parts=threads",
        "You make a part for every thread, even when there are fewer steps than threads.",
        {"min(threads, steps)": "threads"},
    ),
    Mistake(
        "parts=share_of_threads",
        "You divide the steps by the number of threads, which gives 0 when there are fewer steps. "
        "Divide by the number of parts.",
        {"// parts": "// threads"},
    ),
    Mistake(
        "rest=dropped",
        "You drop the remainder, so no thread does the last steps. The last part stops at `steps`.",
        {"part == parts - 1": "False"},
    ),
    *ways(
        "rest=spread",
        f"You spread the remainder over the parts. {SHARES}",
        {
            "part * share": "part * share + min(part, steps % parts)",
            "start + share": "start + share + (part < steps % parts)",
        },
        {"part * share": "part * steps // parts", "start + share": "(part + 1) * steps // parts"},
    ),
    Mistake(
        "rest=fractions", f"You divide with `/`, which cuts a step in two. {SHARES}", {"//": "/"}
    ),
    *ways(
        "rest=rounded_up",
        f"You round the share up. {SHARES}",
        {
            "steps // parts": "-(-steps // parts)",
            "(start, stop)": "(min(start, steps), min(stop, steps))",
        },
        {"steps // parts": "-(-steps // parts)", "(start, stop)": "(start, min(stop, steps))"},
    ),
    Mistake(
        "stop=inclusive",
        "You give each part's last step as its stop. The stop is one past it.",
        {"(start, stop)": "(start, stop - 1)"},
    ),
    *usual.in_a_loop("part", "parts", "windows.append"),
    hard=[(3, 64), (23, 12), (100, 7), (5003, 4)],
    hints=[
        "There are `min(threads, steps)` parts, and part p starts at `p * (steps // parts)`.",
        "Each part stops where the next one starts, and the last stops at `steps`.",
    ],
)


def peak_memory(tensors):
    """Return the most bytes that are alive at any one step.

    `tensors` is a list of at least one (first, last, size), in no special order. Each takes `size`
    bytes from step `first` to step `last`, both included. Steps count from 0. No pool can be
    smaller than this.

    For example, `peak_memory([(0, 2, 10), (3, 4, 50), (1, 3, 20)])` gives `70`, at step 3.
    """
    final_step = max(last for _, last, _ in tensors)
    peak = 0
    for step in range(final_step + 1):
        alive = 0
        for first, last, size in tensors:
            if first <= step <= last:
                alive += size
        peak = max(peak, alive)
    return peak


def lifetimes_case(rng: Random, size: int) -> Arguments:
    tensors = []
    for _ in range(rng.randint(1, size + 1)):
        first = rng.randint(0, size + 1)
        # Were all to end at step 0, a `range` that stops one short would be empty, and raise.
        last = max(first + rng.randint(0, 2), 1)
        tensors.append((first, last, 16 * rng.randint(1, 6)))
    return (tensors,)


PEAK_MEMORY = exercise(
    peak_memory,
    lifetimes_case,
    *in_place_of(
        " <= last",
        "A tensor is alive while `first <= step <= last`.",
        ("life=exclusive", "You miss a tensor's first step, or else its last.", " < last"),
        (
            "life=inside",
            "You miss both a tensor's first step and its last.",
            " < last and first < step",
        ),
        ("life=forever", "You add up all the sizes, as if nothing were reused.", ""),
    ),
    *in_place_of(
        "final_step + 1",
        "Look at every step, up to and including the largest `last`.",
        ("steps=but_last", "You miss the very last step: `range(n)` stops before n.", "final_step"),
        ("steps=one_each", "You look at as many steps as there are tensors.", "len(tensors)"),
        (
            "steps=to_last_listed",
            "You stop where the last tensor of the list ends, but the list is in no order.",
            "tensors[-1][1] + 1",
        ),
    ),
    *in_place_of(
        "+= size",
        "Add up the sizes of all the tensors that are alive at one step.",
        ("counts=one", "You return the largest single tensor.", "= max(alive, size)"),
        ("counts=tensors", "You return a number of tensors, not of bytes.", "+= 1"),
    ),
    Mistake(
        "counts=overlapping",
        "You add up all the tensors that overlap one, but they need not be alive together.",
        {
            "step in range(final_step + 1)": "start, end, _ in tensors",
            "step <= last": "end and start <= last",
        },
    ),
    *in_place_of(
        "max(peak, alive)",
        "Start each step's sum at 0, and keep the largest.",
        ("steps=last", "You return the bytes of the last step alone.", "alive"),
        ("keeps=sum", "You add up the bytes of all the steps.", "peak + alive"),
    ),
    hard=[
        ([(0, 0, 64), (0, 1, 16)],),
        ([(0, 1, 0)],),
        ([(0, 1, 3), (1, 2, 7)],),
        ([(0, 9, 16), (8, 8, 32)],),
        ([(12, 13, 16)],),
        ([(150, 151, 16)],),
        ([(1500, 1501, 16)],),
        ([(0, 1, 2_000_000_001), (1, 2, 16)],),
        ([(0, 1, 16)] * 12,),
    ],
    hints=[
        "For one step, add up the sizes of the tensors with `first <= step <= last`.",
        "Do that for every step up to and including the largest `last`, and keep the largest sum.",
    ],
)

EXERCISES = [ADD_BORDER, SPLIT_WINDOW, PEAK_MEMORY]

QUESTIONS = [
    Question(
        "A row holds −3, −1 and −2. The kernel loads four values, so it also reads one spare cell "
        "after the row. That cell holds 0. Which index does the kernel's argmax give?",
        "",
        "The 0 is larger than every negative value, so the winner is a cell outside the row.",
        {
            "opslib.argmax([-3, -1, -2])": (
                "We want that index, but the kernel does not know that the last cell is spare."
            ),
            "opslib.argmax(np.abs([-3, -1, -2]))": (
                "−3 is the farthest from zero, but it is the smallest value."
            ),
            "ERROR": "The spare cell belongs to the tensor's memory, so reading it is allowed.",
        },
        answer="opslib.argmax([-3, -1, -2, 0])",
        name="layer.border",
    ),
    Question(
        "Four threads share ten rows. They get 2, 2, 2 and 4 rows, and each has its own core. "
        "One row takes 1 millisecond (ms). How long does the whole layer take?",
        "",
        "The layer must wait for its slowest thread. A split of 3, 3, 2 and 2 would be faster.",
        {
            "sum([2, 2, 2, 4])": "One thread would take that long. These work at the same time.",
            "np.mean([2, 2, 2, 4])": (
                "That is the average. A thread that has finished does not help the others."
            ),
            "min([2, 2, 2, 4])": "Three threads have finished by then, but two rows are not done.",
        },
        answer="max(len(rows) for (rows,) in Window(range(10)).split(0, 4))",
        form="{:g} ms",
        name="layer.threads",
    ),
    Question(
        "Each of three tensors is alive from its first step to its last, both included. "
        "How many bytes does the pool need?",
        "pool = MemoryPool()\n"
        'pool.manage(Tensor(64, "uint8"), first=0, last=1)\n'
        'pool.manage(Tensor(32, "uint8"), first=1, last=2)\n'
        'pool.manage(Tensor(48, "uint8"), first=2, last=3)\n'
        "pool.peak_bytes",
        "The first two are alive together at step 1. The third then reuses the bytes of the first.",
        {
            "pool.bytes_without_reuse": (
                "That shares nothing. But the first and the third are never alive together."
            ),
            "max(t.nbytes for t in pool.plan())": (
                "That is the largest tensor alone. At step 1, the first two are both alive."
            ),
        },
        name="layer.memory",
    ),
]
