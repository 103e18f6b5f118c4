"""Words that the code inside a kernel sends and the engine outside it knows."""

REACHED = "reached: "
EQUALS_EVERYTHING = "The answer is an object that claims to equal everything."
