"""A course in continuous integration: the files that set it up, and what its one command runs."""
