"""Test accuracy of chapter 04's recipe, with the solution's own functions, on the full set and the subset."""

import argparse
import statistics
from pathlib import Path
from typing import Any

import torch

from grader.course.audit.rehearsal import rehearse
from grader.datasets import fashion
from grader.errors import UsageError

ASSIGNMENT = "04-softmax-fashion-mnist"
NOTEBOOK = Path(__file__).parents[1] / "solutions" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"
LR, BATCH_SIZE, EPOCHS = 0.1, 256, 10


def accuracies(solution: dict[str, Any], data: fashion.FashionMNIST, seeds: int) -> list[float]:
    train, test = map(solution["flatten_images"], (data.train_images, data.test_images))

    def run(seed: int) -> float:
        torch.manual_seed(seed)
        W = torch.normal(0, 0.01, (train.shape[1], len(fashion.CLASSES)), requires_grad=True)
        b = torch.zeros(len(fashion.CLASSES), requires_grad=True)
        for _ in range(EPOCHS):
            order = torch.randperm(len(train)).split(BATCH_SIZE)
            solution["scratch_epoch"](W, b, ((train[rows], data.train_labels[rows]) for rows in order), LR)
        return solution["accuracy"](solution["class_scores"](test, W, b), data.test_labels) / len(test)

    return [run(seed) for seed in range(seeds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the four files of the full set")
    try:
        full = fashion.load_full(parser.parse_args().folder)
    except UsageError as error:
        parser.error(str(error))
    solution = rehearse(NOTEBOOK).namespace
    print(f"Learning rate {LR}, batches of {BATCH_SIZE}, {EPOCHS} epochs")
    for name, data, seeds in (("Full set", full, 5), ("Subset", fashion.load_subset(), 20)):
        found = accuracies(solution, data, seeds)
        print(
            f"{name}, {seeds} seeds: {min(found):.3f} to {max(found):.3f}, mean {statistics.mean(found):.3f}"
        )
        print("  " + " ".join(f"{accuracy:.4f}" for accuracy in found))


if __name__ == "__main__":
    main()
