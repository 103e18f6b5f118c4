"""Cuts the embedded subset from the full Fashion-MNIST: python scripts/cut_fashion_subset.py FOLDER"""

import argparse
from pathlib import Path

import numpy as np

from grader.datasets import fashion
from grader.errors import UsageError

SIZES = {"train": 6000, "test": 2000}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the four files of the full set")
    parser.add_argument("--to", type=Path, default=fashion.SUBSET_FILE, help="the .npz file to write")
    arguments = parser.parse_args()
    try:
        full = fashion.load_full(arguments.folder)
    except UsageError as error:
        parser.error(str(error))
    arrays = {name: tensor[: SIZES[name.partition("_")[0]]].numpy() for name, tensor in vars(full).items()}
    np.savez_compressed(arguments.to, **arrays)
    print(f"Wrote {arguments.to}")


if __name__ == "__main__":
    main()
