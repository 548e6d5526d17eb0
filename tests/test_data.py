import io
import struct

import numpy as np
import pytest
from PIL import Image

from opslib import data
from opslib.data.photos import MAX_PIXELS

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


@pytest.mark.parametrize("suffix", ["png", "tiff"])
@pytest.mark.parametrize("pixels", [RGB, GREY.astype(np.uint16) * 257], ids=["RGB", "16 bits"])
def test_a_rotated_photograph_is_upright(pixels, suffix, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # turn clockwise to view
    Image.fromarray(pixels).save(path := tmp_path / f"turned.{suffix}", exif=exif)
    assert data.photo(path).tolist() == np.rot90(pixels, -1).tolist()
    with path.open("rb") as file, Image.open(file) as image:
        for _ in range(2):  # the caller's image keeps its tag
            assert data.photo(image).tolist() == np.rot90(pixels, -1).tolist()


def test_a_mistyped_tag_does_not_stop_the_turn(tmp_path):
    orientation = struct.pack("<HHII", 0x0112, 3, 1, 6)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    tags = struct.pack("<IH", 8, 2) + orientation + resolution_as_text + bytes(4)
    cat = Image.fromarray(data.photo("cat"))
    cat.save(tmp_path / "turned.jpg", exif=b"Exif\0\0II*\0" + tags)
    cat.save(tmp_path / "plain.jpg")
    expected = np.rot90(data.photo(tmp_path / "plain.jpg"), -1)
    np.testing.assert_array_equal(data.photo(tmp_path / "turned.jpg"), expected)


def test_a_phone_photograph_of_108_megapixels_opens_with_no_warning(tmp_path):
    Image.new("L", (12000, 9000)).save(tmp_path / "phone.jpg")
    assert data.photo(tmp_path / "phone.jpg").shape == (9000, 12000)


def test_a_file_above_the_stated_limit_is_refused():
    header = io.BytesIO(b"P5 16320 12240 255\n")
    with pytest.raises(ValueError, match=f"limit of {MAX_PIXELS} pixels"):
        data.photo(header)


def test_a_file_of_another_kind_is_named_with_the_remedy(tmp_path):
    (tmp_path / "phone.heic").write_bytes(b"\0\0\0\x18ftypheic")
    with pytest.raises(ValueError, match=r"phone\.heic: it is no picture.*a JPEG or a PNG"):
        data.photo(tmp_path / "phone.heic")


@pytest.mark.parametrize("source", [RGB, 3, None])
def test_what_is_no_file_is_refused_by_its_type(source):
    with pytest.raises(ValueError, match=f"cannot open .* not {type(source).__name__}"):
        data.photo(source)


def test_a_truncated_file_is_named(tmp_path):
    (tmp_path / "half.png").write_bytes((data.FOLDER / "cat.png").read_bytes()[:5000])
    with pytest.raises(ValueError, match=r"half\.png: .*truncated"):
        data.photo(tmp_path / "half.png")
