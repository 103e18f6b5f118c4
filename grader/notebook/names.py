"""The name of a notebook, without what tools add to a file's name."""

import re


def stem_of(name: str) -> str:
    """A file's name without its endings: hw.ipynb.json gives hw, and j.doe.zip gives j.doe."""
    return re.sub(r"(?i)(\.(ipynb|json|txt|zip))+$", "", name) or name


def bare_name(name: str) -> str:
    """The stem without the number that browsers, Jupyter and Canvas add to a repeated name."""
    return re.sub(r"( ?\([0-9]+\)|-(Copy)?[0-9]{1,2})$", "", stem_of(name))
