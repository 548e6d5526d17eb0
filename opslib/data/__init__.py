"""Bundled photographs and handwritten digits. CREDITS.md has their sources and licences."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from opslib.data.photos import photo

__all__ = ["digits", "photo"]

FOLDER = Path(__file__).parent


def digits() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """1,797 handwritten digits: images of 8×8 with ink from 0 to 16, and their labels."""
    with np.load(FOLDER / "digits.npz") as stored:
        return stored["images"], stored["labels"]
