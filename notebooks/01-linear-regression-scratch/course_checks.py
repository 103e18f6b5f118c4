"""Checks for 01, linear regression from scratch."""

from .checks.analytic import least_squares, normal_equation_steps
from .checks.experiments import fit_under_noise, gradient_scatter, learning_rate_sweep
from .checks.likelihood import gaussian_likelihood_steps
from .checks.minibatches import data_iter
from .checks.model import linreg, linreg_gradient, squared_loss
from .checks.predictions import PREDICTIONS
from .checks.repair import repaired_descent
from .checks.sampling import init_linreg, synthetic_data
from .checks.scaling import standardise
from .checks.training import train_linreg
from .checks.update import sgd

EXERCISES = [
    linreg,
    synthetic_data,
    squared_loss,
    gaussian_likelihood_steps,
    normal_equation_steps,
    least_squares,
    init_linreg,
    linreg_gradient,
    data_iter,
    sgd,
    train_linreg,
    repaired_descent,
    learning_rate_sweep,
    gradient_scatter,
    fit_under_noise,
    standardise,
    *PREDICTIONS,
]
