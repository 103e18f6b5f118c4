"""The catalogue of mistakes that any exercise can name. Each id occurs once; an exercise's own come first.

An entry is found by its test of a result or an error, or by an edit of the code that names it.
"""

from grader.checks.mistakes.details import DETAILS
from grader.checks.mistakes.formula_slips import FORMULA_SLIPS
from grader.checks.mistakes.loop_slips import LOOP_SLIPS
from grader.checks.mistakes.python_errors import PYTHON_ERRORS
from grader.checks.mistakes.python_slips import PYTHON_SLIPS
from grader.checks.mistakes.results import OBSERVED, RESULTS
from grader.checks.mistakes.steps import STEPS
from grader.checks.mistakes.tensor_errors import TENSOR_ERRORS
from grader.checks.mistakes.tensor_slips import TENSOR_SLIPS
from grader.checks.mistakes.training_errors import TRAINING_ERRORS
from grader.checks.mistakes.training_slips import TRAINING_SLIPS

# Each text is true of every error that it fits. The first that fits is told: the general come last.
ERRORS = (*TRAINING_ERRORS, *TENSOR_ERRORS, *PYTHON_ERRORS)
# No text says what the edit was.
SLIPS = (*PYTHON_SLIPS, *LOOP_SLIPS, *TENSOR_SLIPS, *TRAINING_SLIPS, *FORMULA_SLIPS)
ENTRIES = (*OBSERVED, *ERRORS, *RESULTS, *STEPS, *SLIPS, *DETAILS)
CATALOGUE = {mistake.name: mistake for mistake in ENTRIES}
