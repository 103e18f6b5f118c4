"""The embedded data sets and their loaders."""
