"""The CPU seconds in which NumPy runs a model with real polynomials over `words` or a `word`."""

import numpy as np
from timing import cpu_seconds, request

given = request()
model = given["model"]
states, initial, final = len(model["initial"]), np.array(model["initial"]), np.array(model["final"])
terms = np.zeros((3, states, states))
for step in model["transitions"]:
    coefficients = step["guard"]["coefficients"]
    terms[: len(coefficients), step["from"], step["to"]] = coefficients


def evaluate() -> None:
    """Words of one length go side by side."""
    for words in by_length:
        weights = np.tile(initial, (len(words), 1))
        for x in words.T[:, :, None]:
            weights = (weights @ terms[2] * x + weights @ terms[1]) * x + weights @ terms[0]
        weights.dot(final)


def simulate() -> None:
    weights, path = initial, np.empty((len(signal), states))
    for place, matrix in enumerate(np.tensordot(np.vander(signal, 3, True), terms, 1)):
        weights = path[place] = weights.dot(matrix)
    path.dot(final)


signal, lengths = np.array(given.get("word", [])), {len(word) for word in given.get("words", [])}
by_length = [np.array([word for word in given["words"] if len(word) == n]) for n in lengths]
print(cpu_seconds(evaluate if by_length else simulate))
