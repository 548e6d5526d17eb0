"""The two files of the pretrained ResNet-18: fetching them, and making sure that they are right."""

import hashlib
import json
import os
import sys
from pathlib import Path

from opslib.ops.checks import Array, OperatorError, must_be

REPOSITORY = "microsoft/resnet-18"
REVISION = "65a5785d9156231087c481e0c7dd33a5ff6f7e3e"
PAGE = f"https://huggingface.co/{REPOSITORY}/tree/{REVISION}"
WEIGHTS = "model.safetensors"
WEIGHTS_SHA256 = "1cf00ee468998c23d084361b02cffadabacb5074105564c596b8079f77ecb126"
LABELS = "config.json"
MAX_BYTES = 50_000_000  # the weights take 47 MB
CLASSES = 1000


class ModelUnavailableError(OperatorError, OSError):
    """A file of the model cannot be had, or is not the right one."""


def read_model(folder: object) -> tuple[dict[str, Array], tuple[str, ...]]:
    """The weights by name, and the labels. Without a folder they come from the download."""
    return read_weights(find(WEIGHTS, folder)), read_labels(find(LABELS, folder))


def download(name: str) -> Path:
    """The file's place in Hugging Face's cache. Once it is there, this needs no network."""
    if sys.platform == "emscripten":
        raise ModelUnavailableError(
            "resnet: Python in a browser cannot download the model, so this lesson is for reading "
            "only here. To run it, install opslib on your computer."
        )
    try:
        from multiprocessing.pool import ThreadPool

        import huggingface_hub as hub

        if not isinstance(hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
            # Behind a silent firewall a download keeps trying for minutes, so first ask once.
            # In a thread, since the client's timeout starts again for each address of the hub.
            url = hub.hf_hub_url(REPOSITORY, name, revision=REVISION)
            seconds = hub.constants.HF_HUB_ETAG_TIMEOUT  # 10, unless that variable is set
            with ThreadPool(1) as pool:
                options = {"token": False, "timeout": seconds}
                pool.apply_async(hub.get_hf_file_metadata, [url], options).get(seconds)
        return Path(hub.hf_hub_download(REPOSITORY, name, revision=REVISION, token=False))
    except Exception as error:  # each version of the client has network errors of its own
        raise ModelUnavailableError(
            f"resnet: cannot download {name} ({type(error).__name__}). Check the network and the "
            f"free disk space, and try again. With no network: on another computer, download "
            f"{WEIGHTS} and {LABELS} from {PAGE} into one folder, copy it here, and call "
            'resnet.load("that folder").'
        ) from error


def find(name: str, folder: object) -> Path:
    if folder is None:
        return download(name)
    if not isinstance(folder, str | os.PathLike):
        raise must_be("resnet", "folder", folder, "a path or None")
    return Path(os.path.expanduser(folder), name)


def read_weights(path: Path) -> dict[str, Array]:
    from safetensors.numpy import load

    contents = read_bytes(path)
    if hashlib.sha256(contents).hexdigest() != WEIGHTS_SHA256:
        raise wrong_file(path, "its checksum differs")
    return load(contents)


def read_labels(path: Path) -> tuple[str, ...]:
    """Each class's first name: "tench" for "tench, Tinca tinca"."""
    contents = read_bytes(path)
    try:
        names = json.loads(contents)["id2label"]
        return tuple(names[str(number)].split(",")[0] for number in range(CLASSES))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise wrong_file(path, f"it does not list {CLASSES:,} labels") from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES)
    except OSError as error:
        raise ModelUnavailableError(
            f"resnet: cannot read {path.absolute()}: {error.strerror}. Pass the folder that holds "
            f"{WEIGHTS} and {LABELS}. Download them from {PAGE}"
        ) from None


def wrong_file(path: Path, reason: str) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"resnet: {path.name} is damaged, or is another file: {reason}. Delete {path.resolve()}. "
        f"Then resnet.load() downloads it again; for a folder of your own, get it from {PAGE}"
    )
