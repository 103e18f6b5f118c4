"""Tries edits of a wrong answer until one makes the check pass. It runs beside the learner's code."""

import ast
import copy
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Protocol

import sympy
import torch

from grader.checks.causes import SLIPS
from grader.checks.diagnosis import Clue
from grader.checks.fix_search import formulas, habits, parts, structure, tensors
from grader.checks.fix_search.program import (
    Changes,
    Edit,
    Node,
    OutOfTime,
    Program,
    expression,
    rebuild,
    together,
)

Rule = Callable[[Program], Iterator[Edit]]

# In order of precedence: when two edits repair an answer, the more definite one tells more.
_DEFINITE: Sequence[Rule] = (
    *(structure.parameters, structure.outside_variables, structure.early_returns, tensors.calls),
    *(habits.masks, habits.added_axes, habits.batch_counts, habits.copied_entries, habits.whole_texts),
    *(habits.shared_objects, habits.loop_exits, habits.loops_over_values, formulas.sorting),
    *(structure.lost_results, tensors.row_indices, tensors.broadcasts, tensors.class_indices),
    *(structure.unused_values, structure.updates, structure.indentation, structure.autograd),
    *(structure.spare_statements, structure.order, structure.twin_lines, formulas.conditions),
    *(parts.spare_reductions, tensors.ranges, tensors.fixed_numbers, tensors.starts, tensors.axes),
    *(parts.spare_operands, formulas.brackets, formulas.functions),
)
_OTHERS: Sequence[Rule] = (
    *(formulas.swaps, formulas.operators, formulas.variables, tensors.wrong_sizes),
    *(tensors.indices, formulas.options, parts.spare_parts, formulas.applications),
    *(parts.missing_parts, formulas.constants),
)
_RUNS, _BRIEF_RUNS = 900, 80
_SECONDS = 1.5  # Of this thread's own time, so that a busy machine changes nothing.
_SECONDS_A_RUN = 0.3
_LEADS = 3
# Two of these can undo each other, and so pass without either being the fault.
_RESHAPING = {"wrong-axis", "no-axis", "lost-axis", "kept-axis", "broadcast", "needs-other-shape"}
_RESHAPING |= {"extra-reshape", "extra-transpose", "missing-transpose", "transpose-misplaced"}
_HELPERS = {"_grader_torch": torch, "_grader_sympy": sympy, "_grader_cleared": structure.cleared}
_HELPERS |= {"_grader_deepcopy": copy.deepcopy}


@dataclass(frozen=True)
class Attempt:
    """How far an answer gets. The smaller `distance` is, the nearer it is to passing."""

    distance: tuple[float, ...]
    error: str = ""
    by_shape: bool = False

    @property
    def passes(self) -> bool:
        return not any(self.distance)


class Tester(Protocol):
    def __call__(self, answer: Any, focus: bool = False) -> Attempt:
        """Runs the cases up to the first that fails. With `focus`, that one goes first from now on."""


class Search:
    def __init__(self, test: Tester, brief: bool, pairs: bool) -> None:
        """A `brief` search only looks for the line of a known mistake. `pairs` tries two edits at once."""
        self._pairs = pairs
        self._test, self._rules = test, _DEFINITE if brief else (*_DEFINITE, *_OTHERS)
        self._runs = _BRIEF_RUNS if brief else _RUNS
        self._deadline = time.thread_time() + _SECONDS

    def clues(self, code: Program) -> list[Clue]:
        """One edit that repairs the answer, or two that do so together, or else a suspicious line."""
        code, start = self._traced(code)
        if start is None or start.passes:  # The failure is not in the code that we have.
            return []
        tried: list[tuple[Edit, Attempt]] = []
        suspects: list[Edit] = []
        for edit, attempt in self._attempts(code):
            if attempt and attempt.passes:
                return [Clue(edit.cause, code.marked(edit.at), proven=True)]
            suspects += [edit] * edit.suspicious
            tried += [(edit, attempt)] if attempt else []
        for pair in self._in_turn(code, start, tried, suspects) if self._pairs else ():
            if len({code.marked(each.at) for each in pair}) == 2:
                proven = not {each.cause for each in pair} <= _RESHAPING
                return [Clue(each.cause, code.marked(each.at), proven) for each in pair]
        return [Clue(edit.cause, code.marked(edit.at), proven=False) for edit in suspects[:1]]

    def _in_turn(
        self, code: Program, start: Attempt, tried: Sequence[tuple[Edit, Attempt]], suspects: Sequence[Edit]
    ) -> Iterator[tuple[Edit, Edit]]:
        """Repairs made of an edit that gets the answer further, and one for what then shows."""

        def evades(edit: Edit) -> bool:
            """Leaving out the part that raises an error always gets further, and proves nothing."""
            vague = not edit.suspicious and edit.cause not in SLIPS
            return bool(start.error) and vague and edit.cause.startswith(("extra", "wrong"))

        leads = [lead for lead in tried if lead[1].distance < start.distance and not evades(lead[0])]
        leads.sort(key=lambda lead: (not lead[0].suspicious, lead[1].distance))
        for first in [edit for edit, _ in leads[:_LEADS]] or suspects[:1]:
            edited, _ = self._traced(replace(code, tree=rebuild(code.tree, first.changes)))
            yield from ((first, second) for second, seen in self._attempts(edited) if seen and seen.passes)

    def _attempts(self, code: Program) -> Iterator[tuple[Edit, Attempt | None]]:
        for rule in self._rules:
            for edit in _worth_trying(code, rule):
                if self._runs <= 0 or time.thread_time() > self._deadline:
                    return
                self._runs -= 1
                attempt = self._attempt(code, edit.changes)
                yield (self._trimmed(code, edit, attempt) if attempt else edit), attempt

    def _trimmed(self, code: Program, edit: Edit, attempt: Attempt) -> Edit:
        """Several edits that repair together are marked at the first, so that one must be needed."""
        while attempt.passes and len(edit.members) > 1:
            rest = together(edit.members[1:])
            if self._attempt(code, rest.changes) != attempt:
                break
            edit = rest
        return edit

    def _attempt(
        self, code: Program, changes: Changes, focus: bool = False, **helpers: Any
    ) -> Attempt | None:
        try:
            with torch.enable_grad():
                return self._test(code.load(changes, _SECONDS_A_RUN, **_HELPERS, **helpers), focus)
        except (Exception, SystemExit, OutOfTime):
            return None

    def _traced(self, code: Program) -> tuple[Program, Attempt | None]:
        """The program with the values of its expressions in a failing call."""
        watched = [node for node in code.nodes(ast.expr) if _has_value(node)]
        values: dict[ast.AST, Any] = {}

        def note(place: int, value: Any) -> Any:
            values.setdefault(watched[place], value)
            return value

        changes = {node: expression(f"_grader_note({place}, _0)", node) for place, node in enumerate(watched)}
        self._attempt(code, {}, focus=True)
        if attempt := self._attempt(code, changes, _grader_note=note):
            code = replace(code, values=values, error=attempt.error, by_shape=attempt.by_shape)
        return code, attempt


def _has_value(node: Node) -> bool:
    kinds = (
        ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp | ast.UnaryOp | ast.Compare | ast.List
    )
    return isinstance(node, kinds) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _worth_trying(code: Program, rule: Rule) -> Iterator[Edit]:
    """Each edit in a line that ran, and then each family of edits at once, and line by line."""
    edits: list[Edit] = []
    with suppress(Exception):  # A learner's objects can refuse anything, even len(). Other rules still apply.
        edits.extend(edit for edit in rule(code) if edit.at.lineno and code.concerns(edit.at))
    # After an error, a later line can be the cause only by having been needed earlier.
    last = max((getattr(node, "end_lineno", 0) for node in code.values), default=0)
    lines = range(last + 3 if code.error else len(code.text))
    families: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for edit in edits:
        families[edit.cause, edit.family].append(edit)
        if edit.at.lineno in lines or edit.suspicious:
            yield edit
    for members in (members for (_, family), members in families.items() if family):
        by_line = [list(group) for _, group in groupby(members, lambda edit: edit.at.lineno)]
        for group in [members, *by_line * (len(by_line) > 1)]:
            if len(group) > 1:
                yield together(group)
