from grader.nbgrader_io.export_folders import *  # noqa: F403  SHIM
