"""What two students share, in sentences that a person can check against the passages."""

from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher

from grader.pages.similarity.rarity import Census, Mistake, few
from grader.pages.similarity.traits import LONGEST_PHRASE, WORD, Places, stem, traits_of
from grader.pages.similarity.work import Passage, Text, Work

ADDED = "Cells that they added"  # Compared as one more question.

_FEWEST_TRAITS = 4  # Fewer rare ones than this turn up by chance.
_QUOTED_WORDS = 14


@dataclass(frozen=True)
class _Finding:
    sentence: str
    others: int  # How many more students it is true of.
    amount: int
    passage: Passage


def texts_of(work: Work, question: str) -> tuple[Text, ...]:
    if question == ADDED:
        return work.added
    return (work.answers[question],) if question in work.answers else ()


def explain(
    one: Work,
    other: Work,
    censuses: Mapping[str, Census],
    ids: Mapping[str, int],
    known: Set[Hashable],
    verbatim: Sequence[str],
) -> tuple[tuple[str, ...], tuple[Passage, ...]]:
    """`ids` says how many students have each telling cell id, and `known` is what the release holds.

    `verbatim` names the equal answers, if nearly all are.
    """
    size = censuses[ADDED].size
    findings = [*_same_text(one, other, verbatim), *_same_ids(one, other, ids, size)]
    usual: list[_Finding] = []
    for question, census in censuses.items():
        for texts in _matched(texts_of(one, question), texts_of(other, question), census):
            for finding in _in_answer(question, texts, census, known):
                (findings if finding.others <= max(few(size), size // 20) else usual).append(finding)
            mistake = one.mistakes.get(question)
            if mistake and mistake == other.mistakes.get(question):
                others = census.others_with([Mistake(mistake)])
                sentence = f"`{question}`: the same mistake ({mistake.rstrip('.')}); {_others(others, size)}."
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
            f"The same code in {titles}, which alone says little: {fewest} or more others have each."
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
    but = f", except {', '.join(f'`{question}`' for question in differing)}" if differing else ""
    for question in questions:
        passage = _passage(question, (one.answers[question], other.answers[question]), set())
        yield _Finding(f"Their answers are the same, letter for letter{but}.", -1, 0, passage)


def _source(work: Work, question: str) -> str:
    return work.answers[question].source.strip() if question in work.answers else ""


def _same_ids(one: Work, other: Work, ids: Mapping[str, int], size: int) -> Iterator[_Finding]:
    shared = sorted(one.ids.keys() & other.ids.keys() & ids.keys())
    for cell_id in shared:
        others = min(ids[each] for each in shared) - 2
        cells = (
            "A cell that each added has" if len(shared) == 1 else f"{len(shared)} cells that each added have"
        )
        sentence = (
            f"{cells} the same id in both files (`{shared[0]}`); {_others(others, size)}. Jupyter draws ids "
            "at random, so the cell or the whole file was passed on."
        )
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
    title = question if question == ADDED else f"`{question}`"

    def rare_in(left: Places, right: Places) -> set[Hashable]:
        return set(filter(census.is_rare, left.keys() & right.keys()))

    def found(what: str, traits: set[Hashable]) -> _Finding:
        others = census.others_with(traits)
        passage = _passage(question, texts, set(filter(census.is_rare, traits)) or traits)
        return _Finding(f"{title}: {what}; {_others(others, census.size)}.", others, len(traits), passage)

    shapes, rare = ours.shapes.keys() - known, rare_in(ours.shapes, theirs.shapes)
    if shapes and shapes == theirs.shapes.keys() - known:
        is_exact = texts[0].source.strip() == texts[1].source.strip()
        yield found(
            "the same code" + ("" if is_exact else " but for names, comments, order or layout"), shapes
        )
    elif len(rare) >= _FEWEST_TRAITS:
        places = [place for shape in rare for place in ours.shapes[shape]]
        line = texts[0].source.split("\n")[max(sorted(places), key=places.count)]
        yield found(f"unusual code in common, as in `{line.strip()[:80]}`", rare)
    if len(names := rare_in(ours.names, theirs.names)) > 1:
        yield found(f"the same unusual names ({', '.join(sorted(f'`{name}`' for name in names)[:5])})", names)
    if len(phrases := rare_in(ours.phrases, theirs.phrases)) >= _FEWEST_TRAITS:
        yield found(_wording(texts, is_comment=bool(ours.shapes)), phrases)


def _wording(texts: tuple[Text, Text], is_comment: bool) -> str:
    sources = [traits_of(text).said for text in texts]
    words = [list(WORD.finditer(source)) for source in sources]
    ours, theirs = ([stem(word[0]) for word in each] for each in words)
    longest = SequenceMatcher(None, ours, theirs, autojunk=len(ours) > 1000).find_longest_match()
    run = words[0][longest.a : longest.a + min(longest.size, _QUOTED_WORDS)]
    quote = " ".join(sources[0][run[0].start() : run[-1].end()].split()) if run else ""
    quote += " …" if longest.size > _QUOTED_WORDS else ""
    if is_comment:
        return f"the same words in a comment, “{quote}”"
    shorter, longer = sorted((ours, theirs), key=len)
    phrases = {tuple(longer[start : start + LONGEST_PHRASE]) for start in range(len(longer))}
    starts = [
        start for start in range(len(shorter)) if tuple(shorter[start : start + LONGEST_PHRASE]) in phrases
    ]
    covered = {start + step for start in starts for step in range(LONGEST_PHRASE)} & set(range(len(shorter)))
    return f"{len(covered)} of {len(shorter)} words stand in phrases that both use, such as “{quote}”"


def _passage(title: str, texts: tuple[Text, Text], traits: set[Hashable]) -> Passage:
    def lines(text: Text) -> frozenset[int]:
        own = traits_of(text)
        places = own.shapes | own.names | own.phrases
        return frozenset(line for trait in traits for line in places[trait])

    ours, theirs = texts
    return Passage(title, ours.is_code, (ours.source, theirs.source), (lines(ours), lines(theirs)))


def _others(count: int, size: int) -> str:
    if not count:
        return f"nobody else among {size} has this"
    return f"{count} other{'s' * (count > 1)} among {size} {'have' if count > 1 else 'has'} this too"
