"""Runs scikit-splearn on a PAutomaC file: FILE RANK LENGTH. Prints the fit's figures as JSON."""

import json
import resource
import sys
import time

from splearn import Spectral
from splearn.datasets.base import load_data_sample

path, rank, length = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
sample = load_data_sample(path).data
with open(path) as file:
    words = [list(map(int, next(file).split()[1:])) for _ in range(201)][1:]

loaded = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
started = time.process_time()
learner = Spectral(rank=rank, lrows=length, lcolumns=length, mode_quiet=True).fit(sample)
seconds = time.process_time() - started
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
values = [float(learner.automaton.val(word)) for word in words]
print(json.dumps([seconds, peak * 1024 / 1e6, (peak - loaded) * 1024 / 1e6, values]))
