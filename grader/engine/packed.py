"""A grading spec and its solution as plain files, for an engine on a machine that has no course folder."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from nbformat import NotebookNode, from_dict

from grader.engine.spec import GradingSpec, Rules, Task, checks_among, kernel_of
from grader.runner import Limits


def pack(spec: GradingSpec, solution: Task) -> dict[str, bytes]:
    """It leaves out what is true only of this machine: hidden and shared folders."""
    told = {
        "tests": [[*cell, source] for cell, source in spec.tests.items()],
        "editions": spec.editions,
        "executable": sorted(spec.executable),
        "rules": asdict(spec.rules),
        "limits": asdict(spec.limits),
        "preload": spec.preload,
        "sandbox": spec.sandbox,
    }
    parts: dict[str, Mapping[str, bytes]] = {
        "release": {
            f"{name}.ipynb": json.dumps(notebook).encode() for name, notebook in spec.notebooks.items()
        },
        "solution": {f"{name}.ipynb": data for name, data in solution.notebooks.items()},
        "files": spec.files,
        "private": spec.private_files,
    }
    files = {f"{part}/{name}": data for part, held in parts.items() for name, data in held.items()}
    return files | {"spec.json": json.dumps(told, indent=1).encode()}


def unpack(folder: Path, key: bytes) -> tuple[GradingSpec, Task]:
    told = json.loads((folder / "spec.json").read_bytes())
    notebooks, files = packed_release(folder), _files(folder / "files")
    tests = {(notebook, grade_id): source for notebook, grade_id, source in told["tests"]}
    spec = GradingSpec(
        notebooks=notebooks,
        editions=from_dict(told["editions"]),
        tests=tests,
        checks=checks_among(notebooks, tests),
        files=files,
        executable=frozenset(told["executable"]),
        private_files=_files(folder / "private"),
        rules=Rules(**told["rules"]),
        limits=Limits(**told["limits"]),
        preload=tuple(told["preload"]),
        kernel_name=kernel_of(notebooks),
        sandbox=told["sandbox"],
    )
    solved = {name: (folder / "solution" / f"{name}.ipynb").read_bytes() for name in notebooks}
    return spec, Task("", key, solved, files)


def packed_release(folder: Path) -> dict[str, NotebookNode]:
    files = sorted((folder / "release").glob("*.ipynb"))
    return {file.stem: from_dict(json.loads(file.read_bytes())) for file in files}


def _files(folder: Path) -> dict[str, bytes]:
    found = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}
