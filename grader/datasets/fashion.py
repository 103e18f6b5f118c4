"""Fashion-MNIST, by Zalando Research: an embedded subset, and the full set from a folder or a download."""

import gzip
import hashlib
import random
import zlib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import numpy as np
import torch

from grader.errors import UsageError
from grader.messages import tr

CLASSES = (
    "T-shirt",
    "trouser",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "sneaker",
    "bag",
    "ankle boot",
)
SUBSET_FILE = Path(__file__).parent / "data" / "fashion-subset.npz"
SOURCE = "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"

# Of the unpacked files: Debian compresses them anew, and some browsers unpack what they download.
SHA256 = {
    "train-images-idx3-ubyte": "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
    "train-labels-idx1-ubyte": "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
    "t10k-images-idx3-ubyte": "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
    "t10k-labels-idx1-ubyte": "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
}
_MAX_BYTES = (
    50_000_000  # The largest file has 47 MB. Nothing is read past this, so a larger one fails its checksum.
)
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class FashionMNIST:
    """Images are uint8, of shape (n, 28, 28). Labels are int64 indices into `CLASSES`."""

    train_images: torch.Tensor
    train_labels: torch.Tensor
    test_images: torch.Tensor
    test_labels: torch.Tensor


def load_subset() -> FashionMNIST:
    """The first 6,000 training images and the first 2,000 test images."""
    with np.load(SUBSET_FILE) as arrays:
        return FashionMNIST(**{name: torch.from_numpy(array) for name, array in arrays.items()})


def load_mislabelled(part: int = 0) -> tuple[torch.Tensor, torch.Tensor]:
    """1,000 training images as rows of values from 0 to 1, and their labels, of which 300 are made wrong.

    Each part, from 0 to 5, has other images, and is the same on every machine.
    """
    data, rows = load_subset(), slice(1000 * part, 1000 * (part + 1))
    labels, draw = data.train_labels[rows].clone(), random.Random(part).random
    # Python promises the same numbers in every version for random() alone.
    for row in sorted(range(1000), key=lambda _: draw())[:300]:
        labels[row] = (labels[row] + 1 + int(9 * draw())) % len(CLASSES)
    return data.train_images[rows].flatten(1) / 255, labels


def load_full(folder: str | Path, *, download: bool = False) -> FashionMNIST:
    """All 60,000 and 10,000 images, from a folder of the four files, each gzipped or not.

    With `download`, files that the folder lacks are fetched into it first (30 MB in all).
    """
    return FashionMNIST(*(_parse(_obtain(Path(folder).expanduser(), name, download)) for name in SHA256))


def _obtain(folder: Path, name: str, download: bool) -> bytes:
    packed = folder / f"{name}.gz"
    for file in (folder / name, packed):
        if file.is_file():
            content = _genuine_content(file)
            if content is None:
                raise UsageError(
                    tr("{file} is damaged, or is not Fashion-MNIST's. Delete it and get it again.", file=file)
                )
            return content
    if not download:
        raise UsageError(
            tr(
                "{folder} has no {file}. Give the folder that holds Fashion-MNIST's four files.",
                folder=folder,
                file=packed.name,
            )
        )
    return _download(packed)


def _download(target: Path) -> bytes:
    url = SOURCE + target.name
    cure = tr("Try again, or get the four files another way and put them in {folder}.", folder=target.parent)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # The file gets its place only when it is whole and genuine, so a failure leaves nothing behind.
        with (
            TemporaryDirectory(dir=target.parent) as waiting,
            urlopen(url, timeout=_TIMEOUT_SECONDS) as reply,
        ):
            arrived = Path(waiting, target.name)
            arrived.write_bytes(reply.read(_MAX_BYTES))
            content = _genuine_content(arrived)
            if content is None:
                raise UsageError(
                    tr("What came from {url} does not match its checksum. {cure}", url=url, cure=cure)
                )
            arrived.replace(target)
    except (OSError, HTTPException) as error:
        raise UsageError(
            tr("Could not download {url}: {error}. {cure}", url=url, error=error, cure=cure)
        ) from error
    return content


def _genuine_content(file: Path) -> bytes | None:
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            content = stream.read(_MAX_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return None
    return content if hashlib.sha256(content).hexdigest() == SHA256[file.stem] else None


def _parse(content: bytes) -> torch.Tensor:
    """An IDX file: its fourth byte counts the axes, whose big-endian lengths precede the values."""
    axes = content[3]
    shape = np.frombuffer(content, ">u4", count=axes, offset=4).tolist()
    values = np.frombuffer(content, np.uint8, offset=4 + 4 * axes).reshape(shape)
    return torch.tensor(values, dtype=torch.int64 if axes == 1 else torch.uint8)
