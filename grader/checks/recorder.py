"""Runs the solution notebooks of the working directory, and writes the record files that the catalogue reads.

The release starts this in a process of its own, on a copy of the assignment.
"""

import hashlib
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import grader.checks
from grader.checks import catalogue, codec, guards
from grader.checks.catalogue import PRIVATE_FOLDER, RECORD_FILE, CheckUnavailable
from grader.checks.draw import Draw
from grader.checks.exercise import Case, Exercise, the_solution
from grader.checks.probing import run_case

_SKIPPED = {"demo", "raises-exception", "skip-execution"}


def record(folder: Path, fingerprint: str) -> None:
    learners, graders = (catalogue.declared(folder, private=private) for private in (False, True))
    public: dict[str, Any] = {"source": fingerprint, "cases": defaultdict(list), "private": {}}
    private: dict[str, Any] = {"cases": defaultdict(list)}
    wanted = {}
    for chapter, exercise in catalogue.by_name(graders).values():
        if exercise.access == "private":
            form = {"kind": exercise.kind, "options": exercise.options, "own": chapter is graders[0]}
            public["private"][exercise.name] = form
        if exercise.reference is the_solution:
            wanted[exercise.name] = exercise

    def at_check(name: str, namespace: guards.Namespace) -> None:
        if exercise := wanted.pop(name, None):
            if exercise.access == "public":
                public["cases"][name] += _recorded(catalogue.lookup(name, learners)[1], namespace, seed=0)
            if exercise.access == "private" or not exercise.is_value:
                # Other inputs for grading, whose results an answer cannot look up. Students lack the seed.
                solutions = [source for source in _code(folder) if "BEGIN SOLUTION" in source]
                seed = int(hashlib.sha256(f"{name} {solutions}".encode()).hexdigest()[:15], 16)
                private["cases"][name] += _recorded(exercise, namespace, seed)

    for notebook in sorted(folder.glob("*.ipynb")):
        if wanted:
            _run(notebook, at_check)
    code = "\n".join(_code(folder)).replace("'", '"')
    for name in (name for name in wanted if f'check("{name}")' in code):
        raise CheckUnavailable(
            f'check("{name}") is only in cells that grading skips, so the solution gives no answer to it. '
            f"Untag the cell, or state the right answer in {catalogue.TEACHERS_FILE}."
        )
    public["has_private"] = bool(private["cases"])
    for place, content in ((folder, public), (folder / PRIVATE_FOLDER, private)):
        if content is public or content["cases"]:
            place.mkdir(exist_ok=True)
            (place / RECORD_FILE).write_bytes(
                json.dumps({"version": 1, **content}, indent=1).encode() + b"\n"
            )


def _code(folder: Path) -> list[str]:
    cells = [cell for file in sorted(folder.glob("*.ipynb")) for cell in nbformat.read(file, 4).cells]
    return [cell.source for cell in cells if cell.cell_type == "code"]


def _run(notebook: Path, at_check: Callable[[str, guards.Namespace], None]) -> None:
    """Like grading, it skips demonstrations. A result is taken where the notebook checks it."""
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.reset()
    shell.enable_gui = lambda gui=None: None  # type: ignore[method-assign]
    checked: list[str] = []
    stubs = {"check": checked.append, "solved": lambda *_: True, "answered": lambda *_: True}
    vars(grader.checks).update(stubs, progress=lambda *_: None, hint=lambda _: None)
    for cell in nbformat.read(notebook, as_version=4).cells:
        if cell.cell_type == "code" and _SKIPPED.isdisjoint(cell.metadata.get("tags", ())):
            result = shell.run_cell(cell.source)
            role = cell.metadata.get("nbgrader", {})
            is_test = role.get("grade") and not role.get("solution")  # Its failure is the audit's to report.
            if (error := result.error_before_exec or result.error_in_exec) and not is_test:
                beginning = cell.source.strip().partition("\n")[0][:60]
                stopped = f"the cell that begins `{beginning}` stopped at {type(error).__name__}: {error}"
                raise CheckUnavailable(f"{notebook.name}: {stopped}")
            while checked:
                at_check(checked.pop(), shell.user_ns)


def _recorded(exercise: Exercise, namespace: guards.Namespace, seed: int) -> Iterator[dict[str, str]]:
    name = exercise.name
    if namespace.get(name) is None:
        raise CheckUnavailable(f'The solution does not define {name} above check("{name}").')
    answer = partial(namespace.get, name) if exercise.is_value else namespace[name]
    with guards.borrowed_randomness(seed, namespace), guards.torch_defaults():
        try:
            for case in exercise.cases(Draw(seed)):
                fields = {key: value for key, value in vars(case).items() if key != "recorded"}
                encoded = _encoded(fields, f"{name}: an input")
                seen = run_case(exercise, answer, Case(**codec.decode(encoded)), [])
                yield {"case": encoded, "seen": _encoded(vars(seen), f"{name}: the solution's result")}
        except CheckUnavailable:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise CheckUnavailable(
                f"{name}: drawing its inputs, or the solution on them, raised {cause}"
            ) from error


def _encoded(value: Any, what: str) -> str:
    encoded = codec.encode(value)
    for opaque in _opaque_parts(codec.decode(encoded)):
        raise CheckUnavailable(
            f"{what} is {opaque.description}, which cannot be recorded. "
            "Use numbers, text, tensors, arrays, lists and dicts, or give the question a reference."
        )
    return encoded


def _opaque_parts(value: Any) -> Iterator[codec.Opaque]:
    if isinstance(value, codec.Opaque):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _opaque_parts(part)


if __name__ == "__main__":
    sys.path.insert(0, "")  # As in a kernel, for the assignment's own modules.
    try:
        record(Path.cwd(), sys.argv[1])
    except CheckUnavailable as error:
        sys.exit(" ".join(str(error).split()))
