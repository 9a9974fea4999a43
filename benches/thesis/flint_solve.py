"""Prints the CPU seconds that FLINT needs to solve A·X = B exactly.

The input is JSON: the two matrices, as rows of integers written as strings.
"""

import json
import sys
import time

from flint import fmpq_mat

matrices: list[list[list[str]]] = json.load(sys.stdin)
a, b = (fmpq_mat([[int(entry) for entry in row] for row in rows]) for rows in matrices)
started = time.process_time()
a.solve(b)
print(time.process_time() - started)
