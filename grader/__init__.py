"""A notebook course on linear neural networks, and its autograder."""
