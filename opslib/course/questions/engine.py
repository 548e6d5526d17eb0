"""Questions for lessons 07 to 10: layers, vectorizing, frameworks and the digit reader."""

from opslib.course.questions.model import Question

QUESTIONS = [
    Question(
        "layer.border",
        "07",
        "A kernel loads four values at a time, so it also reads one spare cell after this row. "
        "That cell holds 0. Which index does its argmax give?",
        "t = Tensor(3, padding=(0, 1, 0, 0))\n"
        "push([-3, -1, -2], t)\n"
        'fill_border(t, "constant", 0)\n'
        'opslib.argmax(t.buffer.view("float32"))',
        "The 0 beats every negative value, so the winner is a cell that is not in the row at all.",
        {
            "opslib.argmax(pull(t))": (
                "That is the true answer. The kernel cannot tell the spare cell from the others."
            ),
            "opslib.argmax(abs(pull(t)))": (
                "That is the value farthest from zero, which here is the smallest."
            ),
            "ERROR": "The spare cell is part of the buffer, so nothing objects to reading it.",
        },
    ),
    Question(
        "layer.threads",
        "07",
        "Ten rows are shared among four threads, as Arm Compute Library did it. How many does each get?",
        "",
        "Each gets 10 // 4 rows, and the last also takes the remainder. The others wait for it.",
        {
            "[len(part) for part in np.array_split(range(10), 4)]": (
                "That spreads the remainder, as np.array_split does. It would be fairer."
            ),
            "[10 // 4] * 4": "That drops the remainder, so two rows would never be computed.",
            "np.bincount(np.arange(10) // 3)": "That rounds the share up. This scheduler rounds it down.",
        },
        answer="[len(part[0]) for part in Window(range(10)).split(0, 4)]",
    ),
    Question(
        "layer.memory",
        "07",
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
                "That gives each its own bytes. The first and the third are never alive together."
            ),
            "max(t.nbytes for t in pool.plan())": (
                "That lets all share, but a step reads one tensor while it writes the next."
            ),
        },
    ),
    Question(
        "vectorized.mask",
        "08",
        "With no loop, this compares every score with the true class's score, 5. What does it give?",
        "scores = np.array([7, 2, 5, 9, 6])\n(scores > 5).sum()",
        "The comparison gives True or False for each score, and the sum counts the Trues. That is the rank.",
        {
            "scores[scores > 5].sum()": "That adds up the higher scores. The mask holds only True and False.",
            "(scores >= 5).sum()": "That counts the 5 itself, which is not greater than 5.",
            "(scores > 5).any()": "That asks whether any is higher. In a sum, each True counts as 1.",
        },
    ),
    Question(
        "vectorized.broadcast",
        "08",
        "Each row should be compared with its own true score, but a [:, None] is missing. "
        "What does this give?",
        "scores = np.array([[1, 7, 2], [6, 3, 5], [4, 9, 8]])\n"
        "true_scores = np.array([7, 5, 4])\n"
        "(scores > true_scores).sum(axis=1)",
        "Shapes line up from the right, so each column gets a true score. "
        "On a square table no error warns you.",
        {
            "(scores > true_scores[:, None]).sum(axis=1)": (
                "That is what was meant. It needs the true scores as a column."
            ),
            "ERROR": (
                "With more samples than classes it would be. Here both are 3, so the shapes fit by accident."
            ),
        },
    ),
    Question(
        "vectorized.overlap",
        "08",
        "You know only the maxima of windows four cells long. What do two overlapping ones give for "
        "cells 0 to 5?",
        "row = np.array([3, 1, 7, 4, 8, 2, 9])\nmax(row[0:4].max(), row[2:6].max())",
        "Together they cover cells 0 to 5, and reading a cell twice cannot change a maximum.",
        {
            "row[2:4].max()": (
                "That is the maximum of the overlap alone. Each window brings its other cells too."
            ),
            "row[0:4].max() + row[2:6].max()": (
                "That adds the two maxima. The larger one is all that is needed."
            ),
            "row[0:7].max()": "That is cell 6, which neither window covers: a slice stops before its end.",
        },
    ),
    Question(
        "frameworks.nan",
        "09",
        "One score has become NaN, which means not a number. Which index does NumPy's argmax give?",
        "x = np.array([1, np.nan, 3, 0])\nopslib.argmax(x)  # follows NumPy",
        "NumPy lets the first NaN win, so that it is noticed. Other frameworks answer differently.",
        {
            "np.nanargmax(x)": (
                "That passes over the NaN, as a plain loop with > does. ONNX Runtime gives it here."
            ),
            "ERROR": "Nothing is raised, which is why a NaN can travel a long way unseen.",
        },
    ),
    Question(
        "frameworks.ties",
        "09",
        "Classes 0 and 2 tie in every sample. With argmax, the accuracy is 75%. "
        "What is it under scikit-learn's top-k rule?",
        "scores = np.array([[5, 1, 5]] * 4)\nlabels = [0, 0, 0, 2]",
        "scikit-learn reverses an ascending sort, so the higher class wins every tie.",
        {
            "opslib.accuracy(scores, labels)": "That lets the lower class win, as argmax and ONNX do.",
            "opslib.accuracy(scores, labels, ties='correct')": (
                "That is TensorFlow's rule: a tie counts as right."
            ),
            "opslib.accuracy(scores, labels, ties='wrong')": "That is Caffe's rule: a tie counts as wrong.",
        },
        answer='opslib.accuracy(scores, labels, ties="last")',
        form="{:.0%}",
    ),
    Question(
        "frameworks.side_57",
        "09",
        "Each cell holds its own index, and the box covers cells 0 to 56. "
        "What does the last of 7 bins give in torchvision's float32 arithmetic?",
        "row = np.arange(64, dtype=np.float32).reshape(1, 1, 1, 64)\n"
        "box = [0, 0, 56, 0]\n"
        "opslib.roi_pool(row, [box], (1, 7)).ravel()[-1].item()",
        "In float32, 7 × (57 / 7) is a hair above 57. Rounded up, the bin takes a cell beyond the box.",
        {
            "opslib.roi_pool(row, [box], (1, 7), convention='openvino').max().item()": (
                "That is the exact answer, which OpenVINO gets by using integers."
            ),
            "row[..., :56].max().item()": "That leaves the far corner out, but it is inside the box.",
        },
    ),
    Question(
        "digits.swap_xy",
        "10",
        "The reader gets more than nine digits in ten right. Now x and y are swapped in every box. "
        "What does it score?",
        'digit_reader.read(["swap_xy"]).accuracy',
        "Most boxes now miss their digit. Nothing crashes: only the accuracy shows it.",
        {
            "digit_reader.read().accuracy": (
                "That is the clean score. A swap is harmless only for a box on the diagonal."
            ),
            "ERROR": "A swapped box is still a valid box, even one that lies off the sheet.",
        },
        form="{:.0%}",
    ),
    Question(
        "digits.exclusive_corner",
        "10",
        "Now each box loses only its last row and column. What does the reader score?",
        'digit_reader.read(["exclusive_corner"]).accuracy',
        "Most digits survive, so this looks like a weaker model and not like a bug. "
        "That makes it hard to find.",
        {
            "digit_reader.read().accuracy": (
                "That is the clean score. On a small digit, one row and column move every bin."
            ),
            "digit_reader.read(['flat_copy']).accuracy": (
                "That is what a scrambled sheet scores. These crops still look like digits."
            ),
        },
        form="{:.0%}",
    ),
    Question(
        "digits.wrong_axis",
        "10",
        "The argmax runs along the wrong axis. The accuracy layer reads the scores, not the argmax. "
        "What does it report?",
        'reading = digit_reader.read(["wrong_axis"])\nreading.reported',
        "The scores are as good as ever, so the meter sees nothing wrong. Measure what you really ship.",
        {
            "reading.accuracy": "That is how many of the answers are right, but the meter never sees them.",
            "ERROR": (
                "There are ten boxes and ten classes, so either axis gives ten answers and the shapes fit."
            ),
        },
        form="{:.0%}",
    ),
]
