import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from PIL import Image

from opslib import OperatorError, data, resnet, roi_pool
from opslib.data import resnet_files
from opslib.data.photos import scaled_photo
from opslib.data.resnet_files import LABELS, WEIGHTS

SHUTTLE, HELMET = [172, 0, 240, 140], [136, 168, 255, 250]
CAT = data.photo("cat")


def boxes_inside(height, width, count):
    """Random boxes, a third of which end at the edge, and some of which are lines or points."""
    rng = np.random.default_rng([height, width])
    starts = rng.integers(0, [width, height], (count, 2))
    starts[::4] = np.maximum([width, height] - rng.integers(1, 20, starts[::4].shape), 0)
    ends = rng.integers(starts, [width, height])
    ends[::3] = width, height
    ends[::5, 0] = starts[::5, 0]
    ends[::7, 1] = starts[::7, 1]
    return np.hstack([starts, ends])


def best(model, probabilities):
    return [(model.labels[row.argmax()], round(float(row.max()), 2)) for row in probabilities]


def test_it_knows_a_cat(resnet_model):
    probabilities = resnet_model.classify("cat")
    assert (probabilities.shape, probabilities.dtype) == ((1, 1000), np.float32)
    assert best(resnet_model, probabilities) == [("Egyptian cat", 0.68)]


def test_it_says_what_is_in_each_box(resnet_model):
    found = best(resnet_model, resnet_model.classify("astronaut", [SHUTTLE, HELMET]))
    assert found == [("space shuttle", 0.99), ("football helmet", 0.63)]
    assert resnet_model.classify(CAT[:40, :40], []).shape == (0, 1000)


def test_a_large_photograph_is_scaled_down_with_its_boxes(resnet_model):
    large = Image.fromarray(data.photo("astronaut")[:192]).resize((2048, 1536))
    shuttle = np.array([SHUTTLE])
    probabilities = resnet_model.classify(large, shuttle * 8)
    expected = resnet_model.classify(scaled_photo(large).pixels, shuttle * 2)
    np.testing.assert_array_equal(probabilities, expected)
    assert resnet_model.labels[probabilities.argmax()] in ("space shuttle", "missile")


def test_a_box_at_the_edge_reads_the_last_column(resnet_model):
    last_column = resnet_model.features("cat")[..., -1:]
    expected = resnet_model.head(roi_pool(last_column, [[0, 0, 0, 191]], 3, 1 / 32))
    np.testing.assert_array_equal(resnet_model.classify("cat", [[273, 0, 287, 191]]), expected)


@pytest.mark.parametrize("method", resnet.METHODS)
def test_no_bin_of_a_box_is_empty(method):
    rng = np.random.default_rng(0)
    for size in [(1, 1), (192, 288), (512, 512), (3, 2000), *rng.integers(1, 1200, (25, 2))]:
        photo = scaled_photo(np.zeros(size, np.uint8))
        overhanging = [-500, -500, 5000, 5000]
        boxes = resnet.scaled_boxes(photo, np.vstack([boxes_inside(*size, 60), overhanging]))
        for stride in set(resnet.STRIDES.values()):
            rows, columns = np.ceil(np.divide(photo.pixels.shape[:2], stride)).astype(int)
            ones = np.ones((1, 1, rows, columns), np.float32)
            pooled = resnet.pool_boxes(ones, boxes, method, int(rng.integers(1, 8)), 1 / stride)
            np.testing.assert_allclose(pooled, 1, rtol=1e-4)


def test_a_bin_that_lies_on_the_map_is_that_of_roi_pool():
    features = np.random.default_rng(0).uniform(1, 2, (1, 2, 6, 9))
    boxes = boxes_inside(192, 288, 500)
    plain, ours = roi_pool(features, boxes, 3, 1 / 32), resnet.pool_boxes(features, boxes)
    np.testing.assert_array_equal(ours != plain, plain == 0)


def test_the_evidence_lies_on_the_shuttle_and_averages_to_the_score(resnet_model):
    features = resnet_model.features("astronaut")
    label = resnet_model.labels.index("space shuttle")
    (evidence,) = resnet_model.evidence(features, label)
    assert evidence.mean() == pytest.approx(resnet_model.scores(features)[0, label], abs=1e-4)
    y, x = (np.array(np.unravel_index(evidence.argmax(), evidence.shape)) + 0.5) * 32
    assert SHUTTLE[0] <= x <= SHUTTLE[2]
    assert SHUTTLE[1] <= y <= SHUTTLE[3]


def test_the_maps_have_the_inferred_shapes_and_the_stated_strides(resnet_model):
    maps = resnet_model.maps(resnet.to_input(CAT[:70, :45]))
    layers = resnet.layer_shapes(70, 45)
    assert list(maps) == list(resnet.STRIDES)
    for name, stride in resnet.STRIDES.items():
        *_, last = (layer for layer in layers if layer.name.startswith(name))
        assert maps[name].shape == last.shape
        assert last.shape[2:] == (np.ceil(70 / stride), np.ceil(45 / stride))


def test_shapes_need_no_weights():
    layers = resnet.layer_shapes()
    assert [layer.shape for layer in layers[-4:-1]] == [(1, 512, 7, 7), (1, 512), (1, 1000)]
    assert layers[1].multiplications == 64 * 3 * 7 * 7 * 112 * 112
    assert round(sum(layer.multiplications for layer in layers) / 1e9, 1) == 1.8  # as in the paper


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        (SHUTTLE, r"boxes has shape \(4,\).*pass \[box\]"),
        ([[100, 100, 40, 40]], "crossed.*not a width and height"),
        ([SHUTTLE, [300, 0, 400, 50]], "box 1 .* outside the photograph.* 288 pixels wide"),
        ([[0, 0, np.nan, 9]], "finite"),
    ],
)
def test_a_bad_box_is_explained(resnet_model, boxes, cause):
    with pytest.raises(OperatorError, match=cause):
        resnet_model.classify("cat", boxes)


@pytest.mark.parametrize(
    "photograph",
    [
        "cat",
        Image.fromarray(CAT),
        CAT / 255,
        CAT.astype(np.float32),
        CAT.astype(np.int64),
        CAT.astype(np.uint16) * 257,
        np.dstack([CAT, np.full(CAT.shape[:2], 255, np.uint8)]),
        np.dstack([CAT / 255, np.full(CAT.shape[:2], 255)]),
        CAT.astype(np.uint16),
    ],
    ids=["name", "image", "0 to 1", "floats", "integers", "16 bits", "RGBA", "mixed", "8 in 16"],
)
def test_each_form_of_a_photograph_gives_the_same_pixels(photograph):
    np.testing.assert_array_equal(scaled_photo(photograph).pixels, CAT)
    np.testing.assert_allclose(resnet.to_input(photograph), resnet.to_input(CAT), atol=1e-6)


def with_one_pixel(value):
    pixels = CAT.astype(float)
    pixels[0, 0] = value
    return pixels


@pytest.mark.parametrize("white", [1, 255, 65535])
@pytest.mark.parametrize(
    "pixels",
    [with_one_pixel(255.00000000000003), with_one_pixel(-2e-13), CAT * 1.2, CAT * 1.4 - 20],
    ids=["just over", "just under", "brighter", "more contrast"],
)
def test_a_small_overshoot_is_clipped(resnet_model, pixels, white):
    given, clipped = pixels * (white / 255), pixels.clip(0, 255)
    np.testing.assert_allclose(scaled_photo(given).pixels, clipped, atol=0.501)
    np.testing.assert_allclose(resnet.to_input(given), resnet.to_input(clipped), atol=1e-5)
    assert resnet_model.labels[resnet_model.classify(given).argmax()] == "Egyptian cat"


@pytest.mark.parametrize(
    ("photograph", "expected"),
    [
        (CAT // 200, CAT // 200),
        (CAT.astype(np.int64) // 40, CAT // 40),
        (CAT // 40.0, CAT // 40),
        (CAT // 40 / 255, CAT // 40),
        (np.zeros((2, 2, 3)), 0),
        (CAT > 99, 255 * (CAT > 99)),
        (np.int64(CAT > 99), 255 * (CAT > 99)),
    ],
    ids=["uint8", "int64", "floats", "0 to 1", "black", "bools", "a mask"],
)
def test_a_dark_photograph_stays_dark_and_a_mask_is_black_and_white(photograph, expected):
    np.testing.assert_array_equal(scaled_photo(photograph).pixels, expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, np.float32, np.float64])
def test_the_input_is_neither_rounded_nor_resized(dtype):
    pixels = np.random.default_rng(0).uniform(0, 255, (3, 700, 3)).astype(dtype)
    expected = (np.float32(pixels) / 255 - np.float32(resnet.MEAN)) / np.float32(resnet.STD)
    np.testing.assert_array_equal(
        resnet.to_input(pixels), expected.transpose(2, 0, 1)[None], strict=True
    )


def test_a_grey_file_of_16_bits_becomes_rgb(tmp_path):
    Image.fromarray(CAT[..., 0].astype(np.uint16) * 257).save(tmp_path / "grey.png")
    np.testing.assert_array_equal(scaled_photo(tmp_path / "grey.png").pixels, CAT[..., [0, 0, 0]])


@pytest.mark.parametrize(
    ("shape", "scaled"), [((512, 3), (512, 3)), ((768, 1024), (384, 512)), ((1, 5000), (1, 512))]
)
def test_no_side_is_over_512_and_nothing_is_cropped(shape, scaled):
    photo = scaled_photo(np.zeros(shape, np.uint8))
    assert photo.pixels.shape == (*scaled, 3)
    assert photo.box_scale[2:] * shape[::-1] == pytest.approx(scaled[::-1])


@pytest.mark.parametrize(
    ("photograph", "cause"),
    [
        ("missing.jpg", "cannot open"),
        (CAT.transpose(2, 0, 1), "moveaxis"),
        (CAT[:0], "H×W×3"),
        (CAT / 255 - 0.5, "from -0.5 to .*before it is normalized"),
        ((CAT / 255 - resnet.MEAN) / resnet.STD, "before it is normalized"),
        (CAT - CAT.mean(), "before it is normalized"),
        (CAT.astype(np.uint16) * 16, "not clear.*For 12 bits, divide by 4095"),
        (CAT / 255 * 3, "not clear which are black and white"),
        (CAT * 1e6, "not clear which are black and white"),
        (np.full((2, 2), np.nan), "nan or infinite"),
        (with_one_pixel(np.inf), "nan or infinite"),
        (np.broadcast_to(0.0, (10**5, 10**5)), "limit"),
    ],
)
@pytest.mark.parametrize("read", [scaled_photo, resnet.to_input])
def test_a_bad_photograph_is_explained(photograph, cause, read):
    with pytest.raises(OperatorError, match=cause):
        read(photograph)


@pytest.fixture
def folder(resnet_model, tmp_path):
    for name in (WEIGHTS, LABELS):
        shutil.copyfile(resnet_files.download(name), tmp_path / name)
    yield tmp_path
    (tmp_path / WEIGHTS).unlink(missing_ok=True)  # pytest would keep its 47 MB


def test_a_folder_needs_no_download(folder, resnet_model, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", None)
    text = (folder / LABELS).read_bytes()
    (folder / LABELS).write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))  # as on Windows
    model = resnet.load(str(folder))
    assert model.labels == resnet_model.labels
    np.testing.assert_array_equal(model.classify(CAT[:40]), resnet_model.classify(CAT[:40]))


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        (WEIGHTS, lambda contents: contents[:1000], "checksum"),
        (WEIGHTS, lambda contents: contents[:-4] + b"oops", "checksum"),
        (LABELS, lambda contents: b"<html>", "1,000 labels"),
        (LABELS, lambda contents: json.dumps({"id2label": {"0": "cat"}}).encode(), "1,000 labels"),
    ],
)
def test_a_damaged_or_wrong_file_is_named_with_the_remedy(folder, name, damage, cause):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(OperatorError, match=f"{name} is damaged.*{cause}.*Delete .*get it from"):
        resnet.load(folder)


def test_a_folder_without_the_files_is_explained(tmp_path):
    with pytest.raises(OperatorError, match=r"cannot read .*model.safetensors.*Download"):
        resnet.load(tmp_path)
    with pytest.raises(OperatorError, match="must be a path"):
        resnet.load(18)


@pytest.mark.parametrize(("ci", "outcome"), [("", "1 skipped"), ("true", "1 error")])
def test_with_no_network_the_remedy_is_given_and_only_ci_fails(ci, outcome, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "CI": ci}
    test = f"{__file__}::test_it_knows_a_cat"
    command = [sys.executable, "-m", "pytest", "-q", "-rs", "-o", "addopts=", test]
    environment = os.environ | offline | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    root = Path(__file__).parents[1]
    run = subprocess.run(command, env=environment, cwd=root, capture_output=True, text=True)
    assert outcome in run.stdout
    assert 'copy it here, and call resnet.load("that folder")' in run.stdout


@pytest.fixture
def load_behind_a_firewall():
    """Run `resnet.load()` in a new Python, whose server takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        firewall = {
            "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "HF_HUB_ETAG_TIMEOUT": "2",
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }

        def load(cache, first=""):
            script = f"{first}\nfrom opslib import resnet\nprint(resnet.load())"
            environment = os.environ | firewall | {"HF_HUB_CACHE": str(cache)}
            command = [sys.executable, "-c", script]
            return subprocess.run(
                command, env=environment, capture_output=True, text=True, timeout=30
            )

        yield load


@pytest.mark.parametrize(
    "first",
    ["", "import socket, time; socket.getaddrinfo = lambda *_, **__: time.sleep(600)"],
    ids=["no answer", "no address"],
)
def test_behind_a_silent_firewall_the_advice_comes_soon(load_behind_a_firewall, tmp_path, first):
    assert 'call resnet.load("that folder")' in load_behind_a_firewall(tmp_path, first).stderr


def test_a_cached_model_loads_behind_a_firewall(load_behind_a_firewall, resnet_model):
    assert "ResNet-18" in load_behind_a_firewall(huggingface_hub.constants.HF_HUB_CACHE).stdout


def test_a_browser_is_not_told_to_try_again(monkeypatch):
    monkeypatch.setattr(resnet_files, "sys", SimpleNamespace(platform="emscripten"))
    with pytest.raises(OperatorError, match="for reading only here"):
        resnet_files.download(WEIGHTS)


def test_the_download_libraries_are_imported_only_on_load():
    script = "import sys, opslib.resnet; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"huggingface_hub", "safetensors", "PIL", "torch"}.isdisjoint(loaded)
