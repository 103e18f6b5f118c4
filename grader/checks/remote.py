"""What `grader grade` calls in a student's kernel in place of `check`: the probe, without the judge."""

from pathlib import Path

from IPython.display import publish_display_data

from grader.checks import catalogue, tutor
from grader.checks.guards import Namespace
from grader.checks.probing import observe

# At import, so that a warm parent loads the chapters once for all its kernels.
catalogue.built_in()


def begin() -> None:
    """A forked kernel imported the tutor in its parent's folder."""
    tutor.folder = Path.cwd()


def publish(name: str, seed: int, namespace: Namespace, mime: str) -> None:
    chapter, exercise = catalogue.find(name, tutor.folder)
    publish_display_data({mime: observe(chapter, exercise, namespace, seed)})
