"""Writes the record files of the assignment in the working directory, which the catalogue reads.

The release starts this in a process of its own, on a copy of the assignment.
"""

import hashlib
import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from grader.checks import catalogue, codec, guards
from grader.checks.draw import Draw
from grader.checks.exercise import Case, Chapter, CheckUnavailable, Exercise, the_solution
from grader.checks.probing import run_case
from grader.checks.references import record_draws
from grader.course.solution import run_solution
from grader.layout import CHECKS_FILE, PRIVATE_FOLDER, RECORD_FILE
from grader.messages import Message, tr
from grader.notebook.cells import code_of
from grader.notebook.reading import read_notebooks


def record(folder: Path, order: Mapping[str, Any]) -> None:
    """`order` has the fingerprints of the source, the graded exercises, and the code of deleted ones."""
    learners, graders = (catalogue.by_name(catalogue.declared(folder, private=p)) for p in (False, True))
    cells = [cell for notebook in read_notebooks(folder).values() for cell in notebook.cells]
    graded = order["graded"]
    public: dict[str, Any] = {"keys": [], "private": {}, "cases": defaultdict(list), "references": {}}
    private: dict[str, Any] = {"cases": defaultdict(list)}
    for name, (_, exercise) in graders.items():
        if exercise.access == "private" or (exercise.is_value and name in graded):
            public["private"][name] = {"kind": exercise.kind, "options": exercise.options}
    for name, (chapter, exercise) in learners.items():
        if name in graded and _gives_itself_away(chapter, exercise):
            public["keys"].append(name)
        if name not in public["private"] and _is_in_reference(chapter, exercise):
            try:
                public["references"][name] = record_draws(exercise)
            except Exception as error:
                raise _failure(name, error) from error
    wanted = {name: exercise for name, (_, exercise) in graders.items() if exercise.reference is the_solution}
    runs_notebooks = bool(wanted)
    solutions = [
        cell.source for cell in cells if cell.cell_type == "code" and "BEGIN SOLUTION" in cell.source
    ]

    def at_check(name: str, namespace: guards.Namespace) -> None:
        if exercise := wanted.pop(name, None):
            if name not in public["private"]:
                public["cases"][name] += _recorded(learners[name][1], namespace, seed=0)
            if name in public["private"] or not exercise.is_value:
                # Other inputs for grading, whose results an answer cannot look up. Students lack the seed.
                seed = int(hashlib.sha256(f"{name} {solutions}".encode()).hexdigest()[:15], 16)
                private["cases"][name] += _recorded(exercise, namespace, seed)

    for notebook in sorted(folder.glob("[!.]*.ipynb")):
        if wanted:
            run_solution(notebook, at_check)
    code = code_of(cells).replace("'", '"')
    for name in (name for name in wanted if f'check("{name}")' in code):
        raise CheckUnavailable(
            tr(
                'check("{name}") is only in cells that grading skips, so the solution gives no answer to it. '
                "Untag the cell, or state the right answer in {file}.",
                name=name,
                file=CHECKS_FILE,
            )
        )
    made_for = {"source": order["source"], "solution": order["solution"] if runs_notebooks else ""}
    given = {name: code for name, code in order["given"].items() if name in public["references"]}
    _write(folder, {**made_for, "has_private": bool(private["cases"]), **public, "given": given})
    if private["cases"]:
        _write(folder / PRIVATE_FOLDER, private)


def _is_in_reference(chapter: Chapter, exercise: Exercise) -> bool:
    return exercise.reference is not the_solution and hasattr(chapter.package.reference, exercise.name)


def _gives_itself_away(chapter: Chapter, exercise: Exercise) -> bool:
    """Whether the handed-out code holds the right answer, or replies to every option but that one."""
    is_typed = exercise.reference is not the_solution and not _is_in_reference(chapter, exercise)
    return is_typed or bool(exercise.options and exercise.mistakes)


def _write(folder: Path, content: Mapping[str, Any]) -> None:
    """With a line for each exercise, so that a change to one is a change to one line."""
    compact = partial(json.dumps, separators=(",", ":"))

    def written(value: Any) -> str:
        if not (value and isinstance(value, dict)):
            return compact(value)
        return (
            "{\n" + ",\n".join(f"  {compact(name)}: {compact(part)}" for name, part in value.items()) + "\n }"
        )

    lines = ",\n".join(
        f" {compact(name)}: {written(value)}" for name, value in {"version": 2, **content}.items()
    )
    folder.mkdir(exist_ok=True)
    (folder / RECORD_FILE).write_bytes(f"{{\n{lines}\n}}\n".encode())


def _recorded(exercise: Exercise, namespace: guards.Namespace, seed: int) -> Iterator[dict[str, str]]:
    name = exercise.name
    if namespace.get(name) is None:
        raise CheckUnavailable(tr('The solution does not define {name} above check("{name}").', name=name))
    answer = partial(namespace.get, name) if exercise.is_value else namespace[name]
    with guards.borrowed_randomness(seed, namespace), guards.torch_defaults():
        try:
            for case in exercise.cases(Draw(seed)):
                about = asdict(case.about) if isinstance(case.about, Message) else case.about
                fields = {"given": case.given, "about": about, "facts": case.facts, "private": case.private}
                encoded = _encoded(fields, name)
                seen = run_case(exercise, answer, Case(**codec.decode(encoded)), [])
                yield {
                    "case": encoded,
                    "seen": _encoded({"value": seen.value, "gradients": seen.gradients}, name),
                }
        except CheckUnavailable:
            raise
        except Exception as error:
            raise _failure(name, error) from error


def _failure(name: str, error: Exception) -> CheckUnavailable:
    cause = f"{type(error).__name__}: {error}"
    return CheckUnavailable(
        tr("{name}: drawing its inputs, or the solution on them, raised {cause}", name=name, cause=cause)
    )


def _encoded(value: Any, name: str) -> str:
    encoded = codec.encode(value)
    for opaque in _opaque_parts(codec.decode(encoded)):
        raise CheckUnavailable(
            tr(
                "{name}: an input or the solution's result is {kind}, which cannot be recorded. Use numbers, "
                "text, tensors, arrays, lists and dicts, or put a right answer into reference.py.",
                name=name,
                kind=opaque.description,
            )
        )
    return encoded


def _opaque_parts(value: Any) -> Iterator[codec.Opaque]:
    if isinstance(value, codec.Opaque):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _opaque_parts(part)


if __name__ == "__main__":
    sys.path.insert(0, "")  # The checks, too, may import the assignment's own modules.
    try:
        record(Path.cwd(), json.load(sys.stdin))
    except CheckUnavailable as error:
        sys.exit(" ".join(str(error).split()))
