"""Softmax and maximum likelihood."""

from .checks import derivations, likelihood, probabilities, scores, surprise
from .checks.predictions import PREDICTIONS

EXERCISES = [
    probabilities.one_hot,
    probabilities.softmax,
    probabilities.tempered_softmax,
    derivations.one_hot_likelihood_steps,
    likelihood.label_likelihood,
    likelihood.data_log_likelihood,
    derivations.cross_entropy_steps,
    likelihood.cross_entropy,
    surprise.entropy,
    scores.stable_logsumexp,
    scores.loss_from_scores,
    derivations.softmax_gradient_steps,
    scores.score_gradient,
    scores.softmax_descent_step,
    *PREDICTIONS,
]
