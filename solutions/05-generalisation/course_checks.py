"""The checks of chapter 05: generalisation and weight decay."""

from .checks import (
    closing,
    cross_validation,
    decay,
    fitting,
    folds,
    modes,
    modules,
    prior,
    questions,
    stopping,
    validation,
)

EXERCISES = [
    fitting.polynomial_features,
    fitting.bias_and_variance,
    validation.validation_split,
    folds.k_fold_rows,
    cross_validation.cross_validate,
    questions.needs_more_data,
    questions.needs_more_features,
    prior.gaussian_prior_steps,
    decay.penalised_loss,
    decay.ridge_solution,
    decay.decaying_sgd,
    modules.noisy_linear,
    modes.predictions_of,
    stopping.stop_early,
    closing.best_classifier,
    *questions.PREDICTIONS,
]
