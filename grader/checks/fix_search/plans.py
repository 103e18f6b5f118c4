"""Which edits are tried for each depth of the search, and in which order."""

from collections.abc import Callable, Iterator, Sequence

from grader.checks.diagnosis import Depth
from grader.checks.fix_search import (
    flow,
    formulas,
    gradients,
    grouping,
    habits,
    library,
    lookalikes,
    loops,
    names,
    operands,
    parts,
    positions,
    structure,
    tensors,
    texts,
)
from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program

Rule = Callable[[Program], Iterator[Edit]]
# In order of precedence: when two edits repair an answer, the more definite one tells more.
# The first group finds few places to edit in code that is free of its slips, so it costs next to nothing.
HABITS: Sequence[Rule] = (
    *(structure.parameters, names.modules, structure.outside_variables, structure.early_returns),
    *(tensors.calls, names.shadows, habits.shared_objects, names.aliases, habits.rounds, habits.loop_exits),
    *(structure.lost_results, structure.rebindings, structure.stray_lines),
    *(habits.reversed_operators, habits.vain_comparisons, habits.seeds, habits.parameter_groups),
    *(habits.replacements, habits.table_lengths, habits.bare_positions, habits.tensor_sets),
    *(texts.bare_words, texts.partial_matches, names.fixed_functions),
    *(flow.unreached_lines, flow.late_reads, flow.iterators, flow.records, lookalikes.roundings),
    lookalikes.masked_gaps,
)
_DEFINITE: Sequence[Rule] = (
    *(names.clear_errors, habits.masks, habits.added_axes, habits.batch_counts, habits.copied_entries),
    *(loops.softmax_before_loss, habits.numbers_as_axes, positions.neighbours, positions.piece_numbers),
    *(habits.loops_over_values, habits.flattened_operands, library.sorting),
    *(
        flow.jumps,
        flow.nestings,
        flow.spare_loops,
        flow.repeated_changes,
        flow.idle_counters,
        flow.batch_decisions,
    ),
    *(lookalikes.selections, lookalikes.diagonals, lookalikes.systems, lookalikes.additions),
    *(tensors.row_indices, tensors.broadcasts, tensors.class_indices),
    *(structure.unused_values, structure.updates, gradients.autograd, structure.spare_statements),
    *(structure.indentation, structure.order, structure.stale_reads, structure.twin_lines),
    *(formulas.conditions, tensors.ranges, tensors.fixed_numbers, parts.spare_reductions, tensors.starts),
    *(tensors.axes, parts.spare_operands, grouping.brackets, library.functions),
    *(lookalikes.sizes_and_squares, lookalikes.curves, lookalikes.summaries),
)
_OTHERS: Sequence[Rule] = (
    *(formulas.uphill_steps, operands.swaps, formulas.operators, operands.variables, tensors.wrong_sizes),
    *(tensors.indices, positions.shifts, library.options, parts.spare_parts, formulas.applications),
    *(parts.missing_parts, formulas.constants),
)
_LIKELIEST: Sequence[Rule] = (
    names.clear_errors,
    *(habits.masks, habits.added_axes, habits.batch_counts, tensors.row_indices, tensors.broadcasts),
    habits.numbers_as_axes,
    *(gradients.autograd, structure.twin_lines, parts.spare_reductions, library.functions),
    *(parts.spare_operands, tensors.fixed_numbers, tensors.axes, grouping.brackets, formulas.operators),
    formulas.conditions,
)
# The rules to use, and how often the answer may be run. A count, so that every machine finds the same cause.
PLANS: dict[Depth, tuple[Sequence[Rule], int]] = {
    "habit": (HABITS, 40),
    "slip": ((*HABITS, grouping.brackets), 20),
    "line": ((*HABITS, *_DEFINITE), 100),
    "second": ((*HABITS, *_LIKELIEST), 40),
    "better": ((*HABITS, *_DEFINITE, *_OTHERS), 60),
    "any": ((*HABITS, *_DEFINITE, *_OTHERS), 450),
}
# For two edits at once, after all else has failed.
JOINT_RUNS = 240
