"""Checks for 01, linear regression from scratch."""

from grader.chapters.scratch.analytic import least_squares, normal_equation_steps
from grader.chapters.scratch.experiments import fit_under_noise, gradient_scatter, learning_rate_sweep
from grader.chapters.scratch.likelihood import gaussian_likelihood_steps
from grader.chapters.scratch.minibatches import data_iter
from grader.chapters.scratch.model import linreg, linreg_gradient, squared_loss
from grader.chapters.scratch.predictions import PREDICTIONS
from grader.chapters.scratch.repair import repaired_descent
from grader.chapters.scratch.sampling import init_linreg, synthetic_data
from grader.chapters.scratch.scaling import standardise
from grader.chapters.scratch.training import train_linreg
from grader.chapters.scratch.update import sgd
from grader.checks import Chapter

CHAPTER = Chapter(
    "01-linear-regression-scratch",
    [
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
    ],
)
