"""Questions for lessons 05 and 06: ROI pooling and RoIAlign."""

from opslib.course.questions.model import Question

QUESTIONS = [
    Question(
        "roi_pool.bins",
        "05",
        "A box of five cells is cut into two bins, and each bin gives its largest value. What comes out?",
        "row = np.array([3, 1, 9, 4, 6])\n"
        "box = [0, 0, 4, 0]  # x1, y1, x2, y2\n"
        "opslib.roi_pool(row.reshape(1, 1, 1, 5), [box], (1, 2)).ravel()",
        "Each bin is 2.5 cells long and takes every cell that it touches, so both read the middle one.",
        {
            "[row[:3].max(), row[3:].max()]": (
                "That gives the middle cell to the first bin alone. Bins can overlap."
            ),
            "[row[:2].max(), row[2:].max()]": (
                "That gives the middle cell to the second bin alone. Bins can overlap."
            ),
            "[row[:2].max(), row[3:].max()]": (
                "That leaves the middle cell out. Every cell of the box is in a bin."
            ),
        },
    ),
    Question(
        "roi_pool.rounding",
        "05",
        "The box runs from x = 0 to x = 5 in the image, and the map is half the image's size. "
        "What does its one bin give?",
        "row = np.array([1, 4, 6, 8, 9, 12])\n"
        "box = [0, 0, 5, 0]\n"
        "opslib.roi_pool(row.reshape(1, 1, 1, 6), [box], 1, spatial_scale=0.5).item()",
        "5 × 0.5 = 2.5 rounds away from zero to 3, and cell 3 is inside the box.",
        {
            "row[: round(2.5) + 1].max()": (
                "That rounds 2.5 to 2, as Python does, or leaves the far corner out."
            ),
            "row[: round(2.5)].max()": "That rounds 2.5 to 2, and then leaves the far corner out as well.",
            "row[: 5 + 1].max()": "That forgets to scale the box.",
        },
    ),
    Question(
        "roi_pool.edge",
        "05",
        "Half of this box hangs over the right edge of the map. What do its two bins give?",
        "row = np.array([-4, -2, -7, -5])\n"
        "box = [0, 0, 7, 0]\n"
        "opslib.roi_pool(row.reshape(1, 1, 1, 4), [box], (1, 2)).ravel()",
        "The bins are cut first and clipped afterwards. The second is left with no cell, and an "
        "empty bin gives 0.",
        {
            "[row[:2].max(), row[2:].max()]": (
                "That clips the box first and then cuts it, which moves both bins."
            ),
            "[row.max(), -np.inf]": (
                "That is what a running maximum starts from. An empty bin gives 0 instead."
            ),
            "[row.max(initial=0), 0]": "That starts the maximum at 0, so that no negative value can win.",
        },
    ),
    Question(
        "roi_align.between",
        "06",
        "Cell 0 holds 10 and cell 1 holds 50. RoIAlign can read between cells. "
        "What does it read at x = 0.25?",
        "",
        "It blends the two, and the nearer cell counts more: 0.75 × 10 + 0.25 × 50.",
        {
            "[10, 50][round(0.25)]": (
                "That rounds to the nearest cell, as ROI pooling does, and loses the quarter."
            ),
            "np.mean([10, 50])": "That is the value halfway. This point is nearer to cell 0.",
            "np.dot([0.25, 0.75], [10, 50])": (
                "That weights each cell by its distance, so the farther one counts more."
            ),
        },
        answer="opslib.roi_align([[[[10, 50]]]], [[0.25, 0, 1.25, 1]], 1, aligned=True).item()",
    ),
    Question(
        "roi_align.half_pixel",
        "06",
        "In the image, this box covers exactly the second cell. What does RoIAlign give without its "
        "half-pixel shift?",
        "row = np.array([[[[10, 50, 20]]]])\n"
        "box = [1, 0, 2, 1]\n"
        "opslib.roi_align(row, [box], 1, aligned=False).item()",
        "The box's centre is x = 1.5. Without the shift, that lies halfway between cells 1 and 2.",
        {
            "opslib.roi_align(row, [box], 1, aligned=True).item()": (
                "That is aligned=True, which subtracts 0.5 and lands on the cell itself."
            ),
            "row[..., :2].mean()": (
                "That errs to the left. Without the shift, samples lie half a cell to the right."
            ),
        },
    ),
    Question(
        "roi_align.samples",
        "06",
        "One bin covers four cells, and takes a single sample. What does it give?",
        "row = np.array([[[[16, 2, 6, 0]]]])\n"
        "box = [0, 0, 4, 1]\n"
        "opslib.roi_align(row, [box], 1, sampling_ratio=1, aligned=True).item()",
        "The one sample lies at the centre, between the 2 and the 6. The 16 is never read.",
        {
            "opslib.roi_align(row, [box], 1, aligned=True).item()": (
                "That is the average of all four, which takes a sample for each cell."
            ),
            "opslib.roi_pool(row, [box], 1).item()": "That is the maximum, which ROI pooling gives.",
        },
    ),
]
