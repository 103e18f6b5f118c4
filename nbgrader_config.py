"""Settings of this course folder, for `grader` and for nbgrader alike."""

import os
from pathlib import Path

c = get_config()  # noqa: F821
here = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "linear-nets"
c.CourseDirectory.root = str(here)
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "notebooks"

# On a shared machine or JupyterHub, name a folder that every student can reach.
c.Exchange.root = os.environ.get("GRADER_EXCHANGE", str(here / "exchange"))

# Threshold cells assert on the solution's own seeded runs. A learner's right code may miss them.
c.GenerateAssignment.preprocessors.prepend(["nbconvert.preprocessors.TagRemovePreprocessor"])
c.TagRemovePreprocessor.enabled = True
c.TagRemovePreprocessor.remove_cell_tags = {"threshold"}

# So that nbgrader's own Generate also keeps each assignment's private/ folder back.
c.GenerateAssignment.preprocessors.insert(4, "grader.course.adapting.AdaptAssignment")

# Marking schemes stand in answer cells too, not only in tasks.
c.ClearMarkScheme.enforce_metadata = False

# Students see the name above each notebook. Going further may "count", or be "extra credit" or "ungraded".
# c.Grader.course_name = "Machine Learning 1"
# c.Grader.going_further = "extra credit"

# Limits of `grader grade`; docs/reference.md lists them all.
# c.Grader.cell_seconds = 30
# c.Grader.memory_mb = 2048
