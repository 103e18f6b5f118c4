"""Words that the code inside a kernel sends and the engine outside it knows."""

REACHED = "reached: "
EQUALS_EVERYTHING = "The answer is an object that claims to equal everything."
HIDDEN_FROM_HERE = "[The hidden tests begin here.]\n"
WATCH = "_grader_watch"  # A built-in name, since the course may have a module called `grader`.
