"""Fits the `text` of a PAutomaC file with scikit-splearn. Prints its CPU seconds, its peak
megabytes, what the fit added to those, and the values of the first 200 words."""

import json
import time
from pathlib import Path
from tempfile import NamedTemporaryFile

from splearn import Spectral
from splearn.datasets.base import load_data_sample
from timing import request


def peak_megabytes() -> float:
    # The figure of getrusage is inherited from the parent.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


given = request()
words = [list(map(int, line.split()[1:])) for line in given["text"].split("\n", 201)[1:201]]
with NamedTemporaryFile("w") as file:
    print(given.pop("text"), end="", file=file, flush=True)
    sample = load_data_sample(file.name).data
loaded, length = peak_megabytes(), given["length"]
started = time.process_time()
learner = Spectral(rank=given["rank"], lrows=length, lcolumns=length, mode_quiet=True).fit(sample)
seconds = time.process_time() - started
peak = peak_megabytes()
values = [float(learner.automaton.val(word)) for word in words]
print(json.dumps([seconds, peak, peak - loaded, values]))
