import numpy as np
import pytest
from PIL import Image

from opslib import data

GREY = np.uint8([[0, 90, 200], [30, 255, 7]])
RGB = np.dstack([GREY, GREY[::-1], 255 - GREY])


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        (Image.fromarray(GREY), GREY),
        (Image.fromarray(GREY > 50), 255 * (GREY > 50)),
        (Image.fromarray(RGB).quantize(6), RGB),
        (Image.fromarray(GREY.astype(np.uint16) * 257), GREY.astype(np.uint16) * 257),
        (
            Image.fromarray(np.dstack([RGB, np.uint8(255) * (GREY > 50)])),
            np.where(GREY[..., None] > 50, RGB, 255),
        ),
    ],
)
@pytest.mark.parametrize("suffix", ["png", "tiff"])
def test_files_come_out_right(image, expected, suffix, tmp_path):
    image.save(path := tmp_path / f"picture.{suffix}")
    assert data.photo(path).tolist() == expected.tolist()


def test_a_rotated_photograph_is_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # turn clockwise to view
    Image.fromarray(RGB).save(tmp_path / "turned.png", exif=exif)
    assert data.photo(tmp_path / "turned.png").tolist() == np.rot90(RGB, -1).tolist()


def test_a_truncated_file_is_named(tmp_path):
    (tmp_path / "half.png").write_bytes((data.FOLDER / "cat.png").read_bytes()[:5000])
    with pytest.raises(ValueError, match=r"half\.png: .*truncated"):
        data.photo(tmp_path / "half.png")
