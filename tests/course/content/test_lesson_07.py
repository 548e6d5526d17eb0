from tests.course.content.answers import (
    Answer,
    ExerciseTests,
    Slip,
    StillRight,
    Unnamed,
    loop_slips,
)

PADDED = """
def f(row, lanes):
    missing = (lanes - len(row) % lanes) % lanes
    return np.pad(row, (0, missing), "edge")
"""
JOINED = """
def f(row, lanes):
    missing = -len(row) % lanes
    return list(row) + [row[-1]] * missing
"""
APPENDED = """
def f(row, lanes):
    longer = row
    for _ in range(-len(row) % lanes):
        longer = np.append(longer, row[-1])
    return longer
"""
MISSING = "-len(row) % lanes"


class TestAddBorder(ExerciseTests):
    name = "add_border"
    answers = (
        Answer(
            PADDED,
            Slip("width=full", {") % lanes\n": ")\n"}),
            Slip("width=one_load", {"len(row) % lanes) % lanes": "len(row))"}),
            Slip("fill=zero", {', "edge"': ""}),
            Slip("join=both_sides", {"(0, missing)": "missing"}),
            Unnamed({"(0, missing)": "(missing, 0)", '"edge"': "constant_values=row[-1]"}),
        ),
        Answer(
            JOINED,
            Slip("width=remainder", {MISSING: "len(row) % lanes"}),
            Slip("width=always", {MISSING: "lanes"}),
            Slip("width=one_load", {MISSING: "lanes - len(row)"}),
            Slip("fill=first", {"row[-1]": "row[0]"}),
            Slip("fill=lowest", {"row[-1]": "-np.inf"}),
            StillRight({MISSING: "math.ceil(len(row) / lanes) * lanes - len(row)"}),
        ),
        Answer(
            APPENDED,
            Slip("join=dropped", {"longer = np.append": "np.append"}),
            StillRight({f"for _ in range({MISSING})": "while len(longer) % lanes"}),
        ),
    )


WINDOWS = """
def f(steps, threads):
    parts = min(steps, threads)
    share = steps // parts
    windows = []
    for p in range(parts):
        start, stop = p * share, (p + 1) * share
        if p == parts - 1:
            stop = steps
        windows.append((start, stop))
    return windows
"""
ZIPPED = """
def f(steps, threads):
    parts = min(steps, threads)
    starts = [p * (steps // parts) for p in range(parts)]
    return list(zip(starts, starts[1:] + [steps]))
"""
APPEND = "windows.append((start, stop))"


class TestSplitWindow(ExerciseTests):
    name = "split_window"
    answers = (
        Answer(
            WINDOWS,
            *loop_slips("parts", APPEND, "return windows"),
            Slip("parts=threads", {"min(steps, threads)": "threads"}),
            Slip("parts=share_of_threads", {"// parts": "// threads"}),
            Slip("rest=dropped", {"stop = steps": "pass"}),
            Slip("rest=fractions", {"//": "/"}),
            Slip(
                "rest=rounded_up",
                {
                    "steps // parts": "math.ceil(steps / parts)",
                    "((start, stop))": "((min(start, steps), min(stop, steps)))",
                },
            ),
            Slip("stop=inclusive", {"(start, stop))": "(start, stop - 1))"}),
            StillRight({"steps // parts": "int(steps / parts)"}),
            Unnamed({"min(steps, threads)": "min(steps, threads, 8)"}),
        ),
        Answer(
            ZIPPED,
            Slip("rest=spread", {"(steps // parts)": "steps // parts"}),
            Slip("rest=spread", {" for p": " + min(p, steps % parts) for p"}),
        ),
    )


STEPPED = """
def f(tensors):
    end = max(last for first, last, size in tensors) + 1
    peak = 0
    for step in range(end):
        alive = 0
        for first, last, size in tensors:
            if first <= step <= last:
                alive += size
        peak = max(peak, alive)
    return peak
"""
TIMELINE = """
def f(tensors):
    used = np.zeros(max(t[1] for t in tensors) + 1, int)
    for first, last, size in tensors:
        used[first:last + 1] += size
    return used.max()
"""
EVENTS = """
def f(tensors):
    events = [(first, size) for first, _, size in tensors]
    events += [(last + 1, -size) for _, last, size in tensors]
    return max(np.cumsum([change for _, change in sorted(events)]))
"""


class TestPeakMemory(ExerciseTests):
    name = "peak_memory"
    answers = (
        Answer(
            STEPPED,
            Slip(
                "counts=overlapping",
                {
                    "step in range(end)": "a, b, _ in tensors",
                    "first <= step <= last": "not (last < a or b < first)",
                },
            ),
            Slip("life=exclusive", {"step <= last": "step < last"}),
            Slip("life=exclusive", {"first <= step": "first < step"}),
            Slip("life=inside", {"<=": "<"}),
            Slip("life=forever", {" <= last": ""}),
            Slip("life=forever", {"first <= ": ""}),
            Slip("steps=but_last", {" + 1": ""}),
            Slip("steps=last", {"max(peak, alive)": "alive"}),
            Slip("steps=one_each", {"(end)": "(len(tensors))"}),
            Slip("steps=to_last_listed", {"(end)": "(tensors[-1][1] + 1)"}),
            Slip("counts=one", {"alive += size": "alive = max(alive, size)"}),
            Slip("counts=tensors", {"+= size": "+= 1"}),
            Slip("keeps=sum", {"        alive = 0\n": "", "peak = 0": "peak = alive = 0"}),
            StillRight({"max(last for": "max(first for"}),
            Unnamed({"peak = 0": "peak = 1"}),
        ),
        Answer(
            TIMELINE,
            Slip("life=exclusive", {"last + 1": "last"}),
            Slip("float_for_integer", {", int": ""}),
            Unnamed({", int": ", np.int16"}),
        ),
        Answer(EVENTS, Slip("life=forever", {"sorted(events)": "events"})),
    )
