from grader.nbgrader_io.opening import *  # noqa: F403  SHIM
