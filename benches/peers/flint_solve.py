"""The CPU seconds in which FLINT solves A·X = B exactly. Entries are integers in strings."""

from flint import fmpq_mat
from timing import cpu_seconds, request

a, b = (fmpq_mat([[int(entry) for entry in row] for row in rows]) for rows in request())
print(cpu_seconds(lambda: a.solve(b)))
