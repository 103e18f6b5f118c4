"""Three-way merges of a teacher's notebooks with newer ones of ours. A conflict keeps the teacher's text.

nbdime merges within a cell. Cells are paired here, because a teacher may have moved them to other notebooks.
"""

import copy
import difflib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nbdime.merging.decisions import apply_decisions
from nbdime.merging.generic import decide_merge
from nbdime.prettyprint import merge_render
from nbformat import NotebookNode, from_dict

from grader.messages import tr
from grader.notebook.cells import grade_id_of, grading

Cells = Sequence[NotebookNode]

# A notebook of the teacher's own may well share a line or two with a chapter.
_CELLS_THAT_SHOW_DESCENT = 3


@dataclass(frozen=True)
class Conflict:
    where: str
    why: str  # A sentence that names the place.
    yours: str
    ours: str

    def __str__(self) -> str:
        lines = difflib.unified_diff(
            self.yours.splitlines(), self.ours.splitlines(), "yours", "new", lineterm=""
        )
        return "\n".join([self.why, *(f"    {line}" for line in lines)])


def merged(base: Any, yours: Any, ours: Any) -> Any:
    """Text or JSON with both sides' changes, or None if they conflict."""
    if ours in (base, yours) or base == yours:
        return ours if base == yours else yours
    if isinstance(base, str):  # By whole lines: two edits of one line may merge into nonsense.
        text, conflicts = merge_render(f"{base}\n", f"{yours}\n", f"{ours}\n")
        return None if conflicts else text.removesuffix("\n")
    base, yours, ours = json.loads(json.dumps([base, yours, ours]))
    decisions = decide_merge(base, yours, ours)
    return None if any(decision.conflict for decision in decisions) else apply_decisions(base, decisions)


def ancestors(notebook: NotebookNode, bases: Mapping[str, NotebookNode]) -> list[str]:
    """The chapters from which this notebook has cells, whatever it is called now."""
    texts = {name: {cell.source for cell in base.cells} for name, base in bases.items()}
    chapters_with = Counter(text for some in texts.values() for text in some)
    telling = {cell.source for cell in notebook.cells if chapters_with[cell.source] == 1}
    return [name for name, some in texts.items() if len(some & telling) >= _CELLS_THAT_SHOW_DESCENT]


def merge_cells(
    where: str, base: Cells, yours: Cells, ours: Cells, foreign: Cells = ()
) -> tuple[list[NotebookNode], set[str], list[Conflict]]:
    """The merged cells, the ids of ours that they hold, and the conflicts.

    `foreign` are the cells of other chapters in the same notebook, which may have the same ids.
    """
    before, after = ({cell.id: cell for cell in cells} for cells in (base, ours))
    cells = copy.deepcopy(list(yours))
    held = _paired(cells, after | before, foreign)
    in_our_order = [key for key in held if key in before] == [key for key in before if key in held]
    conflicts = []
    for key, cell in list(held.items()):
        if key in after:
            conflicts += _update(where, key, before.get(key), cell, after[key])
        elif cell.source == before[key].source and grading(cell) == grading(before[key]):
            del cells[_place(cells, held.pop(key))]
        else:
            conflicts.append(
                Conflict(
                    where,
                    tr("{file}, cell {cell}: you changed it, and we removed it.", file=where, cell=key),
                    "",
                    "",
                )
            )
    runs = difflib.SequenceMatcher(None, list(before), list(after), autojunk=False).get_matching_blocks()
    unmoved = {key for run in runs for key in list(before)[run.a : run.a + run.size]}
    keys = list(after)
    for previous, key in zip([None, *keys], keys, strict=False):
        added = key not in before and key not in held
        moved = key in before and key in held and key not in unmoved and in_our_order
        # A new cell goes with the one above it: to the same half of a split chapter, or nowhere.
        if (added or moved) and (previous in held or (previous is None and base[0].id in held)):
            if moved:
                del cells[_place(cells, held[key])]
            cell = held.setdefault(key, _with_free_id(after[key], cells))
            cells.insert(_place(cells, held[previous]) + 1 if previous else 0, cell)
    return cells, set(held), conflicts


def _paired(cells: Cells, known: Mapping[str, NotebookNode], foreign: Cells) -> dict[str, NotebookNode]:
    """The teacher's cells by the id of ours. Pasting a cell gives it a new id."""
    texts = Counter(cell.source for cell in known.values())
    by_text = {cell.source: key for key, cell in known.items() if texts[cell.source] == 1}
    by_grade_id = {grading(cell)["grade_id"]: key for key, cell in known.items() if grading(cell)}
    pairs: dict[str, NotebookNode] = {}
    for cell in (cell for cell in cells if cell.get("id") in known):
        rivals = [_likeness(cell, other) for other in foreign if other.id == cell.id]
        if not rivals or _likeness(cell, known[cell.id]) >= max(rivals):
            pairs[cell.id] = cell
    for cell in (cell for cell in cells if pairs.get(cell.get("id", "")) is not cell):
        key = by_grade_id.get(grade_id_of(cell)) or by_text.get(cell.source)
        if key and all(other.id != cell.get("id") for other in foreign):
            pairs.setdefault(key, cell)
    return dict(sorted(pairs.items(), key=lambda pair: _place(cells, pair[1])))


def _likeness(one: NotebookNode, other: NotebookNode) -> float:
    return difflib.SequenceMatcher(None, one.source.split(), other.source.split()).ratio()


def _update(
    where: str, key: str, base: NotebookNode | None, yours: NotebookNode, ours: NotebookNode
) -> list[Conflict]:
    conflicts = []
    if yours.metadata.get("tags") == [] and ours.metadata.get("tags"):  # JupyterLab adds the empty list.
        del yours.metadata["tags"]
    if ours.cell_type != yours.cell_type:
        changed = base is None or base.source != ours.source
        why = tr("{file}, cell {cell}: its type differs from ours.", file=where, cell=key)
        return [Conflict(where, why, yours.source, ours.source)] if changed else []
    for part in ("source", "metadata", "attachments"):
        empty: Any = "" if part == "source" else {}
        sides = [side.get(part, empty) if side else empty for side in (base, yours, ours)]
        if (result := merged(*sides)) is None:
            texts = [
                side if part == "source" else json.dumps(side, indent=1, sort_keys=True) for side in sides
            ]
            why = tr("{file}, cell {cell}: we both changed its `{field}`.", file=where, cell=key, field=part)
            conflicts.append(Conflict(where, why, texts[1], texts[2]))
        elif result != sides[1]:
            yours[part] = from_dict(result)
    return conflicts


def _with_free_id(cell: NotebookNode, cells: Cells) -> NotebookNode:
    cell = copy.deepcopy(cell)
    while any(other.get("id") == cell.id for other in cells):
        cell.id += "-2"
    return cell


def _place(cells: Cells, cell: NotebookNode) -> int:
    return next(place for place, other in enumerate(cells) if other is cell)
