# mypy: ignore-errors
"""Counts how often the search for causes runs these answers in grading. Version 0.2 runs this file."""

import re
import sys
from pathlib import Path
from unittest.mock import patch

sys.path[0] = sys.argv[1]

from benchmarks.seeds import ROOT, rehearsal_of  # noqa: E402
from grader.checks import catalogue, probing, repairs  # noqa: E402

runs = 0
for file in sys.argv[2:]:
    for name, source in re.findall(
        r"(?ms)^# %% wrong (\w+)[^\n]*\n(.*?)(?=^# %%|\Z)", Path(file).read_text()
    ):
        rehearsal = rehearsal_of(catalogue.find(name, ROOT)[0].assignment)
        if rehearsal.verdict(name, 0, {name: source}, read_code=False).wants_clues:
            # Its `investigate` observed every case again before it searched, as `verdict` does.
            with (
                patch.object(probing, "run_case", wraps=probing.run_case) as run_case,
                patch.object(repairs, "run_case", run_case),
            ):
                rehearsal.verdict(name, 0, {name: source})
            runs += run_case.call_count
print(runs)
