"""Finding the student's answers."""

import pytest
from nbgrader.utils import compute_checksum

from grader.course.banner import with_banner
from grader.notebook.repair import repair
from tests.notebook.repairing import PNG, WRONG_MEAN, insert, merge, remove, repaired, text_of
from tests.notebook.small_course import (
    ANSWERS,
    FULL_MARKS,
    HELPERS,
    added,
    at,
    cell,
    code,
    filled,
    notebook,
    passed,
    prose,
    release,
    stripped,
)


def test_undamaged_work_with_scratch_cells_is_unchanged_and_has_no_notes():
    scratch = [
        code("mean([1])"),
        code("    print(mean([2]))"),
        code("oops ("),
        prose("My notes"),
        code("%time 1"),
    ]
    work = insert(filled(), "mean", *scratch)
    at(work, "name").source = 'NAME = "Sample 017"'
    at(work, "ask-mean").source += "\n\nEasy!"
    result, notes = repaired(work)
    assert (text_of(result), notes) == (text_of(work), "")
    assert len(added(result)) == len(scratch) + len(HELPERS)


def test_blank_answers_keep_the_checksum_of_no_response():
    work = stripped(release())
    for each in work.cells:
        each.source = each.source.replace("\n", "\r\n") + "\r\n"
    result, notes = repaired(work)
    assert (result.cells, notes) == (release().cells, "")
    assert compute_checksum(at(result, "why")) == at(result, "why").metadata.nbgrader.checksum


def test_metadata_is_the_releases_whatever_the_student_set():
    work = filled()
    work.metadata.kernelspec.name = "mine"
    at(work, "check_mean").metadata.update(
        tags=["skip-execution"], nbgrader={"grade_id": "check_mean", "points": 9}
    )
    insert(work, "end", cell("code", "x = 1", "bonus", tags=["demo"], grade=True, points=5))
    work.cells[-1].source = "x = 2"
    result, notes = repaired(work)
    assert at(result, "check_mean") == at(release(), "check_mean")
    assert result.metadata == release().metadata and "kernel" in notes
    assert added(result)[-1].source == "x = 2"


@pytest.mark.parametrize("later", [ANSWERS["mean"], WRONG_MEAN])
@pytest.mark.parametrize("place", ["mean", "end"])
def test_of_two_different_definitions_the_later_is_graded_and_the_other_kept(later, place):
    earlier = WRONG_MEAN if later != WRONG_MEAN else ANSWERS["mean"]
    result, notes = repaired(insert(filled(mean=earlier), place, code(later)), review=True)
    assert at(result, "mean").source == later and "later" in notes
    assert [each.cell_type for each in added(result) if earlier in each.source] == ["markdown"]


def test_later_version_with_a_syntax_error_never_ran_and_is_not_graded():
    result, notes = repaired(insert(filled(), "mean", code("def mean(values)\n    return 0")), review=True)
    assert passed(result) == FULL_MARKS and "syntax error" in notes


def test_identical_copy_is_sure_and_its_comment_is_kept():
    result, _ = repaired(insert(filled(), "end", code(ANSWERS["mean"] + "  # again")))
    assert passed(result) == FULL_MARKS and "# again" in text_of(result)


@pytest.mark.parametrize("place", ["title", "ask-mean", "mean", "end"])
def test_answer_in_a_new_cell_beats_the_stub(place):
    answer = "from operator import truediv\nadd = sum\n\ndef mean(v):\n    return truediv(add(v), len(v))"
    result, notes = repaired(insert(filled(mean=at(release(), "mean").source), place, code(answer)))
    assert passed(result) == FULL_MARKS and "mean" in notes


def test_two_stubs_are_not_two_versions_of_an_answer():
    work = filled(mean=at(release(), "mean").source + "\n# Later")
    result, _ = repaired(insert(work, "mean", code("def mean(numbers):\n    pass")))
    assert passed(result) == passed(repaired(filled(mean=at(release(), "mean").source))[0])


def test_stub_left_under_the_answer_in_one_cell_does_not_undo_it():
    result, _ = repaired(filled(mean=f"{ANSWERS['mean']}\n\n{at(release(), 'mean').source}"))
    assert at(result, "mean").source == ANSWERS["mean"]


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize("name", ["mean", "scale"])
def test_function_split_at_any_line_or_after_its_indentation_is_joined(name, marked):
    source = ANSWERS[name]
    cuts = [n + 1 for n, char in enumerate(source) if char == "\n"] + [source.rindex("    ") + 4]
    for cut in cuts:
        work = filled(**{name: source[:cut].rstrip("\n")})
        lower = code(source[cut:].lstrip("\n"))
        lower.metadata = at(work, name).metadata if marked else {}
        result, notes = repaired(insert(work, name, lower))
        assert at(result, name).source.split() == source.split(), cut
        assert passed(result) == FULL_MARKS and "split" in notes


def test_lower_half_without_its_function_needs_review():
    repaired(insert(filled(), "end", code("    return 3")), review=True)


@pytest.mark.parametrize("separator", ["\n\n", "\n"], ids=["JupyterLab", "VS Code"])
@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("mean", "check_mean"),
        ("ask-mean", "mean"),
        ("ask-why", "why"),
        ("why", "ask-when"),
        ("rate", "test_rate"),
    ]
    + [("ask-rate", "rate"), ("setup", "check_spread"), ("ask-why", "when")],
)
def test_merged_cells_are_separated(first, last, separator):
    for keep in (first, last):
        for work in (merged := merge(filled(), first, last, keep, separator), stripped(merged)):
            result, notes = repaired(work)
            assert passed(result) == FULL_MARKS and "We separated them; this cost no points" in notes
            assert all(at(result, name).source.endswith(answer) for name, answer in ANSWERS.items())
            assert text_of(result).count('check("mean")') == 1


def test_only_the_answers_pasted_into_one_cell_of_a_new_notebook():
    parts = [ANSWERS["mean"], HELPERS["spread"], ANSWERS["spread"], HELPERS["scale"], ANSWERS["scale"]]
    result, notes = repaired(notebook([code("\n\n".join(parts)), code(ANSWERS["rate"])]))
    assert passed(result) == FULL_MARKS and "`why`, `when`" in notes


@pytest.mark.parametrize("kind", ["markdown", "raw"])
@pytest.mark.parametrize("form", ["{}", "```python\n{}\n```", "My answer:\n\n```\n{}\n```\nDone."])
def test_code_in_a_text_cell_is_run(kind, form):
    work = filled()
    remove(work, "mean")
    result, _ = repaired(insert(work, "ask-mean", cell(kind, form.format(ANSWERS["mean"]))))
    assert at(result, "mean").source == ANSWERS["mean"]
    assert ("My answer" in text_of(result)) == ("My answer" in form)


def test_old_attempt_switched_off_as_markdown_stays_off():
    work = filled()
    old = prose(WRONG_MEAN)
    old.metadata = at(work, "mean").metadata
    result, _ = repaired(insert(work, "mean", old))
    assert passed(result) == FULL_MARKS and WRONG_MEAN in text_of(result)


def test_written_answer_in_a_code_cell_is_markdown_again():
    work = filled()
    at(work, "when").update(cell_type="code", outputs=[], execution_count=None)
    for version in (work, stripped(work)):
        assert at(repaired(version)[0], "when") == at(filled(), "when")


def test_split_written_answer_is_joined_with_both_of_its_pictures():
    work = filled(why="One ![](attachment:image.png)")
    second = prose("Two ![](attachment:image.png)")
    second.metadata = at(work, "why").metadata
    at(work, "why").attachments = {"image.png": {"image/png": PNG}}
    second.attachments = {"image.png": {"image/png": "AAAA"}}
    answer = at(repaired(insert(work, "why", second))[0], "why")
    assert answer.source == "One ![](attachment:image.png)\n\nTwo ![](attachment:1-image.png)"
    assert answer.attachments == {"image.png": {"image/png": PNG}, "1-image.png": {"image/png": "AAAA"}}


def test_written_answer_with_no_mark_and_no_question_needs_review():
    work = filled()
    remove(work, "ask-why")
    result, _ = repaired(stripped(work), review=True)
    assert at(result, "why").source == ANSWERS["why"]


def test_cell_copied_from_one_answer_and_rewritten_is_the_other_answer():
    work = filled()
    at(work, "spread").metadata = at(work, "mean").metadata
    at(work, "when").metadata = at(work, "why").metadata
    result, _ = repaired(work)
    assert {name: at(result, name).source for name in ANSWERS} == ANSWERS


def test_filled_notebook_pasted_below_the_blank_one():
    result, _ = repaired(stripped(notebook(release().cells + filled().cells)))
    assert passed(result) == FULL_MARKS
    assert {name: at(result, name).source for name in ANSWERS} == ANSWERS


def test_split_given_cells_are_whole_again():
    work = filled()
    for name in ("setup", "ask-why"):
        given = at(work, name)
        given.source = given.source.replace("** ", "**\n\n")
        given.source, rest = given.source.split("\n\n")
        insert(work, name, cell(given.cell_type, rest))
    result, _ = repaired(work)
    assert at(result, "setup") == at(release(), "setup") and "FACTOR = 3" not in text_of(
        notebook(added(result))
    )
    assert passed(result) == FULL_MARKS and at(result, "why").source == ANSWERS["why"]


def test_pasted_picture_that_cannot_be_shown_needs_review():
    work = filled(why="![](attachment:scan.heic)")
    at(work, "why").attachments = {"scan.heic": {"image/heic": PNG}}
    assert "picture" in repaired(work, review=True)[1]


def test_answer_may_use_a_later_answer_that_the_student_also_defined_further_up():
    mean = "def mean(values):\n    copy = list(values)\n    scale(copy)\n    return sum(copy) / len(copy) / 3"
    work = filled(mean=f"{HELPERS['scale']}\n\n{ANSWERS['scale']}\n\n{mean}")
    assert passed(repaired(work)[0]) == passed(work) == FULL_MARKS


def test_open_question_may_redefine_an_earlier_answer():
    work = filled(rate=f"{WRONG_MEAN}\n\nrate = 0.15")
    result, notes = repaired(work)
    assert (text_of(result), notes) == (text_of(work), "")


def test_deleted_answer_is_not_attempted_and_says_so():
    work = filled()
    remove(work, "scale")
    result, notes = repaired(work)
    assert at(result, "scale") == at(release(), "scale") and "`scale`, which counts as not attempted" in notes


def test_answer_without_a_function_is_found_by_the_variable_that_its_test_reads():
    result, _ = repaired(insert(filled(rate=at(release(), "rate").source), "rate", code(ANSWERS["rate"])))
    assert passed(result) == FULL_MARKS


def test_written_answer_above_its_question_is_not_left_at_zero_unseen():
    work = insert(filled(why="YOUR ANSWER HERE"), "check_spread", prose(ANSWERS["why"]))
    assert "`why`" in repaired(work, review=True)[1]
    assert repaired(insert(filled(why="YOUR ANSWER HERE"), "title", prose("A note to myself.")))[1] == ""


@pytest.mark.parametrize("minor", [4, 5])
def test_the_banner_of_the_release_is_not_the_students(minor):
    work = filled(helpers=False)
    work.nbformat_minor = minor
    result, notes = repaired(with_banner(work, "Sample course · Due Thursday"))
    assert (added(result), notes) == ([], "")


def test_emptied_stub_is_not_put_back_over_an_answer_elsewhere():
    result, notes = repaired(insert(filled(rate=""), "setup", code(ANSWERS["rate"])))
    assert passed(result) == FULL_MARKS and "`rate` was in another cell" in notes


def test_each_reason_for_review_has_a_kind_of_its_own():
    work = insert(filled(), "end", code("    return 3"), code(WRONG_MEAN))
    assert [note.kind for note in repair(work, release()).notes if note.review] == [
        "two-versions",
        "loose-end",
    ]
