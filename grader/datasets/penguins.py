"""The Palmer penguins (CC0). data/penguins-licence.md has the credit."""

import csv
from importlib.resources import files

import torch

SPECIES = ("Adelie", "Chinstrap", "Gentoo")

_MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


def load_penguins() -> dict[str, torch.Tensor]:
    """One flat tensor per column, for the 342 penguins of 344 that have all four measurements.

    The measurements are float32, and `species` holds int64 indices into `SPECIES`.
    """
    text = (files("grader.datasets") / "data" / "penguins.csv").read_text(encoding="utf-8")
    rows = [
        row for row in csv.DictReader(text.splitlines()) if all(row[name] != "NA" for name in _MEASUREMENTS)
    ]
    columns = {
        name: torch.tensor([float(row[name]) for row in rows], dtype=torch.float32) for name in _MEASUREMENTS
    }
    return columns | {"species": torch.tensor([SPECIES.index(row["species"]) for row in rows])}
