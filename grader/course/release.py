"""From the solutions to the student version, through nbgrader. Nothing here touches the gradebook."""

import copy
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from traitlets.config import Config

from grader.course.adapting import with_adapting
from grader.course.banner import banner_of, with_banner, without_banner
from grader.course.complaints import listening
from grader.course.editions import catalogues_in, public_catalogue, translated_notebooks
from grader.course.folder import Course
from grader.course.gate.refusals import require_safe
from grader.course.gate.removal import may_leave
from grader.course.recording import refresh_record
from grader.course.rules import rules_for
from grader.course.sources import assignment_digest, contents, is_notebook, shaping_files
from grader.errors import UsageError
from grader.files import digest_of, remove, scratch_folder, whole, write_whole
from grader.layout import RECORD_FILE, catalogue_name, edition_of, is_private, is_reference
from grader.messages import LOCALE, language, tr
from grader.notebook import translation
from grader.notebook.cells import grade_id_of, is_answer, is_test
from grader.notebook.reading import read_notebooks
from grader.notebook.schemes import model_answer


@dataclass(frozen=True)
class AssignmentSource:
    """The trusted form of an assignment, as its source stands now."""

    assignment: str
    notebooks: Mapping[str, NotebookNode]  # The student version, by name.
    with_hidden: Mapping[str, NotebookNode]  # The same, before hidden tests and mark schemes are cut.
    solutions: Mapping[str, NotebookNode]
    files: Mapping[str, bytes]  # Supporting files,
    executable: frozenset[str]  # and those among them that are programs.
    digest: str
    private_files: Mapping[str, bytes]  # For the grader alone. They are not among `files`.
    references: Mapping[str, bytes]  # Right answers, which enter a grading kernel and no student's zip.
    catalogues: Mapping[str, Path]  # By language.
    editions: Mapping[str, Mapping[str, NotebookNode]]  # The student version in those languages.

    def in_language(self, code: str) -> "AssignmentSource":
        """Its edition in that language. Without a catalogue for it, the assignment stays as it is."""
        return self.translations[code] if code in self.catalogues else self

    @cached_property
    def translations(self) -> dict[str, "AssignmentSource"]:
        return {
            code: replace(
                self,
                notebooks=self.editions[code],
                solutions=translated_notebooks(self.solutions, file),
                files={**self.files, catalogue_name(code): public_catalogue(file, self.files)},
                catalogues={},
            )
            for code, file in self.catalogues.items()
        }

    @cached_property
    def tests(self) -> dict[tuple[str, str], str]:
        """Test cells with their hidden parts, by notebook and grade id."""
        return {
            (name, grade_id_of(cell)): cell.source
            for name, notebook in self.with_hidden.items()
            for cell in filter(is_test, notebook.cells)
        }


def write_release(course: Course, assignment: str) -> Path:
    """Writes the student version. If nbgrader or the gate refuses the source, the last release stays."""
    source = load_source(course, assignment)
    for edition in source, *source.translations.values():
        require_safe(edition)
    for folder, files in _folders(course, source).items():
        with whole(folder) as draft:
            for name, data in files.items():
                write_whole(draft / name, data)
                (draft / name).chmod(_mode(course, name in source.executable))
    return course.release(assignment)


def set_aside_deleted(course: Course) -> Iterator[tuple[Path, Path]]:
    """Move away each release of ours whose source is gone. Yields where it was, and where it is now."""
    shelves = course.releases()
    for name in sorted({folder.name for shelf in shelves for folder in shelf.glob("[!.]*/")}):
        is_ours = _cache_file(course, name).exists() or (course.release(name) / RECORD_FILE).exists()
        if is_ours and not course.source(name).exists():
            for folder in filter(Path.is_dir, (shelf / name for shelf in shelves)):
                with whole(kept := course.private / "deleted" / folder.parent.name / name) as draft:
                    shutil.copytree(folder, draft)
                remove(folder)
                yield folder, kept


def _folders(course: Course, source: AssignmentSource) -> dict[Path, dict[str, bytes]]:
    """The release, and beside it for each language the files that differ from it."""
    english = student_files(source, banner_of(course, source.assignment))
    folders = {course.release(source.assignment): english}
    for code, edition in source.translations.items():
        with language(code):
            files = student_files(edition, banner_of(course, source.assignment))
        folder = edition_of(course.release("."), code) / source.assignment
        folders[folder] = {name: data for name, data in files.items() if data != english.get(name)}
    return folders


def load_source(course: Course, assignment: str) -> AssignmentSource:
    refresh_record(course.source(assignment), course.layout.ignore)
    source = shaping_files(course, assignment)
    catalogues = {
        code: file
        for code, file in catalogues_in(course.source(assignment)).items()
        if not may_leave(catalogue_name(code), source)
    }
    released, with_hidden, editions = _converted(course, assignment, source, catalogues)
    files = {name: data for name, data in source.items() if not name.endswith(".ipynb") and name[:3] != "../"}
    public = {name: data for name, data in files.items() if may_leave(name, files)}
    return AssignmentSource(
        assignment,
        released,
        with_hidden,
        read_notebooks(course.source(assignment)),
        public,
        frozenset(name for name in public if os.access(course.source(assignment) / name, os.X_OK)),
        assignment_digest(source),
        {name: data for name, data in files.items() if is_private(name)},
        {name: data for name, data in files.items() if is_reference(name) and name not in public},
        catalogues,
        editions,
    )


def solved_notebook(source: AssignmentSource, name: str) -> NotebookNode:
    """The student version with the solution in every answer cell, as a perfect student would hand it in."""
    answers = {
        grade_id_of(cell): model_answer(cell.source)
        for cell in source.solutions[name].cells
        if is_answer(cell)
    }
    notebook = copy.deepcopy(source.notebooks[name])
    for cell in filter(is_answer, notebook.cells):
        cell.source = answers.get(grade_id_of(cell), cell.source)
    return notebook


def student_files(source: AssignmentSource, banner: str = "") -> dict[str, bytes]:
    """The release by file name. Whoever hands it out asks the gate first."""
    notebooks = {
        f"{name}.ipynb": nbformat.writes(with_banner(notebook, banner)).encode() + b"\n"
        for name, notebook in source.notebooks.items()
    }
    return {**source.files, **notebooks}


def is_stale(course: Course, assignment: str) -> bool:
    """Whether the released files differ from what the source gives now.

    The banner does not count: its due date is in the gradebook, which a clone of the course lacks.
    """
    return any(
        _comparable(files) != _comparable(contents(folder, course.layout.ignore))
        for folder, files in _folders(course, load_source(course, assignment)).items()
    )


def _converted(
    course: Course, assignment: str, source: Mapping[str, bytes], catalogues: Mapping[str, Path]
) -> list[Any]:
    """The student version, the same with its hidden parts, and its editions. They are kept, being slow."""
    ours = [*Path(__file__).parent.rglob("*.py"), Path(translation.__file__), *LOCALE.glob("*.po")]
    inputs = {
        str(place): file.read_bytes() for place, file in enumerate([*sorted(ours), *catalogues.values()])
    }
    stamp = [digest_of(source), digest_of(inputs), version("nbgrader")]
    cache = _cache_file(course, assignment)
    with suppress(FileNotFoundError, ValueError):
        made_for, *versions = json.loads(cache.read_bytes())
        if made_for == stamp:
            return list(map(nbformat.from_dict, versions))
    with scratch_folder() as scratch:
        with_hidden = _generate(course, assignment, scratch / assignment)
        released = read_notebooks(scratch / assignment)
    editions = {code: translated_notebooks(released, file) for code, file in catalogues.items()}
    write_whole(cache, json.dumps([stamp, released, with_hidden, editions]).encode())
    return [released, with_hidden, editions]


def _cache_file(course: Course, assignment: str) -> Path:
    return course.private / "masters" / f"{assignment}.json"


def _mode(course: Course, is_program: bool) -> int:
    return (0o664 if course.layout.groupshared else 0o644) | (0o111 if is_program else 0)


def _generate(course: Course, assignment: str, into: Path) -> dict[str, NotebookNode]:
    """Runs nbgrader's converter, and returns the notebooks as it would save them in the gradebook."""
    folder, saved = course.source(assignment), {}
    names = sorted(filter(is_notebook, contents(folder, course.layout.ignore)))
    if not names:
        raise UsageError(tr("{folder} has no notebook.", folder=folder))

    def save(notebook: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, dict[str, Any]]:
        saved[resources["nbgrader"]["notebook"]] = copy.deepcopy(notebook)
        return notebook, resources

    def add_rules(notebook: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, dict[str, Any]]:
        """So that a learner's `validate` runs the notebook as grading does."""
        if rules := rules_for(course, assignment, {"": notebook}).as_metadata():
            notebook.metadata["grader"] = {**notebook.metadata.get("grader", {}), "rules": rules}
        return notebook, resources

    class Converter(GenerateAssignment):
        def init_notebooks(self) -> None:
            # nbgrader's own takes the folder's name for a glob pattern.
            spelled = self._format_source(assignment, ".")
            self.assignments = {spelled: [f"{spelled}{os.sep}{name}" for name in names]}

        def _format_dest(self, assignment_id: str, student_id: str, escape: bool = False) -> str:
            return str(into)

    with listening(tr("nbgrader could not release {name}.", name=assignment)) as (parent, _):
        config = Config(course.config)
        # Marking schemes stand in answer cells too, and the gate removes their pictures.
        config.ClearMarkScheme = Config(
            {"enforce_metadata": False, "check_attachment_leakage": False, **config.ClearMarkScheme}
        )
        converter = Converter(course.layout_for(assignment), parent=parent, config=config)
        converter.force = converter.no_database = True
        steps = [*with_adapting(converter.preprocessors), add_rules]
        converter.preprocessors = [save if _saves_cells(step) else step for step in steps]
        converter.start()
    return saved


def _saves_cells(step: object) -> bool:
    return step is SaveCells or str(step).endswith(".SaveCells")


def _comparable(files: Mapping[str, bytes]) -> dict[str, object]:
    return {
        name: without_banner(data) if is_notebook(name) else data.replace(b"\r\n", b"\n")
        for name, data in files.items()
    }
