"""Runs scikit-splearn on a PAutomaC file: FILE RANK LENGTH. Prints the fit's figures as JSON."""

import json
import sys
import time
from pathlib import Path

from splearn import Spectral
from splearn.datasets.base import load_data_sample


def peak_megabytes() -> float:
    # The figure of getrusage is inherited from the parent.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


path, rank, length = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
sample = load_data_sample(path).data
with open(path) as file:
    words = [list(map(int, next(file).split()[1:])) for _ in range(201)][1:]

loaded = peak_megabytes()
started = time.process_time()
learner = Spectral(rank=rank, lrows=length, lcolumns=length, mode_quiet=True).fit(sample)
seconds = time.process_time() - started
peak = peak_megabytes()
values = [float(learner.automaton.val(word)) for word in words]
print(json.dumps([seconds, peak, peak - loaded, values]))
