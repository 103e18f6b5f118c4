"""Today's sentences for the ids that the record itself stores."""

from grader.messages import Wording
from grader.submissions import wordings as _  # noqa: F401  The record stores those ids too.

NO_SCORE = Wording("nbgrader-gave-no-score", "nbgrader gave it no score.")
FILES_GONE = Wording(
    "files-gone", "The files are no longer in the course folder; they must be handed in again."
)
COPY_LOST = Wording(
    "stored-copy-lost",
    "The course folder's copy of {file} is damaged or gone. Grade the download or the file again.",
)
KEPT = Wording("kept-from-before", "Kept from the hand-in before: {files}.")
SEVERAL_FILES = Wording(
    "several-could-be-theirs", "Several files or folders of the download could be theirs; graded the last."
)
SIMILAR_NAME = Wording(
    "named-alike",
    "The files of {student} and {other} are named alike, and may be one student's. "
    "If so, drop the one that does not count.",
)
NOTEBOOK_GONE = Wording(
    "notebook-gone", "The assignment no longer has {notebooks}, in which this was handed in."
)
ANSWERS_ELSEWHERE = Wording(
    "answers-elsewhere", "Answers that {notebook} asks for are in {places}, where they were not graded."
)
ANSWERS_TAKEN = Wording("answers-taken", "The answers for {notebook} were taken from {places}.")
MARKED_TWICE = Wording(
    "group-marked-twice",
    "Members of the group got different marks for {question}. One of them is shown for all.",
)
AFTER_FEEDBACK = Wording(
    "after-feedback", "This was handed in after the feedback on an earlier hand-in was published."
)
