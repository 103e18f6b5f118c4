"""A submission, rebuilt on the trusted release."""

from nbformat import NotebookNode, from_dict

from grader.intake.model import Repaired
from grader.intake.reading import cells_of, part


def repair(submitted: NotebookNode, release: NotebookNode) -> Repaired:
    texts = {part(c["metadata"], "nbgrader").get("grade_id"): c["source"] for c in cells_of(submitted)}
    cells = cells_of(release)
    for index, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{index}")
        grading = part(cell["metadata"], "nbgrader")
        if grading.get("solution"):
            cell["source"] = texts.get(grading["grade_id"], cell["source"])
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": release.metadata, "cells": cells}
    return Repaired(from_dict(notebook), ())
