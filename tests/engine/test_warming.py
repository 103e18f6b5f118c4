"""What a kernel takes over from the warm parent is what it would have loaded and drawn itself."""

import base64

import pytest
import torch

from grader.checks import catalogue
from grader.checks.probing import observe
from grader.engine.warming import warm_up
from grader.files import digest_of, zipped
from grader.runner.folder import lay_files

CHECKS = """
import torch
from grader.checks import Case, Exercise

draws = []

def cases(draw):
    draws.append(draw.seed)
    return [Case({{"x": {x}}})]

EXERCISES = [Exercise(name="double", cases=cases, reference=lambda x: 2 * x)]
"""


@pytest.fixture(autouse=True)
def own_catalogue(monkeypatch):
    monkeypatch.setattr(catalogue, "preloaded", {})
    monkeypatch.setattr(catalogue, "_pinned", {})
    monkeypatch.setattr(torch, "set_num_threads", lambda _: None)


def files_with(x):
    return {"course_checks.py": CHECKS.format(x=x).encode()}


def warm(files):
    warm_up(base64.b64encode(zipped(files.items())).decode(), "double=7")


def kernel(folder, files, digest):
    lay_files(folder, files)
    catalogue.pin(folder, digest)
    chapter, exercise = catalogue.find("double", folder)
    assert chapter.folder == folder
    noisy = {"double": lambda x: 2 * x + torch.rand(1)}
    return lambda seed: observe(chapter, exercise, noisy, seed), chapter.package.checks.draws


@pytest.mark.parametrize(("x", "drawn_in_kernel"), [("draw.normal(3)", []), ("torch.randn(3)", [7])])
def test_inputs_are_drawn_ahead_only_where_that_changes_nothing(tmp_path, x, drawn_in_kernel):
    warm(files := files_with(x))
    in_warm, draws = kernel(tmp_path / "warm", files, digest_of(files))
    in_cold, _ = kernel(tmp_path / "cold", files, "")
    draws.clear()
    assert in_warm(7) == in_cold(7)
    assert draws == drawn_in_kernel
    assert [in_warm(7), in_warm(8)] == [in_cold(7), in_cold(8)]


def test_a_changed_source_takes_nothing_from_the_old_one(tmp_path):
    warm(files_with("draw.normal(3)"))
    files = files_with("draw.normal(4)")
    in_warm, _ = kernel(tmp_path / "warm", files, digest_of(files))
    assert in_warm(7) == kernel(tmp_path / "cold", files, "")[0](7)
