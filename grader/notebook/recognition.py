"""Which of the course's notebooks a file is, by its content."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.notebook.cells import DEFINITION, grade_id_of, is_answer
from grader.notebook.names import bare_name, stem_of
from grader.notebook.reading import cells_of, text_of

Cells = Sequence[Mapping[str, Any]]
Trait = tuple[str, str]


@dataclass(frozen=True)
class Released:
    assignment: str
    notebook: str
    traits: Mapping[Trait, float]  # a trait that n notebooks share weighs 1/n
    answers: frozenset[Trait]  # the traits of its answer cells


@dataclass(frozen=True)
class Recognised:
    assignment: str
    notebook: str
    likeness: float
    blank: bool  # it holds nothing but the release's own text
    resembles: str = ""  # another assignment that it is a little more like, such as a retake


def catalogue(releases: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> list[Released]:
    cells = {
        (assignment, name): cells_of(notebook)
        for assignment, notebooks in releases.items()
        for name, notebook in notebooks.items()
    }
    traits = {key: _traits(found) for key, found in cells.items()}
    shared = Counter(trait for found in traits.values() for trait in found)
    return [
        Released(*key, {trait: 1 / shared[trait] for trait in traits[key]}, _answer_traits(found))
        for key, found in cells.items()
    ]


def recognise(cells: Cells, name: str, assignment: str, course: Sequence[Released]) -> Recognised | None:
    """The likeliest release. One of `assignment` yields only to another that is far likelier."""
    traits = _traits(cells)

    def likeness(release: Released) -> float:
        return round(sum(release.traits[trait] for trait in traits & release.traits.keys()), 6)

    def is_plausible(release: Released) -> bool:
        return bool(traits & release.answers) or 4 * likeness(release) >= sum(release.traits.values())

    def is_named(release: Released) -> bool:
        return release.notebook in (stem_of(name), bare_name(name))

    def rank(release: Released) -> tuple[float, bool, bool]:
        return likeness(release), release.assignment == assignment, is_named(release)

    ranked = sorted(filter(is_plausible, course), key=rank, reverse=True)
    if not ranked:
        return None
    best, resembles = ranked[0], ""
    own = next((release for release in ranked if release.assignment == assignment), best)
    is_close = 4 * len(traits & own.traits.keys()) >= 3 * len(traits & best.traits.keys())
    if own is not best and is_close and is_named(own) >= is_named(best):
        best, resembles = own, best.assignment
    blank = all(trait in best.traits for trait in traits if trait[0] == "text")
    return Recognised(best.assignment, best.notebook, likeness(best), blank, resembles)


def _traits(cells: Cells) -> set[Trait]:
    traits: set[Trait] = set()
    for cell in cells:
        metadata, text = cell["metadata"], cell["source"].strip()
        traits.update(("defines", name) for name in DEFINITION.findall(text))
        traits.add(("text", text))
        traits.add(("grade id", grade_id_of(cell)))
        traits.add(("cell id", text_of(cell.get("id") or metadata.get("id"))))
    return {(kind, value) for kind, value in traits if value}


def _answer_traits(cells: Cells) -> frozenset[Trait]:
    answers = list(filter(is_answer, cells))
    # The text of a stub says nothing: every course has YOUR ANSWER HERE.
    return frozenset(trait for trait in _traits(answers) if trait[0] in ("defines", "grade id"))
