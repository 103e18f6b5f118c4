import pytest
import torch

from grader.datasets.penguins import SPECIES, load_penguins

MEANS = {"bill_length_mm": 43.92, "bill_depth_mm": 17.15, "flipper_length_mm": 200.92, "body_mass_g": 4201.75}


def test_every_column_has_one_entry_per_measured_penguin():
    columns = {name: (column.shape, column.dtype) for name, column in load_penguins().items()}
    assert columns == dict.fromkeys(MEANS, ((342,), torch.float32)) | {"species": ((342,), torch.int64)}


def test_measurements_have_the_published_means():
    penguins = load_penguins()
    assert {name: penguins[name].mean().item() for name in MEANS} == pytest.approx(MEANS, abs=0.01)


def test_species_are_indices_into_the_names():
    counts = load_penguins()["species"].bincount().tolist()
    assert dict(zip(SPECIES, counts, strict=True)) == {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}


def test_columns_stay_aligned_after_an_unmeasured_penguin():
    fifth_in_the_file = [column[3].item() for column in load_penguins().values()]
    assert fifth_in_the_file == pytest.approx([36.7, 19.3, 193, 3450, 0])


def test_changing_one_load_leaves_the_next_intact():
    load_penguins()["body_mass_g"].zero_()
    assert load_penguins()["body_mass_g"].min() == 2700
