import json
import random
from dataclasses import replace
from itertools import combinations

import pytest
from nbformat import v4

from grader.engine.results import CellResult, NamedMistake
from grader.messages import Message
from grader.pages.similarity import UNSURE, WEAK, Text, Work, rank_pairs
from grader.pages.similarity.rarity import compare
from grader.pages.similarity.reading import read_work

USUAL = ["def total(xs):\n    return sum(xs)", "def total(xs):\n    return np.sum(np.array(xs))"]
ODD = """def total(xs):
    pile = sorted(xs, key=abs, reverse=True)
    carry = 0.0
    while len(pile) > 1:
        first, second = pile.pop(), pile.pop()
        carry = carry + math.fsum([first, second]) - (first + second)
        pile.append(first + second)
    return round(pile[0] + carry, 12) if pile else 0"""
DISGUISED = '''def total(numbers: list) -> float:
  """Adds them up."""
  lost=0.0  # my own idea

  todo=sorted(numbers,
              reverse=True, key=abs)
  while len(todo)>1:
    a,b=todo.pop(),todo.pop()
    lost=math.fsum([a,b])+lost-(b+a)
    todo.append(a+b)
  return (round(lost+todo[0],12) if todo else 0)'''
ESSAY = (
    "Rounding eats the small terms once the running total has grown large, rather like weighing a feather "
    "on a lorry scale. Sorting first lets the feathers gather into something that the scale can notice."
)
REWORDED = (
    "Sorting first allows the feathers to gather into something that the scale can notice. This is since "
    "rounding eats the tiny terms once the running total has grown big, rather like weighing a "
    "feather on a truck."
)


def work(student, code=USUAL[0], prose="", **more):
    return Work(student, {"total": Text(code, True), "why": Text(prose, False)}, **more)


def classmates(size=40):
    return [work(f"s{n:02}", USUAL[n % 2], f"Because floats are rounded {n} times.") for n in range(size)]


def listed(works, given=()):
    return [pair.students for pair in rank_pairs(works, given)]


@pytest.mark.parametrize("size", [0, 1, 2, 6, 40])
def test_the_usual_answers_make_no_pair(size):
    assert listed(classmates(size)) == []


@pytest.mark.parametrize("size", [4, 40])
def test_unusual_code_is_found_under_other_names_order_and_layout(size):
    (pair,) = rank_pairs([*classmates(size), work("b", DISGUISED), work("a", ODD)])
    assert pair.students == ("a", "b")
    assert pair.evidence[0].startswith("`total`: the same code but for names")
    assert f"Nobody else among {size + 2}" in pair.evidence[0]
    (passage,) = pair.passages
    assert passage.texts == (ODD, DISGUISED) and 5 in passage.lines[0] and not {1, 3} & passage.lines[1]


def test_the_same_code_is_no_evidence_when_many_have_it_or_it_was_given():
    assert listed([*classmates(), *(work(f"t{n}", ODD) for n in range(20))]) == []
    assert listed([*classmates(), work("a", ODD), work("b", ODD)], [Text(ODD, True)]) == []


def test_each_pair_of_a_ring_is_found():
    ring = [work("a", ODD), work("b", DISGUISED), work("c", ODD + "\n%time total([1])")]
    assert sorted(listed([*classmates(), *ring])) == [("a", "b"), ("a", "c"), ("b", "c")]


@pytest.mark.parametrize(
    ("one", "other", "quoted"),
    [
        (ESSAY, REWORDED, "once the running total has grown"),
        (
            "总和变大以后，舍入会吃掉很小的项，就像用地磅称羽毛。",
            "就像用地磅称羽毛，总和变大以后舍入会吃掉很小的项。",
            "舍入会",
        ),
    ],
)
def test_reworded_prose_is_found(one, other, quoted):
    (pair,) = rank_pairs([*classmates(), work("a", prose=one), work("b", USUAL[1], other)])
    assert pair.students == ("a", "b") and "phrases that both use" in pair.evidence[0]
    assert quoted in pair.passages[0].texts[0] and "“" in pair.evidence[0]


def test_code_that_python_cannot_read_is_compared_too():
    broken = ODD.replace("while", "whilst")
    assert listed([*classmates(), work("a", broken), work("b", broken), work("c", "(" * 5000 + "\0")]) == [
        ("a", "b")
    ]


def test_rare_mistakes_add_up_though_the_code_differs():
    answers = {name: Text(USUAL[0], True) for name in "pqr"}
    works = [Work(f"s{n:02}", answers, mistakes={"p": "common"} if n % 2 else {}) for n in range(40)]
    slips = {"p": "off-by-one", "q": "no-bias", "r": "wrong-axis"}
    (pair,) = rank_pairs([*works, Work("a", answers, mistakes=slips), Work("b", answers, mistakes=slips)])
    assert pair.students == ("a", "b") and sum("the same mistake" in each for each in pair.evidence) == 3


@pytest.mark.parametrize(
    ("cell_id", "holders", "pairs"),
    [("9f3c2b7e", 2, 1), ("9f3c2b7e", 12, 0), ("17", 2, 0), ("cell-104", 2, 0)],
)
def test_an_id_tells_only_if_it_was_drawn_at_random_and_few_have_it(cell_id, holders, pairs):
    works = classmates()
    works[:holders] = [replace(each, ids={cell_id: Text("", True)}) for each in works[:holders]]
    found = rank_pairs(works)
    assert len(found) == pairs and all(
        cell_id in pair.evidence[0] and str(WEAK) not in pair.evidence for pair in found
    )


def test_weak_pairs_are_few_and_say_so():
    code = "def total(xs):\n" + "".join(f"    xs = way{step}_N(xs, {step}.N)[N]\n" for step in range(4))
    twins = [work(f"{n}{side}", code.replace("N", str(n))) for n in range(8) for side in "ab"]
    pairs = rank_pairs([*classmates(), *twins])
    assert len(pairs) == 3 and all(pair.evidence[-1] == str(WEAK) for pair in pairs)


def test_equal_code_counts_by_how_few_of_those_who_answered_have_it():
    """Of the 20 others who answered, 4 have the first's form and 15 the last's."""
    traits = [{1, 2}] * 5 + [{1, 3}] * 16 + [set()] * 19
    _, odds = compare(traits)
    beyond_likeness = (odds.kept - 0.1 * odds.rewritten) / 0.9
    assert beyond_likeness[0, [1, 5]] == pytest.approx([20 / 4, 0], abs=1e-5)
    assert beyond_likeness[5, 6] == pytest.approx(20 / 15)
    assert odds.kept[0, -1] == odds.rewritten[0, -1] == odds.kept[-2, -1] == 1


def test_a_few_equal_answers_outrank_many_that_are_only_alike():
    def answers(student, ways):
        codes = (f"way{way}(xs, key=how{way}).{ending}" for way, ending in ways)
        return Work(student, {f"q{n}": Text(code, True) for n, code in enumerate(codes)})

    rng = random.Random(0)
    ways = [[(rng.randrange(12), rng.choice("tuvw")) for _ in range(12)] for _ in range(100)]
    ways[1][:4] = ways[0][:4]
    ways[3][:7] = [(way, "z") for way, _ in ways[2][:7]]
    assert listed([answers(f"s{n:02}", each) for n, each in enumerate(ways)])[0] == ("s00", "s01")


@pytest.mark.parametrize(("copies", "others"), [(2, 0), (2, 2), (3, 1), (2, 40)])
def test_an_exact_copy_is_called_so_in_a_class_of_any_size(copies, others):
    pairs = rank_pairs([*classmates(others), *(work(name, ODD, ESSAY) for name in "abc"[:copies])])
    assert [pair.students for pair in pairs] == list(combinations("abc"[:copies], 2))
    for pair in pairs:
        assert pair.evidence[0] == "Their answers are the same, letter for letter."
        assert not {str(WEAK), str(UNSURE)} & set(pair.evidence)
        assert [passage.texts for passage in pair.passages] == [(ODD, ODD), (ESSAY, ESSAY)]


def test_an_exact_copy_with_one_answer_changed_names_it():
    one, other = work("a", ODD, ESSAY), work("b", ODD, ESSAY)
    (pair,) = rank_pairs([one, replace(other, answers={**other.answers, "time": Text("Two hours.", False)})])
    assert pair.evidence[0] == "Their answers are the same, letter for letter, except `time`."


def test_equal_answers_are_no_exact_copy_if_they_are_short_or_given_or_usual():
    assert listed([work("a", prose="It rounds."), work("b", prose="It rounds.")]) == []
    assert listed([work("a", ODD, ESSAY), work("b", ODD, ESSAY)], [Text(ODD, True), Text(ESSAY, False)]) == []
    assert listed([work(f"s{n}", ODD, ESSAY[:80]) for n in range(30)]) == []


def test_a_small_class_makes_a_pair_unsure_and_not_weak():
    (pair,) = rank_pairs([*classmates(2), work("a", ODD), work("b", DISGUISED)])
    assert pair.evidence[-1] == str(UNSURE)


def test_members_of_one_group_are_no_pair():
    works = [work("a", ODD, group="red"), work("b", ODD, group="red"), work("c", ODD, group="blue")]
    assert sorted(listed([*classmates(), *works])) == [("a", "c"), ("b", "c")]


def test_work_is_read_with_the_ids_that_were_handed_in():
    def role(grade_id, kind):
        return {"nbgrader": {"grade_id": grade_id, kind: True}}

    stub = v4.new_code_cell(
        "def total(xs):\n    raise NotImplementedError()", metadata=role("total", "solution")
    )
    test = v4.new_code_cell("assert total([]) == 0", metadata=role("first_test", "grade"))
    text = v4.new_markdown_cell("Add them.")
    cells = [
        v4.new_markdown_cell("Add them.", id="from-an-older-release"),
        v4.new_code_cell(ODD, id="retyped1a"),
        test,
        v4.new_code_cell("print(total([1]))", id="9f3c2b7e"),
        v4.new_code_cell("", id="0a1b2c3d", metadata={"id": "inColab9x"}),
    ]
    results = (
        CellResult("hw", "first_test", "wrong", 0, 1, causes=(NamedMistake("slip", Message.of("A slip.")),)),
    )
    release = {"hw": v4.new_notebook(cells=[text, stub, test])}
    found = read_work("a", {"hw": json.dumps(v4.new_notebook(cells=cells)).encode()}, release, {}, results)
    assert found.answers == {"total": Text(ODD, True)} and found.mistakes == {"total": "slip"}
    assert found.added == (Text("print(total([1]))", True),)
    assert set(found.ids) == {"retyped1a", "9f3c2b7e", "0a1b2c3d", "inColab9x"}


@pytest.mark.parametrize(("others", "copies"), [(0, 2), (10, 2), (40, 4), (40, 12)])
def test_everyone_with_the_same_essay_is_listed_and_it_is_never_called_chance(others, copies):
    twins = [work(f"t{n:02}", USUAL[n % 2], ESSAY.upper() if n else ESSAY) for n in range(copies)]
    pairs = rank_pairs([*classmates(others), *twins])
    assert {student for pair in pairs for student in pair.students} == {twin.student for twin in twins}
    assert all(pair.doubt is None and "the same 34 words" in " ".join(pair.evidence) for pair in pairs)


def test_every_pair_with_one_equal_sentence_is_listed_however_many_there_are():
    sentences = [f"The sum of {n} small terms is lost beside one large term, as I see it." for n in range(8)]
    twins = [work(f"{side}{n}", prose=text) for n, text in enumerate(sentences) for side in "ab"]
    assert {(f"a{n}", f"b{n}") for n in range(8)} <= set(listed([*classmates(4), *twins]))


def test_neither_an_option_nor_the_solution_is_highlighted_as_unusual():
    def with_choice(student, option, code, prose):
        answers = {"pick": Text(f'pick = "{option}"  # mine', True), "total": Text(code, True)}
        return Work(student, answers | {"why": Text(prose, False)})

    works = [with_choice(f"s{n}", "A", USUAL[0], f"Rounded {n} times.") for n in range(10)]
    works += [with_choice(name, "C", ODD, ESSAY) for name in "ab"]
    (pair,) = rank_pairs(works, solved=[Text(ODD, True)])
    assert [passage.title for passage in pair.passages if any(passage.lines)] == ["why"]
