"""What two students share, in sentences that a person can check against the passages."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from grader.messages import tr, trn
from grader.pages.similarity.rarity import Census, MistakeTrait, few
from grader.pages.similarity.traits import LONGEST_PHRASE, WORD, Places, stem, traits_of
from grader.pages.similarity.verbatim import SameEssay
from grader.pages.similarity.work import Passage, Text, Work

ADDED = "Cells that they added"  # Compared as one more question.

_FEWEST_TRAITS = 4  # Fewer rare ones than this turn up by chance.
_QUOTED_WORDS = 14
_OPTION = re.compile(r"""\s*\w+ *= *("[^"\n]{0,40}"|'[^'\n]{0,40}'|[-\w.]+)\s*""")


@dataclass(frozen=True)
class _Finding:
    sentence: str
    others: int  # How many more students it is true of.
    amount: int
    passage: Passage


def texts_of(work: Work, question: str) -> tuple[Text, ...]:
    """What can be evidence. A chosen option, right or wrong, is one of a few, and so never is."""
    if question == ADDED:
        return work.added
    text = work.answers.get(question)
    is_option = text and text.is_code and _OPTION.fullmatch(re.sub("#.*", "", text.source))
    return (text,) if text and not is_option else ()


def explain(
    one: Work,
    other: Work,
    censuses: Mapping[str, Census],
    ids: Mapping[str, int],
    known: Set[Hashable],
    verbatim: Sequence[str],
    essays: Sequence[SameEssay],
) -> tuple[tuple[str, ...], tuple[Passage, ...]]:
    """`ids` says how many students have each telling cell id, and `known` is what the release holds.

    `verbatim` names the equal answers, if nearly all are.
    """
    size = censuses[ADDED].size
    findings = [*_same_text(one, other, verbatim), *_same_ids(one, other, ids, size)]
    findings += [_same_essay(one, other, essay, size) for essay in essays]
    usual: list[_Finding] = []
    for question, census in censuses.items():
        for texts in _matched(texts_of(one, question), texts_of(other, question), census):
            is_told = any(essay.question == question for essay in essays)
            for finding in () if is_told else _in_answer(question, texts, census, known):
                if finding.others <= max(few(size), size // 20):
                    findings.append(finding)
                else:
                    usual.append(replace(finding, passage=_passage(question, texts, set())))
            mistake = one.mistakes.get(question)
            if mistake and mistake == other.mistakes.get(question):
                others = census.others_with([MistakeTrait(mistake)])
                said = tr("`{question}`: the same mistake ({mistake}).", question=question, mistake=mistake)
                sentence = f"{said} {_others(others, size)}"
                if others <= max(few(size), size // 20):
                    findings.append(_Finding(sentence, others, 0, _passage(question, texts, set())))
    findings.sort(key=lambda finding: (finding.others, -finding.amount))
    sentences = [finding.sentence for finding in findings]
    if usual := [
        finding for finding in usual if finding.others < size // 2 and finding.passage.title != ADDED
    ]:
        titles = ", ".join(dict.fromkeys(f"`{finding.passage.title}`" for finding in usual))
        fewest = min(finding.others for finding in usual)
        sentences.append(
            tr(
                "The same code in {questions}, which alone says little: {count} or more others have each.",
                questions=titles,
                count=fewest,
            )
        )
    passages: dict[tuple[str, tuple[str, str]], Passage] = {}
    for finding in [*findings, *usual]:
        key, new = (finding.passage.title, finding.passage.texts), finding.passage
        (left, right), (more_left, more_right) = passages.get(key, new).lines, new.lines
        passages[key] = Passage(new.title, new.is_code, new.texts, (left | more_left, right | more_right))
    return tuple(dict.fromkeys(sentences)), tuple(passages.values())


def _same_text(one: Work, other: Work, questions: Sequence[str]) -> Iterator[_Finding]:
    differing = [
        question
        for question in {**one.answers, **other.answers}
        if _source(one, question) != _source(other, question)
    ]
    sentence = tr("Their answers are the same, letter for letter.")
    if differing:
        names = ", ".join(f"`{question}`" for question in differing)
        sentence = tr("Their answers are the same, letter for letter, except {questions}.", questions=names)
    for question in questions:
        passage = _passage(question, (one.answers[question], other.answers[question]), set())
        yield _Finding(sentence, -2, 0, passage)


def _same_essay(one: Work, other: Work, essay: SameEssay, size: int) -> _Finding:
    texts = one.answers[essay.question], other.answers[essay.question]
    said = tr("`{question}`: the same {count} words.", question=essay.question, count=essay.words)
    passage = _passage(essay.question, texts, set(traits_of(texts[0]).phrases))
    return _Finding(f"{said} {_others(essay.holders - 2, size)}", -1, essay.words, passage)


def _source(work: Work, question: str) -> str:
    return work.answers[question].source.strip() if question in work.answers else ""


def _same_ids(one: Work, other: Work, ids: Mapping[str, int], size: int) -> Iterator[_Finding]:
    shared = sorted(one.ids.keys() & other.ids.keys() & ids.keys())
    for cell_id in shared:
        others = min(ids[known] for known in shared) - 2
        said = trn(
            "A cell that each added has the same id in both files (`{id}`). Jupyter draws ids at random, so "
            "the cell or the whole file was passed on.",
            "{count} cells that each added have the same id in both files (`{id}`). Jupyter draws ids at "
            "random, so the cells or the whole file were passed on.",
            len(shared),
            id=shared[0],
        )
        sentence = f"{said} {_others(others, size)}"
        yield _Finding(sentence, -1, 0, _passage(ADDED, (one.ids[cell_id], other.ids[cell_id]), set()))


def _matched(ours: tuple[Text, ...], theirs: tuple[Text, ...], census: Census) -> Iterator[tuple[Text, Text]]:
    """Each text of ours with the one of theirs that shares the most rare traits with it."""
    candidates = {text: traits_of(text).all() for text in theirs}
    for text in ours if theirs else ():
        rare = set(filter(census.is_rare, traits_of(text).all()))
        overlap = {candidate: len(rare & traits) for candidate, traits in candidates.items()}
        yield text, max(overlap, key=overlap.__getitem__)


def _in_answer(
    question: str, texts: tuple[Text, Text], census: Census, known: Set[Hashable]
) -> Iterator[_Finding]:
    ours, theirs = map(traits_of, texts)

    def rare_in(left: Places, right: Places) -> set[Hashable]:
        return set(filter(census.is_rare, left.keys() & right.keys()))

    def found(said: str, traits: set[Hashable]) -> _Finding:
        others = census.others_with(traits)
        passage = _passage(question, texts, set(filter(census.is_rare, traits)))
        return _Finding(f"{said} {_others(others, census.size)}", others, len(traits), passage)

    shapes, rare = ours.shapes.keys() - known, rare_in(ours.shapes, theirs.shapes)
    if shapes and shapes == theirs.shapes.keys() - known:
        if texts[0].source.strip() == texts[1].source.strip():
            yield found(tr("`{question}`: the same code.", question=question), shapes)
        else:
            said = tr(
                "`{question}`: the same code but for names, comments, order or layout.", question=question
            )
            yield found(said, shapes)
    elif len(rare) >= _FEWEST_TRAITS:
        places = [place for shape in rare for place in ours.shapes[shape]]
        line = texts[0].source.split("\n")[max(sorted(places), key=places.count)].strip()[:80]
        yield found(
            tr("`{question}`: unusual code in common, as in `{line}`.", question=question, line=line), rare
        )
    if len(names := rare_in(ours.names, theirs.names)) > 1:
        some = ", ".join(sorted(f"`{name}`" for name in names)[:5])
        yield found(
            tr("`{question}`: the same unusual names ({names}).", question=question, names=some), names
        )
    if len(phrases := rare_in(ours.phrases, theirs.phrases)) >= _FEWEST_TRAITS:
        yield found(_wording(question, texts, is_comment=bool(ours.shapes)), phrases)


def _wording(question: str, texts: tuple[Text, Text], is_comment: bool) -> str:
    sources = [traits_of(text).said for text in texts]
    words = [list(WORD.finditer(source)) for source in sources]
    ours, theirs = ([stem(word[0]) for word in side] for side in words)
    longest = SequenceMatcher(None, ours, theirs, autojunk=len(ours) > 1000).find_longest_match()
    run = words[0][longest.a : longest.a + min(longest.size, _QUOTED_WORDS)]
    quote = " ".join(sources[0][run[0].start() : run[-1].end()].split()) if run else ""
    quote += " …" if longest.size > _QUOTED_WORDS else ""
    if is_comment:
        return tr("`{question}`: the same words in a comment, “{quote}”.", question=question, quote=quote)
    shorter, longer = sorted((ours, theirs), key=len)
    phrases = {tuple(longer[start : start + LONGEST_PHRASE]) for start in range(len(longer))}
    starts = [
        start for start in range(len(shorter)) if tuple(shorter[start : start + LONGEST_PHRASE]) in phrases
    ]
    covered = {start + step for start in starts for step in range(LONGEST_PHRASE)} & set(range(len(shorter)))
    return tr(
        "`{question}`: {count} of {total} words stand in phrases that both use, such as “{quote}”.",
        question=question,
        count=len(covered),
        total=len(shorter),
        quote=quote,
    )


def _passage(title: str, texts: tuple[Text, Text], traits: set[Hashable]) -> Passage:
    def lines(text: Text) -> frozenset[int]:
        own = traits_of(text)
        places = own.shapes | own.names | own.phrases
        return frozenset(line for trait in traits for line in places.get(trait, ()))

    ours, theirs = texts
    return Passage(title, ours.is_code, (ours.source, theirs.source), (lines(ours), lines(theirs)))


def _others(count: int, size: int) -> str:
    if not count:
        return tr("Nobody else among {size} has this.", size=size)
    return trn(
        "1 other among {size} has this too.", "{count} others among {size} have this too.", count, size=size
    )
