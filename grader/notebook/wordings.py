"""What is said of a file that cannot be read, and of each repair."""

from grader.messages import Wording

EMPTY = Wording("notebook-empty", "{file} is empty.")
NO_CELLS = Wording("notebook-no-cells", "{file} is empty: it has no cells.")
OTHER_JSON = Wording("notebook-other-json", "{file} is JSON, but not a notebook.")
PDF = Wording("notebook-is-pdf", "{file} is a PDF, not a notebook.")
ARCHIVE = Wording("notebook-is-archive", "{file} is an archive or an office document, not a notebook.")
WEB_PAGE = Wording("notebook-is-web-page", "{file} is a web page, not a notebook.")
LFS_POINTER = Wording("notebook-is-lfs-pointer", "{file} is a Git LFS pointer, not a notebook.")
PLAIN_TEXT = Wording("notebook-is-text", "{file} is plain text or a script, not a notebook.")
CUT_OFF = Wording("notebook-cut-off", "{file} ends in the middle of its JSON (cut-off upload?).")
NOT_UTF8 = Wording("notebook-not-utf8", "{file} is not UTF-8 text (saved by a program other than Jupyter?).")
BROKEN_JSON = Wording("notebook-broken-json", "{file} has broken JSON at line {line} (edited as text?).")
TOO_DEEP = Wording(
    "notebook-too-deep", "{file} is nested too deeply, or holds too long a number, to be a notebook."
)
CONFLICT = Wording("notebook-conflict", "{file} has merge conflict markers (<<<<<<<) from Git.")
TOO_MANY_CELLS = Wording("notebook-too-many-cells", "{file} has {count:,} cells; the limit is {limit:,}.")
TOO_MANY_LINES = Wording(
    "notebook-too-many-lines", "{file} has {count:,} lines in its cells; the limit is {limit:,}."
)

# `cells` lists the cells concerned, each by its grade id or by its first words.
TWO_VERSIONS = Wording(
    "repair-two-versions",
    "You answered {cells} more than once, with different code. We graded the later version. "
    "A person checks such a score before it is final.",
)
LATER_BROKEN = Wording(
    "repair-later-broken",
    "You answered {cells} more than once. The last has a syntax error; we graded the one before. "
    "A person checks such a score before it is final.",
)
GUESSED = Wording(
    "repair-guessed",
    "Your answer to {cells} was not in its place, so we took the likeliest cell. "
    "A person checks such a score before it is final.",
)
LOST = Wording(
    "repair-lost",
    "We found no answer to {cells}, but one of your other cells may hold it. "
    "A person checks such a score before it is final.",
)
LOOSE_END = Wording(
    "repair-loose-end",
    "One of your cells begins in the middle of a function, whose beginning we did not find. "
    "A person checks such a score before it is final.",
)
PICTURE_LEFT_OUT = Wording(
    "repair-picture-left-out",
    "A picture in {cells} is too large, or of a type that we cannot show. "
    "The marker will open your own file.",
)
FOUND_BY_NAME = Wording(
    "repair-found-by-name",
    "Your answer to {cells} was in another cell. We found it by its name; this cost no points.",
)
FOUND_BY_PLACE = Wording(
    "repair-found-by-place",
    "Your answer to {cells} was in another cell. We found it below the question; this cost no points.",
)
NO_ANSWER = Wording(
    "repair-no-answer", "Your notebook has no answer cell for {cells}, which counts as not attempted."
)
REPEATED = Wording(
    "repair-repeated",
    "Your notebook had several copies or parts of {cells}. We made them one; this cost no points.",
)
SPLIT = Wording(
    "repair-split", "Your notebook had {cells} split across cells. We joined the parts; this cost no points."
)
MERGED = Wording(
    "repair-merged",
    "Your notebook had {cells} in one cell with other text. We separated them; this cost no points.",
)
RETYPED = Wording(
    "repair-retyped",
    "Your notebook had {cells} in the wrong type of cell, code or text. "
    "We changed it back; this cost no points.",
)
RESTORED = Wording(
    "repair-restored", "Your notebook was missing {cells}. We put back what was given; this cost no points."
)
GIVEN_EDITED = Wording(
    "repair-given-edited",
    "You changed {cells}, which the teacher has locked. We used the original, and kept what you had added "
    "in a cell of its own. Your changes to the given lines did not run.",
)
REORDERED = Wording(
    "repair-reordered",
    "Some cells had been moved. We put them back in the assignment's order; this cost no points.",
)
HELPER_MOVED = Wording(
    "repair-helper-moved",
    "Code that {cells} needs stood too far down to have run in time. We moved it up; this cost no points.",
)
OLDER_RELEASE = Wording(
    "repair-older-release",
    "Your notebook is from an earlier version of the assignment. "
    "Your answers were graded with the tests of the latest one.",
)
RENUMBERED = Wording(
    "repair-renumbered",
    "Your answer to {cells} had another question's id. We went by the question above it. "
    "A person checks such a score before it is final.",
)
WITHDRAWN = Wording(
    "repair-withdrawn", "You answered {cells}, which the assignment no longer asks. That answer is left out."
)
OTHER_KERNEL = Wording(
    "repair-other-kernel", "The notebook names another kernel; it was run with the course's."
)
