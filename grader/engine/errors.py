"""What a cell, or a function that a check called, was stopped by."""

import re

from grader.runner import Outcome

_UNDEFINED = re.compile(r"name \\?'(\w+)\\?' is not defined")
_NO_MODULE = re.compile(r"No module named \\?'(\w{1,60})")
_PROMPTS = "StdinNotImplementedError", "EOF when reading a line"


def undefined_names(outcome: Outcome) -> set[str]:
    return {name for text in _said(outcome) if "is not defined" in text for name in _UNDEFINED.findall(text)}


def missing_modules(outcome: Outcome) -> set[str]:
    return {name for text in _said(outcome) for name in _NO_MODULE.findall(text)}


def met_a_prompt(outcome: Outcome) -> bool:
    """Whether the code waited for a person to type, as `input()` and `getpass()` do."""
    return any(prompt in text for text in _said(outcome) for prompt in _PROMPTS)


def _said(outcome: Outcome) -> list[str]:
    return [": ".join(outcome.error), *outcome.data]
