"""The lines that begin and end a hidden region, as teachers really type them.

nbgrader knows one spelling of each, and hands out a region whose markers are spelt in any other way.
"""

import re
from dataclasses import dataclass
from difflib import get_close_matches

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"

_EDGES = {"begin": True, "start": True, "end": False, "stop": False}
_REGIONS = {
    "solution": SOLUTION,
    "hiddentests": HIDDEN_TESTS,
    "hiddentestcases": HIDDEN_TESTS,
    "hidden": HIDDEN_TESTS,
    "markscheme": MARK_SCHEME,
    "markingscheme": MARK_SCHEME,
}
# Letters alone, behind the sign of a comment or a rule, or in capitals. So prose and code are no markers.
_DECORATED = re.compile(r"\s*(?:[#=%*/]|<!--|--)[\W_]*([A-Za-z][A-Za-z _:-]{4,30}?)[\W_]*")
_BARE = re.compile(r"\s*([A-Z][A-Z ]{4,30})\s*")


@dataclass(frozen=True)
class Marker:
    region: str
    begins: bool

    def __str__(self) -> str:
        return f"{'BEGIN' if self.begins else 'END'} {self.region}"


def marker_in(line: str) -> Marker | None:
    found = _DECORATED.fullmatch(line) or _BARE.fullmatch(line)
    words = re.findall("[a-z]+", re.sub("^(begin|end)", r"\1 ", found[1].lower())) if found else []
    if len(words) < 2:
        return None
    for edge, rest in (words[0], words[1:]), (words[-1], words[:-1]):
        edges = get_close_matches(edge, _EDGES, 1, cutoff=0.8)
        regions = get_close_matches("".join(rest), _REGIONS, 1, cutoff=0.82)
        if edges and regions:
            return Marker(_REGIONS[regions[0]], _EDGES[edges[0]])
    return None
