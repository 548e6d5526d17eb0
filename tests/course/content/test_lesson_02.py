from tests.course.content.answers import Answer, ExerciseTests, Slip, StillRight, Unnamed

INDEX_LOOP = """
def f(position, shape):
    index = []
    for size in shape[::-1]:
        index.append(position % size)
        position = position // size
    return index[::-1]
"""
INDEX_BY_STEPS = """
def f(position, shape):
    index = ()
    for axis in range(len(shape)):
        step = math.prod(shape[axis + 1:])
        index += (position // step % shape[axis],)
    return index
"""


class TestIndexAt(ExerciseTests):
    name = "index_at"
    answers = (
        Answer(
            INDEX_LOOP,
            Slip(
                "divides_by_own_size",
                {"[::-1]": "", "(position %": "(position //", "= position //": "= position %"},
            ),
            Slip("fastest=first", {"[::-1]": ""}),
            Slip("fastest=no_carry", {"position = position //": "position //"}),
            Slip("fastest=fractions", {"//": "/"}),
            Slip("order=reversed", {"index[::-1]": "index"}),
            Slip("reads_the_shape_backwards", {"shape[::-1]": "shape"}),
            Slip("expects_two_axes", {"index = []": "return divmod(position, shape[1])"}),
            Slip("gives_one_entry", {"    return": "        return"}),
            Unnamed(
                {"(position % size)": "(position // size)", "= position //": "= position %"},
            ),
            Unnamed({"position // size": "int(position * (1 / size))"}),
        ),
        Answer(
            INDEX_BY_STEPS,
            Slip("fastest=no_wrap", {" % shape[axis]": ""}),
        ),
        Answer("f = np.unravel_index"),
    )


CHANNELS_TRANSPOSE = "f = lambda p, h, w, c: p.reshape(h, w, c).transpose(2, 0, 1)"
CHANNELS_LOOP = """
def f(pixels, h, w, c):
    out = np.zeros((c, h, w))
    for y in range(h):
        for x in range(w):
            for channel in range(c):
                out[channel, y, x] = pixels[(y * w + x) * c + channel]
    return out
"""


class TestChannelsFirst(ExerciseTests):
    name = "channels_first"
    answers = (
        Answer(
            CHANNELS_TRANSPOSE,
            Slip("reads_channels_first", {"(h, w, c)": "(c, h, w)"}),
            Slip("moves=reshape", {"(h, w, c).transpose(2, 0, 1)": "(c, h, w)"}),
            Slip("moves=nothing", {".transpose(2, 0, 1)": ""}),
            Slip("moves=reversed", {"transpose(2, 0, 1)": "swapaxes(0, 2)"}),
            Slip("moves=inverse", {"2, 0, 1": "1, 2, 0"}),
            Slip("moves=middle", {"transpose(2, 0, 1)": "swapaxes(1, 2)"}),
            Slip("moves=sides_swapped", {"(h, w, c)": "(w, h, c)"}),
        ),
        Answer(
            CHANNELS_LOOP,
            Slip("moves=columns_first", {"y * w + x": "x * h + y"}),
            Slip("output=integers", {"(c, h, w))": "(c, h, w), int)"}),
            Unnamed({"y * w + x": "y + x"}),
        ),
        Answer("f = lambda p, h, w, c: [p[i::c].reshape(h, w) for i in range(c)]"),
    )


CHECKS_FIRST = """
def f(shape, target):
    total, known = 1, 1
    for n in shape:
        total *= n
    for n in target:
        if n != -1:
            known *= n
    if target.count(-1) > 1:
        raise ValueError()
    if -1 in target:
        if known == 0:
            raise ValueError()
        if total % known:
            raise ValueError()
        return [total // known if n == -1 else n for n in target]
    if known != total:
        raise ValueError()
    return target
"""
CHECKS_LAST = """
def f(shape, target):
    total = math.prod(shape)
    sizes = list(target)
    if sizes.count(-1) > 1:
        raise ValueError()
    if -1 in sizes:
        if 0 in sizes:
            raise ValueError()
        known = math.prod(n for n in sizes if n != -1)
        missing = total // known
        sizes = [missing if n == -1 else n for n in sizes]
    if math.prod(sizes) != total:
        raise ValueError()
    return tuple(sizes)
"""
FILLS_ONE_PLACE = """
def f(shape, target):
    total = int(np.prod(shape))
    known = int(np.prod([n for n in target if n != -1]))
    holes = [axis for axis, n in enumerate(target) if n == -1]
    if not holes and known == total:
        return target
    if len(holes) != 1 or known == 0 or total % known:
        raise ValueError()
    sizes = list(target)
    sizes[holes[0]] = total // known
    return sizes
"""
FIRST_LINE = "total, known = 1, 1"


def first_do(line):
    return {FIRST_LINE: f"{line}\n    {FIRST_LINE}"}


class TestInferShape(ExerciseTests):
    name = "infer_shape"
    answers = (
        Answer(
            CHECKS_FIRST,
            StillRight({"n != -1": "n >= 0"}),
            Slip("returns_input", first_do("return target")),
            Slip("returns_input", first_do("return shape")),
            Unnamed(
                {"[total // known if n == -1 else n for n in target]": "total // known"},
            ),
            Slip("zero=copies", first_do("target = [n or shape[i] for i, n in enumerate(target)]")),
            Slip(
                "zero=copies",
                first_do("target = [n or s for n, s in zip(target, shape + (0,) * 9)]"),
            ),
            Slip("zero=skipped", {"n != -1": "n > 0"}),
            Slip("zero=refused", {"!= total": "!= total or 0 in target"}),
            Slip("several=all", {"> 1": "> 9"}),
            Slip("beside_zero=divides", {"known == 0": "False"}),
            Slip("remainder=dropped", {"total % known": "False"}),
            Slip("count=unchecked", {"known != total": "False"}),
            Slip("fills=nothing", {"total // known if n == -1 else n": "n"}),
            Slip("fills=negative", {"n != -1": "True"}),
            Slip("refusal=never", {"raise ValueError()": "pass"}),
            Slip("refusal=None", {"raise ValueError()": "return None"}),
            Slip("refusal=returned", {"raise": "return"}),
            Slip("float_for_integer", {"//": "/"}),
            Unnamed({"return target": "return sorted(target)"}),
            Unnamed({"count(-1) > 1": "count(-1) == 2"}),
            Unnamed({"known != total": "not np.isclose(known, total)"}),
        ),
        Answer(CHECKS_LAST),
        Answer(
            FILLS_ONE_PLACE,
            Slip("several=all", {"len(holes) != 1": "not holes"}),
            # NumPy's integers give 0 for a division by zero, where Python's raise.
        ),
    )
