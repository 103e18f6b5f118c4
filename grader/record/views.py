from grader.nbgrader_io.labels import *  # noqa: F403  SHIM
