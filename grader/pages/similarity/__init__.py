"""Pairs of students whose work is more alike than the class explains. Evidence, and never a grade."""

from grader.pages.similarity.ranking import UNSURE, WEAK, rank_pairs
from grader.pages.similarity.search import pairs_among, similar_pairs
from grader.pages.similarity.work import Pair, Passage, Text, Work

__all__ = ["UNSURE", "WEAK", "Pair", "Passage", "Text", "Work", "pairs_among", "rank_pairs", "similar_pairs"]
