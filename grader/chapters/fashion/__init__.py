"""The checks of chapter 04: softmax regression on Fashion-MNIST."""

from grader.chapters.fashion import inspection, model, repair, scoring, training
from grader.chapters.fashion.predictions import PREDICTIONS
from grader.checks import Chapter

CHAPTER = Chapter(
    "04-softmax-fashion-mnist",
    [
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
    ],
)
