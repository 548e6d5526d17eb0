"""What each answer to a test case says about the function that gave it."""

from opslib.course.frameworks.recorded import ERROR, Answer, spell

# {a recorded case: {an answer, as `spell` writes it: the rule that gives it}}
RULES = {
    "argmax.ties": {
        "[1]": "The first of equal values wins.",
        "[2]": "The last of equal values wins.",
    },
    "argmax.nan": {
        "[1]": "A NaN beats every number.",
        "[2]": "A maximum that comes after a NaN is found.",
        ERROR: "A NaN in the middle of a row is refused.",
    },
    "argmax.nan_first": {
        "[0]": "A NaN at the front of a row wins.",
        "[2]": "A NaN at the front of a row is skipped.",
        ERROR: "A NaN at the front of a row is refused.",
    },
    "argmax.nan_after": {
        "[0]": "A NaN after the maximum is skipped.",
        "[1]": "A NaN after the maximum wins.",
        "[2]": "A NaN erases the maximum before it.",
        ERROR: "A NaN after the maximum is refused.",
    },
    "argmax.two_nans": {
        "[0]": "Of a number and two NaNs, the number wins.",
        "[1]": "Of two NaNs, the first wins.",
        "[2]": "Of two NaNs, the last wins.",
        ERROR: "A row with two NaNs is refused.",
    },
    "reshape.zero": {
        "[2, 12]": "A 0 copies the input's size at that position.",
        ERROR: "A 0 beside a -1 is refused.",
    },
    "reshape.empty": {
        "[3, 0]": "A 0 is a size like any other.",
        "[3, 3]": "A 0 is copied with no check that the elements fit.",
        ERROR: "An empty input cannot take a 0 in a new position.",
    },
    "reshape.undecidable": {
        "[0, 3]": "Where any size would fit the -1, it keeps the input's.",
        "[0, 1]": "Where any size would fit the -1, it becomes 1.",
        "[0, 0]": "Where any size would fit the -1, it becomes 0.",
        ERROR: "Where any size would fit the -1, the target is refused.",
    },
    "reshape.minus_two": {
        "[2, 3]": "Any negative size is inferred, as -1 is.",
        "[-2, 3]": "A size below -1 is let through.",
        ERROR: "A size below -1 is refused.",
    },
    "accuracy.ties": {
        "0.4": "The lowest class wins a tie.",
        "0.3": "The highest class wins a tie.",
        "0.1": "A tie goes to neither the lowest class nor the highest.",
        "0.2": "A tie goes to neither the lowest class nor the highest.",
        "1": "A tie counts as correct.",
        "0": "A tie counts as wrong.",
    },
    "accuracy.nan": {
        "0": "Another class's NaN score ranks ahead of the true class.",
        "1": "Another class's NaN score is skipped.",
        ERROR: "A NaN score is refused.",
    },
    "accuracy.large_k": {
        "1": "A k above the class count makes every sample right.",
        ERROR: "A k above the class count is refused.",
    },
    "roi_pool.far_corner": {
        "[[8]]": "The second corner, (x2, y2), is inside the box.",
        "[[5]]": "The second corner, (x2, y2), is left out, as in a slice.",
    },
    "roi_pool.half": {
        "[[13]]": "A corner at 2.5 rounds up to 3.",
        "[[12]]": "A corner at 2.5 goes down to 2.",
    },
    "roi_pool.empty_bin": {
        "[[0]]": "A bin outside the map gives 0.",
        "[[-inf]]": "A bin outside the map gives -inf.",
        "[[-2]]": "A box outside the map is moved onto its edge.",
        ERROR: "A box outside the map is refused.",
    },
    "roi_pool.side_57": {
        "7 rows of [8, 16, 24, 32, 40, 48, 57]": (
            "A side of 57 reads a cell too many, as in float32."
        ),
        "7 rows of [8, 16, 24, 32, 40, 48, 56]": "A side of 57 ends where the box ends.",
    },
    "roi_pool.side_29": {
        "7 rows of [4, 8, 12, 16, 20, 24, 29]": (
            "A side of 29 reads a cell too many, as in float64."
        ),
        "7 rows of [4, 8, 12, 16, 20, 24, 28]": "A side of 29 ends where the box ends.",
    },
    "roi_pool.scale": {
        "[[14]]": "5 × 0.7 rounds to cell 4.",
        "[[13]]": "5 × 0.7 rounds to cell 3.",
    },
    "roi_pool.nan": {
        "[[2]]": "A NaN in the middle of a bin is skipped.",
        "[[1]]": "A NaN erases the maximum so far.",
        "[[nan]]": "A NaN makes its whole bin NaN.",
        ERROR: "A NaN in a bin is refused.",
    },
    "roi_align.shift": {
        "[[17, 19], [27, 29]]": "The box is not shifted, as with aligned=False.",
        "[[11.5, 13.5], [21.5, 23.5]]": (
            "The box is moved back by half a cell, as with aligned=True."
        ),
        "[[14.25, 16.25], [24.25, 26.25]]": (
            "The box is moved back by half a pixel before it is scaled."
        ),
    },
    # From here on, a rule has one answer without that shift, and another with it.
    "roi_align.samples": {
        "[[39]]": "A bin 3 cells wide takes 1 sample, at its centre.",
        "[[24]]": "A bin 3 cells wide takes 1 sample, at its centre.",
        "[[42]]": "A bin 3 cells wide takes 2 samples across.",
        "[[28.5]]": "A bin 3 cells wide takes 2 samples across.",
        "[[43]]": "A bin 3 cells wide takes 3 samples across.",
        "[[28]]": "A bin 3 cells wide takes 3 samples across.",
    },
    "roi_align.small_box": {
        "[[25]]": "A box under one cell wide is widened to one cell.",
        "[[20]]": "A box under one cell wide is widened to one cell.",
        "[[22.5]]": "A box under one cell wide keeps its width.",
        "[[17.5]]": "A box under one cell wide keeps its width.",
    },
    "roi_align.outside": {
        "[[0]]": "A sample far outside the map counts as 0.",
        "[[-2]]": "A sample far outside the map is moved onto its edge.",
        ERROR: "A sample far outside the map is refused.",
    },
}


def explain(case: str, answer: Answer) -> str:
    text = spell(answer)
    unknown = f"On the probe {case} it gives {text}, which follows no known rule."
    return RULES[case].get(text, unknown)
