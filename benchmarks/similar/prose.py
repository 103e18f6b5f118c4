"""Sample answers to the noise-floor question (model-written), and a copier's rewording of one."""

import random
import re
from pathlib import Path

# A paragraph for each point that an answer may make, and a line for each way to say it. {a|b} is a choice.
_STOCK = Path(__file__).with_name("sentences.txt").read_text("utf-8")
_POINTS = [point.splitlines() for point in _STOCK.split("\n\n")]
_ALIKE = """because/since/as smaller/lower/tinier need/require about/approximately/roughly
    error/mistake data/observations more/further/additional will/shall/would cannot/can't
    only/merely/just reduce/lessen/lower parameters/coefficients noise/randomness already/by-now
    keep/go-on around/round so/thus/therefore get/obtain true/real/actual labels/targets/outputs
    training/learning exactly/precisely make/render epochs/passes loss/cost examples/samples/points
    solution/answer random/stochastic zero/0 little/bit help/assist"""
_SYNONYMS = [each.split("/") for each in _ALIKE.split()]
_OPENINGS = ["Basically, ", "In my opinion, ", "Note that ", "Clearly ", "Furthermore, ", "", "", ""]


def written_answer(rng: random.Random) -> str:
    """The stock of sentences is small, so honest students share more phrases here than real ones would."""
    points = [each for each in _POINTS if rng.random() < 0.8] or _POINTS[:1]
    sentences = [each for point in points for each in rng.sample(point, rng.choice([1, 1, 1, 2]))]
    return re.sub(r"\{([^{}]*)\}", lambda found: rng.choice(found[1].split("|")), " ".join(sentences))


def reworded(answer: str, rng: random.Random) -> str:
    def synonym(found: re.Match[str]) -> str:
        choices = next((each for each in _SYNONYMS if found[0] in each), [found[0]])
        return rng.choice([each for each in choices if each != found[0]] or choices).replace("-", " ")

    sentences = re.split(r"(?<=\.) ", answer)
    rng.shuffle(sentences)
    if len(sentences) > 3:
        sentences[-1] = re.split(r"(?<=\.) ", written_answer(rng))[0]
    opened = (rng.choice(_OPENINGS) + each[0].lower() + each[1:] for each in sentences)
    return " ".join(re.sub(r"[a-z']+", synonym, each) for each in opened)
