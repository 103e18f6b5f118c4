"""The catalogue of mistakes that any exercise can name. Each id occurs once; an exercise's own come first.

An entry is found by its test of a result or an error, or by an edit of the code that names it.
"""

from grader.checks.mistakes.details import DETAILS
from grader.checks.mistakes.python_errors import PYTHON_ERRORS
from grader.checks.mistakes.results import OBSERVED, RESULTS
from grader.checks.mistakes.slips import SLIPS
from grader.checks.mistakes.steps import STEPS
from grader.checks.mistakes.tensor_errors import TENSOR_ERRORS
from grader.checks.mistakes.training_errors import TRAINING_ERRORS

# Each text is true of every error that it fits. The first that fits is told: the general come last.
ERRORS = (*TRAINING_ERRORS, *TENSOR_ERRORS, *PYTHON_ERRORS)
ENTRIES = (*OBSERVED, *ERRORS, *RESULTS, *STEPS, *SLIPS, *DETAILS)
CATALOGUE = {mistake.name: mistake for mistake in ENTRIES}
