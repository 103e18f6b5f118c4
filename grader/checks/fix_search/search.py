"""Tries edits of a wrong answer until one makes the check pass. It runs beside the learner's code."""

import ast
import copy
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

import sympy
import torch

from grader.checks.derivation import NumericSteps
from grader.checks.diagnosis import Depth
from grader.checks.explanation import Clue
from grader.checks.fitting import meaning_of
from grader.checks.fix_search import (
    gradients,
    loops,
    names,
)
from grader.checks.fix_search.edit import Edit, together
from grader.checks.fix_search.joint import Tried, pairs_among
from grader.checks.fix_search.pairs import Lead, leads_among, read_pair, read_repair
from grader.checks.fix_search.plans import HABITS, JOINT_RUNS, PLANS, Rule
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Changes, Node, expression, names_in, rebuild
from grader.checks.fix_search.tester import Endless, FirstFailure, Survey, Tester, pinned
from grader.checks.mistakes.kinds import ClearError, Habit
from grader.checks.traits import Trait

_FEW_RUNS = 8
_LONGEST_RANGE = 20_000
_HELPERS = {"_grader_torch": torch, "_grader_sympy": sympy, "_grader_cleared": gradients.cleared}
_HELPERS |= {"_grader_deepcopy": copy.deepcopy, "_grader_pinned": pinned, "_grader_prod": math.prod}
_NOTE = expression("_grader_note")
_NOWHERE: dict[str, Any] = dict.fromkeys(ast.expr._attributes, 0)


class Search:
    def __init__(self, tester: Tester, depth: Depth) -> None:
        self._tester, self._depth = tester, depth
        self._longest_range = _LONGEST_RANGE

    def clues(self, code: Program) -> list[Clue]:
        """One edit that repairs the answer, or else two mistakes, or else a line that is plainly faulty."""
        if self._tester.exercise.open_ended and (fault := next(loops.plain_faults(code), None)):
            return [Clue(fault.cause, code.marked(fault.at), proven=False)]
        code, start = self._traced(code)
        if not start or not start.failure:  # The failure is not in the code that we have.
            return []
        rules, runs = PLANS[self._depth]
        if isinstance(meaning_of(start.failure[0]), ClearError):
            rules = [names.clear_errors]
        tried = []
        for edit, attempt in self._attempts(code, rules, runs):
            if not attempt.failure:
                if _is_other_method(code, edit):
                    continue
                return [Clue(edit.cause, code.marked(edit.at))]
            tried.append((edit, attempt))
        if self._depth in ("habit", "slip", "line"):
            tried = [(edit, attempt) for edit, attempt in tried if edit.is_a(Habit)]
        # Within one step of a derivation, an edit too easily turns one mistake into another.
        is_derivation = isinstance(self._tester.exercise.reference, NumericSteps)
        found = self._pair(code, start, tried) if tried and not is_derivation else []
        if len(found) > 1:
            return found
        if plain := next((edit for edit, _ in tried if edit.suspicious), None):
            return [Clue(plain.cause, code.marked(plain.at), proven=False)]
        if self._depth != "any":
            return found
        if not found and (draw := self._stray_draw(code, start)):
            return draw
        return self._jointly(code, start, tried) or found

    def _jointly(self, code: Program, start: FirstFailure, tried: Tried) -> list[Clue]:
        """The surer of two edits that pass together. Neither shows anything alone, so one may be chance."""
        runs = JOINT_RUNS // (3 if self._tester.exercise.trains else 1)
        last_run = self._tester.runs + runs
        for pair in islice(pairs_among(start, tried), runs):
            if self._tester.runs >= last_run:
                break
            passes = self._attempt(code, together(pair).changes) == FirstFailure()
            if passes and not any(_is_other_method(code, edit) for edit in pair):
                surer = max(self._mildest(code, *pair), key=lambda edit: edit.is_telling)
                return [Clue(surer.cause, code.marked(surer.at), proven=False)]
        return []

    def _mildest(self, code: Program, one: Edit, other: Edit) -> Sequence[Edit]:
        """Two edits that pass together, each in its milder form if that passes too."""
        for pair in ((one.milder, other), (other.milder, one)):
            if pair[0] and self._attempt(code, together([pair[0], pair[1]]).changes) == FirstFailure():
                return pair[0], pair[1]
        return one, other

    def _stray_draw(self, code: Program, start: FirstFailure) -> list[Clue]:
        """The call whose random numbers make the result vary, where only one result is right."""
        if not start.misses_a_value or not self._varies(code, {}, start):
            return []
        for call in sorted(code.nodes(ast.Call), key=lambda call: (call.end_lineno, call.end_col_offset)):
            changes = {call: expression("_grader_pinned(lambda: _0)", call)}
            attempt = self._attempt(code, changes)
            if attempt and attempt.misses_a_value and not self._varies(code, changes, attempt):
                return [Clue("stray-draw", code.marked(call), proven=False)]
        return []

    def _varies(self, code: Program, changes: Changes, attempt: FirstFailure) -> bool:
        return bool(self._edited(code, changes, lambda answer: self._tester.varies(answer, attempt)))

    def _pair(self, code: Program, start: FirstFailure, tried: Tried) -> list[Clue]:
        """An edit that mends one mistake, with what is left: a known one, or one that another edit mends."""
        edits = leads_among(self._tester.exercise, start, tried)
        edits = [(edit, attempt) for edit, attempt in edits if not _drops_a_step(code, edit)]
        if not edits or not (before := self._survey(code, {}, start)):
            return []
        leads, (rules, runs) = [], PLANS[self._depth]
        for edit, attempt in edits:
            if after := self._survey(code, edit.changes, attempt):
                leads.append(Lead(edit, code.marked(edit.at), before, after))
                if pair := read_pair(leads[-1]):
                    if self._may_be_luck(code, leads[-1], attempt, pair):
                        continue
                    # A habit behind the second mistake says more than its effect.
                    has_effect = pair[-1].known and not pair[-1].cause
                    return has_effect and self._repaired(code, leads[-1], HABITS, _FEW_RUNS) or pair
        for lead in [lead for lead in leads if lead.gets_further][: 2 if self._depth == "any" else 1]:
            if pair := self._repaired(code, lead, rules, runs // 2):
                return pair
        # What is left is unknown, but one of the mistakes is sure.
        sure = (lead for lead in leads if lead.mends_numbers and self._depth in ("any", "better"))
        return [Clue(lead.edit.cause, lead.line, proven=lead.settles_first) for lead in islice(sure, 1)]

    def _repaired(self, code: Program, lead: Lead, rules: Sequence[Rule], runs: int) -> list[Clue]:
        """Both mistakes, if a further edit after the lead's makes the answer pass."""
        edited, _ = self._traced(replace(code, tree=rebuild(code.tree, lead.edit.changes)))
        for edit, attempt in self._attempts(edited, rules, runs):
            if not attempt.failure and (pair := read_repair(lead, edit, code.marked(edit.at))):
                return pair
        return []

    def _may_be_luck(self, code: Program, lead: Lead, attempt: FirstFailure, pair: Sequence[Clue]) -> bool:
        """Whether the pair rests on numbers that vary, so that any edit may seem to put one right."""
        rests_on_numbers = pair[0] == Clue() and not pair[-1].known
        if not rests_on_numbers and not attempt.misses_a_value:
            return False
        return self._varies(code, lead.edit.changes, attempt)

    def _attempts(
        self, code: Program, rules: Sequence[Rule], runs: int
    ) -> Iterator[tuple[Edit, FirstFailure]]:
        last_run = self._tester.runs + runs
        for rule in rules:
            for edit in _worth_trying(code, rule):
                if self._tester.runs >= last_run:
                    return
                if self._could_tell(code, edit) and (attempt := self._attempt(code, edit.changes)):
                    yield (edit if attempt.failure else self._trimmed(code, edit)), attempt

    def _could_tell(self, code: Program, edit: Edit) -> bool:
        if code.by_shape or code.error:
            return not edit.has(Trait.KEEPS_SHAPE)
        is_definite = edit.has(Trait.SURE) or edit.is_a(Habit) and not edit.has(Trait.RESEEDS)
        return is_definite or not self._tester.exercise.open_ended

    def _trimmed(self, code: Program, edit: Edit) -> Edit:
        """The least of it that still repairs. Of several edits the first is marked, so it must be needed."""
        if edit.milder and self._attempt(code, edit.milder.changes) == FirstFailure():
            return edit.milder
        while len(edit.members) > 1:
            rest = together(edit.members[1:])
            if self._attempt(code, rest.changes) != FirstFailure():
                break
            edit = rest
        return edit

    def _attempt(self, code: Program, changes: Changes) -> FirstFailure | None:
        return self._edited(code, changes, self._tester.attempt)

    def _survey(self, code: Program, changes: Changes, known: FirstFailure) -> Survey | None:
        return self._edited(code, changes, lambda answer: self._tester.survey(answer, known))

    def _traced(self, code: Program) -> tuple[Program, FirstFailure | None]:
        """The program with the values of its expressions in a failing call."""
        watched = [node for node in code.nodes(ast.expr) if _has_value(node)]
        values: dict[ast.AST, Any] = {}

        def note(place: int, value: Any) -> Any:
            values.setdefault(watched[place], value)
            return value

        changes = {node: _noted(place, node) for place, node in enumerate(watched)}
        attempt = self._edited(code, changes, lambda answer: self._tester.attempt(answer, values.clear), note)
        if attempt:
            self._tester.focus_on(attempt)
            code = code.with_facts(values=values, error=attempt.error, by_shape=attempt.by_shape)
        return code, attempt

    def _edited(self, code: Program, changes: Changes, test: Callable[[Any], Any], note: Any = None) -> Any:
        """What `test` makes of the edited answer, or None if that cannot be defined or never ends."""
        ranges = self._short_range if changes and not note else self._own_range
        with suppress(Exception, SystemExit, Endless), torch.enable_grad():
            return test(
                code.load(
                    changes, **_HELPERS, range=ranges, _grader_tick=self._tester.tick, _grader_note=note
                )
            )
        return None

    def _own_range(self, *bounds: int) -> range:
        numbers = range(*bounds)
        self._longest_range = max(self._longest_range, 2 * len(numbers))
        return numbers

    def _short_range(self, *bounds: int) -> range:
        """Only a loop's own rounds are counted, and an edit can also give min or sum a range without end."""
        if len(numbers := range(*bounds)) > self._longest_range:
            raise Endless
        return numbers


def _left_unread(code: Program, edited: ast.Module) -> set[str]:
    return code.read - replace(code, tree=edited).read


def _is_other_method(code: Program, edit: Edit) -> bool:
    """Whether it takes out the one part that uses several of the arguments, which is no repair."""
    if not edit.has(Trait.REMOVES) or code.suspects:
        return False
    unread = _left_unread(code, rebuild(code.tree, edit.changes))
    return len(unread & {parameter.arg for parameter in code.parameters}) > 1


def _drops_a_step(code: Program, edit: Edit) -> bool:
    """Whether it leaves a tensor unused that was computed on purpose. What fails then is its own doing."""
    if edit.is_a(Habit):
        return False
    edited = rebuild(code.tree, edit.changes)
    unused = _left_unread(code, edited) & set(names_in(edited, ast.Store))
    return any(getattr(code.value_of(name), "ndim", 0) for name in unused)


def _noted(place: int, node: Node) -> Node:
    """`_grader_note(place, node)`. A template would be parsed anew for each place."""
    return ast.Call(_NOTE, [ast.Constant(place, **_NOWHERE), node], [], **_NOWHERE)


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
        for group in [members, *by_line] if len(by_line) > 1 else [members]:
            if len(group) > 1:
                yield together(group)
