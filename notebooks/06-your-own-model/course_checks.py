"""The checks of chapter 06: your own model."""

from .checks import decisions, laplace, lasso, layers, logistic, predictions, project, tables

EXERCISES = [
    laplace.laplace_likelihood_steps,
    laplace.absolute_loss,
    laplace.best_constant,
    logistic.logistic_steps,
    logistic.sigmoid,
    logistic.logistic_loss,
    decisions.decide,
    decisions.cheapest_actions,
    lasso.laplace_prior_steps,
    lasso.soft_threshold,
    lasso.lasso_step,
    layers.merge_layers,
    tables.fill_missing,
    tables.encode_categories,
    tables.log_error,
    project.first_prices,
    project.final_prices,
    *predictions.PREDICTIONS,
]
