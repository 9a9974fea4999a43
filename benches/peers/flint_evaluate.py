"""The CPU seconds in which FLINT evaluates words on a model with integer polynomials."""

from typing import Any

from flint import fmpz_mat
from timing import cpu_seconds, request

given = request()
model = given["model"]
states = len(model["initial"])
terms = [fmpz_mat(states, states) for _ in range(3)]
for step in model["transitions"]:
    for term, coefficient in zip(terms, step["guard"]["coefficients"], strict=False):
        term[step["from"], step["to"]] = int(coefficient)
initial = fmpz_mat([[int(weight) for weight in model["initial"]]])
final = fmpz_mat([[int(weight)] for weight in model["final"]])


def value(word: list[int]) -> Any:
    weights = initial
    for x in word:
        weights = weights * ((terms[2] * x + terms[1]) * x + terms[0])
    return (weights * final)[0, 0]


print(cpu_seconds(lambda: [value(word) for word in given["words"]]))
