import gzip
import hashlib
import struct
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import torch

from grader.datasets import fashion
from grader.errors import UsageError

DEBIAN_FOLDER = Path("/usr/share/datasets/fashion-mnist")
IMAGES = (torch.arange(3 * 28 * 28) % 251).to(torch.uint8).reshape(3, 28, 28)
SMALL_SET = {
    "train-images-idx3-ubyte": IMAGES[:2],
    "train-labels-idx1-ubyte": torch.tensor([9, 0]),
    "t10k-images-idx3-ubyte": IMAGES[2:],
    "t10k-labels-idx1-ubyte": torch.tensor([4]),
}
LAST = "t10k-labels-idx1-ubyte.gz"


def idx(tensor):
    return struct.pack(f">4B{tensor.ndim}I", 0, 0, 8, tensor.ndim, *tensor.shape) + bytes(
        tensor.flatten().tolist()
    )


def assert_is_small_set(data):
    for found, wanted in zip(vars(data).values(), SMALL_SET.values(), strict=True):
        assert (found.dtype, found.tolist()) == (wanted.dtype, wanted.tolist())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Four small files, which stand in for the genuine ones."""
    folder = tmp_path / "four files"
    folder.mkdir()
    for name, tensor in SMALL_SET.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(idx(tensor)))
        monkeypatch.setitem(fashion.SHA256, name, hashlib.sha256(idx(tensor)).hexdigest())
    return folder


@pytest.fixture
def requested(folder, monkeypatch):
    """Serves `folder` on loopback in place of the real source, and lists what was asked for."""
    paths = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            paths.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(fashion, "SOURCE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield paths
        server.shutdown()


def test_subset_has_the_stated_sizes_and_every_class():
    data = fashion.load_subset()
    assert data.train_images.shape == (6000, 28, 28)
    assert data.test_images.shape == (2000, 28, 28)
    assert (data.train_images.dtype, data.train_labels.dtype) == (torch.uint8, torch.int64)
    assert data.train_labels.bincount().tolist() == [560, 643, 608, 612, 584, 594, 590, 617, 590, 602]
    assert [fashion.CLASSES[label] for label in data.test_labels[:3]] == ["ankle boot", "pullover", "trouser"]


@pytest.mark.skipif(not DEBIAN_FOLDER.is_dir(), reason="needs Debian's dataset-fashion-mnist")
def test_subset_is_the_start_of_the_full_set():
    full = fashion.load_full(DEBIAN_FOLDER)
    assert (len(full.train_labels), len(full.test_labels)) == (60_000, 10_000)
    for name, part in vars(fashion.load_subset()).items():
        assert torch.equal(part, getattr(full, name)[: len(part)]), name


def test_packed_and_unpacked_files_give_the_same_data(folder):
    assert_is_small_set(fashion.load_full(folder))
    for file in list(folder.iterdir()):
        file.with_suffix("").write_bytes(gzip.decompress(file.read_bytes()))
        file.unlink()
    assert_is_small_set(fashion.load_full(str(folder)))


def test_missing_file_is_named_and_not_downloaded_unasked(folder, requested):
    (folder / LAST).unlink()
    with pytest.raises(UsageError, match=f"has no {LAST}"):
        fashion.load_full(folder)
    assert requested == []


DAMAGE = {
    "cut off": lambda packed: packed[:-12],
    "scrambled": lambda packed: packed[:10] + b"\xff" * 20,
    "empty": lambda packed: b"",
    "a web page": lambda packed: b"<html>Please log in</html>",
    "other data of the same name": lambda packed: gzip.compress(idx(torch.tensor([5]))),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damaged_file_is_refused_from_a_folder_and_from_a_download(folder, requested, tmp_path, damage):
    (folder / LAST).write_bytes(damage((folder / LAST).read_bytes()))
    with pytest.raises(UsageError, match=f"{LAST} is damaged"):
        fashion.load_full(folder)
    with pytest.raises(UsageError, match=f"{LAST} does not match its checksum"):
        fashion.load_full(tmp_path / "cache", download=True)
    kept = {file.name for file in (tmp_path / "cache").iterdir()}
    assert kept == {file.name for file in folder.iterdir()} - {LAST}


def test_download_fetches_each_file_once(requested, tmp_path):
    for _ in range(2):
        assert_is_small_set(fashion.load_full(tmp_path / "new" / "cache", download=True))
    assert requested == [f"/{name}.gz" for name in SMALL_SET]


def test_failed_download_says_what_to_do(folder, requested, tmp_path):
    (folder / LAST).unlink()
    with pytest.raises(UsageError, match="Could not download .*404.* put them in"):
        fashion.load_full(tmp_path / "cache", download=True)


def test_a_mislabelled_part_has_its_own_images_and_always_the_same_300_wrong_labels():
    subset, (X, y) = fashion.load_subset(), fashion.load_mislabelled(part=1)
    assert torch.equal(X, subset.train_images[1000:2000].flatten(1) / 255)
    assert (y != subset.train_labels[1000:2000]).sum() == 300
    assert (y * torch.arange(1000)).sum() == 2255137
