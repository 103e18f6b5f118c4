from grader.nbgrader_io.import_runs import ENGINE  # noqa: F401  SHIM
