"""A check as the engine calls it, with plain values only. The probe and the judge may be processes apart."""

import json
from pathlib import Path
from typing import Any

import torch
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from grader.checks import assessing, catalogue, tutor

# At import, so that a warm parent loads the chapters once for all its kernels.
catalogue.built_in()


def begin() -> None:
    """A forked kernel imported the tutor in its parent's folder."""
    tutor.folder = Path.cwd()


def publish(mime: str, function: str, *arguments: Any) -> None:
    """The way out of a kernel for what another function here returns."""
    result = globals()[function](tutor.folder, *arguments)
    publish_display_data({mime: result if function in ("observe", "investigate") else json.dumps(result)})


def sealed(folder: Path, name: str, seed: int) -> str:
    return assessing.sealed(name, seed, folder)


def observe(folder: Path, name: str, seed: int, sealed: str) -> str:
    return assessing.observe(name, seed, _namespace(), folder, sealed)


def investigate(folder: Path, name: str, seed: int) -> str:
    return ""


def assess(folder: Path, name: str, seed: int, observed: str, points: float, clues: str) -> dict[str, Any]:
    torch.set_num_threads(1)  # Workers run side by side, one to a core.
    verdict = assessing.assess(name, seed, observed, folder)
    return {
        "state": verdict.state,
        "score": verdict.score(points),
        "message": "\n".join(verdict.lines),
        "mistake": (verdict.mistake.name, verdict.mistake.why) if verdict.mistake else ("", ""),
        "wants_clues": False,
    }


def _namespace() -> dict[str, Any]:
    shell: Any = get_ipython()
    return shell.user_ns
