"""The checks of chapter 04: softmax regression on Fashion-MNIST."""

from .checks import inspection, model, repair, scoring, training
from .checks.predictions import PREDICTIONS

EXERCISES = [
    model.flatten_images,
    model.class_scores,
    model.first_loss,
    scoring.accuracy,
    scoring.evaluate_model,
    training.scratch_epoch,
    training.train_classifier,
    repair.repaired_classifier,
    inspection.confusion_matrix,
    inspection.worst_mistakes,
    *PREDICTIONS,
]
