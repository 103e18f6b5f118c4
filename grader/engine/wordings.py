"""What the engine says of a test or of a hand-in."""

from grader.messages import Wording

# Why a test has no score.
GRADER_FAILED = Wording(
    "test-grader-failed", "The grader failed on this notebook, through no fault of yours: {error}"
)
JUDGE_FAILED = Wording("test-judge-failed", "The grader failed here: {error}")
NO_REPORT = Wording("test-no-report", "The check reported nothing. {error}")
MACHINE_BUSY = Wording(
    "test-machine-busy", "The machine was too busy, or stopped this notebook, so the test will be run again."
)
NO_PRIVATE_CHECK = Wording("test-no-private-check", "The private check for this question is missing.")
SOLUTION_NOT_RUN = Wording(
    "test-solution-not-run", "The teacher's solution could not be run, so this test is unproven."
)
SOLUTION_FAILS = Wording("test-solution-fails", "The teacher's solution fails this test too.")
TOO_MANY_POINTS = Wording("test-too-many-points", "The test gave {earned} points, of {most:g} at most.")
NO_SCORE = Wording(
    "test-no-score",
    "The test ended with the value {value}, which is no score. "
    "End it with an assert, with a number of points from 0 up, or with a semicolon.",
)
PRIVATE_UNJUDGED = Wording(
    "test-private-unjudged", "This test, which uses private data, gave no score. Mark the answer by hand."
)

# Why a test has its score.
PRIVATE_FAILED = Wording(
    "test-private-failed", "This test did not pass. It uses data that is kept private, so we cannot say more."
)
NOT_HANDED_IN = Wording("test-not-handed-in", "This notebook was not handed in.")
NOTHING_TO_RUN = Wording("test-nothing-to-run", "The teacher has set nothing to run here.")
UNFINISHED = Wording("test-unfinished", "The test was not seen to reach its end.")
FAILED = Wording("test-failed", "The test failed with {error}")
FAILED_HIDDEN = Wording("test-failed-hidden", "A test failed with {error}. Some tests here are hidden.")
COMPLAINED = Wording("test-complained", "The test reported a failure on stderr: {text}")
COMPLAINED_HIDDEN = Wording(
    "test-complained-hidden", "The test reported a failure on stderr. Some tests here are hidden."
)
EQUALS_EVERYTHING = Wording(
    "test-equals-everything", "The answer is an object that claims to equal everything."
)

# What went wrong in a cell above a test. `cell` is its grade id or its first words.
CELL_STOPPED = Wording("cell-stopped", "Your cell {cell} did not finish.")
CELL_FAILED = Wording("cell-failed", "Your cell {cell} stopped at {error}")
CELL_SYNTAX = Wording("cell-syntax", "Your cell {cell} has a syntax error, so Python could not run it.")
SYNTAX_AT_LINE = Wording("cell-syntax-at-line", "At the line `{line}` it says: {error}")
SYNTAX_SOMEWHERE = Wording("cell-syntax-somewhere", "Python says: {error}")

# Mistakes that any exercise can have.
SYNTAX_ERROR = Wording("cause-syntax-error", "The code has a syntax error, so Python could not run it.")
TIMEOUT = Wording("cause-timeout", "The code did not finish in time.")

# Notes on a hand-in.
STOPPED = Wording(
    "run-stopped",
    "Your cell {cell} did not finish. Only the tests that need what it did not get to lose their points.",
)
OUT_OF_TIME = Wording(
    "run-out-of-time", "The notebook used up its time before {tests} could run, so they earned nothing."
)
CLAIMS_EQUALITY = Wording(
    "run-equals-everything", "An answer claims to equal everything, so it earned nothing in {tests}."
)
MISSING_LIBRARY = Wording(
    "run-missing-library",
    "Your code imports {modules}, which the grader does not have. A person checks what that cost.",
)
NO_TMP = Wording(
    "run-no-tmp",
    "Your code uses /tmp or shared memory, which the grader does not offer. A person checks what that cost.",
)
GIVEN_CELL_DIFFERS = Wording(
    "run-given-cell-differs",
    "A given cell defines {names}, but your version of that cell does not. A person checks what that cost.",
)
REACHES_FOR_CHECK = Wording(
    "run-reaches-for-check",
    "Your code looks inside the checks, where the right answers are: it uses {ways}. "
    "The score counts only when a person has looked at it.",
)
SECOND_PASS = Wording(
    "run-second-pass",
    "Run from the top, your code for {tests} stopped at a prompt, or at something that was not there yet. "
    "We went on and ran it again, as you would; this cost no points.",
)
SET_BELOW = Wording(
    "run-set-below",
    "Your code passes {tests} only with a value that a given cell sets further down. "
    "A person checks such a score before it is final.",
)
CHANGED_BELOW = Wording(
    "run-changed-below",
    "Your code passes {tests} only after a cell further down has changed {names}. "
    "A person checks such a score before it is final.",
)
PROMPT = Wording(
    "run-prompt",
    "Your code for {tests} waits for someone to type, and nobody does in grading. "
    "A person checks what that cost.",
)
PRIVATE_SAID = Wording("run-private-said", "With the private data, {test} said: {text}")
AS_HANDED_IN = Wording(
    "run-as-handed-in", "Your cells earned more for {tests} just as you handed them in, so that score counts."
)
SOLUTION_PARTLY = Wording(
    "run-solution-partly", "The teacher's solution gets only part of the points for {tests}, too."
)
