"""The learner's own tools. They work without nbgrader."""
