"""A course in continuous integration: what its one command runs, and whether a threshold will flake."""
